"""What `fit_gp` returns: a process whose errors allow for having been tuned.

The formula for a prediction's variance takes the kernel, the noise and the mean as known. The data
allow other values of them too, and each gives its own prediction and variance. So we average

    variance + (that prediction − the best prediction)²

over those values, each weighted by its posterior probability.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import ArrayLike

from .._numerics.arrays import Array
from .._numerics.bases import Predictors
from .._numerics.gp.likelihood import MarginalLikelihood
from .._numerics.gp.posterior import Ensemble
from .._numerics.gp.scales import Scales
from ..fitting.summary import frame
from ..significance import critical_value
from .kernels import Kernel
from .process import GaussianProcess, Mean, mean_at
from .trend import Trend

if TYPE_CHECKING:
    import pandas as pd


class TunedProcess(GaussianProcess):
    """A `GaussianProcess` whose errors include those of its kernel, noise and mean."""

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        y_err: ArrayLike | None,
        start: Mean,
        best: MarginalLikelihood,
        scales: Scales,
    ) -> None:
        """`best` was fitted to y − `start`, which is the given mean or a first `Trend`."""
        self._start, self._best, self._scales = start, best, scales
        self._trend = start if isinstance(start, Trend) and len(best.trend) else None
        if y_err is None:
            y_err = (np.exp(best.logs[-1]) ** 2 + best.jitter) ** 0.5
        mean = start
        if self._trend:
            trend = Trend(self._trend.centre, self._trend.coefficients + best.trend)
            mean = trend if len(best.trend) > 1 else trend.coefficients.item()
        kernel = cast(Kernel, best.data.form.with_values(iter(np.exp(best.logs).tolist())))
        super().__init__(kernel, x, y, y_err=y_err, mean=mean)

    def to_frame(self, level: float = 0.95) -> pd.DataFrame:
        """What was tuned, a row for each name, in the columns value, error, low and high.

        `value` is the most likely value. `low` to `high` holds `level` of the posterior, and is
        stretched to reach `value` if that lies outside. It is often lopsided, so quote it rather
        than `error`, which is half the width of the 68% interval. A sum or product of kernels
        names its parts as attributes: "right.period" is ``gp.kernel.right.period``.
        """
        z, tail = critical_value(level, np.inf), (1 - level) / 2
        tuned = {h.name: h.value for h in self.kernel.hyperparameters() if h.role != "fixed"}
        if self._best.data.noise is None:
            tuned["y_err"] = self.y_err[0]
        quantiles = np.exp(self._ensemble.quantiles([tail, 0.1587, 0.8413, 1 - tail])).T
        rows = {}
        for (name, value), (low, below, above, high) in zip(tuned.items(), quantiles, strict=True):
            rows[name] = value, (above - below) / 2, min(low, value), max(high, value)
        for name, value, error in self._trend_rows():
            rows[name] = value, error, value - z * error, value + z * error
        return frame(list(rows), list(rows.values()))

    @cached_property
    def _ensemble(self) -> Ensemble:
        return Ensemble(self._best, self._scales)

    def _with_tuning_error(self, variance: Array, new: Array, mean: Array) -> Array:
        basis = self._trend.basis(new) if self._trend else np.empty((len(new), 0))
        estimate, points = mean - mean_at(self._start, new), new.reshape(len(new), -1)
        return self._ensemble.squared_error(estimate, points, basis, joint=variance.ndim == 2)

    def _new_errors(self, x: ArrayLike, y_err: ArrayLike | None, n: int) -> Array | None:
        if y_err is None and self._best.data.noise is None:
            logs, weights = self._ensemble.members
            y_err = np.sqrt(weights @ np.exp(2 * logs[:, -1]) + self._best.jitter)
        return super()._new_errors(x, y_err, n)

    def _trend_rows(self) -> Iterable[tuple[str, float, float]]:
        """The name, value and error of the constant, or of the intercept and the slopes."""
        if not self._trend:
            return []
        d, to_origin = len(self._trend.centre), Predictors(self._trend.centre).conversion()
        values = to_origin @ (self._trend.coefficients + self._best.trend)
        covariance = to_origin @ self._ensemble.trend_covariance(self._best.trend) @ to_origin.T
        slopes = ["slope"] if d == 1 else [f"slope[{j}]" for j in range(d)]
        names = ["intercept", *slopes] if d else ["mean"]
        return zip(names, values, np.sqrt(covariance.diagonal()), strict=True)
