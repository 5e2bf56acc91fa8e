"""Honest methods pass on every seed, and no seed is lucky for a wrong answer."""

from pathlib import Path

import numpy as np
import pytest
from scipy import optimize

from helpers.exercises import Exercise
from helpers.exercises.attempts import attempt
from helpers.exercises.keys import read_keys
from helpers.exercises.verdicts import judge

SEEDS = range(40)


def verdict(key, answer):
    return judge(key, attempt(key.question, answer))


def marks(exercise, answer, seeds=SEEDS):
    return {verdict(exercise.key(seed), answer).points for seed in seeds}


def draw_noise(rng, n=6):
    return {"x": rng.normal(size=n), "y": rng.normal(size=n)}


def test_six_decimals_are_enough_even_where_a_result_is_near_zero():
    def r(x, y):
        return np.corrcoef(x, y)[0, 1]

    exercise = Exercise("r", r, points=1, inputs=draw_noise)
    assert marks(exercise, lambda x, y: round(r(x, y), 6)) == {1}
    assert marks(exercise, lambda x, y: r(x, y) * 1.001) == {0}


def test_a_line_found_by_an_optimiser_passes():
    def searched(x, y):
        return optimize.minimize(lambda p: np.sum((np.polyval(p, x) - y) ** 2), [0, 0]).x

    exercise = Exercise("line", lambda x, y: np.polyfit(x, y, 1), points=1, inputs=draw_noise)
    assert marks(exercise, searched, range(10)) == {1}


@pytest.mark.parametrize("span", [None, {"n": [3, 6]}])
def test_a_small_entry_is_not_hidden_by_large_neighbours(span):
    def right(x, y):
        return np.append(1e3 * x, 1e-3 * y[0])

    exercise = Exercise("mixed", right, points=1, inputs=draw_noise, span=span)
    assert marks(exercise, lambda x, y: right(x, 1.1 * y), range(3)) == {0}


def test_a_tight_tolerance_is_kept_and_its_difference_is_visible():
    key = Exercise("third", lambda x, y: x[0] / 3, inputs=draw_noise, rtol=1e-9).key()
    *_, yours, expected = verdict(key, lambda x, y: x[0] * 0.33333333).message.splitlines()
    assert yours.startswith("Yours:")
    assert yours.split()[1] != expected.split()[1]


def test_a_difference_in_the_middle_of_a_long_array_is_pointed_out():
    key = Exercise("copy", lambda x, y: x, inputs=draw_noise, span={"n": [50]}).key()
    message = verdict(key, lambda x, y: np.where(np.arange(50) == 20, 7, x)).message
    assert f"at [20]: 7, not {key.cases[0].expected[20]:.6g}." in message


@pytest.mark.parametrize("seed", [None, 0, 1])
def test_every_combination_of_a_span_gets_a_case(seed):
    def draw(rng, sign, n):
        return {"y": sign * rng.uniform(1, 2, n)}

    span = {"sign": [1, -1], "n": [1, 4, 5]}
    cases = Exercise("total", np.sum, inputs=draw, span=span).key(seed).cases[-6:]
    found = {(np.sign(case.expected), len(case.inputs["y"]["array"])) for case in cases}
    assert found == {(sign, n) for sign in (1, -1) for n in (1, 4, 5)}


def test_a_span_may_list_its_combinations_and_is_repeated_to_fill_the_cases():
    span = [{"n": 2}, {}, {"n": 9}]
    key = Exercise("size", lambda x, y: len(x), inputs=draw_noise, span=span).key()
    assert [case.expected for case in key.cases] == [2, 6, 9, 2, 6, 9]


@pytest.mark.parametrize("span", [{"n": 5}, {"n": "56"}, {"n": []}, [], [5, 6]])
def test_a_malformed_span_is_refused(span):
    with pytest.raises(ValueError, match="span="):
        Exercise("size", len, inputs=draw_noise, span=span)


def test_no_seed_is_lucky_for_an_answer_that_fails_the_practice_cases():
    exercise = Exercise("first", lambda x, y: x[0], points=1, inputs=draw_noise, cases=3)
    assert verdict(exercise.key(), lambda x, y: abs(x[0])).points == 0
    assert marks(exercise, lambda x, y: abs(x[0])) == {0}


def test_a_mistake_that_raises_on_a_fresh_case_does_not_stop_the_grading():
    exercise = Exercise("first", lambda x, y: x[0], points=1, inputs=draw_noise)
    practice = {case.expected: 0 for case in exercise.key().cases}
    exercise.mistake("Wrong.")(lambda x, y: practice[x[0]])
    assert marks(exercise, exercise.answer, [0]) == {1}


def test_a_mistake_that_raises_at_an_edge_still_gets_its_hint():
    exercise = Exercise("third", lambda x, y: x[2], inputs=draw_noise, span={"n": [6, 3]})
    exercise.mistake("Count from 0.")(lambda x, y: x[:4][-1])
    result = verdict(exercise.key(), lambda x, y: x[3])
    assert "IndexError" in result.message
    assert result.message.endswith("Count from 0.")


def test_checks_of_format_1_keep_their_versions_and_judge_as_grading_does():
    keys = read_keys(Path(__file__).parent / "released" / "02_least_squares.json")
    key = next(key for key in keys if key.name == "slope_through_origin")
    assert key.version == "9d0f2b7d"
    assert verdict(key, lambda x, y: round(x @ y / (x @ x), 4)).status == "right"
    assert verdict(key, lambda x, y: y.mean() / x.mean()).status == "known mistake"
