"""The likelihood of a line with intrinsic scatter, through points with errors in both coordinates.

The true x is Gaussian, with mean μ and variance τ². The true y is Gaussian about the line, with
variance s². A measured point is then Gaussian too, and its likelihood is p(x) p(y | x).
The parameters are the line's height at x = 0, its slope, s², μ and τ².
"""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from . import newton
from .arrays import Array

BOUNDS = np.array([-np.inf, -np.inf, 0, -np.inf, 0]), np.full(5, np.inf)


@dataclass(frozen=True)
class ScatterLikelihood:
    x: Array
    y: Array
    x_var: Array
    y_var: Array
    xy_cov: Array
    bounds = BOUNDS

    def maximum(self, chi2_slope: float) -> Array | None:
        """The likeliest parameters, if there are any. `chi2_slope` is the best without scatter."""
        (xx, xy), (_, yy) = np.cov(self.x, self.y)
        x_mean, y_mean = self.x.mean(), self.y.mean()
        # There can be one local maximum with scatter and one without, so start on both sides.
        starts = [
            [y_mean - b * x_mean, b, s2, x_mean, xx] for b, s2 in [(xy / xx, yy), (chi2_slope, 0)]
        ]
        search = partial(newton.minimise, partial(newton.gauss_newton, self), max_steps=500)
        with np.errstate(all="ignore"):
            ends = [search(np.array(start), 1e-16) for start in starts]
        found = [end for end in ends if end.decrement < 1e-6 and end.params[4] > 1e-6 * xx]
        return np.clip(min(found, key=lambda end: end.cost).params, *BOUNDS) if found else None

    def cost(self, params: Array) -> float:
        parts = self._gaussians(params)
        return float(sum(r @ (r / var) + np.log(var).sum() for r, var, _, _ in parts))

    def linearised(self, params: Array) -> tuple[Array, Array]:
        """Fisher scoring: each Gaussian gives rows for its mean, and rows for its variance."""
        rows, residuals = [], []
        for residual, var, by_mean, by_var in self._gaussians(params):
            z = residual / np.sqrt(var)
            rows += [np.array(by_mean) / np.sqrt(var), np.array(by_var) / (math.sqrt(2) * var)]
            residuals += [z, (z * z - 1) / math.sqrt(2)]
        return np.hstack(rows).T, np.concatenate(residuals)

    def _gaussians(self, params: Array) -> list[tuple[Array, Array, list[Array], list[Array]]]:
        """Of x and of y given x: residuals, variances, and derivatives of mean and variance."""
        height, slope, scatter_var, centre, true_var = params
        offset, measured_var = self.x - centre, true_var + self.x_var
        # By this much, y's slope on the measured x is less than that on the true x.
        attenuation = (slope * self.x_var - self.xy_cov) / measured_var
        residuals = self.y - height - slope * self.x + attenuation * offset
        variance = scatter_var + self.y_var + attenuation * slope * true_var
        variance -= self.xy_cov * (slope - attenuation)

        zero, one, ratio = np.zeros_like(offset), np.ones_like(offset), offset / measured_var
        by_mean = [one, centre + true_var * ratio, zero, attenuation, attenuation * ratio]
        by_variance = [zero, 2 * true_var * attenuation, one, zero, attenuation**2]
        return [
            (offset, measured_var, [zero, zero, zero, one, zero], [zero, zero, zero, zero, one]),
            (residuals, variance, by_mean, by_variance),
        ]
