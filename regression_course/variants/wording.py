"""An answer to a personal problem in words, for the marker and for the feedback page."""

import math

from helpers.exercises.comparison import agreement
from helpers.exercises.forms import split_parts
from helpers.exercises.keys import Key
from helpers.exercises.plain import Plain, show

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
    """Which way each wrong number is off. It is too vague to earn points in a resubmission."""
    expected = key.cases[0].expected
    given, right = (split_parts(key.parts, side) for side in (result, expected))
    if key.kind != "result" or given is None or right is None:
        return []
    lines, agrees = [], agreement(key, [result], [expected])[0]
    names = [f"“{part}”" for part in key.parts] or ["result"]
    for name, theirs, ours, fits in zip(names, given, right, agrees, strict=True):
        if not fits and _is_number(theirs) and _is_number(ours):
            size = "a little " * (abs(theirs - ours) < _A_LITTLE * abs(ours))
            lines.append(f"Your {name} is {size}too {'high' if theirs > ours else 'low'}.")
    return lines


def _is_number(part: Plain) -> bool:
    return isinstance(part, int | float) and math.isfinite(part)
