"""Keep the gradebook's students up to date, and find which of them sent each submission."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from regression_course.gradebook import intake
from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.joining import same_students
from regression_course.gradebook.work import Student
from regression_course.grading.collecting import Submission, short_name
from regression_course.grading.matching import Directory, group_key, names_agree, plain_id
from regression_course.grading.naming import Sender
from regression_course.grading.rosters import Listing
from regression_course.grading.unpacking import Parts


@dataclass(frozen=True)
class Match:
    student: Student  # or a group
    flags: dict[str, str] = field(default_factory=dict)
    number_is_theirs: bool = True  # Moodle's number in the download


class Enrolment:
    """Use it within one transaction, and call `finish` before anything is scored."""

    def __init__(self, book: Gradebook) -> None:
        self._book = book
        self._students = dict(book.students())
        self._same: dict[int, int] = {}  # strangers who turn out to be somebody else
        people = [student for student in self._students.values() if not student.is_group]
        self._listed = Directory(student for student in people if student.listed)
        self._strangers = Directory((s for s in people if not s.listed), exact=True)
        self._groups = {group_key(s.name): s for s in self._students.values() if s.is_group}
        self._rostered_groups = {group_key(student.group) for student in people} - {""}
        numbers = book.storage.run("SELECT moodle_id, student FROM places WHERE moodle_id != ''")
        self._participants: dict[str, int] = dict(numbers.fetchall())
        self._worksheet: dict[str, int] = {}  # the participants on this run's rosters
        self._met: dict[tuple[Parts, int], str] = {}  # a stranger's Moodle number in a download
        self._anonymous_files = {
            str(hand_in.attachment): hand_in.sender
            for student in people
            if student.anonymous
            for hand_in in book.hand_ins("sender = ?", student.id)
            if hand_in.canvas_prefix
        }

    def current(self, student: int) -> Student:
        return self._students[self._same.get(student, student)]

    def enrol(self, listings: Sequence[Listing]) -> list[Student]:
        """Add or update those on one roster, and return the student for each row."""
        taken: dict[int, Student] = {}
        left_out = self._left_out(listings)
        for listing in listings:
            person = listing.student
            numbered = self._numbered(listing.moodle_id, person)
            known = numbered if numbered and (numbered.listed or person.anonymous) else None
            known = known or (self._strangers if person.anonymous else self._listed).find(person)
            known = known or left_out.find(Student(person.name))
            if known and known.id not in taken:
                known = self.current(known.id)
                person = known if person.anonymous else _updated(known, person)
            student = self._save(person)
            if numbered and not numbered.listed and numbered.id != student.id:
                self._same[numbered.id] = student.id
            if listing.moodle_id:
                self._participants[listing.moodle_id] = student.id
                self._worksheet[listing.moodle_id] = student.id
            taken[student.id] = student
        for student in taken.values():  # only now, so that namesakes do not find each other
            (self._listed if student.listed else self._strangers).add(student)
        self._rostered_groups |= {group_key(student.group) for student in taken.values()} - {""}
        return list(taken.values())

    def _left_out(self, listings: Sequence[Listing]) -> Directory:
        """Those whom a new copy of the whole roster lacks. Their ID may have been corrected."""
        found = {known.id for one in listings if (known := self._listed.find(one.student))}
        lacking = [s for s in self._students.values() if s.listed and s.id not in found]
        return Directory(lacking if len(lacking) <= len(found) else (), exact=True)

    def adopt_strangers(self) -> None:
        """Give work that came before the roster did to the students on it."""
        claims = defaultdict(list)
        for stranger in self._students.values():
            is_free = not (stranger.listed or stranger.is_group or stranger.id in self._same)
            if is_free and (student := self._listed.find(stranger)):
                claims[student.id].append(stranger)
        for number, strangers in claims.items():
            if len({s.canvas_id for s in strangers} - {""}) < 2 and _differently_named(strangers):
                self._same |= {stranger.id: number for stranger in strangers}

    def match(self, submissions: Sequence[Submission]) -> list[Match]:
        found = [self._find(submission) for submission in submissions]
        # Two accounts in one download are two people, even if the roster has one such name.
        accounts = defaultdict(set)
        for submission, match in zip(submissions, found, strict=True):
            if match and not match.student.is_group and (account := _account(submission.sender)):
                accounts[submission.download, match.student.id].add(account)
        matches = []
        for submission, match in zip(submissions, found, strict=True):
            sender = submission.sender
            if match and len(accounts[submission.download, match.student.id]) > 1:
                numbered = self._numbered(sender.moodle_id, _as_student(sender))
                is_sure = numbered or (sender.canvas_id and match.student.canvas_id)
                match = match if is_sure else None
            match = match or self._stranger(submission)
            self._learn(sender, match)
            matches.append(match)
        return matches

    def _find(self, submission: Submission) -> Match | None:
        sender = submission.sender
        person = _as_student(sender)
        if (numbered := self._numbered(sender.moodle_id, person)) and numbered.listed:
            return Match(numbered)
        student = self._listed.find(person) or self._listed.find(
            _without_lesson(person, submission)
        )
        agrees = student and (not sender.canvas_id or _is_called(student, sender.name))
        key = group_key(sender.name)
        is_group = key in self._rostered_groups or key in self._groups or sender.sounds_like_group
        if not agrees and (is_group or (sender.moodle_prefix and not sender.moodle_id)):
            return Match(self.group(sender.name, sender.canvas_id))
        if student and not agrees and student.canvas_id == sender.canvas_id:
            note = f"Canvas's file is named {sender.name}, but has this student's number."
            return Match(student, {"name differs": f"{note} If it is a group, list its members."})
        if student:
            return self._checked(sender, student)
        if sender.anonymous and submission.stated_id:
            stated = self._listed.find(Student("", submission.stated_id))
            if stated and plain_id(stated.student_id) == plain_id(submission.stated_id):
                return Match(stated, {"anonymous": "It was matched by the ID in the notebook."})
        return None

    def _checked(self, sender: Sender, student: Student) -> Match:
        owner = self.current(self._worksheet.get(sender.moodle_id, student.id))
        if owner.id == student.id:
            return Match(student)
        note = f"Its Moodle number, {sender.moodle_id}, is that of {owner.name}. It is not used."
        return Match(student, {"name differs": note}, number_is_theirs=False)

    def _numbered(self, moodle_id: str, person: Student) -> Student | None:
        """Whoever has this participant number, unless the name disagrees."""
        if moodle_id not in self._participants:
            return None
        student = self.current(self._participants[moodle_id])
        is_hidden = person.anonymous or (student.anonymous and person.listed)
        return student if is_hidden or _is_called(student, person.name) else None

    def _stranger(self, submission: Submission) -> Match:
        sender, person = submission.sender, _as_student(submission.sender)
        student = self._numbered(sender.moodle_id, person) or self._stranger_called(person)
        number = self._met.setdefault((submission.download, student.id), sender.moodle_id)
        if number and sender.moodle_id not in ("", number):  # a namesake
            self._strangers.add(student := self._save(person))
        return self._checked(sender, student)

    def _stranger_called(self, person: Student) -> Student:
        """Somebody who is on no roster: one who was met before, or else a new one."""
        if student := self._strangers.find(person):
            return self.current(student.id)
        self._strangers.add(student := self._save(person))
        return student

    def unlisted(self, person: Student, moodle_id: str) -> Student:
        """Somebody whom another gradebook has on no roster."""
        known = self._numbered(moodle_id, person) or self._listed.find(person)
        return known or self._stranger_called(person)

    def group(self, name: str, canvas_id: str = "") -> Student:
        """`canvas_id` is that of the member under whom Canvas files the group's work."""
        key = group_key(name)
        # Before a roster showed the groups, it may have been taken for a person.
        known = self._groups.get(key) or self._strangers.find(Student(name)) or Student(name)
        group = replace(known, is_group=True, canvas_id=canvas_id or known.canvas_id)
        self._groups[key] = self._save(group)
        return self._groups[key]

    def _learn(self, sender: Sender, match: Match) -> None:
        student = self.current(match.student.id)
        if student.is_group:
            return
        if sender.canvas_id and not student.canvas_id and student.listed:
            self._listed.add(self._save(replace(student, canvas_id=sender.canvas_id)))
        if sender.anonymous:
            return
        earlier = self._anonymous_files.get(sender.canvas_prefix.rpartition("_")[2])
        earlier = earlier or self._participants.get(sender.moodle_id)
        if earlier and self.current(earlier).anonymous and match.number_is_theirs:
            self._same[earlier] = student.id
        if sender.moodle_id and match.number_is_theirs:
            self._participants[sender.moodle_id] = student.id

    def _save(self, student: Student) -> Student:
        if student != self._students.get(student.id):
            student = intake.save_student(self._book, student)
            self._students[student.id] = student
        return student

    def finish(self) -> None:
        same_students(self._book, self._same)


