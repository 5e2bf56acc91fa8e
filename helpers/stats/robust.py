"""Lines that wild points cannot drag far: Tukey's bisquare from a robust start, and Huber's."""

from __future__ import annotations

import math
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from ._numerics.arrays import Array
from ._numerics.many_lines import weighted_lines
from ._numerics.robust_noise import robust_noise
from ._numerics.s_estimate import s_estimate
from ._numerics.sums import centred_sums
from .fitting.frozen import frozen, read_only
from .fitting.lines import NAMES, LineFit
from .fitting.models import line_errors, line_through
from .line import check_spread
from .measurements import measurements

MEDIAN_DEVIATION = 0.6744897501960817  # the median of |z|, for a standard normal z
BISQUARE_CUTOFF = 4.685  # keeps 95% of the efficiency of least squares, on Gaussian noise


def fit_line_robust(
    x: ArrayLike, y: ArrayLike, *, y_err: ArrayLike | None = None, threshold: float | None = None
) -> RobustLineFit:
    """Fit a line that wild points cannot drag far, whether they are wild in y or in x.

    This is an MM-estimator. It starts from the line that best fits half of the points, and takes
    the scale of the noise from that. Each point's weight then falls smoothly with its distance, to
    zero at 4.685 scales, and the fit is repeated until it settles.

    Without `y_err`, the errors are NaN if most points, but not all, lie exactly on a line, as
    coarse readings can.

    Parameters
    ----------
    x, y : (n,) arrays
        Three points cannot show which is wild, so without `y_err` they all keep full weight.
    y_err : float or (n,) array, optional
        Known standard deviations of the good points. Outliers can enlarge the parameters' errors,
        but these never fall below what `y_err` implies.
    threshold : float, optional
        Fit Huber's line instead: beyond this many scales, usually 1.345, a point's weight is
        threshold / distance. The scale is `median |residual| / 0.6745`, or `y_err`. Outliers then
        keep some pull, so many on one side, or one wild x, bias the line.

    Examples
    --------
    >>> fit = fit_line_robust([1, 2, 3, 4, 5, 6, 7], [1.1, 1.9, 3.2, 3.9, 5.1, 16.0, 7.0])
    >>> round(fit.slope, 2), fit.robust_weights.round(1)
    (0.99, array([1., 1., 1., 1., 1., 0., 1.]))
    """
    data = measurements(x, y, y_err)
    n, known, huber = len(data.y), data.y_err is not None, threshold is not None
    cutoff = BISQUARE_CUTOFF if threshold is None else threshold
    k = inputs.number(cutoff, "threshold", positive=True)
    if n <= 3 and not known:
        k = 1e9  # too few points to show which is wild
    x0, y0 = float(np.median(data.x)), float(np.median(data.y))
    x, y, sigma = data.x - x0, data.y - y0, np.ones(n) if data.y_err is None else data.y_err
    check_spread(data.x, float(x @ x))
    rounding = 1e-15 * float(np.median(abs(y)) or abs(y).max()) + 1e-150

    if huber or n < 3:
        (intercept, slope), scale = weighted_lines(x, y, 1 / sigma**2), 1.0
    else:
        intercept, slope, scale = s_estimate(x, y, sigma, floor=1.0 if known else rounding)
    for _ in range(5000):  # reweight, and fit again
        residuals = y - intercept - slope * x
        if huber and not known:
            scale = max(float(np.median(abs(residuals))) / MEDIAN_DEVIATION, rounding)
        u = abs(residuals) / (scale * sigma)
        weights = k / np.maximum(u, k) if huber else (1 - np.minimum(u / k, 1) ** 2) ** 2
        d_intercept, d_slope = weighted_lines(x, residuals, weights / sigma**2)
        intercept, slope = intercept + d_intercept, slope + d_slope
        if (abs(d_intercept + d_slope * x) * weights <= 1e-10 * scale * sigma + 8 * rounding).all():
            break
    else:
        raise ValueError("The robust fit did not converge. Try another threshold.")

    # The covariance is a multiple of that of least squares, on the points that were kept.
    noise = robust_noise(u, weights, scale, k, huber, rounding=None if known else rounding)
    sums = centred_sums(x, y, (1 if huber else weights / weights.mean()) / sigma**2)
    return RobustLineFit(
        title="Huber's robust line" if huber else "Robust line (MM-estimator)",
        names=NAMES,
        data=data,
        model=line_through(x0, y0 + intercept, slope),
        cov_root=noise.effective_sd * line_errors(sums.x_mean, sums.total**-0.5, sums.xx**-0.5),
        dof=n - 2,
        interval_dof=noise.dof,
        noise_variance=noise.good_sd**2,
        refit=partial(fit_line_robust, threshold=threshold),
        scale=noise.scale,
        robust_weights=read_only(weights),
    )


@frozen
class RobustLineFit(LineFit):
    """Also has `robust_weights`, (n,), from 0 to 1, and `scale`, in units of any `y_err`.

    `residual_sd` and the prediction interval describe the good points.
    """

    scale: float
    robust_weights: Array

    chi2 = r_squared = log_likelihood = math.nan  # these would measure the outliers
    is_least_squares = False

    @property
    def residual_sd(self) -> float:
        return math.sqrt(self.noise_variance) if self.y_err is None else math.nan

    @property
    def _share_of_weight(self) -> Array:
        return self.robust_weights
