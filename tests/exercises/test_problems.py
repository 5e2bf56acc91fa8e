"""Personal problems, and each kind of answer, judged in this process."""

import json
import math

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special

from helpers import Variant, check, fit_line, plots
from helpers.exercises import Exercise, Problem
from helpers.exercises.attempts import attempt
from helpers.exercises.following import follow_through
from helpers.exercises.keys import Key
from helpers.exercises.packing import pack_input, unpack_input
from helpers.exercises.variants import canonical_id, place_in_pool
from helpers.exercises.verdicts import judge
from regression_course.variants.proofs import report_on_variants


def stored(key):
    return Key.from_json(json.loads(json.dumps(key.to_json())))


def verdict(exercise, answer):
    key = stored(exercise.key()) if isinstance(exercise, Exercise) else exercise
    return judge(key, json.loads(json.dumps(attempt(key.question, answer))))


def constant(**facts):
    return Problem("problem", lambda rng: facts)


@pytest.mark.parametrize(
    ("answer", "points"),
    [
        ((1000.049, 0.549), 2),
        ((1000.051, 0.5), 0),  # the usual relative tolerance would let this pass
        ((1000, 0.551), 1),
        ({"error": 0.5, "value": 1000}, 2),
        (1000, 0),
    ],
)
def test_a_value_is_right_to_a_share_of_its_error(answer, points):
    exercise = Exercise("v", lambda f: (f.v, 0.5), problem=constant(v=1000), points=2, within=0.1)
    assert verdict(exercise, answer).points == points


def test_each_part_can_have_its_own_tolerance():
    options = {"parts": ["a", "b"], "atol": lambda f: [f.v, 0.01], "points": 2}
    exercise = Exercise("v", lambda f: (5, 7), problem=constant(v=1), **options)
    assert [verdict(exercise, a).points for a in [(5.9, 7), (5.9, 7.02), (6.1, 7.02)]] == [2, 1, 0]


@pytest.mark.parametrize(
    ("degree", "height", "points"), [(2, 20, 4), (3, 30, 2), (1, 30, 0), (2, 30, 0), (3, 20, 4)]
)
def test_half_credit_needs_the_students_own_wrong_choice(degree, height, points):
    problem = constant(degree=2)
    choice = Exercise("degree", lambda f: f.degree, problem=problem, options=[1, 2, 3], points=1)
    value = Exercise("height", lambda f, d: 10 * d, problem=problem, follows="degree", points=4)
    keys = [stored(choice.key()), stored(value.key())]
    verdicts = follow_through(keys, [verdict(keys[0], degree), verdict(keys[1], height)])
    assert [v.points for v in verdicts] == [degree == 2, points]


def test_half_credit_names_the_part_that_does_not_follow():
    problem = constant(degree=2)
    choice = Exercise("degree", lambda f: f.degree, problem=problem, options=[2, 3], points=1)
    options = {"problem": problem, "follows": "degree", "parts": ["value", "error"], "points": 4}
    keys = [stored(choice.key()), stored(Exercise("h", lambda f, d: (10 * d, d), **options).key())]
    _, height = follow_through(keys, [verdict(keys[0], 3), verdict(keys[1], (30, 7))])
    assert height.points == 1
    assert height.message.startswith("your value follows correctly")
    assert height.message.endswith("Not right for that choice either: error.")


def test_a_task_is_plain_text_outside_jupyter(capsys):
    Problem("spring", lambda rng: {"load": 3}, task="Hang {{ load }} N.")
    Variant("set", "sample").problem("spring")
    assert capsys.readouterr().out.endswith("\nHang 3 N.\n")


@pytest.mark.parametrize(
    ("rows", "points"), [([1, 2, 4], 4), ([1, 2], 2), ([4], 2), ([1, 2, 4, 8], 2), ([], 0)]
)
def test_half_credit_follows_a_list_with_one_wrong_or_two_missing(rows, points):
    problem = constant(rows=[1, 2, 4])
    choice = Exercise("rows", lambda f: f.rows, problem=problem, options=range(9), points=1)
    value = Exercise("total", lambda f, r: sum(r), problem=problem, follows="rows", points=4)
    keys = [stored(choice.key()), stored(value.key())]
    verdicts = follow_through(keys, [verdict(keys[0], rows), verdict(keys[1], sum(rows))])
    assert verdicts[1].points == points


def test_a_choice_has_a_hint_for_each_wrong_option():
    exercise = Exercise("c", "too small", options={"too small": "", "bent": "Plot it."}, points=1)
    assert verdict(exercise, " Too  Small").points == 1
    assert verdict(exercise, "bent").message.endswith("Plot it.")
    for wrong_form in "small", ["too small", "bent"], None, [["bent"]]:
        assert "one of ['too small', 'bent']" in verdict(exercise, wrong_form).message


