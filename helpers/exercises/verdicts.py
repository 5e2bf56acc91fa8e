"""Judge an attempt against the key, and say what happened in words that help."""

import json
import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from helpers.exercises import choices, figures, predictions
from helpers.exercises.comparison import Difference, WrongNumber, agreement, differences
from helpers.exercises.explanations import explanation
from helpers.exercises.forms import WrongFormError, split_parts
from helpers.exercises.hints import general_hints, known_mistake, mistake_behind_error
from helpers.exercises.keys import Case, Key
from helpers.exercises.packing import show_input
from helpers.exercises.plain import Plain, show

Status = Literal[
    "not attempted", "right", "well formed", "known mistake", "wrong", "forbidden", "error"
]
MARKS = {"not attempted": "○", "right": "✓", "well formed": "•"}
UNREADABLE = "the result could not be read."
LONGEST_KEPT = 20_000  # characters of a result
SCORES = {
    "choice": choices.score,
    "choices": choices.score,
    "predictions": predictions.score,
    "figure": figures.score,
}


@dataclass(frozen=True)
class Verdict:
    name: str
    status: Status
    points: float
    message: str
    mistake: int | None = None  # an index into the key's all_hints
    result: str = "null"  # a value or a choice as JSON, for the answers that follow from it

    @property
    def passes(self) -> bool:
        """Whether a check has found nothing wrong."""
        return self.status in ("right", "well formed")

    def __str__(self) -> str:
        text = f"{MARKS.get(self.status, '✗')} {self.name}: {self.message}"
        return text.replace("\n", "\n  ")


def judge(key: Key, attempt: Plain) -> Verdict:
    """Compare what `attempts.attempt` returned with the key. The attempt may be anything."""
    try:
        return _judge(key, attempt)
    except RecursionError:
        return Verdict(key.name, "error", 0, UNREADABLE)


def _judge(key: Key, attempt: Plain) -> Verdict:
    match attempt:
        case {"blank": True}:
            return Verdict(key.name, "not attempted", 0, "not attempted yet.")
        case {"forbidden": str(routine)}:
            name = re.sub(r"^helpers\.stats\..*\.", "the fit's ", routine[:100])
            message = f"this calls {name}, but the exercise is to write that part yourself."
            return Verdict(key.name, "forbidden", 0, message)
        case {"error": str(error), "before": list(before)} if len(before) < len(key.cases):
            return _judge_error(key, error, before, attempt.get("line"))
        case {"error": str(error)}:
            return Verdict(key.name, "error", 0, error[:500])
        case {"results": list(results)} if len(results) == len(key.cases):
            if key.is_function:
                return _judge_results(key, results, attempt.get("unused"))
            return _judge_value(key, *results)
    return Verdict(key.name, "error", 0, UNREADABLE)


def _judge_value(key: Key, result: Plain) -> Verdict:
    try:
        if key.sealed:
            return _judge_form(key, result)
        verdict = _judge_results(key, [result]) if key.kind == "result" else _scored(key, result)
    except WrongFormError as wrong_form:
        return Verdict(key.name, "wrong", 0, f"check the form: it should {wrong_form}.")
    if verdict.status == "wrong":
        verdict = replace(verdict, message="\n".join([verdict.message, *_followed(key, result)]))
    kept = json.dumps(choices.picked(key, result) if key.options else result)
    is_needed = key.problem and key.kind != "figure" and len(kept) <= LONGEST_KEPT
    return replace(verdict, result=kept) if is_needed else verdict


def _scored(key: Key, result: Plain) -> Verdict:
    share, lines = SCORES[key.kind](key, result)
    if share == 1:
        return Verdict(key.name, "right", key.points, "right.")
    if key.hints and (index := known_mistake(key, [result])) is not None:
        lines.append(key.hints[index])
    mistake = next((i for i, hint in enumerate(key.all_hints) if hint in lines), None)
    lines = ["not right yet.", *lines]
    status: Status = "wrong" if mistake is None else "known mistake"
    return Verdict(key.name, status, key.points * share, "\n".join(lines), mistake)


def _followed(key: Key, result: Plain) -> list[str]:
    wrong_choices = (numbers for _, numbers in key.cases[0].following)
    if any(agreement(key, [result], [numbers]).all() for numbers in wrong_choices):
        return [f"This is what a wrong choice in {key.follows} leads to."]
    return []


def _judge_form(key: Key, result: Plain) -> Verdict:
    if key.options:
        choices.picked(key, result)
    elif key.kind != "result":
        SCORES[key.kind](key, result)
    else:
        expected = key.cases[0].expected
        found = (part[0] for part in differences(key, [result], [expected]))
        by_part = dict(zip(key.parts or ["the result"], found, strict=True))
        if lines := _wrong_form(key, result, expected, by_part):
            return Verdict(key.name, "wrong", 0, "\n".join(lines))
        if re.search(r"[\[ -](NaN|Infinity)\b", json.dumps([result])):
            raise WrongFormError("hold finite numbers")
    message = "the form is right. The answer itself is marked later."
    return Verdict(key.name, "well formed", 0, message)


