"""Judge predictions for held-back points, beside those of a reference analysis."""

import numpy as np

from helpers.exercises.forms import WrongFormError, paired_numbers, split_parts
from helpers.exercises.keys import Key
from helpers.exercises.plain import Plain

PARTS = ["values", "errors"]
DEFAULT_WITHIN = 0.25  # by this share, the misses may be larger than the reference's
ERROR_FACTOR = 1.5  # by this factor, the error bars may be too short or too long
USELESS = 2.0  # long bars around predictions that miss this many times as far earn nothing


def score(key: Key, result: Plain) -> tuple[float, list[str]]:
    """Half of the points are for accuracy, and half for error bars that hold."""
    case = key.cases[0]
    values, errors = _values_and_errors(result, case.expected)
    reference, reference_errors = _values_and_errors(case.expected, case.expected)
    truth = np.squeeze(case.truth)
    with np.errstate(all="ignore"):
        reference_z = _rms((reference - truth) / reference_errors)
        # In units of the reference's errors, so that the hardest points do not decide alone.
        ratio = _rms((values - truth) / reference_errors) / reference_z
        z = _rms((values - truth) / errors)

    accurate = ratio <= 1 + key.within
    # The held-back points may happen to lie near or far, and then they do so for the reference too.
    too_short = z > max(reference_z, 1) * ERROR_FACTOR
    too_long = z < min(reference_z, 1) / ERROR_FACTOR
    lines = []
    if not accurate:
        lines.append(f"Your predictions miss by {ratio:.2g} times as much as a good analysis does.")
    if too_short or too_long:
        size = "short" if too_short else "long"
        lines.append(f"Your error bars are too {size}: a typical miss is {z:.2g} of them.")
    errors_hold = ratio <= USELESS and not (too_short or too_long)
    return (int(accurate) + int(errors_hold)) / 2, lines


def _values_and_errors(result: Plain, expected: Plain) -> tuple[np.ndarray, np.ndarray]:
    parts = split_parts(PARTS, result)
    if parts is None:
        raise WrongFormError("be a pair: the predicted values, and their errors")
    values, errors = parts
    if isinstance(errors, float):
        errors = [errors] * len(expected[0])
    values, errors = (next(paired_numbers(part, expected[0]))[0] for part in (values, errors))
    if not (np.isfinite([values, errors]).all() and (errors > 0).all()):
        raise WrongFormError("hold finite numbers, and errors above zero")
    return values, errors


def _rms(numbers: np.ndarray) -> np.float64:
    """Not a float, which raises when divided by zero: in a key without answers, no miss is left."""
    return np.float64(np.sqrt(np.mean(numbers**2)))
