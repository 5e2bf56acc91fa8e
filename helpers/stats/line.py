"""The least-squares straight line."""

from __future__ import annotations

import math
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from ._numerics.arrays import Array
from ._numerics.bases import Predictors
from ._numerics.many_lines import resampled_lines
from ._numerics.sums import centred_sums, loses_digits, residual_squares
from .fitting.frozen import frozen
from .fitting.least_squares import linear_fit, qr_factors, weighted_design
from .fitting.lines import NAMES, LineFit
from .fitting.models import LinearModel
from .measurements import Data, measurements


def fit_line(
    x: ArrayLike,
    y: ArrayLike,
    *,
    y_err: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    y_cov: ArrayLike | None = None,
    intercept: bool = True,
) -> LineFit:
    """Fit y = intercept + slope * x by least squares, taking x as exact.

    Parameters
    ----------
    x, y : (n,) arrays
    y_err : float or (n,) array, optional
        Known standard deviations (not variances) of y. The parameters' errors follow from these
        alone, and intervals are normal.
    weights : (n,) array, optional
        Relative weights, proportional to 1/σ². The size of the noise is estimated from the
        residuals and intervals use t, as when neither is given.
    y_cov : (n, n) array, optional
        The known covariance matrix of y, in place of `y_err`, if the errors are correlated.
    intercept : bool
        False forces the line through the origin.

    Examples
    --------
    >>> fit_line([0, 1, 2], [1, 3, 5]).slope
    2.0
    >>> fit_line([1, 2, 3, 4, 5, 6], [2.1, 3.9, 6.2, 7.8, 10.3, 11.7])
    Straight line
    parameter   value ± error   95% interval
    intercept   0.12 ± 0.24     -0.54 to 0.78
    slope       1.966 ± 0.061   1.797 to 2.135
    6 points, 4 degrees of freedom, residual SD 0.2547, R² 0.9962
    """
    data = measurements(x, y, y_err, weights, y_cov)
    n, p, w = len(data.y), 2 if intercept else 1, data.precision()
    sums = centred_sums(data.x, data.y, w, centre=intercept)
    check_spread(data.x, sums.xx, p)

    b = sums.xy / sums.xx  # the slope
    a = sums.y_mean - b * sums.x_mean  # the intercept: the line passes through the means
    rss = residual_squares(sums, b, data.x, data.y, w)
    variance = data.noise_variance(rss, n - p)  # s² = RSS / (n - p), unless the errors are known
    b_err = math.sqrt(variance / sums.xx)
    y_mean_err = math.sqrt(variance / sums.total)  # the line's error at the mean of x

    basis = Predictors(np.array([sums.x_mean]), bool(intercept))
    if y_cov is not None or loses_digits(sums, a, b, rss, n):
        return _by_matrices(basis, data)
    return LeastSquaresLine(
        title=TITLES[p],
        names=NAMES[-p:],
        data=data,
        model=LinearModel(basis, np.array([sums.y_mean, b][-p:]), np.array([a, b][-p:])),
        cov_root=np.array([[y_mean_err, 0], [0, b_err]] if intercept else [[b_err]]),
        rss=rss,
        dof=n - p,
        noise_variance=variance,
        refit=partial(fit_line, intercept=intercept),
    )


TITLES = {1: "Straight line through the origin", 2: "Straight line"}


def check_spread(x: Array, sum_of_squares: float, parameters: int = 2) -> None:
    """Refuse x that can give no slope."""
    inputs.enough_points(len(x), parameters)
    if parameters > 1 or sum_of_squares <= 0:
        inputs.varies(x, "x")
    if sum_of_squares <= 0:
        raise ValueError("The spread of x is too small to square. Use a smaller unit.")


def _by_matrices(basis: Predictors, data: Data) -> LineFit:
    """The same line as `fit_linear` finds it, which allows for y_cov and wins back lost digits."""
    design, names = weighted_design(basis, data), NAMES[-basis.size :]
    qr, refit = qr_factors(design, names), partial(fit_line, intercept=basis.intercept)
    title, coefficients = TITLES[basis.size], qr.r_inverse @ qr.qty
    return linear_fit(LeastSquaresLine, title, names, data, design, qr, coefficients, refit)


@frozen
class LeastSquaresLine(LineFit):
    """A line whose bootstrap fits many resamples at a time."""

    def _bootstrap(self, n: int, rng: np.random.Generator) -> Array:
        if self.names != NAMES:
            return super()._bootstrap(n, rng)
        # A line through the residuals is the change in the line, without large numbers.
        centre, draws = float(np.median(self.x)), []
        batches = resampled_lines(self.x - centre, self.residuals, self._weights, n, rng)
        for rows, d_height, d_slope in batches:
            batch = self.params + np.array([d_height - d_slope * centre, d_slope]).T
            for k in np.flatnonzero(np.isnan(d_slope)):  # its x are too close together for a batch
                varies = np.ptp(self.x[rows[k]]) > 0
                batch[k] = self._refit(rows[k]).params if varies else super()._bootstrap(1, rng)
            draws.append(batch)
        return np.concatenate(draws)
