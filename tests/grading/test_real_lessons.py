"""The course's own notebooks, through the grader and beside a real kernel."""

import json
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from helpers.locations import NOTEBOOKS
from regression_course import lessons

SOLUTIONS = Path(__file__).parents[2] / "solutions"
PATHS = sorted(SOLUTIONS.glob("*.ipynb"))


def ticked(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return set(re.findall(r"✓ (\w+):", "".join(output.get("text", "") for output in outputs)))


def right(submission):
    return {one["name"] for one in submission["exercises"] if one["status"] == "right"}


@pytest.fixture(scope="module")
def results(module_course):
    course = module_course
    course.solutions = SOLUTIONS
    for path in PATHS:
        course.hand_in("solution", path.read_bytes(), path.name)
        course.hand_in("blank", (NOTEBOOKS / path.name).read_bytes(), path.name)
    course.grade()
    submissions = json.loads(course.page("results.json"))["submissions"]
    return {(one["student"], one["notebook"]): one for one in submissions}


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
def test_the_solution_gets_full_marks_and_the_blank_none(results, path):
    solution, blank = results["solution", path.stem], results["blank", path.stem]
    assert solution["score"] == solution["max_score"]
    assert solution["status"] == blank["status"] == {}
    assert {one["status"] for one in blank["exercises"]} <= {"not attempted"}
    # The stored outputs are those of a real kernel, and nbval keeps them so.
    assert right(solution) == ticked(lessons.read_notebook(path))


def test_a_mixed_notebook_scores_as_in_a_real_kernel(course):
    assert course.run("build", "--solutions", course.solutions).exit_code == 0
    cells = course.answered("%matplotlib inline", "1 / 0", line="def line(x, y):\n    return 1, 2")
    notebook = nbformat.from_dict(course.as_notebook(cells))
    folder = {"metadata": {"path": str(course.root / "notebooks")}}
    NotebookClient(notebook, kernel_name="python3", allow_errors=True, resources=folder).execute()
    course.hand_in("a", nbformat.writes(notebook).encode())
    course.grade()
    [graded] = json.loads(course.page("results.json"))["submissions"]
    assert right(graded) == ticked(notebook) == {"mean", "scaled"}
