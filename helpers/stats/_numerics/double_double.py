"""Arithmetic to about 32 digits, on pairs (high, low) of float arrays whose sum is the number.

The error-free sum is Knuth's, and the product is Dekker's (Numerische Mathematik 18, 224, 1971).
"""

from typing import Any

import numpy as np

Pair = tuple[Any, Any]


def two_sum(a: Any, b: Any) -> Pair:
    """a + b rounded, and exactly what the rounding lost."""
    high = a + b
    b_part = high - a
    return high, (a - (high - b_part)) + (b - b_part)


def multiply(a: Pair, b: Pair) -> Pair:
    high = a[0] * b[0]
    (a1, a2), (b1, b2) = _halves(a[0]), _halves(b[0])
    lost = ((a1 * b1 - high) + a1 * b2 + a2 * b1) + a2 * b2
    return high, lost + (a[0] * b[1] + a[1] * b[0])


def total(a: Pair, axis: int) -> Pair:
    """Sum along an axis.

    Adding and removing a large power of two rounds the terms to a grid on which their sum is
    exact (Rump, Ogita and Oishi, SIAM J. Sci. Comput. 31, 189, 2008). What is left is tiny.
    """
    bound = 2 * np.abs(a[0]).sum(axis, keepdims=True)
    large = np.ldexp(1.0, np.frexp(bound)[1])
    on_grid = (a[0] + large) - large
    return two_sum(on_grid.sum(axis), ((a[0] - on_grid) + a[1]).sum(axis))


def _halves(a: Any) -> Pair:
    """Two parts of 26 bits each, whose products are exact."""
    stretched = a * (2.0**27 + 1)
    high = stretched - (stretched - a)
    return high, a - high
