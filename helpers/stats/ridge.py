"""Ridge regression: least squares with a price on large coefficients."""

from __future__ import annotations

from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from ._numerics.arrays import Array
from ._numerics.bases import Predictors
from ._numerics.least_squares import QR, Design, ridge_by_rows
from .fitting.frozen import frozen, read_only
from .fitting.least_squares import check_size, parameter_names, qr_factors
from .fitting.models import LinearModel
from .fitting.result import Fit
from .measurements import measurements


def fit_ridge(X: ArrayLike, y: ArrayLike, penalty: float, *, standardize: bool = True) -> RidgeFit:
    """Minimise Σ residual² + penalty * Σ coefficient². The intercept is not penalised.

    The penalty is a Gaussian prior on the coefficients. Errors and intervals describe the
    posterior, so they are credible intervals and not confidence intervals: if the true coefficients
    are larger than that prior expects, they hold them far less often than they say. Choose the
    penalty with `fit.cross_validate()`.

    Parameters
    ----------
    X : (n, d) array or DataFrame
        As for `fit_linear`, but columns may be dependent, and may outnumber the rows.
    y : (n,) array
    penalty : float
        λ, which scikit-learn calls alpha. 0 gives ordinary least squares.
    standardize : bool
        True penalises the coefficients of the columns scaled to SD 1 (with divisor n), so that
        units do not matter. Either way, `params` are for X as it was given.

    Examples
    --------
    >>> fit_ridge([-1, 0, 1], [1, 3, 5], penalty=2, standardize=False).params.round(6)
    array([3., 1.])
    """
    data = measurements(X, y, x_name="X", several=True)
    penalty = inputs.number(penalty, "penalty")
    if penalty < 0:
        raise ValueError(f"penalty cannot be negative, but is {penalty:g}.")
    n, names = len(data.y), parameter_names(data)
    check_size(n, len(names), penalised=penalty > 0)
    x = data.x.reshape(n, -1)
    if standardize:
        for k in np.flatnonzero(x[0] == x[-1]):
            inputs.varies(x[:, k], f"Column {names[k + 1]!r}", "it cannot be standardised")

    # b = (XᵀX + D)⁻¹Xᵀy, where the diagonal matrix D holds each coefficient's penalty.
    design = Design(basis := Predictors.of(x), x, data.y)
    scales = (x - basis.centre).std(axis=0) if standardize else np.ones(x.shape[1])
    penalties = np.append(0, penalty * scales**2)
    if n < len(names) and (wide := ridge_by_rows(design, penalty, scales)):
        (b, effective_params), qr = wide, None  # the same b, sooner
    else:
        qr = qr_factors(design, names, penalties)  # XᵀX + D = RᵀR
        b = qr.r_inverse @ qr.qty
        effective_params = len(names) - float(penalties @ np.vecdot(qr.r_inverse, qr.r_inverse))

    rss, dof = design.residual_squares(b, qr, float(penalties @ b**2)), n - effective_params
    variance = data.noise_variance(rss, dof)
    b[0] += design.level
    return RidgeFit(
        title=f"Ridge regression, penalty {penalty:.4g}",
        names=names,
        data=data,
        model=LinearModel(basis, b, np.append(b[0] - basis.centre @ b[1:], b[1:])),
        cov_root=partial(_posterior_root, design, penalties, qr, variance),
        rss=rss,
        dof=dof,
        noise_variance=variance,
        refit=partial(fit_ridge, penalty=penalty, standardize=standardize),
        penalty=penalty,
        effective_params=effective_params,
    )


def _posterior_root(design: Design, penalties: Array, qr: QR | None, variance: float) -> Array:
    """It waits until it is needed: with many columns, it is most of the work."""
    return variance**0.5 * (qr or design.qr(penalties)).r_inverse


@frozen
class RidgeFit(Fit):
    """Also has `penalty`, and `effective_params`: the hat matrix's trace, which `dof` uses."""

    penalty: float
    effective_params: float

    is_least_squares = False
    interval_name = "95% credible interval, given the prior"

    @cached_property
    def leverage(self) -> Array:
        return read_only(self._errors(self.model.at(self.x)) ** 2 / (self.noise_variance or np.nan))
