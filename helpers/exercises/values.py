"""The key to an exercise whose answer is a value: a fixed one, or that of one variant."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from helpers.exercises import choices
from helpers.exercises.attempts import attempt
from helpers.exercises.forms import WrongFormError
from helpers.exercises.keys import Case, Key
from helpers.exercises.plain import Plain
from helpers.exercises.problems import Facts, Packed

if TYPE_CHECKING:
    from helpers.exercises.authoring import Exercise


def key_for(exercise: Exercise, facts: Packed) -> Key:
    choice = right_choice(exercise, facts)

    def result_of(answer: Any, role: str, *choice: Any) -> Plain:
        outcome = attempt_on(exercise, answer, facts, *choice)
        if "results" not in outcome:
            raise ValueError(f"{exercise.name}: {role} gave no result. {outcome.get('error', '')}")
        return outcome["results"][0]

    expected = result_of(exercise.answer, "the answer", *choice)
    mistaken = [
        result_of(wrong, f"the mistake {hint!r}", *choice) for hint, wrong in exercise.mistakes
    ]
    # A mistake that cannot be made in this variant returns None.
    case = Case({}, expected, [expected if result is None else result for result in mistaken])
    key = replace(exercise.key_with([case]), problem=getattr(exercise.problem, "name", ""))

    if exercise.options:
        return _as_choice(exercise, key)
    if exercise.figure:
        return _as_figure(key)
    if exercise.truth:
        case = replace(case, truth=result_of(exercise.truth, "truth"))
        key = replace(key, kind="predictions")
    if callable(exercise.atol):
        key = replace(key, tolerances=_for_each_part(key, result_of(exercise.atol, "atol")))
    if exercise.choice:
        key = replace(key, follows=exercise.choice.name)
        case = replace(case, following=_following(exercise, exercise.choice, facts))
    return replace(key, cases=[case])


def attempt_on(exercise: Exercise, answer: Any, facts: Packed, *choice: Any) -> Plain:
    """What a version of the answer gives on a variant, as if a student had given that."""
    kind = "choices" if exercise.options else "result"
    question = {"is_function": True, "kind": kind, "forbid": [], "inputs": [[]]}
    return attempt(question, lambda: answer(Facts(facts), *choice) if facts else answer)


def right_choice(exercise: Exercise, facts: Packed) -> list[Any]:
    """The second argument of the exercise's functions, if they have one."""
    return [exercise.choice.answer(Facts(facts))] if exercise.choice else []


def _as_choice(exercise: Exercise, key: Key) -> Key:
    expected = key.cases[0].expected
    hints = exercise.options if isinstance(exercise.options, Mapping) else {}
    key = replace(
        key,
        kind="choices" if isinstance(expected, list) else "choice",
        options=list(map(choices.label, exercise.options)),
        option_hints={choices.label(option): hint for option, hint in hints.items() if hint},
    )
    try:
        return replace(key, cases=[Case({}, choices.picked(key, expected), [])])
    except WrongFormError as error:
        raise ValueError(f"{key.name}: the answer, {expected!r}, should {error}.") from error


def _as_figure(key: Key) -> Key:
    columns = key.cases[0].expected
    if not isinstance(columns, list) or not all(isinstance(c, list | dict) for c in columns):
        raise ValueError(f"{key.name}: give a list of the columns that the figure must draw.")
    return replace(key, kind="figure")


def _for_each_part(key: Key, tolerance: Plain) -> list[Plain]:
    if not key.parts or isinstance(tolerance, float):
        return [tolerance] * len(key.any_sign)
    if len(tolerance) != len(key.parts):
        raise ValueError(f"{key.name}: atol must give one tolerance, or one for each part.")
    return tolerance


def _following(exercise: Exercise, choice: Exercise, facts: Packed) -> list[Plain]:
    """What each wrong choice leads to. Some may lead to nothing, as when a fit fails."""
    key = key_for(choice, facts)
    as_stated = dict(zip(key.options, choice.options, strict=True))
    following = []
    for labels in choices.near_misses(key):
        picked = [as_stated[label] for label in labels]
        argument = picked[0] if key.kind == "choice" else picked
        outcome = attempt_on(exercise, exercise.answer, facts, argument)
        following += [[labels, r] for r in outcome.get("results", []) if r is not None]
    return following
