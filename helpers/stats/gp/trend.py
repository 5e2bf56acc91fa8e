"""A process's mean as a constant or a straight line whose coefficients are fitted."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .._numerics.arrays import Array


@dataclass(frozen=True, eq=False)
class Trend:
    """coefficients[0] + coefficients[1:] · (x − centre). A constant has no centre."""

    centre: Array  # measuring from the middle of the data keeps the digits of x with a huge offset
    coefficients: Array

    def basis(self, x: ArrayLike) -> Array:
        """A column of ones and then, for a line, x − centre."""
        points = np.reshape(x, (len(np.atleast_1d(x)), -1))
        return np.column_stack([np.ones(len(points)), points[:, : len(self.centre)] - self.centre])

    def __call__(self, x: ArrayLike) -> Array:
        return self.basis(x) @ self.coefficients


def least_squares_trend(points: Array, y: Array, linear: bool) -> Trend:
    """A first estimate, which ignores that the residuals are correlated."""
    if not linear:
        return Trend(np.empty(0), y.mean(keepdims=True))
    centre, ranges = points.mean(axis=0), np.ptp(points, axis=0)
    scaled = (points - centre) / np.where(ranges > 0, ranges, np.inf)
    slopes, _, rank, _ = np.linalg.lstsq(scaled, y - y.mean(), rcond=1e-7)
    if rank < len(centre):
        raise ValueError(
            "A column of x is constant, or a combination of the others, so a linear mean cannot "
            "tell their slopes apart. Drop that column."
        )
    return Trend(centre, np.append(y.mean(), slopes / ranges))
