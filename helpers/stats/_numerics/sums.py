"""The sums behind a straight line and a correlation, safe from a distant origin."""

import math
from typing import NamedTuple

from .arrays import EPSILON, ONES, Array, row_blocks, sum_of
from .bases import near_mean
from .refinement import tolerance


class Sums(NamedTuple):
    """`total` is Σw, and `xy` is Σw (x - x_mean)(y - y_mean)."""

    total: float
    x_mean: float
    y_mean: float
    xx: float
    xy: float
    yy: float


def centred_sums(x: Array, y: Array, weights: Array | None = None, centre: bool = True) -> Sums:
    """Without `centre`, the sums are taken about the origin, which then stands for the means."""
    total = len(x) if weights is None else sum_of(weights)
    x0, y0 = (float(near_mean(x, weights)), float(near_mean(y, weights))) if centre else (0.0, 0.0)
    sx = sy = xx = xy = yy = 0.0
    for rows in row_blocks(len(x)):
        dx, dy = x[rows] - x0, y[rows] - y0
        w = ONES[: len(dx)] if weights is None else weights[rows]
        wx, wy = (dx, dy) if weights is None else (w * dx, w * dy)
        sx, sy = sx + float(w.dot(dx)), sy + float(w.dot(dy))
        xx, xy, yy = xx + float(wx.dot(dx)), xy + float(wx.dot(dy)), yy + float(wy.dot(dy))
    x_rest, y_rest = centre * sx / total, centre * sy / total  # from (x0, y0) to the means
    return Sums(
        total, x0 + x_rest, y0 + y_rest, xx - sx * x_rest, xy - sx * y_rest, yy - sy * y_rest
    )


def residual_squares(sums: Sums, slope: float, x: Array, y: Array, weights: Array | None) -> float:
    """Σw residual² about the least-squares line."""
    rss = sums.yy - slope * sums.xy
    if rss > 3e-3 * sums.yy:
        return rss
    residuals = (y - sums.y_mean) - slope * (x - sums.x_mean)  # that subtraction lost digits
    return float(residuals.dot(residuals if weights is None else weights * residuals))


def loses_digits(sums: Sums, intercept: float, slope: float, rss: float, n: int) -> bool:
    """Whether the intercept or the residuals are so small that rounding has spoilt them."""
    rounding = EPSILON * (abs(sums.y_mean) + 3 * math.sqrt(abs(sums.yy) / sums.total))
    from_x = EPSILON * abs(slope * sums.x_mean)
    scatter, allowed = math.sqrt(rss / sums.total), tolerance(n)
    return (
        (sums.x_mean != 0 and rounding + from_x > allowed * abs(intercept))
        or rounding >= allowed * scatter * math.sqrt(n)
        or from_x > 1e-9 * scatter
    )
