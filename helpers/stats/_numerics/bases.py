"""The columns of a design matrix, centred so that a distant origin costs no accuracy."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import double_double as dd
from .arrays import BLOCK, ONES, Array, sum_of


@dataclass
class Predictors:
    """The columns 1, x₁ - centre₁, x₂ - centre₂, …; with no intercept, just x₁, x₂, …"""

    centre: Array
    intercept: bool = True

    @classmethod
    def of(cls, x: Array, weights: Array | None = None, intercept: bool = True) -> "Predictors":
        x = x.reshape(len(x), -1)
        return cls(near_mean(x, weights) if intercept else np.zeros(x.shape[1]), bool(intercept))

    @property
    def size(self) -> int:
        return len(self.centre) + self.intercept

    def fill(self, columns: Array, x: Array) -> None:
        """Write the design matrix's transpose, (p, m), into `columns`."""
        columns[0] = 1
        np.subtract(x.T, self.centre[:, None], columns[self.intercept :])

    def exact(self, x: Array) -> dd.Pair:
        """The same, in double-double."""
        high, low = np.ones((2, self.size, len(x)))
        low[0] = 0
        high[self.intercept :], low[self.intercept :] = dd.two_sum(x.T, -self.centre[:, None])
        return high, low

    def conversion(self, number: Callable[[float], Any] = float) -> Array:
        """The matrix from these columns' coefficients to those of 1, x₁, x₂, …"""
        matrix = np.eye(self.size)
        if self.intercept:
            matrix[0, 1:] = -self.centre
        return matrix


@dataclass
class Powers:
    """The columns 1, t, t², …, where t = (x - centre) / unit."""

    centre: float
    unit: float  # a power of two, so that dividing by it is exact
    degree: int
    intercept = True

    @classmethod
    def of(cls, x: Array, weights: Array | None, degree: int) -> "Powers":
        centre = float(near_mean(x, weights))
        power = math.frexp(max(x.max() - centre, centre - x.min()))[1]
        if degree * max(abs(power), math.frexp(centre)[1] - power) > 900:
            raise ValueError(f"x**{degree} is out of range. Rescale x, or lower the degree.")
        return cls(centre, 2.0**power, degree)

    @property
    def size(self) -> int:
        return self.degree + 1

    def fill(self, columns: Array, x: Array) -> None:
        columns[0], t = 1, (x - self.centre) / self.unit
        for power in range(self.degree):
            np.multiply(columns[power], t, columns[power + 1])

    def exact(self, x: Array) -> dd.Pair:
        t = dd.two_sum(x / self.unit, -self.centre / self.unit)
        powers = [(np.ones_like(x), np.zeros_like(x))]
        for _ in range(self.degree):
            powers.append(dd.multiply(powers[-1], t))
        high, low = zip(*powers, strict=True)
        return np.array(high), np.array(low)

    def conversion(self, number: Callable[[float], Any] = float) -> Array:
        """The binomial expansion of each tᵏ in powers of x; exact if `number` is Fraction."""
        shift, unit, powers = number(-self.centre / self.unit), number(self.unit), range(self.size)
        return np.array(
            [[math.comb(k, j) * shift ** max(k - j, 0) / unit**j for k in powers] for j in powers]
        )


Basis = Predictors | Powers


def design_matrix(basis: Basis, x: Array) -> Array:
    """(m, p): a row for each x."""
    columns = np.empty((basis.size, len(x)))
    basis.fill(columns, x)
    return columns.T


def near_mean(values: Array, weights: Array | None) -> Any:
    """The (weighted) mean, or for many equal rows that of a sample: any place near it will do."""
    if weights is None:
        sample = values[:: len(values) // BLOCK + 1]
        return ONES[: len(sample)].dot(sample) / len(sample)
    return weights.dot(values) / sum_of(weights)
