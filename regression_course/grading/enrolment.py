"""Match submissions to the class list: a Canvas gradebook, a Moodle worksheet or a plain table."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from regression_course.errors import CourseError
from regression_course.grading.collecting import Student, Submission
from regression_course.grading.spreadsheets import as_number, read_rows

_SURNAMES = "last_name", "lastname", "surname"


@dataclass
class Roster:
    students: list[Student] = field(default_factory=list)
    late: set[Student] = field(default_factory=set)
    moodle_maximum: float | None = None


def read_roster(path: Path) -> Roster:
    roster = Roster()
    for row in read_rows(path):
        is_canvas = "section" in row and "id" in row and "sis_login_id" in row
        given_names = [_first(row, "first_name", "firstname"), _first(row, *_SURNAMES)]
        identity = _first(row, "student_id", "sis_user_id", "id_number", "" if is_canvas else "id")
        name = _first(row, "student", "name", "full_name") or " ".join(filter(None, given_names))
        if name == "Points Possible" or (is_canvas and not row["id"]):
            continue  # Canvas's rows about the assignments
        if not name and not identity:
            raise CourseError(
                f"{path} needs a name or an ID in every row, in a column called student, name or "
                f"student_id. Its columns are: {', '.join(row)}."
            )
        student = Student(
            name or identity,
            canvas_id=row["id"] if is_canvas else "",
            moodle_id=re.sub(r"\D", "", row.get("identifier", "")),
            student_id=identity,
            email=_first(row, "email", "email_address"),
        )
        if student in roster.students:
            raise CourseError(f"{path} lists {student.name} twice. Give each their own student_id.")
        roster.students.append(student)
        if re.search(r"\blate\b", row.get("status", ""), re.IGNORECASE):
            roster.late.add(student)
        if maximum := row.get("maximum_grade"):
            roster.moodle_maximum = as_number(maximum, f"{path}, Maximum Grade")
    if not roster.students:
        raise CourseError(f"{path} lists nobody.")
    return roster


def _first(row: dict[str, str], *columns: str) -> str:
    return next((row[column] for column in columns if column and row.get(column)), "")


def enrol(submissions: Sequence[Submission], roster: Roster) -> list[Submission]:
    """Give each submission its student from the roster, where exactly one fits."""
    known = defaultdict(set)
    for student in roster.students:
        for clue in _clues(student):
            known[clue].add(student)

    def listed(student: Student) -> Student:
        for clue in _clues(student):
            fitting = [other for other in known[clue] if not _different(student, other)]
            if len(fitting) == 1:
                return fitting[0]
        return student

    matched = [listed(submission.student) for submission in submissions]
    # A plain roster lacks the numbers that Canvas and Moodle need, and the download has them.
    numbers = defaultdict(set)
    for student, submission in zip(matched, submissions, strict=True):
        numbers[student].add((submission.student.canvas_id, submission.student.moodle_id))
    enrolled = []
    for student, submission in zip(matched, submissions, strict=True):
        namesakes = len({canvas for canvas, _ in numbers[student] if canvas}) > 1
        if namesakes or len({moodle for _, moodle in numbers[student] if moodle}) > 1:
            student = submission.student
        late = submission.late or student in roster.late
        enrolled.append(replace(submission, student=student, late=late, sender=submission.student))
    return enrolled


def _different(one: Student, other: Student) -> bool:
    pairs = (one.canvas_id, other.canvas_id), (one.moodle_id, other.moodle_id)
    return any(a and b and a != b for a, b in pairs)


def _clues(student: Student) -> list[tuple[str, str]]:
    """From the surest to the weakest."""
    plain = unicodedata.normalize("NFKD", student.name.casefold())
    words = re.findall(r"[^\W_]+", "".join(c for c in plain if not unicodedata.combining(c)))
    clues = [("canvas", student.canvas_id), ("moodle", student.moodle_id)]
    for text in student.name, student.student_id, student.email, student.email.split("@")[0]:
        clues.append(("exact", text.casefold()))
    clues += [("joined", "".join(words)), ("joined", "".join(words[-1:] + words[:-1]))]
    clues.append(("any order", " ".join(sorted(words))))
    return [clue for clue in clues if clue[1]]


def labels(students: set[Student]) -> dict[Student, str]:
    """Each student's name, with a number added where two share it."""
    sharing = Counter(student.name for student in students)
    return {
        s: s.name
        if sharing[s.name] == 1
        else f"{s.name} ({s.student_id or s.canvas_id or s.moodle_id or s.email or 'no ID'})"
        for s in students
    }
