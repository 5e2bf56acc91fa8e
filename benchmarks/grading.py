"""Grading, per submission, beside nbgrader.

Both grade the same answered notebooks on one core, and write feedback. Ours is sandboxed. Each
time is that of the whole command, start-up included, divided by the number of submissions.
nbgrader's tests are the notebook's own `check` cells. It runs in this process, so its start-up
is left out, and it gets a small class, since each of its submissions costs the same.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import nbformat
import pandas as pd
from nbgrader.apps import NbGraderAPI
from traitlets.config import Config

from benchmarks.timing import Timing
from helpers.locations import NOTEBOOKS
from regression_course import lessons
from regression_course.files import write_files

SOLUTIONS = Path(__file__).parents[1] / "solutions"
OUR_CLASS = 30
PEER_CLASS = 1
HEADLINE = "02_least_squares"
TARGET = 5


def answered(solution: Path, student: int) -> nbformat.NotebookNode:
    """A student's copy with right answers, and a figure of their own for the feedback to show."""
    notebook = lessons.read_notebook(solution)
    notebook.cells = [cell for cell in notebook.cells if not lessons.is_marking(cell)]
    figure = f"import matplotlib.pyplot as plt\nplt.plot([0, {student}, 1])\nplt.show()"
    notebook.cells.append(nbformat.v4.new_code_cell(figure))
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook


def time_ours(solution: Path, folder: Path) -> float:
    for student in range(OUR_CLASS):
        lessons.write_notebook(folder / f"in/{student}/work.ipynb", answered(solution, student))
    command = [sys.executable, "-m", "regression_course", "grade", folder / "in", "--jobs", "1"]
    command += ["--solutions", SOLUTIONS, "--out", folder / "out"]
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - start
    grades = pd.read_csv(folder / "out/grades.csv")
    assert (grades.score == grades.max_score).sum() == (grades.status == "ok").sum() == OUR_CLASS
    return seconds / OUR_CLASS


def with_graded_cells(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    for number, cell in enumerate(notebook.cells):
        is_test = cell.cell_type == "code" and bool(lessons.NAMED_EXERCISE.search(cell.source))
        is_answer = bool(lessons.SOLUTION.search(cell.source))
        has_points = is_test or (is_answer and cell.cell_type == "markdown")
        if is_test or is_answer:
            cell.metadata["nbgrader"] = {
                "schema_version": 3,
                "grade_id": f"cell-{number}",
                "grade": has_points,
                "solution": is_answer,
                "locked": not is_answer,
                "task": False,
            } | ({"points": 1} if has_points else {})
    return notebook


def time_nbgrader(solution: Path, folder: Path) -> float:
    config = Config()
    config.CourseDirectory.root = str(folder)
    config.CourseDirectory.course_id = "benchmark"
    config.Exchange.root = str(folder)
    notebook = with_graded_cells(answered(solution, 0))
    students = [f"s{number}" for number in range(PEER_CLASS)]
    for place in ["source", *(f"submitted/{student}" for student in students)]:
        lessons.write_notebook(folder / place / "hw/work.ipynb", notebook)
    write_files(folder / "source/hw", lessons.supporting_files(NOTEBOOKS))

    api = NbGraderAPI(config=config, log_level="ERROR")
    outcomes = [api.generate_assignment("hw")]
    start = time.perf_counter()
    for student in students:
        outcomes += [api.autograde("hw", student), api.generate_feedback("hw", student)]
    seconds = time.perf_counter() - start
    assert all(outcome["success"] for outcome in outcomes), [o["log"] for o in outcomes]
    with api.gradebook as book:
        graded = [book.find_submission("hw", student) for student in students]
        assert all(one.code_score == one.max_code_score for one in graded)
    return seconds / PEER_CLASS


def rows(names: Sequence[str] = ()) -> Iterator[Timing]:
    os.environ["PATH"] += os.pathsep + str(Path(sys.executable).parent)  # nbgrader runs alembic
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        paths = [SOLUTIONS / f"{name}.ipynb" for name in names] or lessons.lesson_paths(SOLUTIONS)
        for turn, solution in enumerate([paths[0], *paths]):
            with tempfile.TemporaryDirectory() as ours, tempfile.TemporaryDirectory() as theirs:
                peer = {"nbgrader": time_nbgrader(solution, Path(theirs))}
                if turn:  # the first turn only lets nbgrader finish loading
                    yield Timing(
                        f"Grade {solution.stem}", time_ours(solution, Path(ours)), peer, TARGET
                    )
    finally:
        os.sched_setaffinity(0, cores)