def _as_student(sender: Sender) -> Student:
    numbers = {"canvas_id": sender.canvas_id, "first_moodle_id": sender.moodle_id}
    return replace(Student(sender.name, anonymous=sender.anonymous), **numbers)


def _without_lesson(person: Student, submission: Submission) -> Student:
    """Students add the homework's name to their own."""
    name = person.name.casefold()
    for lesson in submission.lessons:
        name = name.replace(lesson.casefold(), "").replace(short_name(lesson), "")
    return replace(person, name=name.strip(" _-"))


def _account(sender: Sender) -> str:
    return sender.canvas_id or sender.moodle_id or (sender.name if sender.anonymous else "")


def _is_called(student: Student, name: str) -> bool:
    has_only_id = student.name in (student.student_id, student.email)
    return has_only_id or name in student.aliases or names_agree(student.name, name)


def _differently_named(strangers: Iterable[Student]) -> bool:
    """Strangers who have the very same name were kept apart because they are two people."""
    names = [stranger.name for stranger in strangers]
    return len(set(names)) == len(names)


def _updated(known: Student, listed: Student) -> Student:
    """What a roster leaves out stays as it was."""
    has_name = listed.name not in (listed.student_id, listed.email)
    same_id = plain_id(listed.student_id) in ("", plain_id(known.student_id))
    return replace(
        known,
        name=listed.name if has_name else known.name,
        student_id=max(known.student_id, listed.student_id, key=len)
        if same_id
        else listed.student_id,
        canvas_id=listed.canvas_id or known.canvas_id,
        email=listed.email if "@" in listed.email else known.email or listed.email,
        group=listed.group or known.group,
        aliases=tuple(dict.fromkeys(known.aliases + listed.aliases)),
    )
