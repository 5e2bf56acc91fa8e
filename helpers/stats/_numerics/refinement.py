"""Win back the digits that rounding cost a least-squares solution, by fitting its residuals."""

import numpy as np

from . import double_double as dd
from .arrays import EPSILON, Array, row_blocks
from .bases import Basis


def tolerance(n: int) -> float:
    """The relative error that is left alone. Merely adding n numbers can lose n * EPSILON."""
    return 50 * EPSILON * min(max(n, 20), 100_000)


def refine(
    basis: Basis, x: Array, y: Array, weights: Array | None, inverse: Array, start: Array
) -> tuple[Array, Array, float]:
    """The coefficients, the reported parameters and the sum of squares, to full precision."""
    from fractions import Fraction

    high, low = start, np.zeros_like(start)
    first = None
    for _ in range(10):
        gradient, squares = _gradient(basis, x, y, weights, (high[:, None], low[:, None]))
        explained = gradient @ inverse
        high, low = dd.two_sum(high, low + inverse @ explained)
        gain = float(explained @ explained)
        squares = max(squares - gain, 0.0)
        first = gain if first is None else first
        # Each round gains the same number of digits, so a second shows when enough is done.
        if gain <= 1e-12 * first:
            break
    exact = [Fraction(a) + Fraction(b) for a, b in zip(high, low, strict=True)]
    reported = [
        float(sum(Fraction(row[k]) * exact[k] for k in np.flatnonzero(row)))
        for row in basis.conversion(Fraction)
    ]
    return high, np.array(reported), squares


def _gradient(
    basis: Basis, x: Array, y: Array, weights: Array | None, coefficients: dd.Pair
) -> tuple[Array, float]:
    """XᵀW(y - Xc), which is zero at the best c, and the sum of squares there."""
    parts, squares = [], 0.0
    for rows in row_blocks(len(y)):
        columns = basis.exact(x[rows])
        fitted = dd.total(dd.multiply(columns, coefficients), axis=0)
        high, low = dd.two_sum(y[rows], -fitted[0])
        residuals = weighted = dd.two_sum(high, low - fitted[1])
        if weights is not None:
            weighted = dd.multiply(residuals, (weights[rows], 0.0))
        parts.append(dd.total(dd.multiply(columns, weighted), axis=1))
        squares += float(weighted[0] @ residuals[0])
    high, low = np.swapaxes(parts, 0, 1)
    return dd.total((high, low), axis=0)[0], squares
