"""The checks and the secret behind each student's own data."""

import io
import secrets
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from helpers.exercises import personal
from regression_course import building
from regression_course.errors import CourseError


def check_ids(ids: Sequence[str]) -> None:
    seen = {personal.SAMPLE_ID}
    for student in ids:
        if not personal.VALID_ID.fullmatch(student):
            raise CourseError(
                f"The roster's ID {student!r} cannot be part of a file name. Give every student "
                "an ID of letters, digits and . @ + - _"
            )
        if student.casefold() in seen:
            raise CourseError(f"The roster's ID {student!r} is already taken.")
        seen.add(student.casefold())


def refuse_changed_data(lesson: building.BuiltLesson) -> None:
    """A file that was handed out is never replaced, and an outdated one may not fit the task."""
    solutions = lesson.path.parent
    for student, tables in lesson.tables.items():
        for name, text in tables.items():
            for kept in personal.files_for(solutions, student, names=[name]).values():
                if not _same_table(kept, text.encode()):
                    raise CourseError(
                        f"The personal data {name!r} was released to {student} before, and "
                        f"{lesson.path.name} now draws other data. Give it a new name. Or, if no "
                        f"student has it yet, delete {solutions / personal.PERSONAL_FOLDER}."
                    )


def _same_table(*files: bytes) -> bool:
    """The last digits may differ from one machine to another."""
    try:
        pd.testing.assert_frame_equal(*(pd.read_csv(io.BytesIO(file)) for file in files))
    except AssertionError:
        return False
    return True


def class_secret(solutions: Path) -> str:
    file = solutions / personal.PERSONAL_FOLDER / "seed.txt"
    if not file.exists():
        file.parent.mkdir(exist_ok=True)
        file.write_text(secrets.token_hex(16), encoding="utf-8")
    return file.read_text(encoding="utf-8").strip()
