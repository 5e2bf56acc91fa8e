"""The log likelihood as a function of the log hyperparameters, with its gradient and curvature."""

from __future__ import annotations

import math
from typing import NamedTuple, Self

import numpy as np
from scipy.linalg import lapack

from ..arrays import Array
from .covariance import Covariance
from .solvers import factorise, noise_floor


class TrainingSet(NamedTuple):
    """What stays the same while the hyperparameters are tuned."""

    form: Covariance
    x: Array  # (n, d)
    columns: Array  # y less its mean, and then the basis of any trend that is to be fitted
    noise: Array | None  # known variances; if None, log y_err is the last hyperparameter


class MarginalLikelihood:
    """The log likelihood, `value`, at one choice of `logs`, with the best trend for that choice."""

    def __init__(self, data: TrainingSet, logs: Array) -> None:
        self.data, self.logs = data, logs
        n, values = len(data.x), np.exp(logs).tolist()
        self.kernel = data.form.with_values(iter(values))
        self.jitter = noise_floor(self.kernel, data.x)
        noise = np.full(n, values[-1] ** 2) if data.noise is None else data.noise
        self.solver = factorise(self.kernel, data.x, noise + self.jitter)

        self.sums = self.solver.quadratic_form(data.columns)
        chi2, trend = _eliminate_trend(self.sums, 1)
        self.trend = trend[:, 0]
        self.value = -(chi2.item() + self.solver.log_det + n * math.log(2 * math.pi)) / 2

    def at(self, logs: Array) -> Self:
        return type(self)(self.data, logs)

    def derivatives(self) -> tuple[Array, Array]:
        """The gradient, ½ αᵀ dC α − ½ tr(C⁻¹ dC) with α = C⁻¹ r, and the downward curvature.

        The curvature is the "average information", ½ (dCᵢ α)ᵀ C⁻¹ (dCⱼ α): the mean of the true
        and the expected curvature, less terms that average to zero. It is never negative, and
        costs next to nothing once the gradient is known.
        """
        y, basis = self.data.columns[:, 0], self.data.columns[:, 1:]
        alpha, dC_alpha, traces, trace = self.solver.derivatives(y - basis @ self.trend)
        if self.jitter > 1e-6 * self.solver.noise.min():  # it moves with the amplitudes
            at_zero = self.kernel.evaluate(np.zeros((self.data.x.shape[1], 1, 1)), True)
            d_jitter = np.ravel(at_zero[1:]) * self.jitter / self.kernel.variance
            dC_alpha, traces = dC_alpha + np.outer(d_jitter, alpha), traces + d_jitter * trace
        if self.data.noise is None:
            d_noise = 2 * math.exp(2 * self.logs[-1])
            dC_alpha = np.concatenate([dC_alpha, [d_noise * alpha]])
            traces = np.concatenate([traces, [d_noise * trace]])
        sums = self.solver.quadratic_form(np.concatenate([dC_alpha, basis.T]).T)
        self.alpha = alpha
        del self.solver  # it may be huge, and is not needed again
        return (dC_alpha @ alpha - traces) / 2, _eliminate_trend(sums, len(traces))[0] / 2


def _eliminate_trend(sums: Array, k: int) -> tuple[Array, Array]:
    """Regress the first k columns on the rest: the residuals' products, and the coefficients."""
    if len(sums) == k:
        return sums, sums[k:]
    coefficients = lapack.dposv(sums[k:, k:], sums[k:, :k])[1]
    return sums[:k, :k] - sums[:k, k:] @ coefficients, coefficients
