"""The line whose residuals have the least robust scale. Up to half of the points may be wild.

This is the S-estimate of Rousseeuw and Yohai, found by trying many lines and improving the best.
"""

import numpy as np
from scipy.optimize import brentq

from .arrays import Array
from .many_lines import lines_through_pairs, sample_rows, weighted_lines

CUTOFF = 1.5476  # makes the scale of Gaussian noise its standard deviation
KEPT_STARTS = 8


def s_estimate(x: Array, y: Array, y_err: Array, floor: float) -> tuple[float, float, float]:
    """The intercept, the slope, and the scale in units of y_err, which is at least `floor`."""
    rows = sample_rows(x, y)
    if np.ptp(x[rows]) == 0:  # nearly all x are the same, so add the two ends
        rows = np.append(rows, [x.argmin(), x.argmax()])
    intercept, slope = _search(x[rows], y[rows], y_err[rows], floor)
    distances = (y - intercept - slope * x) / y_err

    def excess_loss(log_scale: float) -> float:
        return float(_loss_share(distances / np.exp(log_scale))) - 1

    low, high = np.log([floor, 10 * max(abs(distances).max(), floor)])
    scale = floor if excess_loss(low) <= 0 else float(np.exp(brentq(excess_loss, low, high)))
    return intercept, slope, scale


def _search(x: Array, y: Array, y_err: Array, floor: float) -> tuple[float, float]:
    intercepts, slopes = lines_through_pairs(x, y)
    distances = abs(y - intercepts[:, None] - slopes[:, None] * x) / y_err
    scales = np.maximum(np.sort(distances)[:, len(x) // 2 + 1] / 0.6745, floor)
    for step in range(16):
        for _ in range(2):
            scales = np.maximum(scales * np.sqrt(_loss_share(distances / scales[:, None])), floor)
        if step == 0:
            kept = np.argsort(scales, kind="stable")[:KEPT_STARTS]
            intercepts, slopes = intercepts[kept], slopes[kept]
            scales, distances = scales[kept], distances[kept]
        weights = _root_weight(distances / scales[:, None]) ** 2 / y_err**2
        intercepts, slopes = weighted_lines(x, y, weights + 1e-300, otherwise=(intercepts, slopes))
        distances = (y - intercepts[:, None] - slopes[:, None] * x) / y_err
    best = scales.argmin()
    return float(intercepts[best]), float(slopes[best])


def _root_weight(u: Array) -> Array:
    """The square root of Tukey's bisquare weight."""
    return 1 - np.minimum(abs(u) / CUTOFF, 1) ** 2


def _loss_share(u: Array) -> Array:
    """The total bisquare loss, over the (n - 2) / 2 that the right scale would give."""
    root = _root_weight(u)
    return (1 - root * root * root).sum(axis=-1) / ((u.shape[-1] - 2) / 2)
