"""Add one gradebook to another: the workflow's results, or a colleague's copy."""

import shutil
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import Any

from msgspec.structs import replace

from regression_course.errors import CourseError
from regression_course.gradebook import entries, intake
from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.stated_id import save_graded
from regression_course.gradebook.storage import FILE_NAME, read_entry
from regression_course.gradebook.work import HandIn, Place
from regression_course.grading.enrolment import Enrolment
from regression_course.grading.rosters import Listing

# The workflow gives its gradebook this name, so that unpacking it cannot overwrite one with marks.
FROM_CI = "graded.sqlite"
_LONG_AGO = datetime.min.replace(tzinfo=UTC)


def merge(book: Gradebook, source: Path) -> list[str]:
    """Returns notes. Where both have a mark or a decision, that of `book` stays."""
    with _opened(source) as other, book.storage.transaction():
        if not other.assignments():
            raise CourseError(f"{source} holds no graded work.")
        students = _merge_students(book, other)
        if not book.run_settings():
            book.storage.set_setting("run", other.run_settings())
        numbers: dict[int, int] = {}
        for name in ["", *other.assignments()]:
            numbers |= _merge_assignment(book, other, name, students)
        intake.note_homework(book, {n for n in other.assignments() if other.scheme(n).is_set})
        intake.note_homework(book, other.latest_homework())
        differing = _merge_entries(book, other, students, numbers)
        for name in book.assignments():
            book.settle(name, None, f"{source.name} was merged.", seen=False)
        kept = f"Marks and decisions that differ in {source.name}: {differing}. Yours were kept."
        return other.notes() + [kept] * bool(differing)


@contextmanager
def _opened(source: Path) -> Iterator[Gradebook]:
    """A copy of the gradebook that is in a folder or a zip, or is the file itself."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / FILE_NAME
        if source.is_dir():
            source = next(
                (source / n for n in (FROM_CI, FILE_NAME) if (source / n).exists()), source
            )
        if source.suffix.lower() == ".zip":
            _unpack(source, copy)
        elif source.is_file():
            shutil.copyfile(source, copy)
        if not copy.exists():
            raise CourseError(f"{source} has no gradebook. Give the workflow's results.")
        with Gradebook(Path(folder)) as other:
            yield other


def _unpack(source: Path, copy: Path) -> None:
    try:
        with zipfile.ZipFile(source) as archive:
            for name in archive.namelist():
                if PurePosixPath(name).name in (FROM_CI, FILE_NAME):
                    with archive.open(name) as packed, copy.open("wb") as file:
                        shutil.copyfileobj(packed, file)
    except zipfile.BadZipFile as error:
        raise CourseError(f"{source} is damaged: {error}. Download it again.") from error


def _merge_students(book: Gradebook, other: Gradebook) -> dict[int, int]:
    """Returns each student's number in `book`, by their number in `other`."""
    enrolment, everyone = Enrolment(book), other.students()
    numbers = dict(other.storage.run("SELECT student, max(moodle_id) FROM places GROUP BY student"))
    people = {n: replace(student, id=0, label="") for n, student in everyone.items()}
    listed = [n for n, student in people.items() if student.listed]
    enrolled = enrolment.enrol([Listing(people[n], numbers.get(n, "")) for n in listed])
    found = dict(zip(listed, enrolled, strict=True))
    enrolment.adopt_strangers()
    for n, person in people.items():
        if person.is_group:
            found[n] = enrolment.group(person.name, person.canvas_id)
        elif not person.listed:
            found[n] = enrolment.unlisted(person, numbers.get(n, ""))
    enrolment.finish()
    return {0: 0} | {n: enrolment.current(student.id).id for n, student in found.items()}


def _merge_assignment(
    book: Gradebook, other: Gradebook, name: str, students: Mapping[int, int]
) -> dict[int, int]:
    """Returns each hand-in's number in `book`, by its number in `other`."""
    theirs = other.hand_ins("assignment = ?", name)
    newest = max(map(_graded_at, book.hand_ins("assignment = ?", name)), default=_LONG_AGO)
    is_newer = max(map(_graded_at, theirs), default=_LONG_AGO) > newest
    if name and (is_newer or name not in book.assignments()):
        intake.save_assignment(book, (scheme := other.scheme(name)).assignment)
        if scheme.moodle_maximum:
            intake.save_moodle_maximum(book, name, scheme.moodle_maximum)
    query = "SELECT student, moodle_id, team FROM places WHERE assignment = ?"
    for student, moodle_id, team in other.storage.run(query, name).fetchall():
        intake.save_place(book, name, students[student], Place(moodle_id, team and students[team]))

    batches, numbers = defaultdict(list), dict[int, int]()
    for hand_in in theirs:
        batches[hand_in.batch].append(hand_in)
    for batch in batches.values():
        arrivals = [replace(hand_in, sender=students[hand_in.sender]) for hand_in in batch]
        added = intake.add_hand_ins(book, arrivals, are_old=not is_newer)
        numbers |= dict(zip((hand_in.id for hand_in in batch), added, strict=True))
    for hand_in in theirs:
        number, ours = numbers[hand_in.id], book.hand_in(numbers[hand_in.id])
        if notebook := other.notebook(hand_in.id):
            intake.save_notebook(book, number, notebook)
        if hand_in.outcome and (not ours.outcome or _graded_at(hand_in) > _graded_at(ours)):
            save_graded(book, number, other.graded(hand_in.id), other.on_other_id(hand_in.id))
    return numbers


def _graded_at(hand_in: HandIn) -> datetime:
    return (hand_in.outcome and hand_in.outcome.time) or _LONG_AGO


def _merge_entries(
    book: Gradebook, other: Gradebook, students: Mapping[int, int], numbers: Mapping[int, int]
) -> int:
    """Returns how many differ."""
    differing = 0
    found = other.storage.run("SELECT * FROM entries ORDER BY revision").fetchall()
    for _, kind, name, student, question, subject, body in found:
        entry: Any = read_entry(getattr(entries, kind), 0, body)
        if kind == "Mark" and entry.lines:
            lines = [line for line in other.rubric(name, question) if line.id in entry.lines]
            entry = replace(
                entry, lines=tuple(sorted(_line(book, name, question, n) for n in lines))
            )
        elif kind == "Decision":
            subject = str(numbers.get(int(subject), subject))
        elif kind == "Choice" and entry.hand_in:
            work = name, other.hand_in(entry.hand_in).sender, entry.newest_batch
            seen = other.hand_ins("assignment = ? AND sender = ? AND batch <= ?", *work)
            newest = max((book.hand_in(numbers[one.id]).batch for one in seen), default=0)
            entry = replace(entry, hand_in=numbers[entry.hand_in], newest_batch=newest)
        address = name, students[student], question, subject
        ours = book.storage.entry(type(entry), address)
        if not ours.revision:
            book.storage.overwrite(address, entry)
        elif kind != "Choice" or ours.hand_in != entry.hand_in:
            differing += replace(ours, revision=0) != entry
    return differing


def _line(book: Gradebook, name: str, question: str, line: entries.RubricLine) -> int:
    """The number of the rubric line that has the same text, which is added if there is none."""
    same = (ours for ours in book.rubric(name, question) if ours.text == line.text)
    return (next(same, None) or book.save_rubric_line(name, question, replace(line, id=0))).id
