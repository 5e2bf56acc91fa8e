"""A line through points that have errors in both coordinates."""

from __future__ import annotations

import math
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from ._numerics.slope_search import slope_of_least_chi2
from .fitting.frozen import read_only
from .fitting.lines import NAMES, ErrorsInBothFit
from .fitting.models import line_errors, line_through
from .intrinsic_scatter import line_with_scatter
from .measurements import Data, measurements


def fit_line_xy(
    x: ArrayLike,
    y: ArrayLike,
    *,
    x_err: ArrayLike,
    y_err: ArrayLike,
    xy_corr: ArrayLike = 0.0,
    scatter: bool = False,
) -> ErrorsInBothFit:
    """Fit y = intercept + slope * x where both x and y have known errors.

    Finds the global minimum of

        χ² = Σ (y - intercept - slope x)² / (σy² + slope² σx² - 2 slope ρ σx σy),

    with no starting guess. The errors are not rescaled by χ². They are York's, enlarged for the
    part of the spread of x that is only noise, and are infinite if all of it could be.
    `york_errors` holds those of York's published formula; with `scatter` they are NaN.

    Parameters
    ----------
    x_err, y_err : float or (n,) array
        Standard deviations. At each point one of the two may be zero.
    xy_corr : float or (n,) array
        The correlation ρ between a point's two errors.
    scatter : bool
        Also fit "scatter", the SD in y of the true points about the line. Use it when χ² is too
        large. The fit is then by maximum likelihood, with the true x drawn from a Gaussian whose
        mean and width are fitted too. Intervals use t, and swapping x and y changes the line.

    Examples
    --------
    >>> fit = fit_line_xy([0, 1, 2, 3], [0, 2, 1, 3], x_err=0.5, y_err=0.5)
    >>> round(fit.slope, 6), round(fit.chi2, 6)
    (1.0, 4.0)
    """
    data = _checked(x, y, x_err, y_err, xy_corr, 3 if scatter else 2)
    x_var, y_var, xy_cov = data.error_covariances()
    relative_err = np.sqrt(x_var) / np.ptp(data.x) + np.sqrt(y_var) / (np.ptp(data.y) or 1)
    origin = int(relative_err.argmin())
    x, y = data.x - data.x[origin], data.y - data.y[origin]  # from the best measured point

    slope = slope_of_least_chi2(x, y, x_var, y_var, xy_cov)  # scans every slope, then polishes
    if scatter:
        return line_with_scatter(data, origin, slope, partial(fit_line_xy, scatter=True))
    variance = y_var + slope**2 * x_var - 2 * slope * xy_cov  # the effective variance
    weights = 1 / variance
    intercept = weights @ (y - slope * x) / weights.sum()
    residuals = y - intercept - slope * x
    chi2 = float(weights @ residuals**2)
    _refuse_exact_level_line(data, chi2)

    # York's errors are those of a weighted fit, with each x moved to its likeliest true value.
    true_x = x + weights * residuals * (slope * x_var - xy_cov)
    centre = weights @ true_x / weights.sum()
    spread = weights @ (true_x - centre) ** 2
    # Part of that spread is noise, which says nothing about the slope.
    noise = (1 - 1 / len(x)) * weights**2 @ (x_var * y_var - xy_cov**2)
    slope_err = math.sqrt(spread) / (spread - noise) if spread > noise else math.inf

    height_err = 1 / math.sqrt(weights.sum())
    york_root = line_errors(data.x[origin] + centre, height_err, spread**-0.5)
    return ErrorsInBothFit(
        title="Line with errors in x and y",
        names=NAMES,
        data=data,
        model=line_through(data.x[origin], data.y[origin] + intercept, slope),
        cov_root=line_errors(float(centre), height_err, slope_err),
        york_errors=read_only(np.hypot(*york_root.T)),
        rss=chi2,
        dof=len(x) - 2,
        total_err=np.sqrt(variance),
        refit=fit_line_xy,
    )


def _checked(
    x: ArrayLike, y: ArrayLike, x_err: ArrayLike, y_err: ArrayLike, xy_corr: ArrayLike, p: int
) -> Data:
    data = measurements(x, y)
    n = len(data.y)
    inputs.same_rows(x=x, y=y, x_err=x_err, y_err=y_err, xy_corr=xy_corr)
    x_sd = inputs.errors(x_err, "x_err", n, allow_zero=True)
    y_sd = inputs.errors(y_err, "y_err", n, allow_zero=True)
    advice = "Each point needs an error in x or in y."
    inputs.refuse(x_sd + y_sd == 0, y, "x_err with y_err", "zero total error", advice)
    data = data._replace(x_err=x_sd, y_err=y_sd, xy_corr=inputs.correlations(xy_corr, "xy_corr", n))
    inputs.enough_points(n, p)
    inputs.varies(data.x, "x")
    _refuse_exact_level_line(data, 0.0)
    return data


def _refuse_exact_level_line(data: Data, chi2: float) -> None:
    """Points with one y and no y_err fit a level line exactly, but any other line badly."""
    assert data.y_err is not None
    exact = data.y_err == 0
    if exact.any() and np.ptp(data.y[exact]) == 0:
        residuals = data.y[~exact] - data.y[exact][0]
        if np.sum((residuals / data.y_err[~exact]) ** 2) <= chi2:
            raise ValueError(
                "The best line is level, so a point whose y_err is zero has no error at all."
            )
