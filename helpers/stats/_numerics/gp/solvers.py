"""Choose how to factorise the covariance matrix: dense, low rank, banded or in extra digits."""

from __future__ import annotations

from contextlib import suppress

import numpy as np
from scipy.linalg import lapack

from ..arrays import EPSILON, Array
from .covariance import Covariance
from .dense import Dense
from .low_rank import LowRank, pivoted_cholesky
from .precise import Precise
from .state_space import StateSpace

Solver = Dense | LowRank | StateSpace

MAX_DENSE = 10_000  # points; their matrix takes 800 MB
MAX_FEATURES = 30_000_000  # points × rank; 240 MB
MIN_LOW_RANK = 150  # with fewer points the dense way is as quick
MIN_STATE_SPACE = 100
MAX_STATE_SPACE = 1_000_000  # points; about 1 GB
MAX_PRECISE = 40
WELL_CONDITIONED = 1e-10  # the smallest eigenvalue, over the prior variance, that floats resolve


class TooLarge(ValueError):
    """The problem would not fit in a laptop's memory."""


def has_state_space(kernel: Covariance, x: Array) -> bool:
    return kernel.states > 0 and x.shape[1] == 1 and MIN_STATE_SPACE <= len(x) <= MAX_STATE_SPACE


def noise_floor(kernel: Covariance, x: Array) -> float:
    """The noise variance that rounding errors in K can amount to, if K is built."""
    return 0.0 if has_state_space(kernel, x) else 8 * EPSILON * max(len(x), 100) * kernel.variance


def factorise(kernel: Covariance, x: Array, noise: Array) -> Solver:
    """The quickest way in floats. `noise` holds variances, none below the floor."""
    if has_state_space(kernel, x):
        return StateSpace(kernel, x, noise)
    n = len(x)
    noisy = noise.min() > WELL_CONDITIONED * kernel.variance
    if kernel.smooth and (n > MAX_DENSE or (n >= MIN_LOW_RANK and noisy)):
        found = pivoted_cholesky(kernel, x, max_rank=min(n // 4, MAX_FEATURES // n))
        if found:
            return LowRank(kernel, x, noise, *found)
    if n > MAX_DENSE:
        raise TooLarge(
            f"{n:,} points with {kernel} need a dense matrix of {8e-9 * n * n:.3g} GB, and the "
            f"limit is {MAX_DENSE:,} points. Two kinds of kernel can take more: one Matérn kernel "
            f"with one column of x (up to {MAX_STATE_SPACE:,} points), and RBF or Periodic kernels "
            "whose length is not far below the range of x. Use one of those, average the data in "
            "bins, or fit them in parts."
        )
    return Dense(kernel, x, noise)


def factorise_as_given(kernel: Covariance, x: Array, noise: Array) -> Solver:
    """Use exactly this noise if that is possible; otherwise the result's `noise` is the floor."""
    n = len(x)
    if has_state_space(kernel, x) or noise.min() > WELL_CONDITIONED * kernel.variance:
        return factorise(kernel, x, noise)
    if n <= MAX_DENSE:
        with suppress(np.linalg.LinAlgError):
            dense = Dense(kernel, x, noise)
            if lapack.dpocon(dense.factor, kernel.variance, uplo="L")[0] > WELL_CONDITIONED:
                return dense
    if n <= MAX_PRECISE:
        with suppress(np.linalg.LinAlgError):
            return Precise(kernel, x, noise)
    return factorise(kernel, x, np.maximum(noise, noise_floor(kernel, x)))
