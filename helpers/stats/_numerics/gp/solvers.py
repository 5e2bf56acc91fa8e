"""Choose how to factorise a process's covariance matrix: dense, low rank or in extra digits."""

from __future__ import annotations

from contextlib import suppress

import numpy as np
from scipy.linalg import lapack

from ..arrays import EPSILON, Array
from .covariance import Covariance
from .dense import Dense
from .low_rank import LowRank, pivoted_cholesky
from .precise import Precise

Solver = Dense | LowRank

MAX_DENSE = 10_000  # points; their matrix takes 800 MB
MAX_FEATURES = 30_000_000  # points × rank; 240 MB
MIN_LOW_RANK = 150  # with fewer points the dense way is as quick
MAX_PRECISE = 40
WELL_CONDITIONED = 1e-10  # the smallest eigenvalue, over the prior variance, that floats resolve


class TooLarge(ValueError):
    """The problem would not fit in a laptop's memory."""


def noise_floor(n: int) -> float:
    """The noise variance, as a share of the prior's, that rounding errors in K can amount to."""
    return 8 * EPSILON * max(n, 100)


def factorise(kernel: Covariance, x: Array, noise: Array) -> Solver:
    """The quickest way in floats. `noise` holds variances, none below the floor."""
    n = len(x)
    noisy = noise.min() > WELL_CONDITIONED * kernel.variance
    if kernel.smooth and (n > MAX_DENSE or (n >= MIN_LOW_RANK and noisy)):
        found = pivoted_cholesky(kernel, x, max_rank=min(n // 4, MAX_FEATURES // n))
        if found:
            return LowRank(kernel, x, noise, *found)
    if n > MAX_DENSE:
        raise TooLarge(
            f"{n:,} points with {kernel} need a dense matrix of {8e-9 * n * n:.3g} GB, and the "
            f"limit is {MAX_DENSE:,} points. Only RBF and Periodic kernels whose length is not "
            "far below the range of x can take more. Average the data in bins, or fit it in parts."
        )
    return Dense(kernel, x, noise)


def factorise_as_given(kernel: Covariance, x: Array, noise: Array) -> Solver:
    """Use exactly this noise if that is possible; otherwise the result's `noise` is the floor."""
    n = len(x)
    if noise.min() > WELL_CONDITIONED * kernel.variance:
        return factorise(kernel, x, noise)
    if n <= MAX_DENSE:
        with suppress(np.linalg.LinAlgError):
            dense = Dense(kernel, x, noise)
            if lapack.dpocon(dense.factor, kernel.variance, uplo="L")[0] > WELL_CONDITIONED:
                return dense
    if n <= MAX_PRECISE:
        with suppress(np.linalg.LinAlgError):
            return Precise(kernel, x, noise)
    return factorise(kernel, x, np.maximum(noise, noise_floor(n) * kernel.variance))
