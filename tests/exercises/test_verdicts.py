import json
import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy import polyfit as renamed_polyfit

import helpers
from helpers.exercises import LEAST_SQUARES_ROUTINES, Exercise
from helpers.exercises.attempts import attempt
from helpers.exercises.keys import Key
from helpers.exercises.verdicts import judge


def line(x, y):
    slope = np.cov(x, y)[0, 1] / np.var(x, ddof=1)
    return y.mean() - slope * x.mean(), slope


def line_key(seed=None):
    exercise = Exercise(
        "line",
        line,
        points=2,
        inputs=lambda rng: {"x": rng.normal(3, 1, 6), "y": rng.normal(5, 1, 6)},
        parts=["intercept", "slope"],
        forbid=LEAST_SQUARES_ROUTINES,
    )
    exercise.mistake("Swapped.")(lambda x, y: line(x, y)[::-1])
    exercise.mistake("Not the mean.")(lambda x, y: (y.mean(), line(x, y)[1]))
    return Key.from_json(json.loads(json.dumps(exercise.key(seed).to_json())))


def verdict(key, answer):
    return judge(key, json.loads(json.dumps(attempt(key.question, answer))))


@pytest.mark.parametrize(
    "form",
    [
        list,
        np.array,
        pd.Series,
        iter,
        lambda pair: np.array(pair)[:, None],
        lambda pair: np.array(pair, dtype=complex),
        lambda pair: [np.array([value]) for value in pair],
        lambda pair: [Fraction(value) for value in pair],
        lambda pair: {"slope": pair[1], "intercept": pair[0]},
    ],
)
def test_a_right_answer_passes_in_any_form(form):
    result = verdict(line_key(), lambda x, y: form(line(x, y)))
    assert (result.status, result.points) == ("right", 2)


def test_an_answer_that_changes_its_inputs_does_not_spoil_the_next_try():
    def careless(x, y):
        result = line(x, y)
        x *= 0
        return result

    key = line_key()
    assert [verdict(key, careless).status for _ in range(2)] == ["right", "right"]


def test_each_part_earns_its_share_and_a_known_mistake_gets_its_hint():
    result = verdict(line_key(), lambda x, y: (y.mean(), line(x, y)[1]))
    assert (result.status, result.points, result.mistake) == ("known mistake", 1, 1)
    assert "Right: slope. Not yet: intercept.\n  Not the mean." in str(result)


def test_a_mistake_is_recognised_beside_a_second_slip():
    result = verdict(line_key(), lambda x, y: (y.mean(), 0.0))
    assert (result.points, result.mistake) == (0, 1)


def test_a_wrong_answer_shows_an_input_its_result_and_the_expected_one():
    key = line_key()
    message = verdict(key, lambda x, y: (1.5, 2.5)).message
    assert "With x = [" in message
    assert "intercept = 1.5, slope = 2.5" in message
    assert f"slope = {key.cases[0].expected[1]:.6g}" in message


def test_memorised_practice_results_earn_nothing_on_fresh_inputs():
    practice = line_key()
    memory = {case.inputs["x"]["array"][0]: case.expected for case in practice.cases}

    def recall(x, y):
        return memory.get(x[0], practice.cases[0].expected)

    assert verdict(practice, recall).points == 2
    assert verdict(line_key(seed=0), recall).points == 0
    assert line_key(seed=7) == line_key(seed=7)


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        (..., "not attempted", "not attempted"),
        (lambda x, y: ..., "not attempted", "not attempted"),
        (lambda x, y: None, "wrong", "return"),
        (lambda x, y: (1.0, 2.0), "wrong", "Does it use the arguments?"),
        (lambda x, y: 1.0, "wrong", "Give 2 things"),
        (lambda x, y: (x, y), "wrong", "slope should be one number"),
        (lambda x, y: (np.nan, np.inf), "wrong", "nan"),
        (lambda x, y: x ^ 2, "error", "x**2, not x^2"),
        (lambda x, y: 1 / 0, "error", "ZeroDivisionError"),
        (lambda x, y: sys.exit(), "error", "SystemExit"),
        (lambda x, y: object(), "error", "numbers are wanted"),
        (lambda x, y: np.zeros(10**6), "error", "more than 100,000"),
        ((1.0, 2.0), "error", "without calling it"),
        (lambda x, y: renamed_polyfit(x, y, 1)[::-1], "forbidden", "numpy."),
        (lambda x, y: helpers.fit_line(x, y).params, "forbidden", "helpers.fit_line"),
    ],
)
def test_what_is_said_of_an_answer_that_earns_nothing(answer, status, words):
    result = verdict(line_key(), answer)
    assert (result.status, result.points) == (status, 0)
    assert words in result.message


def test_a_students_own_function_may_share_a_forbidden_name():
    def polyfit(x, y):
        return line(x, y)

    assert verdict(line_key(), polyfit).status == "right"


def test_each_eigenvector_may_have_either_sign_but_its_entries_may_not():
    def axes(a):
        return np.linalg.eigh(a @ a.T)[1].T

    def inputs(rng):
        return {"a": rng.normal(size=(3, 3))}

    key = Exercise("axes", axes, points=1, inputs=inputs, any_sign="rows").key()
    assert verdict(key, lambda a: axes(a) * [[1], [-1], [1]]).status == "right"
    assert verdict(key, lambda a: axes(a) * [1, -1, 1]).status == "wrong"


@given(st.integers(-15, 15))
def test_the_tolerance_follows_the_size_of_the_answer(power):
    key = Exercise("flux", 3 * 10.0**power).key()
    assert verdict(key, 3.0000001 * 10.0**power).status == "right"
    slip = 3.001 if power >= -3 else 3.05  # six decimals are always enough, if they give 1%
    assert verdict(key, slip * 10.0**power).status == "wrong"
    assert verdict(key, 0).status == "wrong"


def test_parts_in_the_wrong_order_are_named_without_a_stated_mistake():
    key = Exercise("ends", (1.0, 2.0), parts=["low", "high"]).key()
    assert "wrong order. Give: low, high." in verdict(key, (2, 1)).message


def test_a_value_is_never_shown():
    assert "2.31" not in verdict(Exercise("age", 2.31).key(), 9).message


def test_text_is_compared_without_case_or_spacing():
    key = Exercise("choice", ["y on x", "total"]).key()
    assert verdict(key, ("Y on  x ", "Total")).status == "right"
    assert verdict(key, ("x on y", "total")).status == "wrong"


anything = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=12,
)


@given(anything | st.fixed_dictionaries({"results": st.lists(anything, min_size=4, max_size=4)}))
def test_arbitrary_data_earns_nothing_and_raises_nothing(data):
    assert judge(line_key(), data).points == 0
