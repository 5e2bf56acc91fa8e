"""Judge a choice of one option, or of several."""

from itertools import combinations

from helpers.exercises.forms import WrongFormError
from helpers.exercises.keys import Key
from helpers.exercises.plain import Plain, show


def label(option: object) -> str:
    """An option as text, so that 3, 3.0 and "3" are one option."""
    if isinstance(option, int | float):
        return f"{option:.12g}"
    return " ".join(str(option).split())


def picked(key: Key, result: Plain) -> list[str]:
    """The options that a result names, in the order and the spelling of the key."""
    items = list(result.values()) if isinstance(result, dict) else result
    labels = {label(item).casefold() for item in (items if isinstance(items, list) else [items])}
    named = [option for option in key.options if option.casefold() in labels]
    if len(named) < len(labels) or (key.kind == "choice" and len(labels) != 1):
        how_many = "one of" if key.kind == "choice" else "a list of any of"
        raise WrongFormError(f"be {how_many} {show(key.options)}")
    return named


def score(key: Key, result: Plain) -> tuple[float, list[str]]:
    """The share of the points, and what to say. A wrong option cancels a right one."""
    given, right = picked(key, result), picked(key, key.cases[0].expected)
    wrong = [option for option in given if option not in right]
    hints = [key.option_hints[option] for option in wrong if option in key.option_hints]
    if key.kind == "choices":
        hints += ["Not all of these belong."] if wrong else []
        hints += ["Your list is not complete."] if set(right) - set(given) else []
    if not right:
        return float(not given), hints
    return max(len(given) - 2 * len(wrong), 0) / len(right), hints


def near_misses(key: Key) -> list[list[str]]:
    """The wrong choices that differ from the right one by one option, or that lack two."""
    right = picked(key, key.cases[0].expected)
    if key.kind == "choice":
        return [[option] for option in key.options if option not in right]
    changes = [*combinations(key.options, 1), *combinations(right, 2)]
    return [picked(key, list(set(right) ^ set(change))) for change in changes]
