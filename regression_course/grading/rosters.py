"""Read a class list: a Canvas gradebook or group list, a Moodle worksheet, or a plain table."""

import contextlib
import re
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from regression_course.errors import CourseError
from regression_course.gradebook.work import Student
from regression_course.grading.matching import plain_id
from regression_course.grading.spreadsheets import as_number, as_time, read_rows


@dataclass(frozen=True)
class Listing:
    """One row. All but the student concerns one Moodle assignment."""

    student: Student
    moodle_id: str = ""
    late: bool = False
    time: datetime | None = None


@dataclass(frozen=True)
class Roster:
    path: Path
    listings: list[Listing] = field(default_factory=list)
    moodle_maximum: float | None = None

    def ids(self) -> list[str]:
        """What each student types as their student_id: their ID, or else their email or login."""
        students = [listing.student for listing in self.listings]
        if without := [s.name for s in students if not (s.student_id or s.email)]:
            raise CourseError(f"{self.path} gives {without[0]} no ID. Add a column student_id.")
        return [student.student_id or student.email for student in students]


def read_roster(path: Path) -> Roster:
    listings, seen, maximum = [], set(), None
    for row in read_rows(path):
        if not (listing := _listing(row, path)):
            continue
        student = listing.student
        identity = plain_id(student.student_id) or student.canvas_id or listing.moodle_id
        if (identity or student) in seen:
            twice = f"the ID {student.student_id}" if student.student_id else student.name
            raise CourseError(f"{path} lists {twice} twice. Give each their own student_id.")
        seen.add(identity or student)
        listings.append(listing)
        if row.get("maximum_grade"):
            maximum = as_number(row["maximum_grade"], f"{path}, Maximum Grade")
    if not listings:
        raise CourseError(f"{path} lists nobody.")
    return Roster(path, listings, maximum)


def _listing(row: dict[str, str], path: Path) -> Listing | None:
    def first(*columns: str) -> str:
        return next((row[column] for column in columns if row.get(column)), "")

    is_canvas = "section" in row and "id" in row and bool({"sis_login_id", "lastname"} & set(row))
    is_canvas = is_canvas or list(row)[:3] == ["student", "id", "section"]
    canvas_id = row["id"] if is_canvas else first("canvas_user_id")
    identity = first("student_id", "sis_user_id", "id_number", "user_id", "" if is_canvas else "id")
    parts = first("first_name", "firstname"), first("last_name", "lastname", "surname")
    name = first("student", "name", "full_name") or " ".join(parts).strip()
    email = first("email", "email_address", "sis_login_id", "login_id")
    moodle_id = re.sub(r"\D", "", row.get("identifier", ""))

    is_test_student = name in ("Student, Test", "Test Student") and canvas_id and not identity
    if name == "Points Possible" or is_test_student or (is_canvas and not canvas_id):
        return None  # Canvas's rows about the assignments, and the account of its Student View
    if not (name or identity or email or moodle_id):
        raise CourseError(
            f"{path} needs a name or an ID in every row, in a column called student, name or "
            f"student_id. Its columns are: {', '.join(row)}."
        )
    anonymous = not (name or identity or email)  # Moodle's worksheet for anonymous marking
    student = Student(
        *(name or identity or email or f"Participant {moodle_id}", identity, canvas_id, email),
        listed=not anonymous,
        anonymous=anonymous,
        first_moodle_id=moodle_id,
        group=first("group", "group_name", "team"),
        aliases=(f"anon_{row['anonymous_id']}",) if row.get("anonymous_id") else (),
    )
    late = bool(re.search(r"\blate\b", row.get("status", ""), re.IGNORECASE))
    time = None
    with contextlib.suppress(CourseError):  # it is "-" for those who have handed in nothing
        time = as_time(row.get("last_modified_(submission)", ""), str(path))
    return Listing(student, moodle_id, late, time)
