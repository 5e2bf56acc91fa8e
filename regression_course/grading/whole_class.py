"""`course grade`, from the download to the reports."""

import secrets
import tempfile
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from regression_course import lessons
from regression_course.errors import CourseError
from regression_course.gradebook import intake
from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.work import RunSettings
from regression_course.grading import gradescope
from regression_course.grading.assignments import lesson_signs
from regression_course.grading.batch import gradable, grade_hand_ins
from regression_course.grading.collecting import Submission, collect
from regression_course.grading.marks import take_in_marks
from regression_course.grading.naming import Sender
from regression_course.grading.opening import has_gradebook, open_gradebook
from regression_course.grading.receiving import receive
from regression_course.grading.rosters import read_roster
from regression_course.grading.solutions import read_solution
from regression_course.grading.summary import finish_run
from regression_course.grading.tasks import Settings, can_confine
from regression_course.grading.workers import ClusterWorkers, LocalWorkers, Workers
from regression_course.running.confinement import readable_paths
from regression_course.running.messages import Limits


@dataclass(frozen=True)
class Options:
    out: Path
    solutions: Path
    timeout: float | None = None
    memory: int | None = None
    seed: int | None = None
    jobs: int | None = None
    trust: bool = False
    rosters: Sequence[Path] = ()
    marks: Path | None = None
    scheduler: str | None = None
    gradescope: Path | None = None


def grade_class(paths: Sequence[Path], options: Options, console: Console) -> None:
    """With no paths, it brings all that the gradebook holds up to date with the solutions."""
    if options.gradescope:
        gradescope.write_failure(options.gradescope)
    elif not paths and not has_gradebook(options.out):
        raise CourseError(f"{options.out} has no gradebook yet. Name the submissions to grade.")
    if not options.scheduler and can_confine(options.trust):
        _refuse_exposed([*paths, options.out, options.solutions, Path(tempfile.gettempdir())])

    workers = ClusterWorkers(options.scheduler) if options.scheduler else LocalWorkers(options.jobs)
    # Marks that were typed before this run are for the versions that were there before it.
    with closing(workers), open_gradebook(options.out, options.marks, create=True) as book:
        hand_ins, notes = _grade(book, paths, options, workers, console)
        take_in_marks(book, options.marks)
        if options.gradescope:
            gradescope.write_results(options.gradescope, book, hand_ins)
        finish_run(book, notes, console)


def _grade(
    book: Gradebook, paths: Sequence[Path], options: Options, workers: Workers, console: Console
) -> tuple[list[int], list[str]]:
    available = {path.stem: path for path in lessons.solution_paths(options.solutions)}
    rosters = [read_roster(path) for path in options.rosters]
    known = [*book.students().values(), *(one.student for r in rosters for one in r.listings)]
    with (
        tempfile.TemporaryDirectory(dir=workers.temporary_folder) as spool,
        console.status("Collecting"),
    ):
        skip = {path.resolve() for path in (options.out, options.solutions, *options.rosters)}
        signs, canvas_ids = lesson_signs(options.solutions), {one.canvas_id for one in known}
        found = collect(paths, signs, Path(spool), skip, canvas_ids)
        if options.gradescope:
            found = _as_one_student(found)
        elif paths and not any(one.spool or book.assignments() for one in found):
            why = f" {found[0].file}: {found[0].problem}" if found else ""
            raise CourseError(f"There are no notebooks in {', '.join(map(str, paths))}.{why}")

        names = {name for one in found for name in one.lessons} if paths else book.assignments()
        solutions = {n: read_solution(available[n]) for n in sorted(names) if n in available}
        settings = _settings(book, options)
        # Every solution runs first, so that a broken one stops the run before it changes anything.
        course = {n: (one, workers.solve(one.assignment, settings)) for n, one in solutions.items()}
        with book.storage.transaction():
            limits = settings.limits
            book.storage.set_setting(
                "run", RunSettings(settings.seed, limits.timeout, limits.memory)
            )
            for solution, keys in course.values():
                intake.save_assignment(book, solution.for_gradebook(keys))
            hand_ins, notes = receive(book, rosters, found, solutions)

    waiting = gradable(book, list(course))
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console) as bar:
        task = bar.add_task("Grading", total=len(waiting))
        count = grade_hand_ins(book, course, workers, settings, lambda: bar.advance(task))
    console.print(f"Graded {count}, with seed {settings.seed}.", highlight=False)
    migrated = {hand_in.assignment for hand_in in waiting if hand_in.is_from_version_1}
    in_use = (row.hand_in for name in migrated for row in book.rows(name) if row.hand_in)
    if old := sum(hand_in.is_from_version_1 for hand_in in in_use):
        notes.append(
            f"Hand-ins that keep their scores from version 1: {old}. To regrade, give them."
        )
    return hand_ins, notes


def _settings(book: Gradebook, options: Options) -> Settings:
    """A gradebook keeps its seed and limits, so that late work meets the same conditions."""
    usual = Limits()
    kept = book.run_settings() or RunSettings(secrets.randbits(48), usual.timeout, usual.memory)
    limits = Limits(float(options.timeout or kept.timeout), options.memory or kept.memory)
    return Settings(kept.seed if options.seed is None else options.seed, limits, options.trust)


def _refuse_exposed(private: Sequence[Path]) -> None:
    for library in readable_paths():
        for path in private:
            if path.resolve().is_relative_to(library):
                raise CourseError(f"{path} is in {library}, which submissions can read. Move it.")


def _as_one_student(found: Sequence[Submission]) -> list[Submission]:
    notebooks = [one for one in found if one.spool or one.file.lower().endswith(".ipynb")]
    return [replace(one, sender=Sender("submission"), download=()) for one in notebooks or found]
