"""Starting values for a curve of the form amplitude * shape(x), by trying many shapes.

A logarithm would straighten these curves, but fails once noise takes a y out of range.
"""

import numpy as np
from scipy.special import expit

from .arrays import Array

GROUPS = 64


def exponential_start(x: Array, y: Array, weights: Array | None) -> tuple[float, float, float]:
    """An x at the curve's tall end, the height there, and the rate."""
    x, y, weights = _grouped(x, y, weights)
    sizes = _geometric(0.05 / (x[-1] - x[0]), 4 / _least_gap(x), 1.25)
    rates = np.concatenate([sizes, -sizes])
    origins = np.where(rates > 0, x[0], x[-1])
    gains, heights = _fit_shapes(np.exp(rates[:, None] * (origins[:, None] - x)), y, weights)
    best = gains.argmax()
    return origins[best], heights[best], rates[best]


def logistic_starts(x: Array, y: Array, weights: Array | None) -> list[Array]:
    """(ceiling, midpoint, width) of the best curve at each of the four best widths."""
    x, y, weights = _grouped(x, y, weights)
    span = x[-1] - x[0]
    inside = np.interp(np.linspace(0, len(x) - 1, 14), np.arange(len(x)), x)
    midpoints = np.concatenate([inside, x[0] + span * np.linspace(-0.3, 1.3, 10)])
    widths = _geometric(max(np.diff(inside).min() / 4, span * 1e-6), span, 2.0)
    rising = expit((x - midpoints[:, None]) / widths[:, None, None])
    gains, ceilings = _fit_shapes(np.concatenate([rising, 1 - rising]), y, weights)
    widths, best = np.concatenate([widths, -widths]), gains.argmax(axis=1)
    return [
        np.array([ceilings[row, best[row]], midpoints[best[row]], widths[row]])
        for row in np.argsort(-gains.max(axis=1))[:4]
    ]


def _fit_shapes(shapes: Array, y: Array, weights: Array) -> tuple[Array, Array]:
    """How much each shape lowers χ² with its best amplitude, and that amplitude."""
    overlaps = shapes @ (weights * y)
    amplitudes = overlaps / (shapes**2 @ weights + 1e-30)
    return overlaps * amplitudes, amplitudes


def _grouped(x: Array, y: Array, weights: Array | None) -> tuple[Array, Array, Array]:
    """The points in order of x, with neighbours averaged if there are many."""
    order = np.argsort(x)
    x, y = x[order], y[order]
    weights = np.ones(len(x)) if weights is None else weights[order] / weights.max()
    if len(x) <= GROUPS:
        return x, y, weights
    # Groups end at equal steps in rank and in x, and shrink towards both ends.
    near_end = _geometric(1, len(x) / GROUPS, 2.0)
    ranks = [np.linspace(0, len(x) - 1, GROUPS // 2), near_end, len(x) - near_end]
    by_x = np.searchsorted(x, np.linspace(x[0], x[-1], GROUPS // 2))
    firsts = np.unique(np.concatenate([*ranks, by_x]).astype(int))
    total, x_sum, y_sum = (np.add.reduceat(weights * v, firsts) for v in (1, x - x[0], y))
    return x[0] + x_sum / total, y_sum / total, total


def _least_gap(x: Array) -> float:
    gaps = np.diff(x)
    return gaps[gaps > 1e-12 * (x[-1] - x[0])].min()


def _geometric(low: float, high: float, ratio: float) -> Array:
    return low * ratio ** np.arange(np.log(high / low) / np.log(ratio) + 1e-9)
