"""The plain way to work with C = K + noise: its Cholesky factor, C = L Lᵀ."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from ..arrays import Array
from .covariance import Covariance, gaps_between

STRIP = 8_192  # entries of the kernel worked on at once, so that they stay in the cache


class Products(NamedTuple):
    """The terms of a prediction. k is the kernel between the data and a new point.

    The last two have an entry for each new point or, if `joint`, for each pair. They may hold
    Decimals, whose difference keeps the digits that floats would lose.
    """

    k_Cinv_r: Array
    prior_variance: Array | float
    k_Cinv_k: Array


class Derivatives(NamedTuple):
    """The terms of the likelihood's gradient. dK is K's derivative by one log hyperparameter."""

    alpha: Array  # C⁻¹ r
    dK_alpha: Array  # a row for each hyperparameter
    trace_Cinv_dK: Array
    trace_Cinv: float


def column_products(columns: Array, joint: bool) -> Array:
    """Each column's dot product with itself or, if `joint`, with every column."""
    return columns.T @ columns if joint else np.sum(columns * columns, axis=0)


class Dense:
    """Time grows as n³, and memory as one n × n matrix. `noise` holds variances."""

    def __init__(self, kernel: Covariance, x: Array, noise: Array) -> None:
        self.kernel, self.x, self.noise = kernel, x, noise
        matrix = np.zeros((len(x), len(x)))
        for start, stop in self._strips():
            matrix[start:stop, start:] = kernel.matrix(x[start:stop], x[start:])
        matrix.ravel()[:: len(x) + 1] += noise
        # LAPACK reads by columns, so the transpose hands it the lower triangle without a copy.
        self.factor, failed = lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)
        if failed:
            raise np.linalg.LinAlgError(
                f"With {kernel} and so little noise, the covariance matrix is singular. "
                "Give a larger y_err."
            )
        self.log_det = 2 * float(np.log(self.factor.diagonal()).sum())

    def _strips(self) -> Iterator[tuple[int, int]]:
        """Ranges of rows. The matrix is symmetric, so each is needed only from the diagonal on."""
        start, n = 0, len(self.x)
        while start < n:
            stop = min(n, start + max(1, STRIP // (n - start)))
            yield start, stop
            start = stop

    def _whiten(self, columns: Array) -> Array:
        """L⁻¹ columns."""
        return lapack.dtrtrs(self.factor, columns, lower=True)[0]

    def quadratic_form(self, columns: Array) -> Array:
        """columnsᵀ C⁻¹ columns."""
        return column_products(self._whiten(columns), joint=True)

    def products(self, r: Array, new: Array, joint: bool = False) -> Products:
        """The terms of a prediction at new points, from residuals r: (n,) or several columns."""
        white, parts = self._whiten(r), []
        for part in [new] if joint else in_parts(new, len(self.x)):
            k = self._whiten(self.kernel.matrix(part, self.x).T)
            parts.append((k.T @ white, column_products(k, joint)))
        return joined_products(parts, self.kernel, new, joint)

    def derivatives(self, r: Array) -> Derivatives:
        alpha = lapack.dpotrs(self.factor, r, lower=True)[0]
        inverse = lapack.dpotri(self.factor, lower=True)[0].T  # the upper triangle only
        diagonal = inverse.ravel()[:: len(r) + 1]
        trace = float(diagonal.sum())
        diagonal /= 2  # every other entry stands for its mirror image too
        count = len(self.kernel.hyperparameters())
        dK_alpha, traces = np.zeros((count, len(r))), np.zeros(count)
        for start, stop in self._strips():
            gaps = gaps_between(self.x[start:stop], self.x[start:])
            strip = inverse[start:stop, start:].ravel()
            for i, dK in enumerate(self.kernel.evaluate(gaps, derivatives=True)[1:]):
                traces[i] += 2 * (dK.ravel() @ strip)
                dK_alpha[i, start:stop] += dK @ alpha[start:]
                if stop < len(r):
                    dK_alpha[i, stop:] += alpha[start:stop] @ dK[:, stop - start :]
        return Derivatives(alpha, dK_alpha, traces, trace)


def in_parts(new: Array, width: int) -> list[Array]:
    """Split the new points, so that memory stays flat when each needs `width` numbers."""
    return np.array_split(new, 1 + len(new) // max(256, 250_000 // width))


def joined_products(
    parts: list[tuple[Array, Array]], kernel: Covariance, new: Array, joint: bool
) -> Products:
    """Join the parts' kᵀ C⁻¹ r and kᵀ C⁻¹ k."""
    k_Cinv_r, k_Cinv_k = map(np.concatenate, zip(*parts, strict=True))
    return Products(k_Cinv_r, kernel.matrix(new, new) if joint else kernel.variance, k_Cinv_k)
