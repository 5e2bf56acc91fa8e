"""Fits that have an intercept and a slope, with x exact or uncertain."""

from __future__ import annotations

import math
from typing import Any

from numpy.typing import ArrayLike

from .. import inputs
from .._numerics.arrays import Array
from .frozen import frozen
from .result import Fit

NAMES = "intercept", "slope"


@frozen
class FitWithSlope(Fit):
    """A fit whose parameters are named "intercept" and "slope"."""

    @property
    def slope(self) -> float:
        return self._named(self.params, "slope")

    @property
    def slope_err(self) -> float:
        return self._named(self.errors, "slope")

    @property
    def intercept(self) -> float:
        """0 for a line through the origin."""
        return 0.0 if self.names == ("slope",) else self._named(self.params, "intercept")

    @property
    def intercept_err(self) -> float:
        """NaN for a line through the origin, whose intercept was not fitted."""
        return math.nan if self.names == ("slope",) else self._named(self.errors, "intercept")

    def _named(self, values: Array, name: str) -> float:
        if name not in self.names:
            raise AttributeError(f"This fit has no single {name}: see its .names and .params.")
        return values.item(self.names.index(name))


@frozen
class LineFit(FitWithSlope):
    """A fitted straight line, y = intercept + slope * x."""


@frozen
class SymmetricLineFit(LineFit):
    """A line for which x is uncertain too, so that y alone has no likelihood, AIC or BIC."""

    log_likelihood = math.nan
    is_least_squares = False


@frozen
class ErrorsInBothFit(SymmetricLineFit):
    """Such a line, where the errors of both coordinates are known."""

    york_errors: Array  # (2,), by York's published formula. They run small when x is very noisy.

    def prediction_interval(
        self,
        x: ArrayLike,
        level: float = 0.95,
        *,
        y_err: ArrayLike | None = None,
        weight: ArrayLike | None = None,
        x_err: ArrayLike | None = None,
        xy_corr: ArrayLike | None = None,
    ) -> tuple[Any, Any]:
        """(low, high) for the y of a *new point* measured at each x, whose x has an error too.

        Its errors are those of the fitted points, if they were all alike. For an exact x, give
        `x_err=0`.
        """
        given = {"y_err": y_err, "x_err": x_err, "xy_corr": xy_corr}
        y_sd, x_sd, corr = (
            self._of_new_points(x, name, value, getattr(self.data, name))
            for name, value in given.items()
        )
        for name, sd in ("y_err", y_sd), ("x_err", x_sd):
            inputs.errors(sd, name, len(sd), allow_zero=True)
        inputs.correlations(corr, "xy_corr", len(corr))
        shift = self.slope * x_sd
        variance = (y_sd - corr * shift) ** 2 + (1 - corr**2) * shift**2 + self._scatter_variance
        return super().prediction_interval(x, level, y_err=variance**0.5, weight=weight)

    @property
    def _scatter_variance(self) -> float:
        """That of true values about the line, which a new point shares."""
        return 0.0
