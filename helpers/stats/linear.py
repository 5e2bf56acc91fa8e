"""Models that are linear in their parameters: several predictors, and polynomials."""

from __future__ import annotations

from functools import partial

from numpy.typing import ArrayLike

from . import inputs
from ._numerics.bases import Powers, Predictors
from .fitting.least_squares import (
    check_size,
    linear_fit,
    parameter_names,
    qr_factors,
    weighted_design,
)
from .fitting.result import Fit
from .measurements import measurements


def fit_linear(
    X: ArrayLike,
    y: ArrayLike,
    *,
    y_err: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    y_cov: ArrayLike | None = None,
    intercept: bool = True,
) -> Fit:
    """Fit y = intercept + b₁x₁ + b₂x₂ + … by least squares.

    Parameters
    ----------
    X : (n, d) array or DataFrame
        One column per predictor, with no column of ones. The parameters take a DataFrame's
        column names, or else are "x1", "x2", …, after "intercept".
    y : (n,) array
    y_err, weights, y_cov, intercept
        As for `fit_line`.

    Examples
    --------
    >>> fit = fit_linear([[0, 0], [1, 0], [0, 1], [1, 1]], [1, 3, 4, 6])
    >>> fit.names, fit.params.round(6)
    (('intercept', 'x1', 'x2'), array([1., 2., 3.]))
    """
    data = measurements(X, y, y_err, weights, y_cov, x_name="X", several=True)
    names = parameter_names(data, intercept)
    check_size(len(data.y), len(names))

    # The design matrix X has the columns 1, x₁, x₂, … If X = QR, the best b solves R b = Qᵀy.
    design = weighted_design(Predictors.of(data.x, data.precision(), intercept), data)
    qr = qr_factors(design, names)
    b = qr.r_inverse @ qr.qty

    refit = partial(fit_linear, intercept=intercept)
    return linear_fit(Fit, "Linear regression", names, data, design, qr, b, refit)


def fit_polynomial(
    x: ArrayLike,
    y: ArrayLike,
    degree: int,
    *,
    y_err: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    y_cov: ArrayLike | None = None,
) -> Fit:
    """Fit y = b₀ + b₁x + b₂x² + … by least squares.

    The parameters come lowest power first, named "intercept", "x", "x^2", … Use `predict` to
    evaluate the curve: it stays accurate far from x = 0, where summing the powers does not.

    Parameters
    ----------
    x, y : (n,) arrays
    degree : int
        The highest power.
    y_err, weights, y_cov
        As for `fit_line`.

    Examples
    --------
    >>> fit_polynomial([0, 1, 2, 3], [1, 4, 9, 16], 2).params
    array([1., 2., 1.])
    """
    data, degree = measurements(x, y, y_err, weights, y_cov), inputs.whole_number(degree, "degree")
    check_size(len(data.y), degree + 1)
    if degree:
        inputs.varies(data.x, "x")
    names = ("intercept", "x", *[f"x^{k}" for k in range(2, degree + 1)])[: degree + 1]

    # The design matrix X has the columns 1, x, x², … If X = QR, the best b solves R b = Qᵀy.
    design = weighted_design(Powers.of(data.x, data.precision(), degree), data)
    qr = qr_factors(design, names)
    b = qr.r_inverse @ qr.qty

    refit = partial(fit_polynomial, degree=degree)
    return linear_fit(Fit, f"Polynomial of degree {degree}", names, data, design, qr, b, refit)
