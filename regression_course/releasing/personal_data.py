"""The class's secret, and the files with IDs in their names that `PersonalData` states."""

import io
import secrets
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from helpers.exercises import personal
from helpers.exercises.keys import Key
from helpers.exercises.verdicts import judge
from regression_course import building, lessons
from regression_course.errors import CourseError
from regression_course.kernel import Run

SECRET_FILE = f"{personal.PERSONAL_FOLDER}/seed.txt"
_NOBODY = "nobody.in.the.class"


def states_own_files(solution: Path) -> bool:
    return "PersonalData(" in lessons.code_of(lessons.read_notebook(solution))


def with_own_files(path: Path, run: Run, ids: Sequence[str]) -> building.BuiltLesson:
    """The lesson with a file for each ID, and without any key that could be copied for points."""
    solutions = path.parent
    _check_ids(ids)
    spelt = {f.name.casefold(): f.name for f in (solutions / personal.PERSONAL_FOLDER).glob("*")}
    ids = [spelt.get(student.casefold(), student) for student in ids]  # as first released
    lesson = building.run_solution(
        path, class_secret(solutions) if ids else "", [*ids, _NOBODY], run
    )
    tables = lesson.tables.pop(_NOBODY)
    other_keys = _keys_on(lesson, tables, run) if ids else lesson.keys
    _refuse_changed_data(lesson)
    data = dict(lesson.data)
    for student, tables in lesson.tables.items():
        personal.store(solutions, student, tables)
        data |= personal.files_for(solutions, student, names=tables)
    keys = [
        key.without_answers() if _can_be_copied(key, other) else key
        for key, other in zip(lesson.keys, other_keys, strict=True)
    ]
    for key in keys:
        if key.sealed:  # the open key's version is a digest of the answer
            lesson.student.metadata["course"]["exercises"][key.name] = key.version
    return replace(lesson, keys=keys, data=data)


def _keys_on(lesson: building.BuiltLesson, tables: dict[str, str], run: Run) -> list[Key]:
    """The keys of a student who has these tables."""
    notebook, files = (
        lessons.read_notebook(lesson.path),
        lessons.supporting_files(lesson.path.parent),
    )
    for cell in notebook.cells:
        cell.source = lessons.with_student_id(cell.source, _NOBODY)
    files |= {f"{personal.DATA_FOLDER}/{n}_{_NOBODY}.csv": t.encode() for n, t in tables.items()}
    _, report = run(notebook, str(lesson.path), files, "report_on_solution", "", [])
    return [Key.from_json(key) for key in report["keys"]]


def _can_be_copied(sample: Key, other: Key) -> bool:
    """Whether the sample's answer earns points on the data that a student is marked on."""
    if not sample.personal or sample.is_function:
        return False
    is_a_word = isinstance(sample.cases[0].expected, str)  # it may fit others, if not this one
    copied = judge(other, {"results": [sample.cases[0].expected]})
    return bool(copied.points or (sample.points and is_a_word))


def _check_ids(ids: Sequence[str]) -> None:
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


def _refuse_changed_data(lesson: building.BuiltLesson) -> None:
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
    import pandas as pd

    try:
        pd.testing.assert_frame_equal(*(pd.read_csv(io.BytesIO(file)) for file in files))
    except AssertionError:
        return False
    return True


def new_secret() -> str:
    return secrets.token_hex(16)


def class_secret(solutions: Path) -> str:
    file = solutions / SECRET_FILE
    if not file.exists():
        file.parent.mkdir(exist_ok=True)
        file.write_text(new_secret(), encoding="utf-8")
    return file.read_text(encoding="utf-8").strip()
