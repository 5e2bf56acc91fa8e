"""The fast path: a smooth kernel's n × n matrix is F Fᵀ, to rounding, for a thin n × r matrix F.

The process is then a linear regression on the r columns of F, with weights of prior variance 1.
"""

from __future__ import annotations

import numpy as np
from scipy.linalg import blas, lapack

from ..arrays import EPSILON, Array
from .covariance import Covariance, gaps_between
from .dense import Derivatives, Products, column_products, in_parts, joined_products

ROUNDING = 16 * EPSILON  # the share of the prior variance that may be left unexplained


def pivoted_cholesky(kernel: Covariance, x: Array, max_rank: int) -> tuple[Array, list[int]] | None:
    """F and its pivots, or None if that would take more than `max_rank` columns.

    Each step conditions on the point that is least well known from the points taken before it.
    """
    rows = np.empty((max_rank, len(x)))
    unexplained = np.full(len(x), kernel.variance)
    pivots: list[int] = []
    for rank in range(max_rank):
        pivot = int(unexplained.argmax())
        share = unexplained[pivot] / kernel.variance
        if share <= ROUNDING:
            return rows[:rank].T, pivots
        if share > 1.1 * ROUNDING ** ((rank / max_rank) ** 3):
            break  # falling too slowly to finish, so waste no more time
        row = kernel.matrix(x[pivot : pivot + 1], x)[0] - rows[:rank, pivot] @ rows[:rank]
        row[pivots], row[pivot] = 0, unexplained[pivot]  # as they would be without rounding
        rows[rank] = row / unexplained[pivot] ** 0.5
        unexplained -= rows[rank] ** 2
        unexplained[pivot] = 0
        pivots.append(pivot)
    return None


class LowRank:
    """Does what `Dense` does, in time that grows as n r² and memory as n r."""

    def __init__(
        self, kernel: Covariance, x: Array, noise: Array, features: Array, pivots: list[int]
    ) -> None:
        self.kernel, self.x, self.noise, self.pivots = kernel, x, noise, pivots
        self.sd = np.sqrt(noise)[:, None]
        self.corner = features[pivots]  # the Cholesky factor of the pivots' own matrix
        self.design = features / self.sd
        precision = self.design.T @ self.design + np.eye(len(pivots))  # of the weights
        self.factor = np.linalg.cholesky(precision)
        self.log_det = float(np.log(noise).sum() + 2 * np.log(self.factor.diagonal()).sum())

    def _regress(self, columns: Array) -> tuple[Array, Array]:
        """The misfit in units of the noise, and the weights."""
        scaled = columns / self.sd
        weights = lapack.dpotrs(self.factor, self.design.T @ scaled, lower=True)[0]
        return scaled - self.design @ weights, weights

    def quadratic_form(self, columns: Array) -> Array:
        misfit, weights = self._regress(columns)
        return misfit.T @ misfit + weights.T @ weights

    def products(self, r: Array, new: Array, joint: bool = False) -> Products:
        weights = self._regress(r.reshape(len(r), -1))[1].reshape(-1, *r.shape[1:])
        parts = []
        for part in [new] if joint else in_parts(new, len(weights)):
            between = self.kernel.matrix(part, self.x[self.pivots]).T
            features = lapack.dtrtrs(self.corner, between, lower=True)[0]
            errors = lapack.dtrtrs(self.factor, features, lower=True)[0]
            # What the features describe, less what is not known of their weights.
            explained = column_products(features, joint) - column_products(errors, joint)
            parts.append((features.T @ weights, explained))
        return joined_products(parts, self.kernel, new, joint)

    def derivatives(self, r: Array) -> Derivatives:
        # With P the matrix that interpolates from the pivots to all points, and E the pivots'
        # columns of dK: dK = E Pᵀ + P Eᵀ − P E[pivots] Pᵀ.
        alpha = (self._regress(r[:, None])[0] / self.sd)[:, 0]
        P = blas.dtrsm(1.0, self.corner, self.design * self.sd, side=1, lower=True)
        half = blas.dtrsm(1.0, self.factor, self.design / self.sd, side=1, lower=True, trans_a=1)
        trace = float(np.sum(1 / self.noise) - np.einsum("ij,ij->", half, half))
        solved = blas.dtrsm(1.0, self.factor, half, side=1, lower=True, overwrite_b=True)
        solved = blas.dtrsm(1.0, self.corner, solved, side=1, lower=True, overwrite_b=True)  # C⁻¹P
        solved[self.pivots] -= P.T @ solved / 2
        alpha_P = alpha @ P

        count = len(self.kernel.hyperparameters())
        dK_alpha, traces = np.zeros((count, len(alpha))), np.zeros(count)
        at_pivots = np.zeros((count, len(alpha_P)))
        step = max(1, 32_768 // len(alpha_P))
        for start in range(0, len(alpha), step):
            part = slice(start, start + step)
            gaps = gaps_between(self.x[self.pivots], self.x[part])
            for i, dK in enumerate(self.kernel.evaluate(gaps, derivatives=True)[1:]):
                traces[i] += 2 * np.einsum("ij,ji->", dK, solved[part])
                dK_alpha[i, part] = alpha_P @ dK
                at_pivots[i] += dK @ alpha[part]
        dK_alpha += (at_pivots - dK_alpha[:, self.pivots]) @ P.T
        return Derivatives(alpha, dK_alpha, traces, trace)
