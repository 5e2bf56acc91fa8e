"""What all the numerical routines share."""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]  # of floats, or where the name says so of row numbers

EPSILON = sys.float_info.epsilon
BLOCK = 8192  # rows that are worked on at a time, so that they stay in the processor's cache
ONES = np.ones(BLOCK)  # a dot product with these is quicker than sum()


def row_blocks(n: int) -> Iterator[slice]:
    return (slice(start, start + BLOCK) for start in range(0, n, BLOCK))


def sum_of(values: Array) -> float:
    return float(ONES[: len(values)].dot(values) if len(values) <= BLOCK else values.sum())


def qr_triangle(matrix: Array) -> Array:
    """The R of matrix = QR."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def row_products(rows: Array) -> Array:
    """Every row's dot product with every other. Matrix multiplication is slow for a few rows."""
    return np.vecdot(rows[:, None], rows) if len(rows) < 8 else rows.dot(rows.T)
