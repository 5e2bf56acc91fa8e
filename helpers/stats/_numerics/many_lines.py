"""Many lines through the same points at once: for a bootstrap, or to start a search."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .arrays import Array

BATCH = 65536  # points that a bootstrap draws at a time
SAMPLE = 300  # points on which a search tries its lines
TRIALS = 200


def weighted_lines(x: Array, y: Array, weights: Array) -> tuple[Any, Any]:
    """(intercepts, slopes) for each row of weights. x and y should be small near the good points.

    A line is NaN where the weighted x are too close together for these sums to be accurate.
    """
    total, sx, sy, sxx, sxy = np.array([np.ones_like(x), x, y, x * x, x * y]) @ weights.T
    spread = sxx - sx * sx / total
    slopes = (sxy - sx * sy / total) / np.where(spread > 1e-9 * sxx, spread, np.nan)
    return (sy - slopes * sx) / total, slopes


def times_drawn(rng: np.random.Generator, size: int, n: int) -> Iterator[Array]:
    """How often each of `size` points is in each of n resamples, a batch of resamples at a time."""
    batch = max(1, BATCH // size)
    for done in range(0, n, batch):
        picks = rng.integers(size, size=(min(batch, n - done), size))
        picks += size * np.arange(len(picks))[:, None]
        yield np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape)


def sample_rows(x: Array, y: Array) -> Array:
    """Up to SAMPLE rows, chosen in a way that does not depend on their order."""
    order = np.argsort(x + 1j * y)
    if len(x) <= SAMPLE:
        return order
    return order[np.random.default_rng(0).choice(len(x), SAMPLE, replace=False)]


def lines_through_pairs(x: Array, y: Array) -> tuple[Array, Array]:
    """(intercepts, slopes) of up to TRIALS lines, each through two of the points."""
    i, j = np.nonzero(x[:, None] < x)
    pairs = np.random.default_rng(0).choice(len(i), min(len(i), TRIALS), replace=False)
    i, j = i[pairs], j[pairs]
    slopes = (y[j] - y[i]) / (x[j] - x[i])
    return y[i] - slopes * x[i], slopes
