"""The right numbers earn their points in any container, and labels count where there are any."""

import json
from collections import deque
from dataclasses import make_dataclass
from decimal import Decimal
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from helpers.exercises import Exercise
from helpers.exercises.attempts import attempt
from helpers.exercises.verdicts import judge


def draw(rng):
    return {"y": rng.normal(5, 1, 6)}


def verdict(right, answer, **options):
    key = Exercise("summary", right, points=2, inputs=draw, **options).key(seed=1)
    return judge(key, json.loads(json.dumps(attempt(key.question, answer))))


def ends(y):
    return y.min(), y.max()


IN_ORDER = {
    "matrix": lambda a, b: np.array([[a, b]]).view(np.matrix),
    "one row": lambda a, b: pd.DataFrame([[a, b]]),
    "one labelled row": lambda a, b: pd.DataFrame({"low": [a], "high": [b]}, index=["ends"]),
    "one column": lambda a, b: pd.DataFrame({"value": [a, b]}, index=["low", "high"]),
    "other names": lambda a, b: make_dataclass("Ends", ["a", "b"])(a, b),
    "dict values": lambda a, b: {"a": a, "b": b}.values(),
    "deque": lambda a, b: deque([a, b]),
    "longdouble": lambda a, b: (np.longdouble(a), np.longdouble(b)),
    "longdouble array": lambda a, b: np.array([a, b], dtype=np.longdouble),
    "clongdouble array": lambda a, b: np.array([a, b], dtype=np.clongdouble),
    "float32": lambda a, b: np.array([a, b], dtype=np.float32),
    "objects": lambda a, b: np.array([Decimal(a), b], dtype=object),
}
BY_NAME = {
    "table": lambda a, b: pd.DataFrame({"high": [b], "low": [a]}),
    "series": lambda a, b: pd.Series({"High": b, "Low": a}),
    "dataclass": lambda a, b: make_dataclass("Ends", ["high", "low"])(b, a),
    "namespace": lambda a, b: SimpleNamespace(high=b, low=a),
}


@pytest.mark.parametrize("name", [*IN_ORDER, *BY_NAME])
def test_parts_earn_their_points_in_any_container_but_not_when_swapped(name):
    form, parts = (IN_ORDER | BY_NAME)[name], ["low", "high"]
    assert verdict(ends, lambda y: form(*ends(y)), parts=parts).points == 2
    assert verdict(ends, lambda y: form(*ends(y)[::-1]), parts=parts).points == 0


@pytest.mark.parametrize("name", IN_ORDER)
def test_an_array_earns_its_points_in_any_container(name):
    assert verdict(ends, lambda y: IN_ORDER[name](*ends(y))).points == 2


def test_a_name_in_the_place_of_another_is_not_read_by_position():
    result = verdict(ends, lambda y: {"high": y.min(), "b": y.max()}, parts=["low", "high"])
    assert result.points == 0


def table(y):
    return pd.DataFrame({"value": y[:3], "error": y[3:] / 1e3}, index=["a", "b", "c"])


def rows(y):
    return pd.DataFrame({"kind": list("uvw"), "value": y[:3], "error": y[3:] / 1e3})


@pytest.mark.parametrize(
    ("right", "change", "points"),
    [
        (table, lambda t: t, 2),
        (table, lambda t: t[["error", "value"]], 2),
        (table, lambda t: t.iloc[::-1], 2),
        (table, lambda t: t.to_numpy(), 2),
        (table, lambda t: t.set_axis(["error", "value"], axis=1), 0),
        (table, lambda t: t.set_axis(["p", "q"], axis=1), 0),
        (table, lambda t: t.set_axis(["c", "b", "a"]), 0),
        (table, lambda t: t.assign(error=t.error * 1.01), 0),
        (rows, lambda t: t[["error", "kind", "value"]].set_axis([7, 8, 9]), 2),
        (rows, lambda t: t[["error", "kind", "value"]].to_dict("list"), 2),
        (rows, lambda t: t.iloc[::-1], 0),
        (rows, lambda t: t.assign(kind="u"), 0),
        (rows, lambda t: t.iloc[:2], 0),
    ],
)
def test_a_table_is_compared_by_label(right, change, points):
    assert verdict(right, lambda y: change(right(y))).points == points


def test_a_dict_is_compared_by_label_and_the_labels_are_named():
    def right(y):
        return {"mean": y.mean(), "ends": ends(y)}

    assert verdict(right, lambda y: {"ends": ends(y), "mean": y.mean()}).points == 2
    wrong = verdict(right, lambda y: {"median": y.mean(), "ends": ends(y)})
    assert wrong.points == 0
    assert "should have the labels ['mean', 'ends']" in wrong.message
