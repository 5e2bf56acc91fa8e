"""Run every submission that has no record yet, and store each record as soon as it is made."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec

import helpers
import regression_course
from helpers.exercises.keys import Key
from helpers.exercises.personal import SAMPLE_ID
from regression_course import lessons
from regression_course.errors import CourseError
from regression_course.files import write_whole
from regression_course.grading.assignments import Assignment, prepare
from regression_course.grading.collecting import Submission
from regression_course.grading.tasks import Record, Settings, Task, digest
from regression_course.grading.workers import Workers, grade_all
from regression_course.running.submitted import runnable
from regression_course.variants.choosing import Personal
from regression_course.written import WrittenQuestion, written_questions

FORMAT_VERSION = 1
RECORDS_FOLDER = "records"


@dataclass(frozen=True)
class Lesson:
    assignment: Assignment
    keys: list[Key]
    questions: list[WrittenQuestion]
    solutions: Path
    personal: Personal
    version: str  # changes with anything that could change a score


@dataclass(frozen=True)
class Graded:
    record_file: Path
    student_id: str | None  # whose data it was marked on
    id_is_stated: bool  # by the notebook, and not only by the roster

    def record(self) -> Record:
        return msgspec.json.decode(self.record_file.read_bytes(), type=Record)


class _StoredRun(msgspec.Struct):
    format: int
    seed: int


def settle_seed(out: Path, seed: int | None) -> int:
    """A folder keeps its seed, so that resumed and late work meets the same inputs."""
    path = out / RECORDS_FOLDER / "run.json"
    if path.exists():
        try:
            stored = msgspec.json.decode(path.read_bytes(), type=_StoredRun)
        except msgspec.DecodeError as error:
            raise CourseError(f"{path} is damaged. Delete it, and grade again.") from error
        if stored.format > FORMAT_VERSION:
            raise CourseError(f"{out} comes from a newer regression-course. Upgrade to use it.")
        seed = stored.seed if seed is None else seed
    seed = secrets.randbits(48) if seed is None else seed
    write_whole(path, msgspec.json.encode(_StoredRun(FORMAT_VERSION, seed)))
    return seed


def load_lesson(path: Path, workers: Workers, settings: Settings) -> Lesson:
    notebook = lessons.read_notebook(path)
    assignment = prepare(path, notebook)
    keys = workers.solve(assignment, settings)
    personal = Personal(path)
    version = digest(_package_version(), assignment, settings, repr(keys))
    questions = written_questions(notebook)
    return Lesson(assignment, keys, questions, path.parent, personal, version)


@cache
def _package_version() -> str:
    """A mended package regrades the class, whatever its version number says."""
    folders = map(Path, [*helpers.__path__, *regression_course.__path__])
    return digest([file.read_bytes() for top in folders for file in sorted(top.rglob("*.py"))])


def grade_submissions(
    submissions: Sequence[Submission],
    course: dict[str, Lesson],
    workers: Workers,
    settings: Settings,
    out: Path,
    advance: Callable[[], object],
) -> dict[Submission, Graded]:
    graded = {}

    def unfinished() -> Iterator[tuple[Path, Task]]:
        for submission in submissions:
            lesson = course[str(submission.lesson)]
            cells = submission.cells()
            code = "\n".join(runnable(cells))
            variant = lesson.personal.choose(code, submission.student.student_id)
            identity = variant.student_id or (None if variant.status else SAMPLE_ID)
            stated = not variant.status
            task = Task(lesson.assignment, lesson.keys, settings, cells, variant)
            work = task.cells, variant
            name = digest(lesson.version, submission.file, submission.student.name, work)
            result = Graded(out / RECORDS_FOLDER / f"{name}.json", identity, bool(stated))
            graded[submission] = result
            try:
                result.record()
                advance()
            except (OSError, msgspec.DecodeError):
                yield result.record_file, task

    for path, record in grade_all(workers, unfinished()):
        write_whole(path, msgspec.json.encode(record))
        advance()
    return graded
