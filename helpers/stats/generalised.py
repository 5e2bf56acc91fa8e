"""Logistic and Poisson regression, by maximum likelihood, as repeated weighted fits."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from . import inputs
from ._numerics import irls
from ._numerics.arrays import Array
from ._numerics.bases import Predictors
from ._numerics.least_squares import DependentColumns
from .fitting.least_squares import check_size, collinearity_error, parameter_names
from .fitting.lines import NAMES
from .fitting.models import LinearModel
from .fitting.outcomes import CountsFit, YesNoFit
from .measurements import Data, measurements


def fit_yes_no(X: ArrayLike, y: ArrayLike) -> YesNoFit:
    """Logistic regression: the chance that y is 1 is 1 / (1 + exp(-(intercept + slope * x))).

    For a measured quantity that grows along an S-shaped curve, use `fit_logistic` instead.

    Parameters
    ----------
    X : (n,) array, or (n, d) array or DataFrame
        With columns, the parameters are named as in `fit_linear`.
    y : (n,) array of 0 and 1, or of False and True

    Examples
    --------
    >>> fit = fit_yes_no([0, 0, 0, 0, 1, 1, 1, 1], [0, 0, 0, 1, 0, 1, 1, 1])
    >>> round(fit.slope, 4), round(fit.predict(1), 4)
    (2.1972, 0.75)
    """
    data = measurements(X, y, x_name="X", several=True)
    advice = "Outcomes must be 0 or 1, or False or True."
    inputs.refuse((data.y != 0) & (data.y != 1), y, "y", "impossible value", advice)
    inputs.varies(data.y, "y", "the outcomes are perfectly separated and nothing can be fitted")
    names = NAMES if np.ndim(X) == 1 else parameter_names(data)

    def bernoulli(y: Array, eta: Array) -> irls.Family:
        sign = 2 * y - 1
        chance = 1 / (1 + np.exp(-sign * eta))  # of what was seen: P for a 1, and 1 - P for a 0
        other = 1 - chance
        return irls.Family(sign * other, chance * other, np.log(chance).sum())

    start = math.log(data.y.mean() / (1 - data.y.mean()))
    model, root, sd = _reweighted_fits(bernoulli, data, names, start, highest=1)
    return YesNoFit(
        title="Logistic regression (log odds)",
        names=names,
        data=data,
        model=model,
        mean_of=expit,
        cov_root=root,
        dof=len(sd) - len(names),
        interval_dof=math.inf,
        total_err=sd,
        refit=fit_yes_no,
    )


def fit_counts(
    X: ArrayLike,
    y: ArrayLike,
    *,
    exposure: ArrayLike | None = None,
    dispersion: float | None = None,
) -> CountsFit:
    """Poisson regression: the expected count is exposure * exp(intercept + slope * x).

    Parameters
    ----------
    X : (n,) array, or (n, d) array or DataFrame
        With columns, the parameters are named as in `fit_linear`.
    y : (n,) array of whole numbers
    exposure : float or (n,) array, optional
        The time, area or population that each count covers. `predict` then gives a rate.
    dispersion : float, optional
        A count's variance over its mean; 1 for independent events. By default it is measured, as
        `fit.dispersion`. If that is above 1, the errors grow by its root, and intervals use t.

    Examples
    --------
    >>> round(fit_counts([0, 1, 2], [3, 6, 12]).predict(3), 6)
    24.0
    """
    data = measurements(X, y, x_name="X", several=True)
    inputs.counts(data.y, y)
    names = NAMES if np.ndim(X) == 1 else parameter_names(data)
    if exposure is not None:
        inputs.same_rows(X=X, y=y, exposure=exposure)
        data = data._replace(exposure=inputs.errors(exposure, "exposure", len(data.y)))

    def poisson(y: Array, eta: Array) -> irls.Family:
        mean = np.exp(eta)
        return irls.Family(y - mean, mean, y @ eta - mean.sum())

    start = math.log(data.y.mean() / (1 if data.exposure is None else data.exposure.mean()))
    model, root, sd = _reweighted_fits(poisson, data, names, start)

    pearson_chi2, dof = float(np.sum((data.y / sd - sd) ** 2)), len(sd) - len(names)
    measured = dispersion is None and pearson_chi2 > dof > 0
    if dispersion is not None:
        phi = inputs.number(dispersion, "dispersion", positive=True)
    else:
        phi = pearson_chi2 / dof if measured else 1.0
    return CountsFit(
        title="Poisson regression (log of the mean)",
        names=names,
        data=data,
        model=model,
        mean_of=np.exp,
        cov_root=math.sqrt(phi) * root,
        rss=pearson_chi2,
        dof=dof,
        interval_dof=dof if measured else math.inf,
        noise_variance=phi,
        total_err=sd,
        refit=partial(fit_counts, dispersion=dispersion),
    )


def _reweighted_fits(
    family: Callable[[Array, Array], irls.Family],
    data: Data,
    names: tuple[str, ...],
    start: float,
    highest: float = math.inf,
) -> tuple[LinearModel, Array, Array]:
    """The likeliest line, the root of its covariance, and the SD that it gives each outcome."""
    check_size(len(data.y), len(names))
    if data.x.ndim == 1:
        inputs.varies(data.x, "X")
    basis, offset = Predictors.of(data.x), 0.0 if data.exposure is None else np.log(data.exposure)
    try:
        best, root, variance = irls.maximise(family, basis, data.x, data.y, start, offset, highest)
    except DependentColumns as error:
        raise collinearity_error(error, basis, names) from None
    except irls.Separated:
        raise ValueError(SEPARATED_OUTCOMES if highest == 1 else SEPARATED_COUNTS) from None
    model = LinearModel(basis, best, basis.conversion() @ best)
    return model, root, np.sqrt(variance)


SEPARATED_OUTCOMES = (
    "The outcomes are perfectly separated: a boundary in X has only 1s on one side and only "
    "0s on the other (ties on it aside), so the best slope is infinite. Collect data where "
    "they overlap, or drop the predictor or category that separates them."
)
SEPARATED_COUNTS = (
    "The zero counts are perfectly separated from the rest (a category with only zeros, "
    "say), so a coefficient is infinite. Merge or drop that category or predictor."
)
