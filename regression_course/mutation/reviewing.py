"""Review the exercises of a solution notebook, and tell its author what their cases miss."""

import copy
from collections.abc import Iterator
from pathlib import Path

from helpers.exercises.plain import Plain
from regression_course import lessons
from regression_course.errors import CourseError
from regression_course.kernel import run_in_kernel
from regression_course.mutation.trials import Review
from regression_course.running.planning import cells_to_run

BUILD_SEEDS = 2
MOST_LISTED = 5
TRIALS = "regression_course.mutation.trials:review_exercises"
HINTS = "regression_course.mutation.hinting:hints_for_exercises"


def review_solution(path: Path, seeds: int = BUILD_SEEDS) -> list[Review]:
    return [Review(**review) for review in _report(path, TRIALS, seeds)]


def hints_from_mutants(path: Path) -> dict[str, dict[str, str]]:
    """`Key.slips` for each exercise that is a function, by its version."""
    try:
        return _report(path, HINTS)
    except CourseError:  # a mutant may crash the kernel, and `advice` will say so
        return {}


def _report(path: Path, function: str, *arguments: Plain) -> Plain:
    """Run the cells that the marking cells need, and then `function`."""
    notebook, files = lessons.read_notebook(path), lessons.supporting_files(path.parent)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    marking = [index for index, cell in enumerate(code) if lessons.is_marking(cell)]
    needed = copy.copy(notebook)
    needed.cells = [code[i] for i in cells_to_run([cell.source for cell in code], marking)]
    try:
        return run_in_kernel(needed, str(path), files, function, *arguments)[1]
    except CourseError:  # a cell may be needed for what its names do not show, such as a file
        return run_in_kernel(notebook, str(path), files, function, *arguments)[1]


def advice(path: Path) -> Iterator[str]:
    """Lines for the author. They do not stop a build, since only the author knows the task."""
    try:
        reviews = review_solution(path)
    except CourseError as error:
        yield f"The cases could not be tried on changed answers. {error}"
        return
    for review in reviews:
        if review.survivors:
            yield f"{review.name}: these wrong answers pass the practice cases:"
            yield from _listed(review.survivors)
            yield "  Add such cases with span=, or rule them out with exercise.assume."
        if review.seed_dependent:
            yield f"{review.name}: the mark of these answers depends on the seed:"
            yield from _listed(review.seed_dependent)
            yield "  Add the case that decides it with span=, or change the tolerance."


def _listed(findings: list[str]) -> Iterator[str]:
    yield from (f"  - {finding}" for finding in findings[:MOST_LISTED])
    if len(findings) > MOST_LISTED:
        yield f"  - and {len(findings) - MOST_LISTED} more"
