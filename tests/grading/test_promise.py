"""A tick is a promise: Jupyter, `course check` and `course grade` agree about a whole class."""

import json
import re
import shutil
from pathlib import Path

import pytest
from jupyter_client import run_kernel

from helpers.locations import NOTEBOOKS
from regression_course import lessons
from regression_course.checking.practice_run import check_notebooks
from regression_course.running.messages import Limits
from regression_course.running.planning import cells_to_run
from regression_course.running.submitted import read_cells, runnable
from tests.grading.students import CLASS, LAB, LAB_DATA

SOLUTIONS = Path(__file__).parents[2] / "solutions"
SEEDS = range(2)
UNDRAWN = """import matplotlib.pyplot as plt, helpers.plots.output
helpers.plots.output._display_and_close = lambda figure, alt: plt.close(figure)"""  # to save time
ONLY_AT_HOME = {
    "only_at_home.py": "def set_theme(): pass",
    "google/colab/drive.py": "def mount(folder): pass",
}


def worked_cells(course, lesson, student):
    """The lesson filled in. To save time, it keeps only the cells that lead to a check."""
    solution = lessons.read_notebook(course.solutions / f"{lesson}.ipynb")
    cells = [cell for cell in solution.cells if not lessons.is_marking(cell)]
    code = [cell.source if cell.cell_type == "code" else "" for cell in cells]
    imports = next(index for index, source in enumerate(code) if source)
    checks = {index for index, source in enumerate(code) if "check(" in source}
    needed = cells_to_run(code, {imports, *checks})
    for index, cell in enumerate(cells):
        kind, source = cell.cell_type, re.sub(r" *### (BEGIN|END) SOLUTION\n?", "", cell.source)
        if defined := re.match(r"def (\w+)", code[index]):
            kind = student.retype.get(defined[1], kind)
            source = student.answers.get(defined[1], source)
        if index == imports:
            source = f"{student.first}\n{source}".strip()
        if (index in needed and not source.startswith("explore.")) or not code[index]:
            yield kind, source.replace(*student.rewrite)


@pytest.fixture(scope="module")
def course(module_course):
    """Each student has a folder with a notebook, its checks and data, and files of their own."""
    course = module_course
    (course.solutions / "tiny.ipynb").unlink()
    course.write(course.solutions / "lab.ipynb", LAB)
    course.write(course.solutions / "data/run.csv", LAB_DATA.encode())
    assert course.run("build", "--solutions", course.solutions).exit_code == 0
    handout = course.root / "notebooks"
    for lesson in {name for student in CLASS.values() for name in student.lessons} - {"lab"}:
        shutil.copy(SOLUTIONS / f"{lesson}.ipynb", course.solutions)
        shutil.copy(NOTEBOOKS / f"{lesson}.ipynb", handout)
        shutil.copy(NOTEBOOKS / f"checks/{lesson}.json", handout / "checks")
    for name, code in ONLY_AT_HOME.items():
        course.write(course.root / "libraries" / name, code.encode())

    course.paths = {}
    for number, (name, student) in enumerate(CLASS.items()):
        home = course.root / f"home{number}"
        shutil.copytree(handout, home, ignore=shutil.ignore_patterns("*.ipynb"))
        (home / "figures").mkdir()
        course.write(home / "gain.txt", b"3")
        course.write(home / "data\\Run.csv", LAB_DATA.encode())  # as Windows would find it
        cells = [cell for one in student.lessons for cell in worked_cells(course, one, student)]
        cells.append(("code", student.last))
        notebook = course.as_notebook([(k, s.replace("<home>", home.as_posix())) for k, s in cells])
        blank = lessons.read_notebook(handout / f"{student.lessons[0]}.ipynb")
        content = json.dumps(notebook | {"metadata": blank.metadata}).encode()
        course.paths[name] = course.write(home / "work.ipynb", content)
        course.hand_in(name, content)
    return course


@pytest.fixture(scope="module")
def in_jupyter(course):
    """What the checks print in a real kernel, which is cleared between students."""
    printed = dict.fromkeys(course.paths, "")
    with run_kernel() as kernel:
        kernel.execute_interactive(UNDRAWN)
        for name, path in course.paths.items():
            fresh = f"""%reset -f
__import__("os").chdir({str(path.parent)!r})
__import__("sys").path.append({str(course.root / "libraries")!r})
__session__ = {str(path)!r}"""
            messages = []
            for cell in filter(None, [fresh, *runnable(read_cells(path.read_bytes()))]):
                kernel.execute_interactive(cell, stop_on_error=False, output_hook=messages.append)
            printed[name] = "".join(message["content"].get("text", "") for message in messages)
    return printed


@pytest.fixture(scope="module")
def checked(course, shared_launcher):
    results = check_notebooks(list(course.paths.values()), shared_launcher, Limits())
    return dict(zip(course.paths, results, strict=True))


@pytest.fixture(scope="module")
def graded(course):
    """The rows of grades.csv, for each seed."""
    tables = []
    for seed in SEEDS:
        course.out = course.root / f"out{seed}"
        course.grade("--seed", seed)
        tables.append(course.table("grades.csv"))
    return tables


@pytest.mark.parametrize("name", CLASS)
def test_course_check_gives_what_is_deserved(checked, name):
    student, verdicts = CLASS[name], checked[name].run.verdicts
    assert {verdict.name for verdict in verdicts if verdict.status != "right"} == student.loses
    assert student.is_told in "\n".join(verdict.message for verdict in verdicts)


@pytest.mark.parametrize("name", CLASS)
def test_jupyter_ticks_the_same(in_jupyter, checked, name):
    lost = set() if CLASS[name].fooled_by_jupyter else CLASS[name].loses
    ticked = set(re.findall(r"✓ (\w+):", in_jupyter[name]))
    assert ticked == {key.name for key in checked[name].keys} - lost


@pytest.mark.parametrize("name", CLASS)
def test_course_grade_gives_the_same_points_on_every_seed(graded, checked, name):
    result = checked[name]
    pairs = zip(result.keys, result.run.verdicts, strict=True)
    points = {key.name: verdict.points for key, verdict in pairs if key.points}
    for table in graded:
        rows = [row for row in table if row["student"] == name and row["score"]]
        rows = [row for row in rows if row["status"] != "missing"]
        assert sorted(row["notebook"] for row in rows) == CLASS[name].lessons
        assert {row["status"] for row in rows} == {CLASS[name].status}
        given = {one: float(row[one]) for row in rows for one in points if row[one]}
        assert given == pytest.approx(points, abs=0.005)


def test_jupyter_says_to_delete_a_leftover_raise(in_jupyter):
    assert "Delete that line" in in_jupyter["leftover"]


def test_course_check_warns_of_a_library_that_is_not_declared(checked):
    assert "may not have only_at_home" in checked["own library"].advice[0]
    assert checked["statsmodels"].advice == checked["scikit-learn"].advice == []
