"""Whether a result is the expected one, to within what honest methods achieve."""

from dataclasses import dataclass

import numpy as np

from helpers.exercises.forms import WrongFormError, paired_numbers, split_parts
from helpers.exercises.keys import DEFAULT_RTOL, Key
from helpers.exercises.plain import Plain

# An entry that should be zero comes out as rounding noise, on the scale of its largest neighbour.
NOISE = 1e-9
# A result may be rounded to six decimals, unless that changes it by more than 1%.
SIX_DECIMALS, LARGEST_ROUNDING = 5e-7, 0.01


@dataclass(frozen=True)
class WrongNumber:
    """The first number in a result that is too far from the expected one."""

    place: tuple[int, ...]  # its index, if the result is one array
    given: float
    expected: float


Difference = WrongNumber | WrongFormError | None


def agreement(key: Key, results: list[Plain], references: list[Plain]) -> np.ndarray:
    """Which parts of which results agree with their reference, as (cases, parts) booleans."""
    by_part = differences(key, results, references)
    return np.array([[found is None for found in part] for part in by_part]).T


def differences(key: Key, results: list[Plain], references: list[Plain]) -> list[list[Difference]]:
    """How each result differs from its reference, by part and then by case."""
    wanted = [split_parts(key.parts, reference) or [] for reference in references]
    if not all(wanted):  # a typical mistake may return the wrong number of things
        return [_compare(key, results, references, None, 0)] * len(key.any_sign)
    given = [split_parts(key.parts, result) or [...] * len(key.parts) for result in results]
    slacks = _stated_tolerances(key, wanted[0])
    found = [
        _compare(key, [parts[i] for parts in given], [parts[i] for parts in wanted], sign, slack)
        for i, (sign, slack) in enumerate(zip(key.any_sign, slacks, strict=True))
    ]
    if key.within and found[0][0] and not found[1][0]:
        found[1] = [WrongFormError()]  # an error bar counts only beside the right value
    return found


def _stated_tolerances(key: Key, reference: list[Plain]) -> list[Plain]:
    """For each part, the tolerance that the key states for its one case."""
    if key.within:
        error = _numbers(reference[1], reference[1], None)[1]
        return [key.within * np.abs(error)] * 2
    return [np.squeeze(slack) for slack in key.tolerances] or [0] * len(key.any_sign)


def _compare(
    key: Key, results: list[Plain], references: list[Plain], any_sign: str | None, slack: Plain
) -> list[Difference]:
    found: list[Difference] = []
    with np.errstate(all="ignore"):
        tolerances = _tolerances(key, [_numbers(value, value, None)[1] for value in references])
        for result, reference, tolerance in zip(results, references, tolerances, strict=True):
            try:
                given, wanted = _numbers(result, reference, any_sign)
                found.append(_wrong_number(given, wanted, tolerance + slack))
            except WrongFormError as wrong_form:
                found.append(wrong_form)
    return found


def _numbers(result: Plain, reference: Plain, any_sign: str | None) -> list[np.ndarray]:
    """All the numbers of the result and of the reference, as two arrays of one shape."""
    blocks = []
    for given, wanted in paired_numbers(result, reference):
        if any_sign:
            axis = None if wanted.ndim < 2 else {"rows": -1, "columns": 0}[any_sign]
            given = np.where((given * wanted).sum(axis, keepdims=True) < 0, -given, given)
        blocks.append([given, wanted])
    if len(blocks) == 1:
        return blocks[0]
    return [np.concatenate([[], *(pair[side].ravel() for pair in blocks)]) for side in (0, 1)]


def _tolerances(key: Key, expected: list[np.ndarray]) -> list[np.ndarray]:
    """How far each expected number may be missed.

    A number that happens to lie near zero is no easier to compute than the same number in the
    other cases. So its tolerance is relative to the usual size, where that is the larger.
    """
    sizes = [np.where(np.isfinite(numbers), np.abs(numbers), 0) for numbers in expected]
    noise = [NOISE * size.max(initial=0) for size in sizes]
    if len({size.shape for size in sizes}) == 1:
        usual = _lower_median(sizes)
    else:  # the entries cannot be told apart, and may have different units: go by the smallest
        smallest = [
            s[s > n].min(initial=s.max(initial=0)) for s, n in zip(sizes, noise, strict=True)
        ]
        usual = _lower_median(smallest)
    rounding = SIX_DECIMALS if key.rtol >= DEFAULT_RTOL else 0
    scales = [np.maximum(size, usual) for size in sizes]
    return [
        key.atol + floor + key.rtol * scale + np.minimum(rounding, LARGEST_ROUNDING * scale)
        for scale, floor in zip(scales, noise, strict=True)
    ]


def _lower_median(values: list[np.ndarray]) -> np.ndarray:
    return np.sort(values, axis=0)[(len(values) - 1) // 2]


def _wrong_number(given: np.ndarray, wanted: np.ndarray, tolerance: np.ndarray) -> Difference:
    close = np.abs(given - wanted) <= tolerance
    if close.all():
        return None
    wrong = ~(close | (given == wanted) | (np.isnan(given) & np.isnan(wanted)))
    if not wrong.any():
        return None
    place = tuple(map(int, np.unravel_index(wrong.argmax(), wrong.shape)))
    return WrongNumber(place, float(given[place]), float(wanted[place]))
