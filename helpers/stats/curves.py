"""Curves that are not linear in their parameters."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from . import inputs
from ._numerics.arrays import Array
from ._numerics.starting_values import exponential_start, logistic_starts
from .fitting.models import Curve, Quantity
from .fitting.nonlinear import best_curve, curve_measurements
from .fitting.result import Fit
from .fitting.user_model import UserModel, require_same_curve


def fit_curve(
    model: Callable[..., ArrayLike],
    x: ArrayLike,
    y: ArrayLike,
    guess: ArrayLike | Mapping[str, float],
    *,
    y_err: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    y_cov: ArrayLike | None = None,
    counts: bool = False,
    fixed: Mapping[str, float] | None = None,
    bounds: Mapping[str, tuple[float, float]] | None = None,
) -> Fit:
    """Fit y = `model(x, *params)` by least squares, going downhill from a guess.

    The errors treat the model as linear near the best fit. Intervals, tests and bands do not: they
    follow the likelihood, and may be lopsided or open. Raises ValueError if the fit does not
    converge, or if the data cannot determine a parameter. Where there are several minima, as for a
    period, the guess decides which is found.

    Parameters
    ----------
    model : function
        Takes an array x, then the parameters, whose names the fit keeps. Returns an (n,) array.
        A parameter that has a default keeps it, unless `guess` gives it a value.
        Write a fixed origin into it, not `x.mean()`, which would move with every new x.
    x : (n,) or (n, d) array
    guess : dict, or (p,) array
        A rough value for each parameter that is not fixed: by name, or in order.
    y_err, weights, y_cov
        As for `fit_line`.
    counts : bool
        y holds counts of independent events, and the model gives their mean. The fit is then by
        the Poisson likelihood, which unlike errors of √y is right for small counts too.
    fixed : dict, optional
        Values of parameters that are not to be fitted. They are not in `params`.
    bounds : dict, optional
        (lowest, highest) for some of the parameters, such as `{"width": (0, np.inf)}`.

    Examples
    --------
    >>> def power_law(x, scale, power):
    ...     return scale * x**power
    >>> fit = fit_curve(power_law, [1, 2, 3, 4], [3, 12, 27, 48], guess=[1, 1])
    >>> fit.names, fit.params.round(6)
    (('scale', 'power'), array([3., 2.]))
    """
    curve = UserModel(model, guess, fixed, bounds)
    data = curve_measurements(x, y, y_err, weights, y_cov, counts, len(curve.names), several=True)
    with np.errstate(all="ignore"):
        undefined = ~np.isfinite(curve(data.x, curve.guess))
        formula = curve if curve.is_pointwise(data.x) else partial(curve.among, data.x)
    inputs.refuse(undefined, y, "model(x, *guess)", "non-finite value", "Try another guess.")

    # Gauss–Newton: with J the Jacobian and e the residuals, solve J δ ≈ e, step by δ, and repeat.
    # At the best fit, the covariance is s² (JᵀJ)⁻¹.
    refit = partial(fit_curve, model, counts=counts, fixed=fixed, bounds=bounds)
    names, guesses = curve.names, [curve.guess]
    fit = best_curve("Curve", names, data, formula, None, guesses, refit, counts, curve.bounds)
    return replace(fit, refit=partial(_refit_from_best, fit, curve), fixed=curve.fixed)


def _refit_from_best(fit: Fit, curve: UserModel, x: Array, y: Array, **errors: Array) -> Fit:
    """On these rows alone, the parameters must mean what they did on all of them."""
    require_same_curve(curve(x, fit.params), fit.predict(x))
    return fit.refit(x, y, dict(zip(fit.names, fit.params, strict=True)), **errors)


def fit_exponential(
    x: ArrayLike,
    y: ArrayLike,
    *,
    y_err: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    y_cov: ArrayLike | None = None,
    counts: bool = False,
) -> Fit:
    """Fit y = amplitude * exp(-rate * x). It needs no guess, and y may have either sign.

    A negative rate is growth. The amplitude is the value at x = 0. If that is so far from the data
    that no float can hold it, it is NaN; the rate, predictions and bands are still right. The
    options are those of `fit_curve`.

    Examples
    --------
    >>> fit_exponential([0, 1, 2, 3], [8, 4, 2, 1]).params.round(4)
    array([8.    , 0.6931])
    """
    data = curve_measurements(x, y, y_err, weights, y_cov, counts, parameters=2)
    # Fit y = height * exp(-rate * (x - origin)), with the origin among the data. The amplitude is
    # then that curve at x = 0.
    origin, height, rate = exponential_start(data.x, data.y, data.precision())
    formulas = partial(_exponential, origin), partial(_exponential_jacobian, origin)
    names, guesses = ("amplitude", "rate"), [np.array([height, rate])]
    refit = partial(fit_exponential, counts=counts)
    fit = best_curve("Exponential curve", names, data, *formulas, guesses, refit, counts)

    rows = np.arange(2)
    reported = Quantity(rows, partial(_at_zero, origin), partial(_at_zero_jacobian, origin))
    model = Curve(*formulas, fit.params, _at_zero(origin, rows, fit.params), reported)
    return replace(fit, model=model)


def fit_logistic(
    x: ArrayLike,
    y: ArrayLike,
    *,
    y_err: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    y_cov: ArrayLike | None = None,
) -> Fit:
    """Fit the growth curve y = ceiling / (1 + exp(-(x - midpoint) / width)). It needs no guess.

    A negative width is a falling curve. For outcomes that are yes or no, use `fit_yes_no`. If the
    data stop before the plateau, the ceiling's interval may be open: they set no upper limit.

    Examples
    --------
    >>> fit_logistic([1, 2, 3, 4, 5], [1, 2.5, 5, 7.5, 9]).params.round(4)
    array([10.    ,  3.    ,  0.9102])
    """
    data = curve_measurements(x, y, y_err, weights, y_cov, counts=False, parameters=3)
    guesses = logistic_starts(data.x, data.y, data.precision())  # the best of many trial shapes
    names = "ceiling", "midpoint", "width"
    return best_curve(
        "Logistic curve", names, data, _logistic, _logistic_jacobian, guesses, fit_logistic
    )


def _exponential(origin: float, x: Array, params: Array) -> Array:
    height, rate = params
    return height * np.exp(-rate * (x - origin))


def _exponential_jacobian(origin: float, x: Array, params: Array) -> Array:
    height, rate = params
    shape = np.exp(-rate * (x - origin))
    return np.array([shape, -height * (x - origin) * shape]).T


def _factor_to_zero(origin: float, rate: float) -> float:
    """The curve at x = 0 over its height at the origin; NaN if a float could not hold that."""
    return math.exp(rate * origin) if abs(rate * origin) < 600 else math.nan


def _at_zero(origin: float, rows: Array, params: Array) -> Array:
    """The amplitude and the rate, from the height at the origin and the rate."""
    height, rate = params
    return np.array([height * _factor_to_zero(origin, rate), rate])[rows]


def _at_zero_jacobian(origin: float, rows: Array, params: Array) -> Array:
    height, rate = params
    factor = _factor_to_zero(origin, rate)
    return np.array([[factor, height * origin * factor], [0, 1]])[rows]


def _logistic(x: Array, params: Array) -> Array:
    ceiling, midpoint, width = params
    return ceiling * expit((x - midpoint) / width)  # expit(z) is 1 / (1 + exp(-z))


def _logistic_jacobian(x: Array, params: Array) -> Array:
    ceiling, midpoint, width = params
    z = (x - midpoint) / width
    shape = expit(z)
    by_midpoint = shape * (shape - 1) * (ceiling / width)
    return np.array([shape, by_midpoint, by_midpoint * z]).T
