"""A process whose errors allow for what was tuned."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from .._numerics.arrays import Array
from .kernels import Kernel
from .process import GaussianProcess, Mean


class TunedProcess(GaussianProcess):
    """A process whose errors include that of its overall level."""

    def __init__(
        self,
        kernel: Kernel,
        x: ArrayLike,
        y: ArrayLike,
        *,
        y_err: ArrayLike,
        mean: Mean,
        mean_is_tuned: bool,
    ) -> None:
        self._mean_is_tuned = mean_is_tuned
        super().__init__(kernel, x, y, y_err=y_err, mean=mean)

    def _with_tuning_error(self, variance: Array, new: Array, mean: Array) -> Array:
        joint = variance.ndim == 2
        if self._mean_is_tuned:
            # Ordinary kriging: the constant makes up a share 1 − kᵀ C⁻¹ 1 of the prediction.
            ones = np.ones(len(self._r))
            share = 1 - self._C.products(ones, new.reshape(len(new), -1)).k_Cinv_r
            extra = share / self._C.quadratic_form(ones[:, None]).item() ** 0.5
        else:
            # No data can show that y follows a given mean more closely than their weighted
            # average is known. With a tuned mean, the formula above already ensures as much.
            least = 1 / np.sum(self.y_err**-2.0) if self.y_err.all() else 0.0
            extra = np.sqrt(np.maximum(least - (variance.diagonal() if joint else variance), 0))
        return variance + (np.outer(extra, extra) if joint else extra**2)
