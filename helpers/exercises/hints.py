"""Recognise a slip by its results."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from helpers.exercises.comparison import NOISE, agreement
from helpers.exercises.keys import Key
from helpers.exercises.plain import Plain, all_numbers
from helpers.exercises.relations import exact_relation, loose_relation


def known_mistake(key: Key, results: list[Plain]) -> int | None:
    """The mistake that gives these results or, failing that, one that explains some parts."""
    expected = [case.expected for case in key.cases]
    partly = None
    for index in range(len(key.hints)):
        mistaken = [case.mistaken[index] for case in key.cases]
        matches = agreement(key, results, mistaken).all(axis=0)
        if matches.all():
            return index
        if partly is None and matches.any():
            spoilt = ~agreement(key, mistaken, expected).all(axis=0)
            if spoilt.any() and np.all(matches | ~spoilt):
                partly = index
    return partly


def mistake_behind_error(key: Key, before: list[Plain], error: str) -> int | None:
    """The mistake that gave wrong results before the error, or else that raises it in that case."""
    earlier = replace(key, cases=key.cases[: len(before)])
    if before and not agreement(key, before, [case.expected for case in earlier.cases]).all():
        return known_mistake(earlier, before)
    for index, outcome in enumerate(key.cases[len(before)].mistaken):
        if outcome == {"raises": error}:
            theirs = [case.mistaken[index] for case in earlier.cases]
            if not before or agreement(key, before, theirs).all():
                return index
    return None


def general_hints(key: Key, results: list[Plain], unused: list[Plain]) -> Iterator[str]:
    """What can be said of a slip that the exercise's author did not list."""
    if names := ", ".join(f"`{name}`" for name in key.cases[0].inputs if name in unused):
        yield f"Your function never uses {names}. Does it use something else instead?"
    with np.errstate(all="ignore"):
        hint = exact_relation(key, results) or _mutant(key, results) or loose_relation(key, results)
    if hint:
        yield hint
    elif key.is_function and results.count(results[0]) == len(results):
        yield "Your result is the same for every input. Does it use the arguments?"


def _mutant(key: Key, results: list[Plain]) -> str:
    """The words for the slightly changed answer that gives these results, if there is one."""
    digest = fingerprint(key, results[: key.practice_count])
    return next((words for words, digests in key.slips.items() if digest in digests.split()), "")


def fingerprint(key: Key, results: list[Plain]) -> str:
    """A digest of the leading digits of the results, which another way of computing them keeps."""
    digits = []
    for numbers in map(all_numbers, results):
        largest = np.abs(numbers[np.isfinite(numbers)]).max(initial=0)
        cleaned = np.where(np.abs(numbers) <= NOISE * largest, 0, numbers)
        signed = np.abs(cleaned) if any(key.any_sign) else cleaned
        # Round inputs give results such as 1.25, which could be rounded either way.
        digits.append([f"{number / np.pi:.2e}" for number in signed])
    return hashlib.sha256(repr(digits).encode()).hexdigest()[:8]
