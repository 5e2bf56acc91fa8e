"""Half credit for numbers that follow correctly from a wrong choice."""

import json
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from helpers.exercises.comparison import agreement
from helpers.exercises.keys import Key
from helpers.exercises.verdicts import Verdict

CREDIT = 0.5


def follow_through(keys: Sequence[Key], verdicts: Sequence[Verdict]) -> list[Verdict]:
    """The verdicts of one notebook, with that credit added."""
    results = {verdict.name: json.loads(verdict.result) for verdict in verdicts}
    return [
        _credited(key, verdict, results.get(key.follows))
        for key, verdict in zip(keys, verdicts, strict=True)
    ]


def _credited(key: Key, verdict: Verdict, choice: list[str] | None) -> Verdict:
    case, result = key.cases[0], json.loads(verdict.result)
    following = [numbers for chosen, numbers in case.following if chosen == choice]
    if not following or result is None:
        return verdict
    right, follows = (agreement(key, [result], [r])[0] for r in (case.expected, following[0]))
    points = key.points * float(np.maximum(right, CREDIT * follows).mean())
    if points <= verdict.points:
        return verdict
    what = "this" if follows.all() else f"your {', '.join(np.array(key.parts)[follows])}"
    message = f"{what} follows correctly from your choice in {key.follows}, which earns half."
    if (lost := ~(right | follows)).any():
        message += f"\nNot right for that choice either: {', '.join(np.array(key.parts)[lost])}."
    return replace(verdict, points=points, message=message, mistake=None)
