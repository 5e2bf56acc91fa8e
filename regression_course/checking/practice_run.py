"""Runs one's own notebooks afresh on the stored practice cases, as the grader will run them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from helpers.exercises.keys import Key
from helpers.exercises.personal import DATA_FOLDER, SAMPLE_ID
from helpers.exercises.stored import KEEP_TOGETHER, stored_keys
from helpers.exercises.variants import practice_key
from regression_course import lessons
from regression_course.checking.advice import advice_on_id, advice_on_libraries
from regression_course.checking.own_work import WrittenAnswer, unchanged_cells, written_answers_in
from regression_course.errors import CourseError
from regression_course.files import Files
from regression_course.running.launching import Spawner
from regression_course.running.messages import Limits
from regression_course.running.notices import with_misplaced_answers
from regression_course.running.runner import Run, run_notebook
from regression_course.running.session import Workplace
from regression_course.running.submitted import (
    Submitted,
    read_submitted,
    recognise_all,
    runnable,
    set_sign,
)


@dataclass(frozen=True)
class Checked:
    path: Path
    keys: list[Key]
    run: Run
    written: list[WrittenAnswer]
    advice: list[str]

    @property
    def is_complete(self) -> bool:
        """Exercises for practice count only in a notebook that has no others."""
        counted = {key.name for key in self.keys if key.points} or {k.name for k in self.keys}
        all_right = all(v.passes for v in self.run.verdicts if v.name in counted)
        return all_right and not any(answer.advice and answer.points for answer in self.written)


def check_notebooks(paths: Sequence[Path], launcher: Spawner, limits: Limits) -> Iterator[Checked]:
    for path, notebook, held in [(path, *_open(path)) for path in paths]:
        folder, cells = path.resolve().parent, notebook.cells
        keys = [key for lesson in sorted(held) for key in held[lesson]]
        given = unchanged_cells(notebook, held)
        files = _released_files(folder, notebook.origin.files if len(held) == 1 else None)
        place = Workplace(launcher, limits, files=files, rehearsal=True)
        code = runnable(cells)
        if any(key.problem for key in keys):  # the work has this variant's choices and numbers
            student_id = lessons.student_id("\n".join(code))
            keys = [practice_key(key, student_id) for key in keys]
        else:  # the practice results are those of the sample data, whoever the student is
            code = [lessons.with_student_id(source, SAMPLE_ID) for source in code]
        run = with_misplaced_answers(run_notebook(place, code, keys, given=given), cells, given)
        advice = advice_on_libraries(code)
        if any(key.personal for key in keys):
            advice += advice_on_id(folder, runnable(cells))
        blank = {verdict.name for verdict in run.verdicts if verdict.status == "not attempted"}
        yield Checked(path, keys, run, written_answers_in(notebook, given, blank), advice)


def _open(path: Path) -> tuple[Submitted, dict[str, list[Key]]]:
    """A notebook, and the keys of each lesson in it."""
    try:
        notebook = read_submitted(path.read_bytes())
        stored = stored_keys(path.resolve().parent, notebook.origin.exercises)
    except (CourseError, OSError, ValueError) as error:
        raise CourseError(f"{path} cannot be checked. {error}") from error
    names = {name: [set_sign(name), *(key.name for key in stored[name])] for name in stored}
    held = recognise_all(notebook.cells, names) or [path.stem]
    if held[0] not in stored:
        raise CourseError(f"{path} has none of the exercises that have checks. {KEEP_TOGETHER}")
    return notebook, {lesson: stored[lesson] for lesson in held}


def _released_files(folder: Path, listed: list[str] | None) -> Files:
    """The grader has no file of the student's own. With no list, all of the data is taken."""
    if listed is None:
        return lessons.supporting_files(folder)
    files = {f.relative_to(folder).as_posix(): f for f in folder.glob(f"{DATA_FOLDER}/**/*")}
    return {name: files[name].read_bytes() for name in listed if name in files}
