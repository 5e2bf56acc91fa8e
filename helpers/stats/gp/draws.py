"""Random functions with a given mean and covariance."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .. import inputs
from .._numerics.arrays import Array

Seed = np.random.Generator | int | None

MAX_POINTS = 5_000


def draw(moments: Callable[[Array], tuple[Array, Array]], x: Array, n: int, rng: Seed) -> Array:
    """n rows of Gaussian numbers, with the mean and covariance that `moments` gives at x.

    The symmetric square root of the covariance needs no jitter, and is unique: one seed gives the
    same functions on every machine, and they change smoothly with the kernel.
    """
    n = inputs.whole_number(n, "n", least=1)
    if len(x) > MAX_POINTS:
        raise ValueError(f"The limit for a draw is {MAX_POINTS:,} points, and x has {len(x):,}.")
    inputs.within_memory(n, len(x), "The array of draws")
    mean, cov = moments(x)
    variances, axes = np.linalg.eigh(cov)
    white = np.random.default_rng(rng).standard_normal((n, len(x)))
    return mean + (white @ axes * np.sqrt(np.maximum(variances, 0))) @ axes.T
