"""Runs one's own notebooks afresh on the stored practice cases, as the grader will run them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from helpers.exercises.keys import Key
from helpers.exercises.personal import DATA_FOLDER, SAMPLE_ID
from helpers.exercises.stored import KEEP_TOGETHER, stored_keys
from helpers.locations import NOTEBOOKS
from regression_course import lessons
from regression_course.checking.advice import advice_on_id, advice_on_libraries
from regression_course.errors import CourseError
from regression_course.files import Files
from regression_course.running.launching import Spawner
from regression_course.running.messages import Limits
from regression_course.running.notices import with_misplaced_answers
from regression_course.running.runner import Run, run_notebook
from regression_course.running.session import Workplace
from regression_course.running.submitted import (
    Submitted,
    read_cells,
    read_submitted,
    recognise_all,
    runnable,
)
from regression_course.written import ELSEWHERE, WrittenQuestion, written_answers, written_questions


@dataclass(frozen=True)
class WrittenAnswer:
    name: str
    points: float
    is_blank: bool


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
        all_right = all(v.status == "right" for v in self.run.verdicts if v.name in counted)
        return all_right and not any(answer.is_blank and answer.points for answer in self.written)


def check_notebooks(paths: Sequence[Path], launcher: Spawner, limits: Limits) -> Iterator[Checked]:
    for path, notebook, held in [(path, *_open(path)) for path in paths]:
        folder, cells = path.resolve().parent, notebook.cells
        keys = [key for lesson in sorted(held) for key in held[lesson]]
        given = _unchanged_cells(notebook, held)
        files = _released_files(folder, notebook.origin.files if len(held) == 1 else None)
        place = Workplace(launcher, limits, files=files, rehearsal=True)
        # The practice results are those of the sample data, whoever the student is.
        code = [lessons.with_student_id(source, SAMPLE_ID) for source in runnable(cells)]
        run = with_misplaced_answers(run_notebook(place, code, keys, given=given), cells, given)
        advice = advice_on_libraries(code)
        if any(key.personal for key in keys):
            advice += advice_on_id(folder, runnable(cells))
        yield Checked(path, keys, run, _written(notebook, given, run), advice)


def _open(path: Path) -> tuple[Submitted, dict[str, list[Key]]]:
    """A notebook, and the keys of each lesson in it."""
    try:
        notebook = read_submitted(path.read_bytes())
        stored = stored_keys(path.resolve().parent, notebook.origin.exercises)
    except (CourseError, OSError, ValueError) as error:
        raise CourseError(f"{path} cannot be checked. {error}") from error
    names = {lesson: [key.name for key in keys] for lesson, keys in stored.items()}
    held = recognise_all(notebook.cells, names) or [path.stem]
    if held[0] not in stored:
        raise CourseError(f"{path} has none of the exercises that have checks. {KEEP_TOGETHER}")
    return notebook, {lesson: stored[lesson] for lesson in held}


def _unchanged_cells(notebook: Submitted, held: Iterable[str]) -> set[str]:
    """The text of the cells that the notebook was built with, or that the course's lesson has."""
    as_built = set(notebook.origin.cells.split())
    for blank in (NOTEBOOKS / f"{lesson}.ipynb" for lesson in held):
        cells = read_cells(blank.read_bytes()) if blank.exists() else []
        as_built.update(lessons.cell_digest(cell.source) for cell in cells)
    texts = {cell.source.strip() for cell in notebook.cells}
    return {text for text in texts if lessons.cell_digest(text) in as_built}


def _released_files(folder: Path, listed: list[str] | None) -> Files:
    """The grader has no file of the student's own. With no list, all of the data is taken."""
    if listed is None:
        return lessons.supporting_files(folder)
    files = {f.relative_to(folder).as_posix(): f for f in folder.glob(f"{DATA_FOLDER}/**/*")}
    return {name: files[name].read_bytes() for name in listed if name in files}


def _written(notebook: Submitted, given: set[str], run: Run) -> list[WrittenAnswer]:
    if not notebook.origin.cells:  # then only what is under a question's own heading is surely new
        given = {cell.source.strip() for cell in notebook.cells}
    questions = written_questions(notebook)  # type: ignore[arg-type]
    answers = written_answers(questions, given, notebook.cells)
    not_attempted = {verdict.name for verdict in run.verdicts if verdict.status == "not attempted"}

    def is_blank(question: WrittenQuestion) -> bool:
        if question.is_figure:
            return question.figure_variable in not_attempted
        answer = answers[question.name]
        is_in_the_question = bool(question.text) and question.text not in given
        return not is_in_the_question and (not answer or answer.startswith(ELSEWHERE))

    return [WrittenAnswer(one.name, one.points, is_blank(one)) for one in questions]
