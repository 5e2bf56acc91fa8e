"""Runs one's own notebooks afresh, on the stored practice cases."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from helpers.exercises.keys import Key
from helpers.exercises.personal import DATA_FOLDER, SAMPLE_FILE, SAMPLE_ID
from helpers.exercises.stored import KEEP_TOGETHER, stated_versions, stored_keys
from regression_course.errors import CourseError
from regression_course.lessons import student_id, with_student_id
from regression_course.running.launching import Spawner, fastest_launcher
from regression_course.running.messages import Limits
from regression_course.running.runner import Run, run_notebook
from regression_course.running.session import Workplace
from regression_course.running.submitted import Cell, read_cells, recognise, runnable


@dataclass(frozen=True)
class Checked:
    path: Path
    keys: list[Key]
    run: Run
    lacks_id: bool

    @property
    def full_marks(self) -> bool:
        """Exercises for practice count only in a notebook that has no others."""
        counted = {key.name for key in self.keys if key.points} or {k.name for k in self.keys}
        return all(v.status == "right" for v in self.run.verdicts if v.name in counted)


def check_notebooks(paths: Sequence[Path], limits: Limits) -> Iterator[Checked]:
    notebooks = [(path, *_open(path)) for path in paths]
    # A fork server repays its start only from the second notebook on.
    with (Spawner if len(paths) == 1 else fastest_launcher)(keep_environment=True) as launcher:
        for path, cells, keys in notebooks:
            folder = path.resolve().parent
            place = Workplace(launcher, limits, folder=folder)
            lacks_id = any(key.personal for key in keys) and _lacks_id(folder, runnable(cells))
            # The practice results are those of the sample data, whoever the student is.
            code = [with_student_id(source, SAMPLE_ID) for source in runnable(cells)]
            yield Checked(path, keys, run_notebook(place, code, keys), lacks_id)


def _open(path: Path) -> tuple[list[Cell], list[Key]]:
    try:
        cells = read_cells(path.read_bytes())
        lessons = stored_keys(path.resolve().parent, stated_versions(path))
    except (CourseError, OSError, ValueError) as error:
        raise CourseError(f"{path} cannot be checked. {error}") from error
    names = {lesson: [key.name for key in keys] for lesson, keys in lessons.items()}
    lesson = recognise(cells, names) or path.stem
    if lesson not in lessons:
        raise CourseError(f"{path} has none of the exercises that have checks. {KEEP_TOGETHER}")
    return cells, lessons[lesson]


def _lacks_id(folder: Path, code: list[str]) -> bool:
    """Whether the class has files of their own, and the notebook picks none of them."""
    names = {file.name.casefold() for file in (folder / DATA_FOLDER).glob("*.csv")}
    text = "\n".join(code)
    starts = [name.removesuffix(SAMPLE_FILE) for name in names if name.endswith(SAMPLE_FILE)]
    ids = {
        name.removeprefix(f"{start}_").removesuffix(".csv")
        for start in starts
        for name in names
        if name.startswith(f"{start}_") and start in text.casefold()
    } - {SAMPLE_ID}
    return bool(ids) and (student_id(text) or "").casefold() not in ids
