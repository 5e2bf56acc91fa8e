"""How well a model fits its data: residuals, χ², R², criteria, and each point's influence."""

from __future__ import annotations

import math
from functools import cached_property
from typing import Any

import numpy as np

from .._numerics.arrays import Array, qr_triangle
from ..measurements import Data
from .frozen import frozen, read_only
from .models import Model


def _measured(field: str, doc: str) -> Any:
    return property(lambda fit: read_only(getattr(fit.data, field)), doc=doc)


@frozen
class FittedData:
    """The half of a `Fit` that needs no errors of the parameters."""

    data: Data
    model: Model
    dof: float  #: Degrees of freedom: points less parameters.
    rss: float = math.nan  # Σ weight * residual², if that measures the fit
    noise_variance: float = 1.0  # of a point of weight 1; estimated, unless the errors are known
    total_err: Array | None = None  # each residual's known SD, where that is not just y_err

    x = _measured("x", "The predictor, (n,), or predictors, (n, d).")
    y = _measured("y", "The outcome, (n,).")
    y_err = _measured("y_err", "The known errors of y, (n,), or None.")
    x_err = _measured("x_err", "The known errors of x, (n,), or None.")
    weights = _measured("weights", "The relative weights, (n,), or None.")
    exposure = _measured("exposure", "What each count was counted over, (n,), or None.")
    x_label = property(lambda fit: fit.data.x_label, doc="The name of x's column, or 'x'.")
    y_label = property(lambda fit: fit.data.y_label, doc="The name of y's column, or 'y'.")

    @cached_property
    def residuals(self) -> Array:
        """y less its fitted value, (n,)."""
        exposure = 1 if self.exposure is None else self.exposure
        return read_only(self.y - exposure * self._function(self.x))

    @property
    def chi2(self) -> float:
        """Σ (residual / error)², where the errors are known."""
        return math.nan if self.y_err is None else self.rss

    @property
    def chi2_pvalue(self) -> float:
        """The chance of a χ² this large, if the model and the error bars are right."""
        from scipy.special import chdtrc

        return float(chdtrc(self.dof, self.chi2)) if self.dof > 0 else math.nan

    @property
    def residual_sd(self) -> float:
        """The scatter about the fit, in y's unit; with weights, that of a point of mean weight."""
        return math.sqrt(self.rss / self.dof / self._weights.mean()) if self.dof > 0 else math.nan

    @property
    def r_squared(self) -> float:
        """The share of y's variation about its (weighted) mean that the fit explains."""
        ones, spread = self._whiten(np.ones(len(self.y))), self._whiten(self.y - self.y[0])
        total = np.sum((spread - ones * (ones @ spread) / (ones @ ones)) ** 2)
        if total == 0:
            return 1.0 if self.rss == 0 else math.nan
        return float(1 - self.rss / total)

    @property
    def log_likelihood(self) -> float:
        """The Gaussian log likelihood at its maximum, constants included."""
        n, root = len(self.y), self.data.y_cov_root
        precisions = self._weights if root is None else root.diagonal() ** -2
        normalisation = float(np.log(precisions / (2 * math.pi)).sum())
        if self.y_err is not None:
            return (normalisation - self.rss) / 2
        return (normalisation - n * math.log(self.rss / n) - n) / 2 if self.rss else math.inf

    @property
    def aic(self) -> float:
        """Akaike's criterion, 2k - 2 ln L. As in R, k counts an estimated noise level."""
        return 2 * self._parameter_count - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        """The Bayesian criterion, k ln n - 2 ln L. Lower is better, as for `aic`."""
        return self._parameter_count * math.log(len(self.y)) - 2 * self.log_likelihood

    @cached_property
    def leverage(self) -> Array:
        """How far each point pulls the fit to itself, from 0 to 1: the hat matrix's diagonal.

        With `y_cov`, it is the variance of each fitted value as a share of that point's own.
        """
        jacobian = self._jacobian()
        jacobian = jacobian[:, jacobian.any(axis=0)]
        r = qr_triangle(self._whiten(jacobian))
        leverage = self._weights * np.sum((jacobian @ np.linalg.inv(r)) ** 2, axis=1)
        return read_only(np.where(leverage > 1 - 1e-12, 1.0, leverage))

    @cached_property
    def standardized_residuals(self) -> Array:
        """Each residual over its own SD, σ √(1 - leverage); NaN where that is zero."""
        variance = self.noise_variance / self._weights * (1 - self.leverage)
        return read_only(self.residuals / np.sqrt(np.where(variance > 0, variance, np.nan)))

    @cached_property
    def cooks_distance(self) -> Array:
        """How far the fit moves when each point is left out; NaN at a leverage of 1.

        It is exact for least squares with independent errors and a linear model, and otherwise a
        first approximation.
        """
        z, h = self.standardized_residuals * self._share_of_weight, self.leverage
        return read_only(z**2 / h.sum() * h / (1 - h))

    def _function(self, x: Array) -> Array:
        return self.model.at(x).values(self.model.working)

    def _jacobian(self) -> Array:
        """The derivatives of the fitted values by the working parameters."""
        return self.model.at(self.x).gradients(self.model.working)

    def _whiten(self, values: Array) -> Array:
        return self.data.whiten(values) if self.total_err is None else (values.T / self.total_err).T

    @cached_property
    def _weights(self) -> Array:
        weights = self.data.precision() if self.total_err is None else self.total_err**-2
        return np.ones(len(self.y)) if weights is None else weights

    @property
    def _share_of_weight(self) -> Array | float:
        """The share of its full weight that the fit gave each point."""
        return 1.0

    @property
    def _parameter_count(self) -> float:
        """How many numbers were estimated, for `aic` and `bic`."""
        return len(self.y) - self.dof + (self.y_err is None and self.total_err is None)
