"""Call a user's model, which may depend on the whole of x, as `x - x[0]` or `x.mean()` does."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array

UserModel = Callable[[Array, Array], ArrayLike]  # of x and the parameters

NOT_POINTWISE = (
    "The model's value at one x depends on the other x that come with it, as with x.mean() or "
    "x[0], so it is a different curve at other points. Put a fixed number in the model instead."
)


def evaluate(model: UserModel, x: Array, params: Array) -> Array:
    """One float for each x."""
    values = np.asarray(model(x, params))
    if values.shape == (len(x),) and values.dtype == float:
        return values.copy()  # the model may fill the same array again
    if values.dtype.kind not in "fiub" or values.shape not in ((), (len(x),), (len(x), 1)):
        raise ValueError(
            f"model must return one real number for each of the {len(x)} points, "
            f"but returned {values.dtype} of shape {values.shape}."
        )
    return np.full(len(x), values.ravel(), float)


def is_pointwise(model: UserModel, x: Array, params: Array) -> bool:
    """Whether a point gets the same value alone as among the others."""
    rows = [0, len(x) // 2, len(x) - 1]
    values = evaluate(model, x, params)
    try:
        alone = [evaluate(model, x[[row]], params)[0] for row in rows]
    except Exception:  # it may need several points, and can say so in any way
        return False
    return np.allclose(alone, values[rows], rtol=1e-12, atol=0)


def evaluate_beside(model: UserModel, fitted_x: Array, x: Array, params: Array) -> Array:
    """The model at x. New points go in beside the fitted ones, whose values must not change."""
    expected = evaluate(model, fitted_x, params)
    if np.array_equal(x, fitted_x):
        return expected
    n, joined = len(fitted_x), np.concatenate([fitted_x, x])
    with suppress(ValueError):  # a solver of differential equations wants its times in order
        values = evaluate(model, joined, params)
        if alike(values[:n], expected):
            return values[n:]
    ordered, places = np.unique(joined, return_inverse=True, axis=0)
    values = evaluate(model, ordered, params)[places.ravel()]
    if not alike(values[:n], expected):
        raise ValueError(NOT_POINTWISE)
    return values[n:]


def alike(values: Array, expected: Array) -> bool:
    """Whether they differ by no more than rounding, or than a numerical solver's own error."""
    allowed = 1e-5 * np.ptp(expected) + 1e-9 * abs(expected).max()
    return not (abs(values - expected) > allowed).any()
