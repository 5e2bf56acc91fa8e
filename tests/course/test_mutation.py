"""Slightly wrong answers show an author what the cases miss."""

import signal
from dataclasses import replace
from textwrap import indent

import nbformat
import numpy as np
import pandas as pd
import pytest

from helpers.exercises import Exercise, authoring
from helpers.exercises.attempts import attempt
from helpers.exercises.verdicts import judge
from regression_course import lessons
from regression_course.mutation.hinting import hints_for
from regression_course.mutation.mutants import mutants_of
from regression_course.mutation.trials import Trial, review_exercise

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def defined_in(cell):
    namespace = {}
    exec(compile(cell.read_text(), cell, "exec"), namespace)
    return namespace["f"]


@pytest.fixture
def answer(tmp_path):
    """Define `f(arguments)` with this body between the markers, as a solution's cell would."""

    def define(arguments, body, given=""):
        lines = indent(f"{given}\n### BEGIN SOLUTION\n{body}\n### END SOLUTION\n", "    ")
        cell = tmp_path / "cell.py"
        cell.write_text(f"import numpy as np\ndef f({arguments}):\n{lines}")
        return defined_in(cell)

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # as in a kernel
    yield define
    signal.signal(signal.SIGINT, handler)
    authoring.DEFINED.clear()


def draw(rng, sign=1, n=5):
    return {"y": sign * rng.uniform(1, 9, n)}


def review(function, seeds=2, **options):
    return review_exercise(Exercise("f", function, points=1, inputs=draw, **options), seeds)


def test_each_kind_of_slip_is_made_but_only_between_the_markers(answer):
    function = answer("y", "return np.sqrt(y.var() / (len(y) - 1)) + y[k] ** 2", given="k = 3")
    written = [mutant.description.strip("`") for mutant in mutants_of(function)]
    assert len(set(written)) == len(written)
    assert all(line.startswith("return") for line in written)
    assert set(written) >= {
        "return -np.sqrt(y.var() / (len(y) - 1)) + y[k] ** 2",
        "return np.sqrt(y.var() / (len(y) - 1)) + abs(y[k]) ** 2",
        "return np.sqrt(y.var() / (len(y) - 1)) + y[k] ** 3",
        "return y.var() / (len(y) - 1) + y[k] ** 2",
        "return np.sqrt(y.var(ddof=1) / (len(y) - 1)) + y[k] ** 2",
        "return np.sqrt(y.var() * (len(y) - 1)) + y[k] ** 2",
        "return np.sqrt(y.var() / (len(y) - 1))",
        "return np.sqrt(y.var() / (len(y) - 2)) + y[k] ** 2",
        "return np.sqrt(y.var() / (len(y) - 1)) + y[k + 1] ** 2",
    }


def test_a_function_that_the_answer_calls_is_changed_too(tmp_path):
    cell = tmp_path / "cell.py"
    cell.write_text(
        "### BEGIN SOLUTION\ntwice = lambda y: 2 * y\ndef unused(y):\n    return y + 7\n"
        "def f(y):\n    return twice(y)\n### END SOLUTION\n"
    )
    function = defined_in(cell)
    mutants = {mutant.description: mutant.function for mutant in mutants_of(function)}
    assert mutants["`twice = lambda y: 3 * y`"](5) == 15
    assert not any("7" in description for description in mutants)
    assert function(5) == 10


def test_a_missing_sign_and_a_missing_parity_are_found_until_the_span_has_them(answer):
    median = answer("y", "return np.median(y)")
    survivors = review(median).survivors
    assert "`return abs(np.median(y))` is wrong when y has the opposite sign" in survivors
    assert "`return sorted(y)[len(y) // 2]` is wrong when the length of y is 4" in survivors
    assert review(median, span={"sign": [1, -1], "n": [5, 6]}).survivors == []


def test_the_columns_of_a_table_are_varied(answer):
    function = answer("table", "return table.y.mean()")
    exercise = Exercise("f", function, inputs=lambda rng: {"table": pd.DataFrame(draw(rng))})
    survivor = "`return abs(table.y.mean())` is wrong when table['y'] has the opposite sign"
    assert survivor in review_exercise(exercise, 1).survivors


def test_a_change_that_is_always_right_is_not_a_survivor(answer):
    result = review(answer("y", "return np.sum(y**2)"))
    assert result.survivors == []
    assert "`return np.sum(abs(y) ** 2)`" in result.equivalent


def test_no_case_is_asked_for_that_an_assumption_rules_out(answer):
    exercise = Exercise("f", answer("y", "return y.mean()"), inputs=draw)
    assert review_exercise(exercise, 1).survivors
    exercise.assume(lambda y: y > 0)
    assert review_exercise(exercise, 1).survivors == []


@pytest.mark.parametrize("condition", [lambda y: y < 0, lambda misspelt: True])
def test_an_assumption_must_hold_for_the_practice_cases(answer, condition):
    exercise = Exercise("f", answer("y", "return y.mean()"), inputs=draw)
    exercise.assume(condition)
    with pytest.raises(ValueError, match="must be among these: y"):
        review_exercise(exercise, 1)


