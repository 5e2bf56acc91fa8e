"""Which answer counts, what is kept of a cell, and work on another version of a lesson."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from helpers.exercises import Exercise, authoring
from regression_course import lessons
from regression_course.errors import CourseError
from regression_course.running.messages import Limits
from regression_course.running.runner import run_notebook
from regression_course.running.session import Workplace
from regression_course.running.submitted import Cell, recognise_all

SOLUTIONS = Path(__file__).parents[2] / "solutions"
FIRST_RELEASE = Path(__file__).with_name("version_1.0")
IMPORTS = "import matplotlib.pyplot as plt\nfrom helpers import check"
RIGHT, CHECK = "twice = lambda x: 2 * x", 'check("twice", twice)'


@pytest.fixture
def keys(monkeypatch):
    monkeypatch.setattr(authoring, "DEFINED", {})
    twice = Exercise("twice", lambda x: 2 * x, points=1, inputs=lambda rng: {"x": rng.normal()})
    return [twice.key(1), replace(Exercise("pick", 2).key(), points=1, personal=True)]


@pytest.fixture
def run(shared_launcher, keys):
    def run(*cells, given=(), timeout=20):
        place = Workplace(shared_launcher, Limits(timeout))
        return run_notebook(place, [IMPORTS, *cells], keys, given=[IMPORTS, *given], draw=True)

    return run


@pytest.mark.parametrize(
    "cells",
    [
        [f"{RIGHT}\n{CHECK}\ntwice = 3"],
        ["k = 2\ntwice = lambda x: k * x", CHECK, "k = 5"],
        ["twice = lambda x: k * x", "k = 2", CHECK, "k = 5"],
        ["check('twice', lambda x: x + x)"],
        [RIGHT, CHECK, "twice = abs", CHECK],
        ["twice = abs", CHECK, "def twice(x): return 2 * x", "twice = twice(1)"],
        [f"1 / 0\ninput()\n%no_such_magic\nimport no_such_library, math\n{RIGHT}\nmath.pi", CHECK],
        ["def twice(x):\n    check('twice', twice)\n    return 2 * x", CHECK],
        [f"import os\ncheck('twice', lambda x: os._exit(1))\ncheck('pick', 2)\n{RIGHT}"],
    ],
)
def test_a_right_answer_earns_its_point(run, cells):
    assert sum(verdict.points for verdict in run(*cells).verdicts) == 1


@pytest.mark.parametrize(
    ("cells", "points"),
    [
        (["for guess in range(4): check('pick', guess)"], 0),
        (["pick = 1", "check('pick', pick)", "pick = 2"], 0),
        (["pick = 2", "check('pick', pick)", "pick = 1"], 1),
        (["pick = 1", "check('pick', pick)", "pick = 2", "check('pick', pick)"], 1),
        (["pick = 2"], 1),
    ],
)
def test_a_personal_answer_has_one_try(run, cells, points):
    assert run(*cells).verdicts[1].points == points


def test_a_check_in_an_endless_loop_ends(run):
    assert "stopped after" in run("while True: check('twice', abs)", timeout=0.5).outputs[1].error


def test_a_check_that_the_lesson_shows_off_is_not_the_students(run):
    shown = "demo = lambda x: 2 * x\ncheck('twice', demo)"
    assert run(shown, "demo", given=[shown]).verdicts[0].status == "not attempted"


@pytest.mark.parametrize(
    ("cells", "count"),
    [
        (["fig, ax = plt.subplots()\nfig"], 1),
        (["fig, ax = plt.subplots()\ndisplay(fig)\nplt.close(fig)"], 1),
        (["fig, ax = plt.subplots()\ndisplay(fig)\nax.plot([1, 2])"], 2),
        (["fig, ax = plt.subplots()", "fig"], 1),
        (["from matplotlib.figure import Figure\nFigure()"], 1),
        (["plt.plot([1, 2])\nplt.show()\n1 / 0"], 1),
        ([f"def twice(x):\n    plt.plot([x])\n    plt.show()\n    plt.figure()\n{CHECK}"], 0),
    ],
)
def test_the_figures_that_a_cell_shows_are_kept(run, cells, count):
    assert len(run(*cells).outputs[len(cells)].figures) == count


@pytest.mark.parametrize(("ending", "printed"), [("", "2\n"), (";", "")])
def test_a_semicolon_hides_the_last_value(run, ending, printed):
    assert run(f"1 + 1{ending}").outputs[1].printed == printed


def test_a_cell_with_a_failed_library_is_not_run_again(run):
    cells = "import not_here as sns\nx = 1", "print(x)\nsns.despine()", "x = 2"
    assert run(*cells).outputs[2].printed == "1\n"


@pytest.mark.parametrize(
    ("code", "found"),
    [
        ("check('a', a)\ncheck('b', b)\ncheck('c', c)", ["one", "two"]),
        ("check('a', a)\ncheck('c', c)", ["one", "two"]),
        ("check('a', a)\ncheck('b', b)\ndef c(): pass", ["one"]),
        ("print(1)", []),
    ],
)
def test_a_second_lesson_needs_more_than_a_borrowed_function(code, found):
    assert recognise_all([Cell("code", code)], {"one": {"a", "b"}, "two": {"c", "d"}}) == found


def test_grading_stops_at_once_without_a_declared_library(course):
    course.write(course.solutions / "tiny.ipynb", ["### LIBRARIES: not-a-library", *course.LESSON])
    course.hand_in("a", course.answered())
    with pytest.raises(CourseError, match="pip install not-a-library"):
        course.grade()
    assert course.run("libraries", "--solutions", course.solutions).output == "not-a-library\n"


def test_work_on_a_changed_exercise_is_flagged(course):
    assert course.run("build", "--solutions", course.solutions).exit_code == 0
    metadata = lessons.read_notebook(course.root / "notebooks/tiny.ipynb").metadata
    as_now = course.answered(scaled="def scaled(x):\n    return 5 * x")
    works = {
        "as released": course.answered(),
        "as now": as_now,
        "other slip": [cell if cell != course.MEAN else "mean = sum" for cell in as_now],
    }
    for name, cells in works.items():
        notebook = course.as_notebook(cells) | {"metadata": metadata}
        course.hand_in(name, json.dumps(notebook).encode())
    course.hand_in("no metadata", course.answered())
    changed = ["factor = 5" if cell == "factor = 3" else cell for cell in course.LESSON]
    changed.insert(10, ("markdown", "Multiply by five."))
    course.write(course.solutions / "tiny.ipynb", changed)
    assert {name: (row["score"], row["status"]) for name, row in course.grade().items()} == {
        "as released": ("3", "changed exercise"),
        "no metadata": ("3", "changed exercise"),
        "as now": ("7", "ok"),
        "other slip": ("6", "ok"),
    }


def test_a_notebook_of_the_first_release_keeps_its_marks(course):
    notebook = json.loads((FIRST_RELEASE / "02_least_squares.ipynb.json").read_bytes())
    bodies = {
        "sum_of_squares": "np.sum((y - intercept - slope * x) ** 2)",
        "least_squares_line": "np.linalg.pinv(np.c_[np.ones_like(x), x]) @ y",
        "share_explained": "1 - np.mean((y - y_fit) ** 2) / np.var(y)",
        "slope_through_origin": "x @ y / (x @ x)",
    }
    for cell in notebook["cells"]:
        if defined := re.match(r"def (\w+)", source := "".join(cell["source"])):
            cell["source"] = re.sub("raise Not.*", f"return {bodies[defined[1]]}", source)
    right = json.dumps(notebook)
    course.hand_in("right", right.encode())
    course.hand_in("unsigned", right.replace("x @ y / (x @ x)", "abs(x @ y / (x @ x))").encode())
    course.solutions = SOLUTIONS
    rows = course.grade()
    assert (rows["right"]["score"], rows["right"]["status"]) == ("7", "ok")
    assert (rows["unsigned"]["score"], rows["unsigned"]["status"]) == ("5", "changed exercise")

    checks = "checks/02_least_squares.json"
    course.write(course.root / "home" / checks, (FIRST_RELEASE / checks).read_bytes())
    home = course.write(course.root / "home/mine.ipynb", right.encode())
    assert "7 / 7" in course.run("check", home).output
