"""Enter a run's rosters and submissions in the gradebook, before any of them is graded."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from regression_course.gradebook import intake
from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.work import HandIn, Place, Student
from regression_course.grading.collecting import Submission, short_name
from regression_course.grading.downloads import add_by_download
from regression_course.grading.enrolment import Enrolment, Match
from regression_course.grading.matching import group_key
from regression_course.grading.rosters import Listing, Roster
from regression_course.grading.solutions import Solution
from regression_course.grading.version_1_work import recognise_old_file, recognise_old_work


@dataclass(frozen=True)
class _Arrival:
    submission: Submission
    match: Match
    assignment: str

    @property
    def moodle_id(self) -> str:
        is_theirs = self.match.number_is_theirs and not self.match.student.is_group
        return self.submission.sender.moodle_id if is_theirs else ""


@dataclass(frozen=True)
class _Enrolled:
    roster: Roster
    listings: dict[int, Listing]  # by student


def receive(
    book: Gradebook,
    rosters: Sequence[Roster],
    submissions: Sequence[Submission],
    solutions: Mapping[str, Solution],
) -> tuple[list[int], list[str]]:
    """Returns the numbers of the hand-ins, and notes for the lecturer."""
    with book.storage.transaction():
        enrolment = Enrolment(book)
        enrolled = []
        for roster in rosters:
            numbers = [student.id for student in enrolment.enrol(roster.listings)]
            enrolled.append(_Enrolled(roster, dict(zip(numbers, roster.listings, strict=True))))
        enrolment.adopt_strangers()
        matches = enrolment.match(submissions)
        enrolment.finish()

        homework = _homework(book, submissions, matches)
        arrivals = _arrivals(book, submissions, matches, homework)
        by_assignment = defaultdict(list)
        for arrival in arrivals:
            by_assignment[arrival.assignment].append(arrival)
        hand_ins, notes = [], []
        for name, theirs in by_assignment.items():
            fitting = [one for one in enrolled if name and _applies(book, one, name, by_assignment)]
            hand_ins += _place(book, name, theirs, fitting)
            if name and any(arrival.moodle_id for arrival in theirs):
                notes += [] if book.scheme(name).moodle_maximum else [_NO_WORKSHEET.format(name)]

        for hand_in, arrival in hand_ins:
            if hand_in.problem:
                recognise_old_file(book, hand_in)
            elif arrival.submission.spool:
                solution = solutions[hand_in.assignment]
                recognise_old_work(book, hand_in, arrival.submission.spool, solution)
        numbers = add_by_download(book, [(one, arrival.submission) for one, arrival in hand_ins])
        for number, (hand_in, arrival) in zip(numbers, hand_ins, strict=True):
            if arrival.submission.spool and not hand_in.problem and not book.notebook(number):
                intake.save_notebook(book, number, arrival.submission.spool.read_bytes())
        intake.note_homework(book, set().union(*homework.values()))
        notes += _notes(book, numbers, by_assignment)
    return numbers, notes


_NO_WORKSHEET = (
    "Give Moodle's grading worksheet for {} as --roster. Without it the grades are not scaled, "
    "and a group's number can be taken for a student's."
)


def _homework(
    book: Gradebook, submissions: Sequence[Submission], matches: Sequence[Match]
) -> dict[object, set[str]]:
    """The lessons that each download is for. A stray notebook must not count against the rest."""
    senders: dict[object, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for submission, match in zip(submissions, matches, strict=True):
        for lesson in submission.lessons:
            senders[submission.download][lesson].add(match.student.id)
    query = "SELECT assignment, count(DISTINCT sender) FROM hand_ins GROUP BY assignment"
    totals = Counter(dict(book.storage.run(query).fetchall()))
    for lessons in senders.values():
        totals.update({lesson: len(theirs) for lesson, theirs in lessons.items()})
    return {
        download: {
            lesson
            for lesson, theirs in lessons.items()
            if 2 * len(theirs) > max(map(len, lessons.values()))
            and 10 * totals[lesson] > max(totals.values())
        }
        for download, lessons in senders.items()
    }


def _arrivals(
    book: Gradebook,
    submissions: Sequence[Submission],
    matches: Sequence[Match],
    homework: Mapping[object, set[str]],
) -> list[_Arrival]:
    """A file that cannot be graded stands for the homework that its sender has not sent."""
    pairs = list(zip(submissions, matches, strict=True))
    sent = {(match.student.id, lesson) for one, match in pairs for lesson in one.lessons}
    usual = set().union(*homework.values()) or book.latest_homework()
    arrivals = []
    for submission, match in pairs:
        expected = homework.get(submission.download, usual)
        lacking = sorted(name for name in expected if (match.student.id, name) not in sent)
        names = submission.lessons or lacking or [""]
        arrivals += [_Arrival(submission, match, name) for name in names]
    return arrivals


def _applies(
    book: Gradebook, enrolled: _Enrolled, name: str, arrivals: Mapping[str, list[_Arrival]]
) -> bool:
    """Whether a roster's groups and Moodle numbers are those of this assignment."""
    stem = enrolled.roster.path.stem.lower()
    if named := [n for n in arrivals if n and (short_name(n) or n.lower()) in stem]:
        return name in named
    numbers = {(listing.moodle_id, student) for student, listing in enrolled.listings.items()}
    if not any(number for number, _ in numbers):
        return True
    query = "SELECT moodle_id, student FROM places WHERE assignment = ? AND moodle_id != ''"
    students = book.students()

    def known(assignment: str) -> set[tuple[str, int]]:
        theirs = arrivals.get(assignment, [])
        new = {(one.moodle_id, one.match.student.id) for one in theirs if one.moodle_id}
        pairs = new.union(book.storage.run(query, assignment))
        return {(n, s) for n, s in pairs if students[s].listed or students[s].anonymous}

    if own := known(name):
        return not own.isdisjoint(numbers)
    return all(known(other).isdisjoint(numbers) for other in book.assignments())


