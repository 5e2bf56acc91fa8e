"""Grade one submission. The same function runs in a thread here and on a cluster's workers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import msgspec

from helpers.exercises.keys import Key
from helpers.exercises.verdicts import Verdict
from regression_course.errors import CourseError
from regression_course.gradebook.work import ShownCell
from regression_course.grading.assignments import Assignment
from regression_course.grading.versions import (
    absent_exercises,
    changed_by_version,
    changed_by_wording,
)
from regression_course.lessons import with_slips, with_student_id
from regression_course.running import confinement
from regression_course.running.launching import Spawner
from regression_course.running.messages import Limits
from regression_course.running.notices import flags_for, with_misplaced_answers
from regression_course.running.runner import draw_keys, run_notebook
from regression_course.running.session import Workplace
from regression_course.running.submitted import Cell, runnable
from regression_course.variants.choosing import Chosen

_SOLUTION_TIMEOUT = 120.0


@dataclass(frozen=True)
class Settings:
    seed: int
    limits: Limits
    trust: bool  # run even where confinement is not to be had


@dataclass(frozen=True)
class Task:
    assignment: Assignment
    keys: list[Key]
    settings: Settings
    cells: list[Cell]
    variant: Chosen
    versions: Mapping[str, str] = field(default_factory=dict)  # as the notebook records them
    companions: Sequence[Assignment] = ()  # the other lessons in the same notebook
    as_stated: Chosen | None = None  # the variant of a wrong ID, on which it is graded too


class Record(msgspec.Struct):
    verdicts: list[Verdict]
    cells: list[ShownCell]
    confined: bool
    flags: dict[str, str] = {}  # each status that the lecturer should see, with its explanation
    absent: list[str] = []  # the exercises that are not in the notebook
    as_stated: "Record | None" = None


def can_confine(trust: bool) -> bool:
    if (obstacle := confinement.obstacle()) and not trust:
        raise CourseError(
            f"There is no sandbox here ({obstacle}), so submissions could read and change "
            "your files. Grade them in CI on Linux, as the manual's page on grading explains, or "
            "add --trust to run them anyway."
        )
    return not obstacle


def solve(launcher: Spawner, assignment: Assignment, settings: Settings) -> list[Key]:
    """The solution is confined too, so that a lesson which cannot run that way fails loudly."""
    launcher.provide(assignment.libraries)
    limits = Limits(max(settings.limits.timeout, _SOLUTION_TIMEOUT), settings.limits.memory)
    place = Workplace(launcher, limits, can_confine(settings.trust), files=assignment.files)
    try:
        keys = draw_keys(place, assignment.solution, assignment.marking, settings.seed)
    except CourseError as error:
        raise CourseError(f"The solution of {assignment.name} does not run. {error}") from error
    return with_slips(keys, assignment.slips)


def grade_task(launcher: Spawner, task: Task) -> Record:
    record = _grade_on(task.variant, launcher, task)
    if task.as_stated:
        record.as_stated = _grade_on(task.as_stated, launcher, task)
    return record


def _grade_on(variant: Chosen, launcher: Spawner, task: Task) -> Record:
    assignment, keys, code = task.assignment, task.keys, runnable(task.cells)
    files, given = {**assignment.files, **variant.files}, set(assignment.given)
    given.update(*(other.given for other in task.companions))
    lesson_cells = frozenset(given)
    if any(key.personal for key in keys):
        identity = variant.run_as
        keys = [variant.keys.get(key.name, key) for key in keys]
        code = [with_student_id(source, identity) for source in code]
        given = {with_student_id(source, identity) for source in given}
        if variant.needs_solving:
            solution = [with_student_id(source, identity) for source in assignment.solution]
            theirs = replace(assignment, name=f"{assignment.name} for {identity}", files=files)
            keys = solve(launcher, replace(theirs, solution=solution), task.settings)

    confined = can_confine(task.settings.trust)
    visible = {name: files[name] for name in [*assignment.handed_out, *variant.files]}
    for other in task.companions:
        visible = {name: other.files[name] for name in other.handed_out} | visible
    launcher.provide(assignment.libraries)
    place = Workplace(launcher, task.settings.limits, confined, files=visible)
    run = run_notebook(place, code, keys, given=given, draw=True)
    run = with_misplaced_answers(run, task.cells, lesson_cells)

    no_data = "this is marked on your own data, but student_id is not the ID that you were given."
    verdicts = [
        Verdict(key.name, "error", 0, no_data)
        if key.personal and variant.earns_nothing and verdict.status != "not attempted"
        else verdict
        for key, verdict in zip(keys, run.verdicts, strict=True)
    ]
    shown = [
        ShownCell(index + 1, task.cells[index].source, out.error, out.printed, out.figures)
        for index, out in sorted(run.outputs.items())
        if out.error or task.cells[index].source.strip() not in lesson_cells
    ]
    flags = flags_for(run)
    absent, changes = _version_differences(task, verdicts)
    if changes:
        flags["changed exercise"] = " ".join(changes)[:2000]
    return Record(verdicts, shown, confined, flags, absent)


def _version_differences(task: Task, verdicts: list[Verdict]) -> tuple[list[str], list[str]]:
    """The exercises that the notebook lacks, and notes on those that have changed."""
    if all(verdict.status == "right" for verdict in verdicts):
        return [], []
    elsewhere = {name for other in task.companions for name in other.statements}
    released = {name: version for name, version in task.versions.items() if name not in elsewhere}
    texts = [cell.source for cell in task.cells]
    absent = absent_exercises(verdicts, released, texts)
    present = [verdict for verdict in verdicts if verdict.name not in absent]
    if not released:
        return absent, changed_by_wording(present, task.assignment.statements, texts)
    current = {key.name: key.version for key in task.keys}
    return absent, changed_by_version(present, released, current)
