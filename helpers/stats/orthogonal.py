"""Total least squares: the line with the least sum of squared perpendicular distances."""

from __future__ import annotations

import math
from functools import partial

from numpy.typing import ArrayLike

from . import inputs
from ._numerics.sums import centred_sums
from .fitting.lines import NAMES, LineFit, SymmetricLineFit
from .fitting.models import line_errors, line_through
from .measurements import measurements


def fit_line_orthogonal(x: ArrayLike, y: ArrayLike, *, standardize: bool = False) -> LineFit:
    """Fit y = intercept + slope * x by perpendicular distances: the first principal axis.

    It suits x and y that have the same unit and equally large, unknown errors. Swapping x and y
    gives the same line; changing the unit of one of them does not. The errors come from the scatter
    and are large-sample ones, too small when the direction of the cloud is barely defined.

    Parameters
    ----------
    standardize : bool
        Measure distances in Z-scores. The slope is then ±sd(y)/sd(x), in any units and however
        weak the correlation.

    Examples
    --------
    >>> round(fit_line_orthogonal([0, 1, 2, 3], [0, 2, 1, 3]).slope, 6)
    1.0
    """
    data = measurements(x, y)
    n = len(data.y)
    inputs.enough_points(n, 2)
    inputs.varies(data.x, "x")
    if standardize:
        inputs.varies(data.y, "y", "it cannot be standardised")
    x, y = data.x - data.x[0], data.y - data.y[0]  # small numbers keep their digits
    _, x_mean, y_mean, xx, xy, yy = centred_sums(x, y)
    r = xy / math.sqrt(xx) / math.sqrt(yy) if yy else 0.0
    if abs(r) <= 1e-14 and (standardize or yy >= xx * (1 - 1e-14)):
        raise ValueError("x and y are uncorrelated, so the best line is vertical or undefined.")

    # The slope, and its variance for each unit of the residuals' variance.
    gap = math.hypot(xx - yy, 2 * xy)  # between the two eigenvalues of [[xx, xy], [xy, yy]]
    if standardize:
        slope = math.copysign(math.sqrt(yy / xx), r)
        slope_var = (1 + abs(r)) / (2 * xx)
    else:  # two forms of one root, each used where it does not cancel
        slope = 2 * xy / (xx - yy + gap) if xx > yy else (yy - xx + gap) / (2 * xy)
        slope_var = (1 + slope**2) * (xx + yy + gap) / (2 * gap) / gap
    intercept = y_mean - slope * x_mean
    residuals = y - intercept - slope * x
    rss = float(residuals @ residuals)

    variance = data.noise_variance(rss, n - 2)
    return SymmetricLineFit(
        title="Orthogonal line" + " of Z-scores" * bool(standardize),
        names=NAMES,
        data=data,
        model=line_through(data.x[0], data.y[0] + intercept, slope),
        cov_root=line_errors(x_mean, math.sqrt(variance / n), math.sqrt(variance * slope_var)),
        rss=rss,
        dof=n - 2,
        noise_variance=variance,
        refit=partial(fit_line_orthogonal, standardize=standardize),
    )