@pytest.mark.parametrize(
    ("answer", "points"),
    [
        ({3, 1}, 2),
        (np.array([1, 3]), 2),
        (pd.Index([3, 1, 1]), 2),
        (1, 1),
        ([1, 3, 4], 1),
        (range(5), 0),
        ([], 0),
    ],
)
def test_a_wrong_option_cancels_a_right_one(answer, points):
    assert verdict(Exercise("c", [1, 3], options=range(5), points=2), answer).points == points


@pytest.mark.parametrize(
    ("options", "answers"),
    [
        ({"options": {"a": "hint", "b": ""}}, ["b", "a"]),
        ({"options": ["a", "b", "c"]}, [["a", "b"], []]),
        ({"parts": ["x", "y"]}, [(2.5, "up"), (7.5, "down")]),
    ],
)
def test_a_sealed_key_and_its_version_are_the_same_for_any_answer(options, answers):
    one, other = (Exercise("q", answer, points=1, **options).key() for answer in answers)
    assert one.is_secret
    assert one.without_answers() == other.without_answers()
    assert one.version == other.version == one.without_answers().version
    assert {verdict(stored(one.without_answers()), a).status for a in answers} == {"well formed"}


def test_on_ones_own_data_check_tells_only_the_form(capsys):
    exercise = Exercise("v", lambda f: (f.v, 1), problem=constant(v=5), points=1, within=0.1)
    exercise.mistake("Halve it.", lambda f: (2 * f.v, 1))
    for student_id, answer, start, end in [
        ("Sample ", (5, 1), "✓", "right."),
        ("sample", (10, 1), "✗", "Halve it."),
        (17, (5, 1), "•", "later."),
        (17, (10, 1), "•", "later."),
        (17, 5, "✗", "value, error."),
        (17, (math.nan, 1), "✗", "finite numbers."),
    ]:
        exec("check('v', answer)", {"check": check, "student_id": student_id, "answer": answer})
        said = capsys.readouterr().out.strip()
        assert said.startswith(start) and said.endswith(end), said


MISSES = np.tile([1.0, -1.0], 5)


@pytest.mark.parametrize(
    ("miss", "error", "points"),
    [(1, 1, 2), (1.2, 1.4, 2), (1, 0.6, 1), (1, 1.6, 1), (1.5, 1.5, 1), (3, 3, 0), (1, 0, 0)],
)
def test_predictions_are_scored_for_accuracy_and_for_their_error_bars(miss, error, points):
    exercise = Exercise(
        "p",
        lambda f: (f.held_back + MISSES, np.ones(10)),
        problem=constant(held_back=np.arange(10.0)),
        truth=lambda f: f.held_back,
        points=2,
    )
    assert verdict(exercise, (np.arange(10) - miss * MISSES, error)).points == points
    sealed = stored(exercise.key().without_answers())
    assert verdict(sealed, (np.arange(10) - miss * MISSES, error)).passes == (error > 0)
    assert "shape (10,)" in verdict(sealed, ([1, 2], [1, 1])).message
    assert verdict(exercise.key().without_answers(), (MISSES, 1.0)).status == "well formed"


def test_a_figure_must_show_the_data_on_labelled_axes():
    x, y = np.arange(1.0, 11), np.sqrt(np.arange(2.0, 12))
    exercise = Exercise("f", lambda f: f.data, problem=constant(data=[x, y]), figure=True, points=2)

    def drawn(how, *data, **labels):
        _, ax = plt.subplots()
        getattr(ax, how)(*data)
        ax.set(**labels)
        return ax

    labels = {"xlabel": "x (m)", "ylabel": "y (s)"}
    figures = [
        (plots.fit(fit_line(x, y)), 2),
        (drawn("scatter", x, y, **labels), 2),
        (drawn("errorbar", np.log10(x), y, 0.1, **labels).figure, 2),
        (drawn("plot", x[1:], y[1:], **labels), 2),
        (drawn("plot", x, y, xlabel="x (m)"), 1),
        (drawn("plot", x, y + 0.01, **labels), 0),
        (drawn("imshow", [x, y], **labels), 2),
        (plt.figure(), 0),
        ("figure.png", 0),
    ]
    plt.close("all")
    assert [verdict(exercise, figure).points for figure, _ in figures] == [p for _, p in figures]


JSON = st.recursive(
    st.none() | st.floats() | st.text(max_size=2) | st.booleans(),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["drawn", "labelled", "value", "errors"]), inner)
    ),
    max_leaves=8,
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(JSON)
def test_any_result_gets_a_verdict(result):
    problem = constant(v=np.array([1.0, 2.0]))
    for options, answer in [
        ({"within": 0.1}, lambda f: f.v),
        ({"options": [1, 2, 3]}, lambda f: f.v),
        ({"figure": True}, lambda f: [f.v]),
        ({"truth": lambda f: f.v + 1}, lambda f: (f.v, f.v)),
    ]:
        key = Exercise("q", answer, problem=problem, points=1, **options).key()
        for either in key, key.without_answers():
            assert 0 <= judge(either, {"results": [result]}).points <= 1


