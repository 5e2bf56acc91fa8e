"""A slip that nobody listed still gets a hint, and the hint is true."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import check
from helpers.exercises import Exercise
from helpers.exercises.attempts import attempt
from helpers.exercises.hints import fingerprint
from helpers.exercises.verdicts import judge

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def draw(rng, n):
    return {"y": rng.uniform(1, 9, n).round(1), "gain": round(rng.uniform(2, 5), 2)}


def spread(y, gain):
    return gain * y.std(ddof=1)


def shares(y, gain):
    return gain * y / y.sum()


def exercise_for(answer, **options):
    return Exercise("f", answer, points=1, inputs=draw, span={"n": [4, 7]}, **options)


def said(exercise, answer, seed=None):
    key = exercise.key(seed)
    return judge(key, json.loads(json.dumps(attempt(key.question, answer))))


@pytest.mark.parametrize("seed", [None, 3])
@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        (spread, lambda y, gain: -spread(y, gain), "has the wrong sign"),
        (spread, lambda y, gain: gain**2 * y.var(ddof=1), "is the square of the right one"),
        (spread, lambda y, gain: spread(y, gain) ** 0.5, "is the square root of the right one"),
        (spread, lambda y, gain: spread(y, gain) * len(y), "multiplied by n."),
        (spread, lambda y, gain: spread(y, gain) / len(y) ** 0.5, "divided by √n."),
        (spread, lambda y, gain: gain * y.std(), "divided by √(n/(n − 1))"),
        (spread, lambda y, gain: spread(y, gain) / math.log(10), "divided by ln 10"),
        (spread, lambda y, gain: spread(y, gain) * 1000, "multiplied by a power of 10"),
        (spread, lambda y, gain: y.std(ddof=1), "never uses `gain`"),
        (spread, lambda y, gain: y.std(ddof=1), "divided by `gain`"),
        (spread, lambda y, gain: 1.96 * spread(y, gain), "always 1.96 times"),
        (spread, lambda y, gain: np.log(-gain * y.sum()) + y[0], "NaN"),
        (shares, lambda y, gain: shares(y, gain)[::-1], "reverse order"),
        (shares, lambda y, gain: shares(y, gain)[:-1], "lacks the last"),
        (shares, lambda y, gain: gain * y, "right proportions and the wrong size"),
        (lambda y, gain: gain * y.sum(), lambda y, gain: gain * y, "whose sum is the right one"),
    ],
)
def test_a_relation_is_named_and_earns_nothing(right, wrong, words, seed):
    verdict = said(exercise_for(right), wrong, seed)
    assert words in verdict.message
    assert (verdict.points, verdict.mistake) == (0, None)


def test_an_interval_of_the_wrong_width():
    def interval(reach):
        return lambda y, gain: (y.mean() - reach(y) * gain, y.mean() + reach(y) * gain)

    exercise = exercise_for(interval(np.std), parts=["low", "high"])
    assert "The middle of your interval is right" in said(exercise, interval(np.ptp)).message


def test_a_value_gets_a_relation_but_never_its_size():
    exercise = Exercise("half_life", math.log(2) / 0.25)
    assert "divided by ln 10" in said(exercise, math.log10(2) / 0.25).message
    for guess in (17.3, 2, math.log(2) / 0.25 + 1):
        assert said(exercise, guess).message == "not right yet."


def test_a_key_that_is_kept_from_students_gives_no_hint():
    key = Exercise("half_life", 2.5, points=1).key().without_answers()
    assert len({str(judge(key, {"results": [value]})) for value in (-1, 2, 2.5, 6.25)}) == 1


def test_unrelated_numbers_seldom_get_a_relation():
    exercise = Exercise("length", 3.7)
    guesses = np.random.default_rng(0).uniform(0.1, 20, 300)
    assert np.mean([said(exercise, g).message != "not right yet." for g in guesses]) < 0.03


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        (lambda y, gain: y ^ 2, "x**2"),
        (lambda y, gain: math.sqrt(y), "np.sqrt"),
        (lambda y, gain: gain(y + 1), "Is a * missing"),
        (lambda y, gain: y - y.mean, "Call it"),
        (lambda y, gain: y[1:] - y, "shapes that do not fit"),
        (lambda y, gain: y[len(y)], "from 0 to n − 1"),
        (lambda y, gain: 0 < y < gain, "np.where"),
        (lambda y, gain: np.array(gain, gain), "brackets of their own"),
    ],
)
def test_an_error_is_explained_beside_the_students_own_line(wrong, words):
    verdict = said(exercise_for(spread), wrong)
    assert verdict.status == "error"
    assert words in verdict.message
    assert "In this line: (lambda y, gain:" in verdict.message


def solve_with_nan(y, gain):
    return np.linalg.lstsq(np.log(-y)[:, None] * [1, gain], y)[0][0]


def test_a_listed_mistake_may_raise(capfd):
    exercise = exercise_for(spread)
    exercise.mistake("Which way?")(lambda y, gain: y[1:] - y)
    exercise.mistake("Mind the sign.")(solve_with_nan)
    assert said(exercise, lambda y, gain: solve_with_nan(y, gain), seed=1).mistake == 1
    assert said(exercise, lambda y, gain: y[2:] - y).mistake is None

    capfd.readouterr()
    check("f", solve_with_nan)
    printed = capfd.readouterr().out
    assert printed.endswith("Mind the sign.\n")
    assert "DLASCL" not in printed


@given(st.lists(st.integers(-9999, 9999), min_size=1, max_size=6), st.floats(-1e-12, 1e-12))
def test_a_fingerprint_ignores_rounding_error_and_form(hundredths, error):
    key, numbers = exercise_for(spread).key(), [n / 100 for n in hundredths]
    computed = {str(i): number * (1 + error) for i, number in enumerate(numbers)}
    assert fingerprint(key, [computed]) == fingerprint(key, [numbers])
    assert fingerprint(key, [[n + 200 for n in numbers]]) != fingerprint(key, [numbers])


RESULTS = st.recursive(
    st.none() | st.floats() | st.text(max_size=2) | st.booleans(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=8,
)


@given(st.lists(RESULTS, min_size=4, max_size=4), RESULTS, st.sampled_from([spread, shares]))
def test_no_result_breaks_the_search_for_a_hint(results, extra, right):
    key = replace(exercise_for(right).key(), slips={"A hint.": "00000000"})
    assert judge(key, {"results": results, "unused": extra}).points == 0
    assert judge(key, {"error": "E", "before": results[:2], "line": extra}).points == 0


def test_a_wrong_option_with_a_hint_counts_as_a_named_mistake():
    exercise = Exercise("f", "b", options={"a": "Too few.", "b": "", "c": "Too many.", "d": ""})
    assert exercise.key().all_hints[said(exercise, "c").mistake] == "Too many."
    assert said(exercise, "d").mistake is None


def test_a_rounded_number_is_not_said_to_have_lost_its_sign():
    exercise = Exercise("period", (6.8134, 0.0075), parts=["value", "error"], within=0.1)
    assert "Your value is close, but not close enough" in said(exercise, (6.81, 0.0075)).message
