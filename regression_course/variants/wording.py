"""An answer to a personal problem in words, for the marker and for the feedback page."""

import json
import math

import numpy as np

from helpers.exercises.comparison import WrongNumber, differences
from helpers.exercises.forms import split_parts
from helpers.exercises.keys import Key
from helpers.exercises.plain import Plain, show
from helpers.exercises.relations import exact_relation
from helpers.exercises.verdicts import Verdict

_A_LITTLE = 0.05  # of the right number


def in_words(key: Key, result: Plain) -> str:
    """Nothing, for an answer that is too long to quote."""
    if result is None or key.kind in ("figure", "predictions"):
        return ""
    if key.options:
        return ", ".join(result) or "none"
    parts = split_parts(key.parts, result)
    if not key.parts or parts is None:
        return show(result, 5)
    return ", ".join(f"{name} = {show(p, 5)}" for name, p in zip(key.parts, parts, strict=True))


def directions(key: Key, result: Plain) -> list[str]:
    """Which way each wrong part is off. It is too vague to earn points in a resubmission."""
    if key.kind != "result" or result is None:
        return []
    names = [f"“{part}”" for part in key.parts] or ["result"]
    lines, found = [], differences(key, [result], [key.cases[0].expected])
    for name, (wrong,) in zip(names, found, strict=True):
        if isinstance(wrong, WrongNumber) and math.isfinite(miss := wrong.given - wrong.expected):
            size = "a little " if abs(miss) < _A_LITTLE * abs(wrong.expected) else ""
            in_list = f"In your {name}, the first wrong number, {wrong.given:.5g},"
            what = in_list if wrong.place else f"Your {name}"
            lines.append(f"{what} is {size}too {'high' if miss > 0 else 'low'}.")
    return lines


def without_giveaways(key: Key, verdict: Verdict) -> tuple[str, str]:
    """The verdict's message, and the lines that were taken out of it.

    "The right one divided by 2" gives a number away. A hint for each wrong option gives a list
    away, to anyone who hands in all the options.
    """
    hints = []
    if key.kind == "choices" and key.has_no_tick:
        hints = "\n".join(key.option_hints.values()).splitlines()
    elif key.kind == "result" and (result := json.loads(verdict.result)) is not None:
        with np.errstate(all="ignore"):
            hints = [exact_relation(key, [result])]
    lines = verdict.message.splitlines()
    kept = "\n".join(line for line in lines if line not in hints)
    return kept, "\n".join(line for line in lines if line in hints)