def test_a_mistake_whose_share_of_the_points_is_luck_is_found(answer):
    function = answer("y", "return y[0], y[0] > 5")
    exercise = Exercise("f", function, points=2, inputs=draw, parts=["first", "is large"])
    exercise.mistake("A little low.")(lambda y: (y[0] - 0.3, y[0] - 0.3 > 5))
    assert "the mistake 'A little low.'" in review_exercise(exercise, 40).seed_dependent


def test_a_change_that_makes_a_loop_endless_counts_as_caught(answer, monkeypatch):
    monkeypatch.setattr("regression_course.mutation.trials.SPARE_SECONDS", 0.05)
    function = answer("y", "n = 0\nwhile n < 3:\n    n += 1\nreturn y[n]")
    result = review(function, span={"sign": [1, -1]})
    assert "`n -= 1`" in [mutant.description for mutant in mutants_of(function)]
    assert "`n -= 1`" not in result.equivalent
    assert result.survivors == []


def test_a_mutant_is_stopped_at_an_infinity_unless_the_answer_makes_one(answer):
    reached = []

    def version(y):
        reached.append(y / 0)

    for body, expected in [("return y.sum()", 0), ("return y.sum() + 1 / (y[0] / 0)", 4)]:
        trial = Trial(Exercise("f", answer("y", body), inputs=draw), seeds=0)
        trial.results(version, trial.practice.cases)
        assert len(reached) == expected


SOLUTION = [
    "import numpy as np\nfrom helpers import check",
    "def mean(y):\n    ### BEGIN SOLUTION\n    return y.mean()\n    ### END SOLUTION",
    "### MARKING\nfrom helpers.exercises import Exercise\n"
    'Exercise("mean", mean, points=1, inputs=lambda rng: {"y": rng.uniform(1, 2, 5)});',
    'check("mean", mean)',
]


def test_build_tells_a_lecturer_of_the_survivors_and_still_builds(course, tmp_path):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, SOLUTION)))
    lessons.write_notebook(tmp_path / "solutions/hw.ipynb", notebook)
    said = course("build", cwd=tmp_path)
    assert "mean: these wrong answers pass the practice cases" in said
    assert "`return abs(y.mean())` is wrong when y has the opposite sign" in said
    assert (tmp_path / "notebooks/hw.ipynb").exists()


SPREAD = "squares = (y - y.mean()) ** 2\nreturn np.sqrt(np.sum(squares) / (len(y) - 2))"


def looped(y):
    for value in y:
        total = (value - y.mean()) ** 2
    return (total / (y.size - 2)) ** 0.5


@pytest.mark.parametrize("seed", [None, 5])
@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (lambda y: (y.var() - 2) ** 0.5, "a pair of brackets left out, where you use `y`"),
        (lambda y: (y @ y / (y.size - 2)) ** 0.5, "a term left out"),
        (lambda y: (((y - np.median(y)) ** 2).sum() / (y.size - 2)) ** 0.5, "of a median"),
        (looped, "= in place of +="),
    ],
)
def test_a_slip_written_another_way_gets_the_words_of_its_mutant(answer, slip, words, seed):
    exercise = Exercise("f", answer("y", SPREAD), inputs=lambda rng: {"y": rng.normal(3, 9, 6)})
    slips = hints_for(exercise)
    key = replace(exercise.key(seed), slips=slips)
    message = judge(key, attempt(key.question, slip)).message
    assert words in message
    assert not any(word in hint for hint in slips for word in ("squares", "np.", "len("))


def test_an_also_right_version_has_mutants_too(tmp_path):
    cell = tmp_path / "cell.py"
    cell.write_text(
        "class exercise:\n    also_right = versions.append\n"
        "@exercise.also_right\ndef _(y):\n    return y + 1\n"
        "@exercise.also_right\ndef _(y):\n    return y * 7\n"
    )
    versions = []
    exec(compile(cell.read_text(), cell, "exec"), {"versions": versions})
    mutants = {mutant.description: mutant.function for mutant in mutants_of(versions[0])}
    assert mutants["`return y - 1`"](5) == 4
    assert len(versions) == 2
    assert not any("7" in description for description in mutants)


def test_the_mutants_hints_reach_the_check_and_the_feedback(course, tmp_path):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, SOLUTION)))
    lessons.write_notebook(tmp_path / "solutions/hw.ipynb", notebook)
    course("build", cwd=tmp_path)
    work = lessons.read_notebook(tmp_path / "notebooks/hw.ipynb")
    assert "slips" not in work.metadata
    blank = next(cell for cell in work.cells if cell.source.startswith("def mean"))
    blank.source = "def mean(y):\n    return sorted(y)[2]"
    lessons.write_notebook(tmp_path / "notebooks/a.ipynb", work)
    words = "a mean in place of a median"
    assert words in course("check", "notebooks/a.ipynb", cwd=tmp_path, code=1)
    course("grade", "notebooks/a.ipynb", "--out", "grades", "--trust", cwd=tmp_path)
    assert words in (tmp_path / "grades/results.json").read_text(encoding="utf-8")
