"""Many lines through the same points at once: for a bootstrap, or to start a search."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .arrays import Array

BATCH = 65536  # points that a bootstrap draws at a time
SAMPLE = 300  # points on which a search tries its lines
TRIALS = 200


def weighted_lines(x: Array, y: Array, weights: Array, otherwise: Any = np.nan) -> Array:
    """(intercepts, slopes) for each row of weights. x and y should be small near the good points.

    `otherwise` stands in where the weighted x are too close together for the sums to be accurate.
    """
    lines = np.array(_lines(_terms(x, y) @ weights.T))
    return np.where(np.isnan(lines), otherwise, lines)


def resampled_lines(
    x: Array, y: Array, weights: Array, n: int, rng: np.random.Generator
) -> Iterator[tuple[Array, Array, Array]]:
    """(rows drawn, intercepts, slopes) of n resamples, a batch of resamples at a time."""
    size, terms = len(x), _terms(x, y) * weights
    batch = max(1, BATCH // size)
    # Made once and used again, because fresh memory costs as much as the sums themselves.
    starts = np.repeat(size * np.arange(batch), size)
    all_places, all_counts = np.empty_like(starts), np.empty((batch, size))
    for done in range(0, n, batch):
        times_drawn = all_counts[: n - done]
        rows = rng.integers(size, size=times_drawn.shape, dtype=np.int32)
        places = np.add(rows.ravel(), starts[: rows.size], all_places[: rows.size])
        times_drawn.fill(0)
        np.add.at(times_drawn.ravel(), places, 1.0)
        yield rows, *_lines(terms @ times_drawn.T)


def _terms(x: Array, y: Array) -> Array:
    return np.array([np.ones_like(x), x, y, x * x, x * y])


def _lines(sums: Array) -> tuple[Array, Array]:
    """`fit_line`'s formula, from sums that are not centred, since each line has its own means."""
    total, sx, sy, sxx, sxy = sums
    spread = sxx - sx * sx / total
    slopes = (sxy - sx * sy / total) / np.where(spread > 1e-9 * sxx, spread, np.nan)
    return (sy - slopes * sx) / total, slopes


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
