"""A Matérn process in one dimension, in time and memory that grow as n.

Such a process is white noise passed through p = 1, 2 or 3 equal smoothing filters. Their outputs
are its state z, whose first entry is the function. From one point to the next,

    zᵢ = Aᵢ zᵢ₋₁ + a random step of covariance Qᵢ.

Given the data, the mean states solve one banded system, with a multiplier λᵢ for each step:

    zᵢ − Aᵢ zᵢ₋₁ = Qᵢ λᵢ        λᵢ − Aᵢ₊₁ᵀ λᵢ₊₁ = (αᵢ, 0, …)        zᵢ[0] + noiseᵢ αᵢ = rᵢ

Neither Q nor the noise is inverted, so x may repeat and the noise may be zero.
"""

from __future__ import annotations

from itertools import product
from math import comb

import numpy as np
from scipy.linalg import lapack
from scipy.special import gammainc

from ..arrays import Array
from .covariance import Covariance
from .dense import Derivatives, Products

FAR = 230.0  # a gap, in decay lengths, across which nothing is remembered
UNMEASURED = 1e100  # the noise variance of a point that is only predicted
STEP = 1e-6  # of a finite difference
# The kernel's derivative by log length, as a sum of the terms sᵏ exp(−s) / k!, for each p.
BY_LENGTH = {1: [0.0, 1.0], 2: [0.0, 0.0, 2.0], 3: [0.0, 0.0, 2 / 3, 2.0]}


class StateSpace:
    """Does what `Dense` does. Inside, x is sorted and the kernel's variance is 1."""

    def __init__(self, kernel: Covariance, x: Array, noise: Array) -> None:
        self.kernel, self.x, self.noise, self.p = kernel, x, noise, kernel.states
        self.order = np.argsort(x[:, 0], kind="stable")
        rate = (2 * self.p - 1) ** 0.5 / kernel.hyperparameters()[0].value
        self.gaps = np.append(FAR, np.minimum(rate * np.diff(x[self.order, 0]), FAR))
        self.ratio = noise[self.order] / kernel.variance
        self.decays, self.Q = _steps(self.gaps, self.p)
        self.factor, self.pivots, self.unit_log_det = _banded_lu(self.decays, self.Q, self.ratio)
        self.log_det = self.unit_log_det + len(x) * np.log(kernel.variance)

    def _solve(self, columns: Array) -> tuple[Array, Array]:
        """C⁻¹ columns, and the function's mean at the points given each column."""
        n, p = len(columns), self.p
        right = np.zeros((columns.shape[1], n, 2 * p))
        right[:, :, p] = columns[self.order].T / (1 + self.ratio)
        flat = right.reshape(len(right), -1).T
        solved = lapack.dgbtrs(self.factor, p, p, flat, self.pivots, overwrite_b=True)[0]
        multipliers, means = solved[:: 2 * p], solved[p :: 2 * p]
        multipliers[:-1] -= self.decays[0, 1:, None] * multipliers[1:]
        alpha, function = np.empty((2, *columns.shape))
        alpha[self.order], function[self.order] = multipliers / self.kernel.variance, means
        return alpha, function

    def quadratic_form(self, columns: Array) -> Array:
        return columns.T @ self._solve(columns)[0]

    def products(self, r: Array, new: Array, joint: bool = False) -> Products:
        n, m, variance = len(r), len(new), self.kernel.variance
        noise = np.append(self.noise, np.full(m, UNMEASURED * variance))
        both = StateSpace(self.kernel, np.vstack([self.x, new]), noise)
        mean = both._solve(np.pad(r.reshape(n, -1), [(0, m), (0, 0)]))[1][n:]
        if joint or m < 20:  # how far the mean moves with a measurement gives their covariance
            impulses = (UNMEASURED * np.eye(n + m, 1, -row) for row in range(n, n + m))
            left = np.hstack([both._solve(impulse)[1][n:].copy() for impulse in impulses])
            left = left if joint else left.diagonal()
        else:
            left = both._variances()[np.argsort(both.order)[n:]]
        prior = self.kernel.matrix(new, new) if joint else variance
        return Products(mean.reshape(m, *r.shape[1:]), prior, prior - variance * left)

    def _variances(self) -> Array:
        """The function's variance at each point, from a Kalman filter in each direction."""
        p, Q = self.p, self.Q.transpose(2, 0, 1)
        A, J = np.zeros((2, *Q.shape))
        for a, b in zip(*np.triu_indices(p), strict=True):
            A[:, a, b] = self.decays[b - a]
        J[:, 0, 0] = 1 / np.maximum(self.ratio, 1e-30)  # the information in each measurement
        before = _riccati(A, Q, np.roll(J, 1, axis=0))  # the covariance, given the earlier points
        after = _riccati(np.roll(A, -1, axis=0)[::-1].mT, J[::-1], np.roll(Q, -1, axis=0)[::-1])
        both = np.linalg.solve(np.eye(p) + before @ after[::-1], before[:, :, :1])
        return both[:, 0, 0].astype(float)

    def derivatives(self, r: Array) -> Derivatives:
        """The last term, tr C⁻¹, is right only for equal noise, where alone it is needed."""
        alpha, function = (column[:, 0] for column in self._solve(r[:, None]))
        ordered, by_length = alpha[self.order] * self.kernel.variance, np.empty(len(r))
        earlier = _decayed_sums(self.decays[:, 1:], ordered)
        later = _decayed_sums(self.decays[:, :0:-1], ordered[::-1])[:, ::-1]
        by_length[self.order] = BY_LENGTH[self.p] @ (earlier + later)
        # tr(C⁻¹ dC) is the derivative of log det C.
        longer = _banded_lu(*_steps(self.gaps * (1 - STEP), self.p), self.ratio)[2]
        noisier = _banded_lu(self.decays, self.Q, self.ratio * (1 + STEP))[2]
        of_length, of_noise = (np.array([longer, noisier]) - self.unit_log_det) / STEP
        traces = np.array([of_length, 2 * (len(r) - of_noise)])
        trace = of_noise / (self.noise[0] or np.inf)
        return Derivatives(alpha, np.array([by_length, 2 * function]), traces, trace)


