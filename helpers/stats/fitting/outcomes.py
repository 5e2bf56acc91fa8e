"""Fits to counts and to yes/no outcomes, whose scatter follows from their mean."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlogy

from .. import inputs
from .._numerics.arrays import Array
from .._numerics.curve_likelihood import poisson_deviances
from ..significance import critical_value
from .frozen import frozen
from .lines import FitWithSlope


@frozen
class OutcomeFit(FitWithSlope):
    """`predict` and the band give a probability, or an expected count for unit exposure."""

    mean_of: Callable[[Array], Array] | None = None  # of the line η, if the model is that line

    r_squared = residual_sd = math.nan
    is_linear = False

    @property
    def deviance(self) -> float:
        """Twice the log likelihood lost against a model that fits every point exactly."""
        return -2 * self.log_likelihood

    def _function(self, x: Array) -> Array:
        values = super()._function(x)
        with np.errstate(over="ignore"):
            return self.mean_of(values) if self.mean_of else values

    def _jacobian(self) -> Array:
        # For both families, the mean's derivative by η is the outcome's variance.
        return super()._jacobian() / (self._weights[:, None] if self.mean_of else 1)

    def _band(self, points: Array, t: float) -> tuple[Array, Array]:
        # Made for η and then carried over, so that it never leaves the possible range.
        low, high = self._limits(self.model.at(points), super()._function(points), t)
        with np.errstate(over="ignore"):
            return (self.mean_of(low), self.mean_of(high)) if self.mean_of else (low, high)

    def _notes(self) -> list[str]:
        return [*super()._notes(), f"deviance {self.deviance:.2f}"]


@frozen
class YesNoFit(OutcomeFit):
    """A logistic regression. Intervals are normal."""

    dispersion = math.nan

    @property
    def log_likelihood(self) -> float:
        eta = self.model.at(self.x).values(self.model.working)
        return -float(np.logaddexp(0, (1 - 2 * self.y) * eta).sum())

    def prediction_interval(self, *arguments: Any, **options: Any) -> tuple[Any, Any]:
        raise ValueError("A new outcome is 0 or 1. Use predict for its chance of being 1.")


@frozen
class CountsFit(OutcomeFit):
    """A fit to counts. Its errors take their variance to be `noise_variance` times their mean."""

    @property
    def log_likelihood(self) -> float:
        """The Poisson log likelihood at its maximum, ln y! included."""
        from scipy.special import gammaln

        exact = xlogy(self.y, self.y) - self.y - gammaln(self.y + 1)
        return float(exact.sum()) - self.deviance / 2

    @property
    def deviance(self) -> float:
        return float(poisson_deviances(self.y, 1 / self._weights).sum())

    @property
    def dispersion(self) -> float:
        """Pearson's χ² per degree of freedom: near 1 if the counts are Poisson."""
        return self.rss / self.dof if self.dof > 0 else math.nan

    def prediction_interval(
        self,
        x: ArrayLike,
        level: float = 0.95,
        *,
        y_err: Any = None,
        weight: Any = None,
        exposure: ArrayLike | None = None,
    ) -> tuple[Any, Any]:
        """(low, high), both included, that holds a new count with at least this chance.

        If the fitted counts had unequal exposures, give the new one's `exposure`.
        """
        from scipy.stats import nbinom

        if y_err is not None or weight is not None:
            raise ValueError("A count's scatter follows from its mean: give no y_err or weight.")
        fitted = np.ones(1) if self.exposure is None else self.exposure
        exposure = self._of_new_points(x, "exposure", exposure, fitted)
        exposure = inputs.errors(exposure, "exposure", len(exposure))
        points, tail = self._points(x), (1 - inputs.confidence_level(level)) / 2
        rate = np.maximum(self._function(points), 1e-100)  # far away, a curve may reach zero
        error, t = self._errors(self.model.at(points)), critical_value(level, self._t_dof)
        mean, relative_error = exposure * rate, error if self.mean_of else error / rate
        # A Poisson count whose mean is uncertain, with a gamma distribution, is negative binomial.
        widening = (t / critical_value(level, math.inf)) ** 2
        excess = np.maximum(widening * (self.noise_variance + mean * relative_error**2) - 1, 1e-9)
        low, high = nbinom.ppf([[tail], [1 - tail]], mean / excess, 1 / (1 + excess))
        # Where the mean is very uncertain, that distribution has too short a tail.
        high = np.fmax(high, np.floor(exposure * self._band(points, t)[1]))
        return self._shaped(x, low), self._shaped(x, high)

    def _notes(self) -> list[str]:
        notes = super()._notes() + [f"dispersion {self.dispersion:.2f}"] * (self.dof > 0)
        widened = self.noise_variance > 1 and not self.original
        return notes + [f"errors widened by √{self.noise_variance:.3g}"] * widened
