"""Say how wrong numbers are related to the right ones, in ways that fit any exercise."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.exercises.comparison import NOISE, agreement
from helpers.exercises.forms import split_parts, without_labels
from helpers.exercises.keys import Key
from helpers.exercises.plain import Plain, as_numbers

RTOL = 1e-3  # tight enough that a single number seldom fits a relation by chance
FUNCTIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "has the wrong sign. Look for a lost minus, or a subtraction in the wrong order.": np.negative,
    "has lost its sign. Can the right one be negative?": np.abs,
    "is the square of the right one. Is a square root missing?": np.square,
    "is the square root of the right one. Is there a root too many, or a square missing?": np.sqrt,
    "is 1 over the right one. Is a fraction upside down?": np.reciprocal,
    "is 1 minus the right one. Have you found the chance, or the share, of the opposite?": (
        lambda right: 1 - right
    ),
    "is the logarithm of the right one. Have you undone the logarithm?": np.log,
    "is the exponential of the right one. Is a logarithm missing?": np.exp,
}
#: Slips of programming. A single value fits them too easily by chance.
IN_CODE: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "is 1 too large. Do you count from 0 or from 1?": lambda right: right + 1,
    "is 1 too small. Do you count from 0 or from 1?": lambda right: right - 1,
    "has its rows and columns swapped.": np.transpose,
    "is in the reverse order.": np.flip,
    "has its columns in the reverse order.": lambda right: right[..., ::-1],
    "is the sum of the right numbers. Give each of them.": np.sum,
    "is the mean of the right numbers. Give each of them.": np.mean,
    "lacks the last of the right entries. Does a range or a slice stop one short?": (
        lambda right: right[:-1]
    ),
    "lacks the first of the right entries. Does a range or a slice start at 1?": (
        lambda right: right[1:]
    ),
    "has lost its decimals. Is it an array of integers, or is there a // for a /?": np.trunc,
}
CONSTANTS = {
    "2. Look for a 2 or a ½, or for one tail in place of two.": 2,
    "√2. Is a 2 on the wrong side of a root or a square?": 2**0.5,
    "100. Is it a percentage in place of a fraction, or the reverse?": 100,
    "ln 10. np.log is the natural logarithm, and np.log10 is to base 10.": np.log(10),
    "ln 2. Is the question about a factor of 2, or about a factor of e?": np.log(2),
    "2π. Is a frequency or a period taken for an angle?": 2 * np.pi,
    "180/π. NumPy's angles are in radians.": 180 / np.pi,
}
DDOF = "np.std and np.var divide by n, but np.cov and pandas by n − 1."
COUNTS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "n. Is there a sum in place of a mean, or the reverse?": lambda n: n,
    "√n. Have you mixed up an SD and a standard error, or a sum and a mean?": np.sqrt,
    "n − 1. Check what you divide the sum by.": lambda n: n - 1,
    "n − 2. Check what you divide the sum by.": lambda n: n - 2,
    f"n/(n − 1). {DDOF}": lambda n: n / (n - 1),
    f"√(n/(n − 1)). {DDOF}": lambda n: np.sqrt(n / (n - 1)),
    "n/(n − 2). Check the degrees of freedom.": lambda n: n / (n - 2),
    "√(n/(n − 2)). Check the degrees of freedom.": lambda n: np.sqrt(n / (n - 2)),
    "(n − 1)/(n − 2). Check the degrees of freedom.": lambda n: (n - 1) / (n - 2),
    "√((n − 1)/(n − 2)). Check the degrees of freedom.": lambda n: np.sqrt((n - 1) / (n - 2)),
}


@dataclass(frozen=True)
class Part:
    """One part of a wrong answer, in every case."""

    name: str
    given: list[np.ndarray]
    right: list[np.ndarray]

    def fits(self, function: Callable[..., Any], *arguments: Iterable[Any]) -> bool:
        """Whether the given numbers are this function of the right ones, in every case."""
        return _agree(self.given, map(function, self.right, *arguments))

    @property
    def is_near(self) -> bool:
        """Then it fits every relation that leaves the right numbers as they are."""
        return _agree(self.given, self.right)


def exact_relation(key: Key, results: list[Plain]) -> str:
    """Such as a sign, a square, a root, or a factor of n or of ln 10."""
    parts = [part for part in _wrong_parts(key, results) if not part.is_near]
    return next((f"Your {p.name} {words}" for p in parts for words in _exact(key, p)), "")


def loose_relation(key: Key, results: list[Plain]) -> str:
    """Something that narrows the search for the slip, and does not name it."""
    parts = _wrong_parts(key, results)
    if [part.name for part in parts] == ["low", "high"]:
        low, high = parts
        if _agree(map(np.add, low.given, high.given), map(np.add, low.right, high.right)):
            return "The middle of your interval is right. Look at how far it reaches on each side."
    return next((f"Your {p.name} {words}" for p in parts for words in _loose(p)), "")


def _exact(key: Key, part: Part) -> Iterator[str]:
    functions = FUNCTIONS | IN_CODE if key.is_function else FUNCTIONS
    yield from (words for words, function in functions.items() if part.fits(function))
    for words, factors in _factors(key):
        if part.fits(np.multiply, factors):
            yield f"is the right one multiplied by {words}"
        if part.fits(np.divide, factors):
            yield f"is the right one divided by {words}"
    for total in ("sum", "mean"):
        if _agree(part.right, (getattr(given, total)() for given in part.given)):
            yield f"holds several numbers, whose {total} is the right one. Is a step missing?"


def _factors(key: Key) -> Iterator[tuple[str, list[float]]]:
    """Factors that are easily lost, each with its value in every case."""
    for words, constant in CONSTANTS.items():
        yield words, [constant] * len(key.cases)
    for power in range(1, 13):
        yield "a power of 10. Check the units, and the zeros.", [10.0**power] * len(key.cases)
    for name in key.cases[0].inputs:
        values = [case.inputs[name] for case in key.cases]
        if all(isinstance(value, int | float) for value in values):
            yield f"`{name}`. Check each place where you use it.", values
            yield (
                f"the square of `{name}`. Check each place where you use it.",
                [value**2 for value in values],
            )
        elif all(isinstance(value, dict) and "array" in value for value in values):
            counts = np.array([np.shape(value["array"])[:1] or [1] for value in values])[:, 0]
            for words, factor in COUNTS.items():
                yield words, list(factor(counts))


def _loose(part: Part) -> Iterator[str]:
    if any(np.isnan(given).any() or np.isinf(given).any() for given in part.given):
        yield "holds NaN or infinity. Do you divide by 0, or take a root or a logarithm below 0?"
    if [given.shape for given in part.given] != [right.shape for right in part.right]:
        return
    if part.is_near:
        yield "is close, but not close enough. Have you rounded it, or a number on the way?"
    if _agree(map(_in_order, part.given), map(_in_order, part.right)):
        yield "has the right numbers, in another order."
    # One number fits any factor or offset, so there must be several to agree.
    ratios = [
        np.linalg.norm(g) / np.linalg.norm(r) for g, r in zip(part.given, part.right, strict=True)
    ]
    offsets = [np.mean(g - r) for g, r in zip(part.given, part.right, strict=True)]
    if len(part.given) > 1:
        if part.fits(lambda right: right * ratios[0]):
            yield f"is always {ratios[0]:.4g} times the right one. Check your constants."
        if part.fits(lambda right: right + offsets[0]):
            yield f"is always off by {offsets[0]:.4g}. Check your constant terms."
    if all(right.size > 2 for right in part.right):
        if part.fits(np.multiply, ratios):
            yield "has the right proportions and the wrong size. Check what you divide by."
        if part.fits(np.add, offsets):
            yield "is shifted, by the same amount in every entry. Is a mean or a constant missing?"


def _in_order(numbers: np.ndarray) -> np.ndarray:
    return np.sort(numbers, axis=None)


def _wrong_parts(key: Key, results: list[Plain]) -> list[Part]:
    """Those that are blocks of numbers."""
    expected = [case.expected for case in key.cases]
    is_right = agreement(key, results, expected).all(axis=0)
    parts = []
    for index in np.flatnonzero(~is_right).tolist():
        given, right = (_blocks(key, side, index) for side in (results, expected))
        if len(given) == len(right) == len(key.cases):
            parts.append(Part(key.parts[index] if key.parts else "result", given, right))
    return parts


def _blocks(key: Key, results: list[Plain], index: int) -> list[np.ndarray]:
    by_case = (split_parts(key.parts, result) for result in results)
    blocks = (as_numbers(without_labels(parts[index])) for parts in by_case if parts)
    return [block for block in blocks if block is not None and block.size]


def _agree(given: Iterable[np.ndarray], predicted: Iterable[np.ndarray]) -> bool:
    try:
        return all(map(_is_close, given, map(np.squeeze, predicted)))
    except IndexError:  # a single number has no entries to drop or to reverse
        return False


def _is_close(given: np.ndarray, predicted: np.ndarray) -> bool:
    if given.shape != predicted.shape or not np.isfinite(predicted).all():
        return False
    return np.allclose(given, predicted, RTOL, NOISE * np.abs(predicted).max(initial=0))
