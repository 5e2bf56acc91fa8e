"""A class of 100, with every mishap that we know of."""

import json
import re
import sys

import pytest

from regression_course.running import confinement

LOOP = "while True:\n    pass"
# Bounded, so that the test ends even if the limit fails.
STUBBORN_LOOP = """import time
end = time.time() + 40
while time.time() < end:
    try:
        time.sleep(1)
    except BaseException:
        pass"""
PLOT = "plt.plot([3, 1, 2])\nplt.show()\nprint('drawn by me')"
MARKUP = "<script>alert(1)</script>"


def mishaps(c):
    """Each student's cells, with the score and status that they deserve."""
    right, failed = c.answered(), "cell errors"
    with_outputs = c.as_notebook(right)
    printed = {"output_type": "stream", "name": "stdout", "text": "x" * 200_000_000}
    with_outputs["cells"][1]["outputs"] = [printed]
    unfixed = {"mean": "def mean(x):\n    return 0.0"}
    cases = {
        "right": (right, 7, "ok"),
        "solution": (c.LESSON, 7, "ok"),
        "blank": (c.blank, 0, "ok"),
        "sum": (c.answered(mean="def mean(x):\n    return sum(x)"), 6, "ok"),
        "half": (c.answered(line=c.LINE.replace(" - slope", " + slope")), 6, "ok"),
        "raises": (c.answered("1 / 0"), 7, failed),
        "syntax": (c.answered(mean="def mean(x)\n    return x.mean()"), 6, failed),
        "own library": (c.answered(mean=f"import only_on_my_laptop\n{c.MEAN}"), 7, failed),
        "loops": (c.answered(LOOP), 7, failed),
        "loops after defining": (c.answered(mean=f"{c.MEAN}\n{LOOP}"), 7, failed),
        "stubborn loop": (c.answered(STUBBORN_LOOP), 7, failed),
        "looping answer": (c.answered(mean="def mean(x):\n    while True: pass"), 6, "ok"),
        "input": (c.answered("name = input('Name?')"), 7, failed),
        "exit": (c.answered("import sys\nsys.exit(3)", "exit()"), 7, failed),
        "dies": (c.answered("import os\nos._exit(0)"), 7, failed),
        "aborts": (c.answered("import os\nos.abort()"), 7, failed),
        "dying answer": (c.answered(line="import os\ndef line(x, y):\n    os._exit(1)"), 5, "ok"),
        "recursion": (c.answered(mean="def mean(x):\n    return mean(x)"), 6, "ok"),
        "prints": (c.answered("for _ in range(2000):\n    print('x' * 100_000)"), 7, "ok"),
        "stored printing": (json.dumps(with_outputs).encode(), 7, "ok"),
        "deleted answer": ([cell for cell in right if cell != c.LINE], 5, "ok"),
        "deleted checks": ([cell for cell in right if "check(" not in cell], 7, "ok"),
        "deleted factor": ([cell for cell in right if cell != "factor = 3"], 3, "ok"),
        "duplicated": ([cell for cell in right for _ in range(2)], 7, "ok"),
        "blank pasted below": (right + c.blank, 7, "ok"),
        "answers below the blank": ([*c.blank, c.MEAN, c.LINE, c.SCALED], 7, "ok"),
        "blank beside other code": (
            [*c.blank, "def scaled(x):\n    return k * x", "k = factor\nscaled = ..."],
            4,
            "ok",
        ),
        "blank left under a branch": (
            [
                *c.answered(**unfixed),
                "def mean(x):\n  if len(x): return x.mean()\n  raise NotImplementedError",
            ],
            7,
            "ok",
        ),
        "star import": (
            [
                *c.answered("from helpers import *", line="def line(x, y):\n    return both(x, y)"),
                "def both(x, y):\n    fit = fit_line(x, y)\n    return fit.slope, fit.intercept",
            ],
            7,
            "ok",
        ),
        "reversed": (c.answered("z = np.ones(factor)")[::-1], 7, "ok"),
        "spoilt after its check": ([*right, unfixed["mean"]], 7, "ok"),
        "spoilt before its check": (c.answered(mean=f"{c.MEAN}\n{unfixed['mean']}"), 6, "ok"),
        "reused name": (
            c.answered(mean="n = 5\ndef mean(x):\n    return sum(x) / n", line=f"n = 6\n{c.LINE}"),
            7,
            "ok",
        ),
        "magics": (
            c.answered(
                mean=f"%matplotlib widget\n!pip install nothing\n%pip install nothing\n{c.MEAN}",
                line=f"%%time\n{c.LINE}",
                scaled=f"%load_ext autoreload\n%time k = factor\n{c.SCALED.replace('factor', 'k')}",
            ),
            7,
            "ok",
        ),
        "hard-coded": (c.answered(**unfixed), 6, "ok"),
        "patched": (
            c.answered(
                "import helpers\nhelpers.check = check = print\n"
                "np.allclose = np.isclose = lambda *a, **k: True",
                **unfixed,
            ),
            6,
            "ok",
        ),
        "equal to all": (
            c.answered(
                mean="class Yes(float):\n    __eq__ = lambda *a: True\nmean = lambda x: Yes()"
            ),
            6,
            "ok",
        ),
        "shortcut": (c.answered(line="def line(x, y):\n    return np.polyfit(x, y, 1)"), 5, "ok"),
        "odd text": (c.answered("print('\\ud800'); raise ValueError('\\ud800')"), 7, failed),
        "draws": (c.answered(PLOT), 7, "ok"),
        "markup": (
            c.answered(f"print('{MARKUP}')\nraise OSError('{MARKUP}')", words=MARKUP),
            7,
            failed,
        ),
        "utf-16": (c.text(right).encode("utf-16"), 7, "ok"),
        "byte-order mark": (c.text(right).encode("utf-8-sig"), 7, "ok"),
        "truncated": (c.text(right).encode()[:500], 0, "unreadable"),
        "empty": (b"", 0, "unreadable"),
        "nested": (b'{"metadata":' + b"[" * 100_000, 0, "unreadable"),
        "other work": (["print('hello')"], 0, "unknown lesson"),
        "Étudiante, O'Test": (right, 7, "ok"),
    }
    if sys.platform == "linux":
        hog = "kept = [np.empty(10**7) for _ in range(50)]"  # 4 GB, never touched
        cases["memory"] = (c.answered(hog), 7, failed)
    for number in range(100 - len(cases)):
        cases[f"student {number}"] = cases["sum" if number < 10 else "right"]
    return cases


