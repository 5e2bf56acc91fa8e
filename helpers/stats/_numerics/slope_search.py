"""The global minimum of χ² over the slope, for a line with errors in both coordinates.

Scan the line's angle, then find the bottom of every dip. `points` has rows x, y and 1, where x and
y have about unit spread, and `noise` has rows σx², σy² and σxy.
"""

from collections.abc import Callable
from functools import cache, partial
from math import acos, ceil, cos, log, pi, sin, sqrt, tan

import numpy as np
from scipy.optimize import brentq

from .arrays import Array

SCAN_BLOCK = 1024  # points at a time, so that the scan stays in the processor's cache


def slope_of_least_chi2(x: Array, y: Array, x_var: Array, y_var: Array, xy_cov: Array) -> float:
    """x and y should be measured from a point among the data."""
    x_unit, y_unit = np.ptp(x), np.ptp(y) or sqrt(y_var.max())
    points = np.array([x / x_unit, y / y_unit, np.ones_like(x)])
    noise = np.array([x_var / x_unit**2, y_var / y_unit**2, xy_cov / (x_unit * y_unit)])
    trials = _trial_angles(noise)
    angles, chi2 = trials.tolist(), _scan(trials, points, noise).tolist()
    if max(chi2) - min(chi2) <= 1e-12 * max(chi2):
        raise ValueError("Every slope fits equally well: the points have no preferred direction.")
    # A half turn gives the same line, so the two ends of the scan are neighbours.
    angles, chi2 = [angles[-1] - pi, *angles, angles[0] + pi], [chi2[-1], *chi2, chi2[0]]
    dips = [i for i in range(len(chi2) - 2) if chi2[i] > chi2[i + 1] <= chi2[i + 2]]
    function = cache(partial(_chi2_and_derivative, points, noise))
    slope = tan(min((_minimum(function, *angles[i : i + 3]) for i in dips), key=function))
    if abs(slope) > 1e12:
        raise ValueError("The best line is vertical, so it has no slope. Swap x and y.")
    return float((slope or 1e-30) * y_unit / x_unit)


def _minimum(
    function: Callable[[float], tuple[float, float]], left: float, inner: float, right: float
) -> float:
    """Where the derivative is zero, between two angles whose χ² is above that of a third."""
    chi2, derivative = function(inner)
    outer = left if derivative > 0 else right
    for _ in range(60):
        if function(outer)[1] * derivative <= 0:
            return brentq(lambda angle: function(angle)[1], inner, outer, xtol=1e-18, disp=False)
        middle = (inner + outer) / 2  # there is a ridge in between, so close in on this side of it
        if function(middle)[0] < chi2 and function(middle)[1] * derivative > 0:
            inner, chi2 = middle, function(middle)[0]
        else:
            outer = middle
    return inner


def _chi2_and_derivative(points: Array, noise: Array, angle: float) -> tuple[float, float]:
    s, c = sin(angle) or 1e-30, cos(angle)  # a level line is a pole, for a point with σy = 0
    weights = np.reciprocal(np.array((s * s, c * c, -2 * s * c)).dot(noise))
    x_sum, y_sum, total = points.dot(weights).tolist()
    distances = np.array((-s, c, (s * x_sum - c * y_sum) / total)).dot(points)
    weighted = np.multiply(weights, distances, out=weights)
    chi2 = float(weighted.dot(distances))
    along_x, along_y, rest = points.dot(weighted).tolist()
    # `rest` is zero but for rounding, which a point of huge weight would magnify.
    along_x, along_y = along_x - rest * x_sum / total, along_y - rest * y_sum / total
    x_part, y_part, xy_part = noise.dot(np.square(weighted, out=weighted)).tolist()
    widening = s * c * (x_part - y_part) + (s * s - c * c) * xy_part
    return chi2, -2 * (c * along_x + s * along_y + widening)


def _trial_angles(noise: Array) -> Array:
    """Slopes in equal ratios, over the range in which the points' relative weights change.

    A weight changes near the slope σy/σx, and the more abruptly the more its errors correlate.
    """
    x_var, y_var = (row[row > 0] for row in noise[:2])
    low, high, spacing = 1.0, 1.0, 0.35
    if x_var.size and y_var.size:
        low, high = min(low, y_var.min() / x_var.max()), max(high, y_var.max() / x_var.min())
    if noise[2].any():
        x_var, y_var, xy_cov = noise[:, noise[2] != 0]
        correlation = sqrt((xy_cov / x_var * xy_cov / y_var).max())
        spacing *= max(acos(min(correlation, 1.0)) / (pi / 2), 0.02)
    low, high = max(log(low) / 2 - 1.5, -30), min(log(high) / 2 + 1.5, 30)
    angles = np.arctan(np.exp(np.arange(ceil(low / spacing), ceil(high / spacing)) * spacing))
    return np.concatenate([-angles[::-1], angles])


def _scan(angles: Array, points: Array, noise: Array) -> Array:
    """χ² at every angle, each with its best intercept, from six weighted sums."""
    s, c = np.sin(angles), np.cos(angles)
    shares = np.array([s * s, c * c, -2 * s * c])  # of σx², σy² and σxy in a distance's variance
    sums = np.zeros((6, len(angles)))
    for start in range(0, points.shape[1], SCAN_BLOCK):
        block = points[:, start : start + SCAN_BLOCK]
        variances = noise[:, start : start + SCAN_BLOCK].T @ shares
        terms = np.concatenate([block[:2] * block[:2], block[:1] * block[1], block])
        sums += terms.dot(np.reciprocal(variances, out=variances))
    return (shares * sums[:3]).sum(axis=0) - (c * sums[4] - s * sums[3]) ** 2 / sums[5]
