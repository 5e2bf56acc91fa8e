"""A line with outliers, after Hogg, Bovy & Lang (2010), arXiv:1008.4686."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from ._numerics.arrays import Array
from ._numerics.mixture_search import FEWEST_GOOD, MixtureSearch, allowed_lines
from .fitting.frozen import frozen, read_only
from .fitting.lines import NAMES, LineFit
from .fitting.models import Quantity, line_through
from .line import check_spread
from .measurements import measurements


def fit_line_mixture(x: ArrayLike, y: ArrayLike, *, y_err: ArrayLike) -> MixtureLineFit:
    """Fit a line to points of which some are bad, without deciding which.

    A good point lies about the line with its error `y_err`. A bad one comes from a Gaussian
    background that ignores x. The line, the background and the share of bad points are found
    together by maximum likelihood, and the line's errors allow for the rest being uncertain.
    With few points another line may be nearly as likely. The intervals then reach to hold it too,
    so quote them and not the errors.

    Parameters
    ----------
    x, y : (n,) arrays
        At least five points.
    y_err : float or (n,) array
        Known standard deviations of y. If they are too small, good points are called bad.

    Examples
    --------
    >>> y = [1.1, 1.9, 9.0, 3.9, 5.1, 6.0, 0.5, 8.1]
    >>> fit = fit_line_mixture([1, 2, 3, 4, 5, 6, 7, 8], y, y_err=0.1)
    >>> round(fit.slope, 2), fit.bad_probability.round(1)
    (1.01, array([0., 0., 1., 0., 0., 0., 1., 0.]))
    """
    if y_err is None:
        raise ValueError("The mixture needs y_err. Without known errors, use fit_line_robust.")
    data = measurements(x, y, y_err)
    assert data.y_err is not None
    inputs.enough_points(len(data.y), 5)
    inputs.varies(data.y, "y", "no point can be told from the rest")
    x0, y0 = float(np.median(data.x)), float(np.median(data.y))
    x, y, sigma = data.x - x0, data.y - y0, data.y_err
    check_spread(data.x, float(x @ x))

    search = MixtureSearch(x, y, sigma)  # maximises Π (G + B), starting from many lines
    a, b, fraction, bad_mean, bad_sd = search.parameters()
    log_good = math.log1p(-fraction) + _log_normal(y, a + b * x, sigma)  # ln G
    log_bad = math.log(fraction) + _log_normal(y, bad_mean, np.hypot(bad_sd, sigma))  # ln B
    log_either = np.logaddexp(log_good, log_bad)
    bad_probability = np.exp(log_bad - log_either)  # B / (G + B)

    if np.sum(1 - bad_probability) < FEWEST_GOOD:
        raise ValueError("No line holds more than two of the points. Is y_err too small?")
    return MixtureLineFit(
        title="Line with outliers",
        names=NAMES,
        data=data,
        model=line_through(x0, y0 + a, b),
        cov_root=search.covariance_root(),
        dof=len(y) - 5,
        # Where every point is good, this is the weighted fit, whose intervals are normal.
        interval_dof=max(len(y) - 5, 1) / min(bad_probability.sum() + 1e-100, 1),
        refit=fit_line_mixture,
        bad_probability=read_only(bad_probability),
        bad_fraction=fraction,
        bad_mean=y0 + bad_mean,
        bad_sd=bad_sd,
        maximum=float(log_either.sum()),
        search=search,
    )


def _log_normal(y: Array, mean: Array | float, sd: Array) -> Array:
    return -(((y - mean) / sd) ** 2) / 2 - np.log(sd * math.sqrt(2 * math.pi))


@frozen
class MixtureLineFit(LineFit):
    """Also has each point's `bad_probability`, (n,), and the background's three parameters.

    The prediction interval is for a good point.
    """

    bad_probability: Array
    bad_fraction: float
    bad_mean: float
    bad_sd: float
    maximum: float  # of the log likelihood
    search: MixtureSearch

    chi2 = r_squared = residual_sd = math.nan  # these would measure the outliers
    is_least_squares = False
    _is_profiled = True
    _noise_dof = math.inf  # that of a good point is known

    @property
    def log_likelihood(self) -> float:
        return self.maximum

    @property
    def _share_of_weight(self) -> Array:
        return 1 - self.bad_probability

    @cached_property
    def _profile_grid(self) -> tuple[Array, Array]:
        return self.search.profile_grid()

    def _limits(self, quantity: Quantity, values: Array, t: float) -> tuple[Array, Array]:
        """The usual limits, widened to hold every other line whose likelihood is high enough."""
        low, high = super()._limits(quantity, values, t)
        shifts = allowed_lines(*self._profile_grid, t)
        if shifts is None:
            return low - math.inf, high + math.inf
        for shift in shifts.T:
            other = quantity.values(self.model.working + shift)
            low, high = np.fmin(low, other), np.fmax(high, other)
        return low, high

    def _notes(self) -> list[str]:
        return [*super()._notes(), f"bad fraction {self.bad_fraction:.2f}"]