def test_a_table_comes_back_as_it_was():
    days = pd.to_datetime(["2026-01-01", "2026-01-03"])
    columns = {"n": [1, 2], "x": [0.1, np.nan], "name": ["a", "b"], "ok": [True, False], "d": days}
    table = pd.DataFrame(columns, index=["p", "q"])
    back, column = unpack_input(json.loads(json.dumps(pack_input([table, table.x]))))
    pd.testing.assert_frame_equal(back, table)
    pd.testing.assert_series_equal(column, table.x)


def test_a_function_and_a_table_can_be_inputs():
    def draw(rng):
        rate = rng.uniform(1, 2)

        def decay(t: float, height=3) -> float:
            return height * np.exp(-rate * t)

        models = [lambda t: rate * t, lambda t: [rate + u for u in t], decay, special.erf, np.sin]
        return {"models": models, "table": pd.DataFrame({"t": [0.0, 1.0]})}

    def answer(models, table):
        return [model(table.t) for model in models]

    exercise = Exercise("apply", answer, inputs=draw)
    line, shifted, decay, erf, sine = exercise.key().cases[0].expected
    rate = line[1]
    assert shifted == pytest.approx([rate, rate + 1])
    assert decay == pytest.approx([3, 3 * math.exp(-rate)])
    assert [erf[1], sine[1]] == pytest.approx([math.erf(1), math.sin(1)])
    assert verdict(exercise, answer).status == "right"
    assert "lambda t: rate * t" in verdict(exercise, lambda models, table: 0).message


def test_an_input_cannot_carry_the_answer_with_it():
    def answer(f):
        return f(1)

    with pytest.raises(TypeError, match="calls answer"):
        Exercise("answer", answer, inputs=lambda rng: {"f": lambda x: answer(abs)}).key()


@pytest.mark.parametrize(
    "spellings",
    [["s12", " S12\n", "S 12", "ｓ12", "s12\u200b"], ["012345", 12345, 12345.0, "12 345"]],
)
def test_the_spelling_of_an_id_changes_nothing(spellings):
    assert len(set(map(canonical_id, spellings))) == 1


def test_no_two_of_a_class_share_a_whole_set():
    sets = {tuple(place_in_pool("hw", p, str(n), 200) for p in "abc") for n in range(300)}
    assert len(sets) == 300


def test_drawing_again_keeps_the_situations_equally_likely():
    def draw(rng, is_rare):
        return None if is_rare and rng.random() < 0.9 else {"is_rare": is_rare}

    problem = Problem("p", draw, situations=[True, False])
    assert 0.4 < np.mean([problem.example(n).is_rare for n in range(400)]) < 0.6


def test_a_variant_shows_only_its_data_and_the_facts_that_its_task_names():
    table = pd.DataFrame({"y": [5.0, 6.0]}, index=[901, 17])
    facts = {"data": table, "x": 2.5, "secret": "hidden"}
    problem = Problem("p", lambda rng: facts, task=r"Find $\hat{secret}$ at {{ x }}.")
    shown = problem.shown(problem.current)
    assert shown["task"] == r"Find $\hat{secret}$ at 2.5."
    assert "901" not in str(shown) and "hidden" not in str(shown)


def coin(rng, side):
    return {"data": np.full(3, side + rng.normal(0, 0.01)), "side": side}


def faults_of(draw, analysis):
    problem = Problem("coin", draw, situations=[0, 1])
    exercise = Exercise("side", lambda f: f.side, problem=problem, options=[0, 1], points=1)
    if analysis:
        exercise.also_right(analysis)
    return " ".join(report_on_variants({}, "secret", 30, {}, [])["faults"])


@pytest.mark.parametrize(
    ("draw", "analysis", "fault"),
    [
        (coin, None, "Add one with @exercise.also_right"),
        (coin, lambda seen: seen.side, "side is not among the facts"),
        (coin, lambda seen: 0, "not well posed"),
        (lambda rng, side: coin(rng, 1), lambda seen: 1, "right for nearly every variant"),
        (
            lambda rng, side: {"data": np.zeros(3 + side), "side": side},
            lambda seen: len(seen.data) - 3,
            "give the answer away",
        ),
    ],
)
def test_an_unfair_problem_is_refused(draw, analysis, fault):
    assert faults_of(coin, lambda seen: round(seen.data.mean())) == ""
    assert fault in faults_of(draw, analysis)
