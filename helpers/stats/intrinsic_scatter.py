"""The most likely line when the true points scatter about it, and both coordinates have errors.

The true x are taken to be Gaussian, with a mean and a variance that are fitted too. Leaving out
this model of the true x would bias the slope.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtr, chdtrc, chdtri, stdtr

from . import inputs
from ._numerics.arrays import Array, qr_triangle
from ._numerics.scatter_likelihood import ScatterLikelihood
from .fitting.frozen import frozen, read_only
from .fitting.lines import NAMES, ErrorsInBothFit
from .fitting.models import LinearModel, Quantity, line_through, linear
from .fitting.result import Fit
from .measurements import Data
from .significance import Significance


def line_with_scatter(
    data: Data, origin: int, chi2_slope: float, refit: Callable[..., Fit]
) -> ScatterLineFit:
    """`chi2_slope` is the best slope without scatter, and `origin` the row to measure from."""
    x, y, n = data.x - data.x[origin], data.y - data.y[origin], len(data.y)
    x_var, y_var, xy_cov = data.error_covariances()
    likelihood = ScatterLikelihood(x, y, x_var, y_var, xy_cov)
    best = likelihood.maximum(chi2_slope)
    if best is None:
        raise ValueError(
            "The fit with scatter did not converge: the errors in x explain nearly all of its "
            "spread, which leaves the slope undetermined."
        )
    intercept, slope, scatter_var, *_ = best
    variance = y_var + slope**2 * x_var - 2 * slope * xy_cov + scatter_var

    # The errors of the line and of s², whatever the true x. The error of s is how far it rises
    # when s² rises by its own error, which stays finite at s = 0.
    r = qr_triangle(likelihood.linearised(best)[0][:, ::-1])
    root = np.linalg.inv(r[2:, 2:])[::-1] * math.sqrt(n / (n - 2))
    scatter = math.sqrt(scatter_var)
    root[2] /= math.sqrt(scatter_var + math.hypot(*root[2])) + scatter

    line = line_through(data.x[origin], data.y[origin] + intercept, slope)
    working, params = np.append(line.working, scatter), np.append(line.params, scatter)
    return ScatterLineFit(
        title="Line with errors in x and y, and intrinsic scatter",
        names=(*NAMES, "scatter"),
        data=data,
        model=LineAndScatter(line.basis, working, params),
        cov_root=root,
        rss=float(np.sum((y - intercept - slope * x) ** 2 / variance)),
        dof=n - 3,
        interval_dof=n - 2,
        york_errors=read_only(np.full(2, math.nan)),
        total_err=np.sqrt(variance),
        refit=refit,
    )


@dataclass
class LineAndScatter(LinearModel):
    """A line with a third parameter, which does not move it."""

    def at(self, x: Array) -> Quantity:
        return linear(np.pad(super().at(x).points, [(0, 0), (0, 1)]))

    def reported(self) -> Quantity:
        matrix = np.eye(3)
        matrix[:2, :2] = self.basis.conversion()
        return linear(matrix)


@frozen
class ScatterLineFit(ErrorsInBothFit):
    """A line with intrinsic scatter. Its χ² counts the scatter, so it cannot test the fit."""

    @property
    def scatter(self) -> float:
        """The SD in y of the true points about the line."""
        return float(self.params[2])

    @property
    def scatter_err(self) -> float:
        return float(self.errors[2])

    @property
    def chi2_pvalue(self) -> float:
        return math.nan

    def test(self, name: str, value: float = 0.0) -> Significance:
        """Two-sided test that the named parameter equals `value`; by χ² for the scatter."""
        if name != "scatter":
            return super().test(name, value)
        value, (squares, from_errors) = inputs.number(value, "value"), self._variance_parts()
        chi2 = squares / (from_errors + value**2) if from_errors or value else math.inf
        # A fitted scatter of 0 is no evidence against a true one of 0, however small χ² is.
        below = chdtr(self._t_dof, chi2) if value > self.scatter else 0.5
        pvalue = 2 * float(min(chdtrc(self._t_dof, chi2), below))
        return Significance(f"scatter = {value:g}", "χ²", chi2, pvalue)

    def _variance_parts(self) -> tuple[float, float]:
        """(S, V) such that S / (V + true scatter²) follows χ² with n - 2 degrees of freedom.

        V is the variance that the errors add to a typical point. With no errors this is exact.
        """
        variance_err = self.scatter_err * (2 * self.scatter + self.scatter_err)
        total = variance_err * math.sqrt(self._t_dof / 2)
        return len(self.y) * total, max(total - self.scatter**2, 0.0)

    @property
    def _scatter_variance(self) -> float:
        """For new points. The most likely scatter divides by n, and this by n - 2."""
        squares, from_errors = self._variance_parts()
        return squares / self._t_dof - from_errors

    def _limits(self, quantity: Quantity, values: Array, t: float) -> tuple[Array, Array]:
        """The scatter's own interval is lopsided, and stops at zero. A derived one holds it too."""
        low, high = super()._limits(quantity, values, t)
        tail, (squares, from_errors) = stdtr(self._t_dof, -t), self._variance_parts()
        variances = squares / chdtri(self._t_dof, [tail, 1 - tail]) - from_errors
        limits = np.sqrt(variances.clip(0))
        if quantity.is_linear:
            is_scatter = quantity.points[:, 2] == 1
            low[is_scatter], high[is_scatter] = limits
            return low, high
        line = self.model.working[:2]
        ends = [quantity.values(np.append(line, limit)) for limit in limits]
        return np.fmin.reduce([low, *ends]), np.fmax.reduce([high, *ends])