def _steps(s: Array, p: int) -> tuple[Array, Array]:
    """sᵏ exp(−s) / k! for k = 0 … p, which is the k-th diagonal of A; and Q, as (p, p, n)."""
    decays = [np.exp(-s)]
    for k in range(1, max(p + 1, 2 * p - 1)):
        decays.append(decays[-1] * s / k)
    # Q holds integrals of uᵏ exp(−2u). Going down in k only adds, so tiny gaps keep their digits.
    integrals = [gammainc(2 * p - 1, 2 * s)]
    for k in range(2 * p - 2, 0, -1):
        integrals.append(integrals[-1] + 2**k * decays[k] * decays[0])
    Q = np.empty((p, p, len(s)))
    for a, b in product(range(p), repeat=2):
        size = 2 ** (a + b) * comb(2 * p - 2 - a - b, p - 1 - a) / comb(2 * p - 2, p - 1)
        Q[a, b] = size * integrals[a + b]
    return np.array(decays[: p + 1]), Q


def _banded_lu(decays: Array, Q: Array, noise: Array) -> tuple[Array, Array, float]:
    """The system's LU factors and pivots, and log det C. The unknowns run λ₁, z₁, λ₂, z₂, …"""
    p, n = len(Q), len(noise)
    band = np.zeros((n, 2 * p, 3 * p + 1))  # [point, unknown, 2p + row − column], as LAPACK wants
    for a, b in product(range(p), repeat=2):
        band[:, b, 2 * p + a - b] = -Q[a, b]
        if b >= a:
            band[:-1, p + b, 3 * p + a - b] = band[1:, a, p + b - a] = -decays[b - a, 1:]
    band[:, p:, p] = band[:, :p, 3 * p] = 1
    # Each measurement's row is divided by 1 + noise, to keep its entries near 1.
    band[:, p, 2 * p] = 1 / (1 + noise)
    band[:, 0, 3 * p] = share = noise / (1 + noise)
    band[1:, 0, p] *= share[:-1]
    factor, pivots, singular = lapack.dgbtrf(band.reshape(2 * p * n, -1).T, p, p, overwrite_ab=True)
    if singular:
        raise np.linalg.LinAlgError("The covariance matrix is singular. Give a larger y_err.")
    return factor, pivots, float(np.log(np.abs(factor[2 * p])).sum() + np.log1p(noise).sum())


def _decayed_sums(decays: Array, values: Array) -> Array:
    """For each k and each point: Σ sᵏ exp(−s) / k! × value, over that point and earlier ones."""
    band = np.zeros((2, len(values)), order="F")
    band[1, :-1] = -decays[0]
    sums = np.zeros((len(decays), len(values)))
    sums[0] = values
    for k in range(len(decays)):
        sums[k, 1:] += np.einsum("ij,ij->j", decays[k:0:-1], sums[:k, :-1])
        sums[k] = lapack.dtbtrs(band, sums[k], uplo="L", diag="U")[0]
    return sums


def _riccati(A: Array, Q: Array, J: Array) -> Array:
    """All Pᵢ = Aᵢ (I + Pᵢ₋₁ Jᵢ)⁻¹ Pᵢ₋₁ Aᵢᵀ + Qᵢ, from P₀ = Q₀.

    Two such steps make one of the same form, so the problem can be halved again and again, with
    no loop over the points.
    """
    P, identity = Q.copy(), np.eye(Q.shape[1])
    if len(P) > 1:
        A1, Q1, J1, A2, Q2, J2 = A[:-1:2], Q[:-1:2], J[:-1:2], A[1::2], Q[1::2], J[1::2]
        M = np.linalg.inv(identity + Q1 @ J2)
        P[1::2] = _riccati(A2 @ M @ A1, A2 @ M @ Q1 @ A2.mT + Q2, A1.mT @ J2 @ M @ A1 + J1)
        last = P[1:-1:2]
        P[2::2] += A[2::2] @ np.linalg.solve(identity + last @ J[2::2], last) @ A[2::2].mT
    return P
