"""How badly a curve fits, as a sum of squares that stands for -2 ln L."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from . import differences
from .arrays import Array
from .differences import Function
from .newton import Bounds


@dataclass(frozen=True)
class CurveLikelihood:
    """That of a curve: χ² for Gaussian noise, or the deviance for counts.

    `whiten` divides by the errors. It is None for counts, whose errors follow from the curve.
    """

    curve: Function
    jacobian: Function | None
    y: Array
    whiten: Callable[[Array], Array] | None
    bounds: Bounds | None = None
    noise: float = 1.0  # the SD of a whitened residual

    @property
    def size(self) -> float:
        """The length of the whitened y."""
        whitened = self.whiten(self.y) if self.whiten else np.sqrt(self.y)
        return float(np.linalg.norm(whitened)) or 1.0

    def with_steps(self, steps: Array) -> "CurveLikelihood":
        return replace(self, jacobian=partial(differences.jacobian, self._curve_or_nan, steps))

    def scaled_curve(self, params: Array) -> Array:
        """The curve in units of its errors. It is smooth even where a mean count reaches zero."""
        fitted = self._curve_or_nan(params)
        return self.whiten(fitted) if self.whiten else fitted / np.sqrt(self.y + 1)

    def residuals(self, params: Array) -> Array:
        """Their squares add up to the cost."""
        fitted = self._curve_or_nan(params)
        if self.whiten:
            return self.whiten(self.y - fitted) / self.noise
        return np.sign(self.y - fitted) * np.sqrt(poisson_deviances(self.y, fitted))

    def cost(self, params: Array) -> float:
        residuals = self.residuals(params)
        return float(residuals @ residuals)

    def linearised(self, params: Array) -> tuple[Array, Array]:
        assert self.jacobian is not None
        fitted, jacobian = self._curve_or_nan(params), self.jacobian(params)
        if self.whiten:
            return self.whiten(jacobian) / self.noise, self.whiten(self.y - fitted) / self.noise
        sd = np.sqrt(np.maximum(fitted, 1e-100))
        return jacobian / sd[:, None], (self.y - fitted) / sd

    def _curve_or_nan(self, params: Array) -> Array:
        try:
            return self.curve(params)
        except (ValueError, ArithmeticError):  # as math.log raises, outside its domain
            return np.full(len(self.y), math.nan)


def poisson_deviances(counts: Array, means: Array) -> Array:
    """2 [y ln(y / μ) - (y - μ)] at each point, in a form that keeps its digits near y = μ."""
    from scipy.special import xlog1py

    means = np.where(means >= 0, np.maximum(means, 1e-100), math.nan)
    return 2 * np.maximum(xlog1py(counts, (counts - means) / means) - (counts - means), 0)