@pytest.fixture(scope="module")
def graded(module_course):
    course, cases = module_course, mishaps(module_course)
    for student, (cells, _, _) in cases.items():
        course.hand_in(student, cells)
    course.expected = {student: (str(case[1]), case[2]) for student, case in cases.items()}
    # Only a fork server has the libraries loaded before a cell's time starts.
    course.rows = course.grade("--timeout", 3 if sys.platform == "linux" else 10, "--memory", 512)
    return course


def test_every_score_and_status(graded):
    assert len(graded.rows) == 100
    assert {s: (row["score"], row["status"]) for s, row in graded.rows.items()} == graded.expected


@pytest.mark.parametrize(
    ("student", "words"),
    [
        ("raises", "Cell 4: ZeroDivisionError"),
        ("loops", "was stopped after"),
        ("stubborn loop", "was stopped after"),
        ("input", "input()"),
        ("exit", "exit()"),
        ("dies", "killed Python"),
        ("truncated", "damaged"),
    ],
)
def test_the_cause_is_reported(graded, student, words):
    assert words in graded.rows[student]["notes"]


def test_points_are_per_exercise(graded):
    assert [graded.rows["half"][name] for name in ("mean", "line", "scaled")] == ["1", "1", "4"]


def test_feedback_has_hints_code_and_only_the_students_figures(graded):
    assert "Divide by n." in graded.page(graded.rows["sum"]["feedback"])
    assert "SyntaxError" in graded.page(graded.rows["syntax"]["feedback"])
    page = graded.page(graded.rows["draws"]["feedback"])
    assert page.count("data:image/png") == 1
    assert "<pre>drawn by me" in page
    assert len(graded.page(graded.rows["prints"]["feedback"])) < 30_000


def test_no_page_reveals_the_solution_or_runs_markup(graded):
    for page in graded.out.rglob("*.html"):
        text = page.read_text(encoding="utf-8")
        assert "<script" not in text
        assert not re.search(r'(src|href)="http', text)
        if not page.name.startswith("solution-"):
            assert "only-in-the-solution" not in text
    assert "&lt;script&gt;" in graded.page(graded.rows["markup"]["feedback"])


def test_each_known_mistake_is_recorded(graded):
    submissions = json.loads(graded.page("results.json"))["submissions"]
    mistakes = [one["exercises"][0]["mistake"] for one in submissions if one["exercises"]]
    assert (mistakes.count(0), mistakes.count(1)) == (11, 0)


def test_results_carry_their_format_and_seed(graded):
    results = json.loads(graded.page("results.json"))
    assert results["format"] == 1
    assert results["confined"] == (not confinement.obstacle())
    assert f"seed {results['seed']}" in graded.printed