def _place(
    book: Gradebook, name: str, arrivals: Sequence[_Arrival], rosters: Sequence[_Enrolled]
) -> list[tuple[HandIn, _Arrival]]:
    """Save the assignment's Moodle numbers and groups, and make its hand-ins."""
    students = book.students()
    listings = {student: one for enrolled in rosters for student, one in enrolled.listings.items()}
    for arrival in arrivals:
        if arrival.moodle_id:
            intake.save_place(book, name, arrival.match.student.id, Place(arrival.moodle_id))
    for student, one in listings.items():
        if one.moodle_id:
            intake.save_place(book, name, student, Place(one.moodle_id))
    for enrolled in rosters:
        if enrolled.roster.moodle_maximum:
            intake.save_moodle_maximum(book, name, enrolled.roster.moodle_maximum)

    listed_now = _by_group((student, one.student) for student, one in listings.items())
    listed_before = _by_group(students.items())
    by_canvas_id = {s.canvas_id: s.id for s in students.values() if s.listed and s.canvas_id}
    hand_ins = []
    for arrival in arrivals:
        sender, flags = arrival.match.student, arrival.match.flags
        members = [sender.id]
        if sender.is_group and name:
            key, placed = group_key(sender.name), set(book.members(name, sender.id)) - {sender.id}
            members = listed_now.get(key) or sorted(placed) or listed_before.get(key, [])
            if key not in listed_before and (member := by_canvas_id.get(sender.canvas_id)):
                members = [member]
                flags = {"group": f"It is the work of {sender.name}. List its other members."}
            intake.save_members(book, name, sender.id, members)
        listing = next((listings[member] for member in members if member in listings), None)
        hand_ins.append((_hand_in(arrival, flags, listing), arrival))
    return hand_ins


def _by_group(students: Iterable[tuple[int, Student]]) -> dict[str, list[int]]:
    members = defaultdict(list)
    for number, student in students:
        if student.group:
            members[group_key(student.group)].append(number)
    return dict(members)


def _hand_in(arrival: _Arrival, flags: dict[str, str], listing: Listing | None) -> HandIn:
    submission, sender = arrival.submission, arrival.submission.sender
    hand_in = HandIn(
        *(arrival.match.student.id, arrival.assignment, submission.content, submission.file),
        flags=flags,
        late=sender.late or bool(listing and listing.late),
        time=listing.time if listing else None,
        canvas_prefix=sender.canvas_prefix,
        moodle_prefix=sender.moodle_prefix if arrival.match.number_is_theirs else "",
    )
    if submission.lessons:
        return hand_in
    problem = "unreadable" if submission.problem else "unknown lesson"
    why = submission.problem or "It fits no notebook among the solutions, or several equally."
    # Another digest, so that it is a new version if its solution turns up.
    content = f"{problem} {submission.content}"
    return replace(hand_in, content=content, problem=problem, flags={problem: why} | flags)


def _notes(book: Gradebook, numbers: Collection[int], assignments: Iterable[str]) -> list[str]:
    notes, given, old = [], set(numbers), 0
    for name in filter(None, assignments):
        rows = book.rows(name, replaced=True)
        again = [row for row in rows if row.hand_in and row.hand_in.id in given]
        current = {row.student.id for row in again if row.standing != "replaced"}
        old += len({row.student.id for row in again if row.is_graded} - current)
        if not book.scheme(name).is_set:
            notes.append(f"Few handed in {name}, so nobody is missing it and no total includes it.")
    if old:
        notes.append(f"Earlier versions that were given again: {old}. The later ones still count.")
    return notes
