"""The line whose residuals have the least robust scale. Up to half of the points may be wild.

This is the S-estimate of Rousseeuw and Yohai, found by trying many lines and improving the best.
"""

import numpy as np
from scipy.optimize import brentq

from .arrays import Array
from .many_lines import lines_through_pairs, sample_rows, weighted_lines

CUTOFF = 1.5476  # makes the scale of Gaussian noise its standard deviation
FINALISTS = 8


def s_estimate(x: Array, y: Array, y_err: Array, floor: float) -> tuple[float, float, float]:
    """The intercept, the slope, and the scale in units of y_err, which is at least `floor`."""
    rows = sample_rows(x, y)
    if np.ptp(x[rows]) == 0:  # nearly all x are the same, so add the two ends
        rows = np.append(rows, [x.argmin(), x.argmax()])
    intercept, slope = _search(x[rows], y[rows], y_err[rows], floor)
    distances = (y - intercept - slope * x) / y_err

    def surplus(log_scale: float) -> float:
        return float(_loss_share(distances / np.exp(log_scale))) - 1

    low, high = np.log([floor, 10 * max(abs(distances).max(), floor)])
    return (
        intercept,
        slope,
        floor if surplus(low) <= 0 else float(np.exp(brentq(surplus, low, high))),
    )


def _search(x: Array, y: Array, y_err: Array, floor: float) -> tuple[float, float]:
    intercepts, slopes = lines_through_pairs(x, y)
    distances = abs(y - intercepts[:, None] - slopes[:, None] * x) / y_err
    scales = np.maximum(np.sort(distances)[:, len(x) // 2 + 1] / 0.6745, floor)
    for step in range(16):
        for _ in range(2):
            scales = np.maximum(scales * np.sqrt(_loss_share(distances / scales[:, None])), floor)
        if step == 0:
            kept = np.argsort(scales, kind="stable")[:FINALISTS]
            intercepts, slopes, scales, distances = (
                a[kept] for a in (intercepts, slopes, scales, distances)
            )
        weights = _closeness(distances / scales[:, None]) ** 2 / y_err**2
        lines = np.array(weighted_lines(x, y, weights + 1e-300))
        intercepts, slopes = np.where(np.isnan(lines), [intercepts, slopes], lines)
        distances = (y - intercepts[:, None] - slopes[:, None] * x) / y_err
    best = scales.argmin()
    return float(intercepts[best]), float(slopes[best])


def _closeness(u: Array) -> Array:
    return 1 - np.minimum(abs(u) / CUTOFF, 1) ** 2


def _loss_share(u: Array) -> Array:
    """The total bisquare loss, over the (n - 2) / 2 that the right scale would give."""
    closeness = _closeness(u)
    return (1 - closeness * closeness * closeness).sum(axis=-1) / ((u.shape[-1] - 2) / 2)
