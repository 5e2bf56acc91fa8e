"""In every lesson, honest work earns its points and slightly wrong work does not.

`python -m benchmarks marks` makes the same trial of every version on 40 seeds.
"""

import json
import shutil
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from scipy import optimize

from helpers.exercises import authoring
from helpers.exercises.attempts import attempt
from helpers.exercises.keys import read_keys
from helpers.exercises.stored import SAME_TASKS, stored_keys
from helpers.exercises.verdicts import judge
from helpers.locations import NOTEBOOKS
from regression_course import lessons
from regression_course.mutation.reviewing import review_solution

ROOT = Path(__file__).parents[2]
LESSONS = sorted((ROOT / "solutions").glob("[0-9]*.ipynb"))
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


@cache
def keys_of(path):
    return {key.name: key for key in read_keys(NOTEBOOKS / "checks" / f"{path.stem}.json")}


@each_lesson
def test_no_mutant_survives_and_no_mark_depends_on_the_seed(path):
    reviews = review_solution(path, seeds=1)
    assert [r.name for r in reviews] == [k.name for k in keys_of(path).values() if k.is_function]
    for review in reviews:
        assert (review.survivors, review.seed_dependent) == ([], []), review.name
        assert review.mutants > len(review.equivalent), review.name


@each_lesson
def test_six_decimals_are_enough(path):
    for key in (key for key in keys_of(path).values() if key.kind != "figure"):
        exact = json.dumps([case.expected for case in key.cases])
        rounded = json.loads(exact, parse_float=lambda number: round(float(number), 6))
        assert judge(key, {"results": rounded}).status == "right", key.name


def rising_line(x, y, y_err=1):
    w = np.ones(len(x)) / y_err**2
    dx = x - np.average(x, weights=w)
    slope = abs(np.sum(w * dx * y) / np.sum(w * dx**2))
    return np.average(y - slope * x, weights=w), slope


def crossing_with_signed_error(x, y, y_err):
    (slope, intercept), cov = np.polyfit(x, y, 1, w=1 / y_err, cov="unscaled")
    x0 = -intercept / slope
    return x0, np.sqrt([x0, 1] @ cov @ [x0, 1]) / slope


def upper_middle_line(x, y):
    pairs = combinations(zip(x, y, strict=True), 2)
    slopes = [(b[1] - a[1]) / (b[0] - a[0]) for a, b in pairs if a[0] != b[0]]
    slope = sorted(slopes)[len(slopes) // 2]
    return np.median(y - slope * x), slope


@pytest.mark.parametrize(
    ("lesson", "name", "wrong", "points"),
    [
        (2, "least_squares_line", rising_line, 0),
        (2, "slope_through_origin", lambda x, y: abs(x @ y / (x @ x)), 0),
        (4, "weighted_line", rising_line, 0),
        (4, "zero_crossing", crossing_with_signed_error, 1.5),
        (12, "theil_sen_line", upper_middle_line, 0),
    ],
)
def test_an_answer_for_only_one_sign_or_parity_loses_points(lesson, name, wrong, points):
    key = keys_of(LESSONS[lesson])[name]
    verdict = judge(key, attempt(key.question, wrong))
    assert verdict.status in ("wrong", "known mistake")
    assert verdict.points == points


def searched_line(x, y):
    return optimize.minimize(lambda line: np.sum((y - line[0] - line[1] * x) ** 2), [0, 0]).x


@pytest.mark.parametrize(
    ("lesson", "name", "honest"),
    [
        (1, "pearson_r", lambda x, y: round(np.cov(x, y, ddof=0)[0, 1] / x.std() / y.std(), 6)),
        (2, "least_squares_line", searched_line),
    ],
)
def test_an_honest_method_passes_on_40_seeds(lesson, name, honest, monkeypatch):
    monkeypatch.setattr(authoring, "DEFINED", {})
    namespace = {"np": np}
    for cell in lessons.read_notebook(LESSONS[lesson]).cells:
        is_wanted = lessons.SOLUTION.search(cell.source) or lessons.is_marking(cell)
        if is_wanted and name not in authoring.DEFINED:
            exec(cell.source, namespace)
    for seed in range(40):
        key = authoring.DEFINED[name].key(seed)
        assert judge(key, attempt({**key.question, "forbid": []}, honest)).points == 2, seed


def test_a_notebook_of_the_first_release_gets_the_present_checks(tmp_path):
    released = ROOT / "tests/exercises/released/02_least_squares.json"
    versions = {key.name: key.version for key in read_keys(released)}
    assert stored_keys(tmp_path, versions)[released.stem] == list(keys_of(LESSONS[2]).values())

    (tmp_path / "checks").mkdir()  # or its own, while it has them
    shutil.copy(released, tmp_path / "checks")
    assert stored_keys(tmp_path, versions)[released.stem] == read_keys(released)


def test_every_earlier_version_leads_to_a_present_one():
    present = {key.version for path in LESSONS for key in keys_of(path).values()}
    assert set(SAME_TASKS.values()) <= present
