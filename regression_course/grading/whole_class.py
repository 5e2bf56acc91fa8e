"""`course grade`, from the download to the reports."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.text import Text

from regression_course.errors import CourseError
from regression_course.grading import exports, pages
from regression_course.grading.assignments import lesson_signs
from regression_course.grading.batch import Lesson, grade_submissions, load_lesson, settle_seed
from regression_course.grading.collecting import NO_NOTEBOOK, Student, Submission, collect
from regression_course.grading.enrolment import Roster, enrol, read_roster
from regression_course.grading.gradebook import GradeRow, make_rows
from regression_course.grading.marks import find_sheet, merge_marks
from regression_course.grading.tasks import Settings, can_confine
from regression_course.grading.workers import ClusterWorkers, LocalWorkers
from regression_course.running.confinement import readable_paths
from regression_course.running.messages import Limits


@dataclass(frozen=True)
class Options:
    out: Path
    solutions: Path
    limits: Limits = Limits()  # noqa: RUF009  (it is frozen)
    seed: int | None = None
    jobs: int | None = None
    trust: bool = False
    roster: Path | None = None
    marks: Path | None = None
    scheduler: str | None = None
    gradescope: Path | None = None


def grade_class(paths: Sequence[Path], options: Options, console: Console) -> list[GradeRow]:
    out, solutions = options.out, options.solutions
    if not options.scheduler and can_confine(options.trust):
        _refuse_exposed([*paths, out, solutions, Path(tempfile.gettempdir())])
    signs = lesson_signs(solutions)
    roster = read_roster(options.roster) if options.roster else Roster()
    sheet = options.marks or find_sheet(out)

    workers = ClusterWorkers(options.scheduler) if options.scheduler else LocalWorkers(options.jobs)
    with closing(workers), tempfile.TemporaryDirectory(dir=workers.temporary_folder) as spool:
        with console.status("Collecting"):
            found = collect(paths, signs, Path(spool), {out.resolve(), solutions.resolve()})
            submissions = _as_one_student(found) if options.gradescope else enrol(found, roster)
            if not found and not options.gradescope:
                raise CourseError(f"There are no notebooks in {', '.join(map(str, paths))}.")
            settings = Settings(settle_seed(out, options.seed), options.limits, options.trust)
            runnable = [submission for submission in submissions if submission.lesson]
            names = sorted({str(submission.lesson) for submission in runnable})
            course = {n: load_lesson(solutions / f"{n}.ipynb", workers, settings) for n in names}
        with Progress(
            *Progress.get_default_columns(), MofNCompleteColumn(), console=console
        ) as bar:
            task = bar.add_task("Grading", total=len(runnable))
            graded = grade_submissions(
                runnable, course, workers, settings, out, lambda: bar.advance(task)
            )
        rows = make_rows(submissions, graded, course, roster)

    notes = merge_marks(sheet, rows, out)
    if not all(row.confined for row in rows):
        notes.append("The submissions ran unconfined.")
    if strays := sorted({row.notebook for row in rows if row.lesson and not row.is_set}):
        notes.append(f"Few handed in {', '.join(strays)}: left out of moodle.csv's totals.")
    if roster.moodle_maximum:
        notes.append(f"moodle.csv is scaled to the worksheet's {roster.moodle_maximum:g} points.")
    _write_reports(rows, course, notes, settings, roster, options)
    _summarise(rows, notes, settings, out, console)
    return rows


def _refuse_exposed(private: Sequence[Path]) -> None:
    for library in readable_paths():
        for path in private:
            if path.resolve().is_relative_to(library):
                raise CourseError(f"{path} is in {library}, which submissions can read. Move it.")


def _as_one_student(found: Sequence[Submission]) -> list[Submission]:
    notebooks = [submission for submission in found if submission.problem != NO_NOTEBOOK]
    return [replace(one, student=Student("submission"), late=False) for one in notebooks]


def _write_reports(
    rows: list[GradeRow],
    course: dict[str, Lesson],
    notes: list[str],
    settings: Settings,
    roster: Roster,
    options: Options,
) -> None:
    out = options.out
    pages.write_feedback(out, rows)
    pages.write_class_page(out / "class.html", rows, course, notes, settings.seed)
    pages.write_written_page(out / "written.html", rows, course)
    exports.write_grades(out / "grades.csv", rows, course)
    exports.write_results(out / "results.json", rows, settings)
    exports.write_canvas(out / "canvas.csv", rows)
    exports.write_moodle(out / "moodle.csv", rows, roster.moodle_maximum)
    if options.gradescope:
        exports.write_gradescope(options.gradescope, rows)


def _summarise(
    rows: list[GradeRow], notes: list[str], settings: Settings, out: Path, console: Console
) -> None:
    """Counts only: a CI log may have more readers than the grades should."""
    lines = [f"Graded {sum(bool(row.graded) for row in rows)}, with seed {settings.seed}."]
    flags = Counter(flag for row in rows for flag in row.flags)
    lines += [f"  {flag}: {count}" for flag, count in flags.most_common()]
    if held := sum(not row.is_final and not row.superseded for row in rows):
        lines.append(f"Left out of canvas.csv and moodle.csv until you decide: {held}.")
    lines += [*notes, f"See {out / 'class.html'} and {out / 'grades.csv'}."]
    for line in lines:
        console.print(Text("".join(filter(str.isprintable, line))), soft_wrap=True)