def _judge_error(key: Key, error: str, before: list[Plain], line: Plain) -> Verdict:
    lines = [f"your answer raised {error[:500]}"]
    if line and isinstance(line, str):
        lines.append(f"In this line: {line[:200]}")
    mistake = mistake_behind_error(key, before, error)
    if mistake is not None:
        return Verdict(
            key.name, "known mistake", 0, "\n".join([*lines, key.hints[mistake]]), mistake
        )
    lines += [explanation(error), *_inputs(key.cases[len(before)])]
    return Verdict(key.name, "error", 0, "\n".join(filter(None, lines)))


def _judge_results(key: Key, results: list[Plain], unused: Plain = None) -> Verdict:
    found = differences(key, results, [case.expected for case in key.cases])
    agrees = np.array([[difference is None for difference in part] for part in found]).T
    if agrees.all():
        message = f"all {len(results)} cases right." if key.is_function else "right."
        return Verdict(key.name, "right", key.points, message)

    # A part earns its share only if it is right in every case, so luck earns nothing.
    parts_right, cases_right = agrees.all(axis=0), agrees.all(axis=1)
    points = key.points * float(parts_right.mean())
    count = f"{cases_right.sum()} of {len(results)} cases right."
    lines = [count if key.is_function else "not right yet."]
    if parts_right.any():
        parts = np.array(key.parts)
        right, wrong = ", ".join(parts[parts_right]), ", ".join(parts[~parts_right])
        lines.append(f"Right: {right}. Not yet: {wrong}.")

    mistake = known_mistake(key, results)
    if mistake is not None:
        message = "\n".join([*lines, key.hints[mistake]])
        return Verdict(key.name, "known mistake", points, message, mistake)

    first = int(np.argmin(cases_right))
    case, result = key.cases[first], results[first]
    by_part = dict(zip(key.parts or ["the result"], (part[first] for part in found), strict=True))
    lines += _wrong_form(key, result, case.expected, by_part)
    if result is not None and not _is_reversed(key, result, case.expected):
        lines += general_hints(key, results, unused if isinstance(unused, list) else [])
    if key.is_function:  # a fixed value is never shown, since it could just be copied
        lines += [*_inputs(case), *_side_by_side(key, result, case.expected, by_part)]
    return Verdict(key.name, "wrong", points, "\n".join(lines))


def _wrong_form(
    key: Key, result: Plain, expected: Plain, by_part: dict[str, Difference]
) -> list[str]:
    if result is None:
        return ["The result is None." + " Does the function end with `return`?" * key.is_function]
    given = split_parts(key.parts, result)
    if given is None:
        return [f"Give {len(key.parts)} things, in this order: {', '.join(key.parts)}."]
    if not key.sealed and _is_reversed(key, result, expected):
        return [f"The right things, in the wrong order. Give: {', '.join(key.parts)}."]
    return [
        f"Check the form: {part} should {difference}."
        for part, difference in by_part.items()
        if isinstance(difference, WrongFormError) and difference.args
    ]


def _is_reversed(key: Key, result: Plain, expected: Plain) -> bool:
    given = split_parts(key.parts, result) or []
    return len(given) > 1 and bool(agreement(key, [given[::-1]], [expected]).all())


def _side_by_side(
    key: Key, result: Plain, expected: Plain, by_part: dict[str, Difference]
) -> list[str]:
    """Both results, with enough digits to see where they differ."""
    wrong = {part: found for part, found in by_part.items() if isinstance(found, WrongNumber)}
    digits = max(map(_digits_to_tell_apart, wrong.values()), default=6)
    lines = [
        f"Yours:    {_result(key, result, digits)}",
        f"Expected: {_result(key, expected, digits)}",
    ]
    for part, number in wrong.items():
        if any(number.place):  # it is easy to miss there, and a long array is shown only in part
            yours, right = show(number.given, digits), show(number.expected, digits)
            place = list(number.place)
            lines.append(f"In {part}, the first difference is at {place}: {yours}, not {right}.")
    return lines


def _digits_to_tell_apart(number: WrongNumber) -> int:
    enough = (n for n in range(5, 17) if show(number.given, n) != show(number.expected, n))
    return next(enough, 16) + 1


def _inputs(case: Case) -> list[str]:
    return [f"With {name} = {show_input(value)}" for name, value in case.inputs.items()]


def _result(key: Key, result: Plain, digits: int) -> str:
    parts = split_parts(key.parts, result)
    if not key.parts or parts is None:
        return show(result, digits)
    named = zip(key.parts, parts, strict=True)
    return ", ".join(f"{name} = {show(part, digits)}" for name, part in named)
