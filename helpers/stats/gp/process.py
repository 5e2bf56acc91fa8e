"""A Gaussian process: a prior over functions, conditioned on measurements.

With K the kernel's matrix of the measured points, C = K + diag(y_err²), r = y − mean, and k the
kernel between those points and a new one:

    prediction      mean + kᵀ C⁻¹ r
    its variance    k(0) − kᵀ C⁻¹ k
    log likelihood  −½ (rᵀ C⁻¹ r + log det C + n log 2π)
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from .. import inputs
from .._numerics.arrays import Array
from .._numerics.gp.solvers import factorise_as_given
from ..measurements import Data, measurements
from .draws import Seed, draw
from .kernels import Kernel

Mean = float | Callable[[Array], ArrayLike]


@dataclass(frozen=True, eq=False)
class Prediction:
    """The function's `mean` and `sd` at each new point; `sd_observed` adds the noise."""

    mean: Array
    sd: Array
    _y_err: Array | None = field(repr=False)

    @property
    def sd_observed(self) -> Array:
        """The standard deviation of a new measurement."""
        if self._y_err is None:
            raise ValueError(
                "The points have unequal errors, so a new measurement's error is not known. "
                "Give it: predict(x, y_err=...)."
            )
        return np.hypot(self.sd, self._y_err)


class GaussianProcess:
    """The process with exactly this kernel, noise and mean. `fit_gp` tunes them instead.

    Parameters
    ----------
    kernel : Kernel
        From `helpers.kernels`.
    x : (n,) or (n, d) array
    y : (n,) array
    y_err : float or (n,) array
        Standard deviations (not variances) of y. With 0 the process passes through the points.
    mean : float or function of x
        What the prediction returns to, far from the data.

    Attributes
    ----------
    log_likelihood : float
        The log of the probability density of y under the prior.
    kernel, mean, x, y, y_err, x_label, y_label
        What was given. `y_err` is always (n,), and the labels are the names of pandas columns.

    Notes
    -----
    The limit is 10,000 points, with two exceptions. One Matérn kernel with one column of x takes a
    million, in time that grows as n. A smooth kernel (RBF or Periodic) takes many more if its
    length is not far below the range of x.

    Up to 40 points, no jitter is ever added. With more, and only if rounding makes the matrix
    singular, errors are raised to about a millionth of the amplitude; the process is refused if
    that moves the curve off the points.

    Examples
    --------
    >>> from helpers import kernels
    >>> x = np.array([1, 3, 5, 6, 7, 8])
    >>> gp = GaussianProcess(kernels.RBF(), x, x * np.sin(x))
    >>> gp
    GaussianProcess(RBF(length=1, amplitude=1), 6 points, y_err=0, mean=0)
    >>> print(f"{gp.predict(2).mean:.4f} ± {gp.predict(2).sd:.4f}")
    0.9855 ± 0.5879
    """

    def __init__(
        self,
        kernel: Kernel,
        x: ArrayLike,
        y: ArrayLike,
        *,
        y_err: ArrayLike = 0.0,
        mean: Mean = 0.0,
    ) -> None:
        self._kernel = checked_kernel(kernel)
        data = checked_data(x, y, 0.0 if y_err is None else y_err)
        self.x, self.y, self.y_err = data.x, data.y, np.asarray(data.y_err)
        self.x_label, self.y_label, self._columns = data.x_label, data.y_label, data.columns
        for array in (self.x, self.y, self.y_err):
            array.flags.writeable = False
        if isinstance(mean, str):
            raise ValueError('mean must be a number or a function of x. "linear" is for fit_gp.')
        self._mean = mean if callable(mean) else inputs.number(mean, "mean")

        data = without_repeats(data)
        n, noise = len(data.y), np.square(np.asarray(data.y_err))
        self._r = data.y - mean_at(self.mean, data.x)
        self._C = factorise_as_given(kernel, data.x.reshape(n, -1), noise)  # K + diag(y_err²)
        chi2 = self._C.quadratic_form(self._r[:, None]).item()  # rᵀ C⁻¹ r
        self.log_likelihood = float(-(chi2 + self._C.log_det + n * np.log(2 * np.pi)) / 2)
        if (raised := self._C.noise > noise).any():
            self._require_interpolation(data.x[raised], data.y[raised], noise[raised])

    def predict(self, x: ArrayLike, *, y_err: ArrayLike | None = None) -> Prediction:
        """The function at new points: `.mean`, `.sd` and, for a new measurement, `.sd_observed`.

        `y_err` is the new measurement's own error, which is needed only if the data's are unequal.
        One number for x gives numbers back.
        """
        new = inputs.new_points(x, self.x, self._columns)
        # C is the covariance of the data, r is y less the prior's mean, and k is the kernel
        # between the data and a new point.
        terms = self._C.products(self._r, new.reshape(len(new), -1))
        mean = mean_at(self.mean, new) + terms.k_Cinv_r  # m + kᵀ C⁻¹ r
        variance = terms.prior_variance - terms.k_Cinv_k  # A² − kᵀ C⁻¹ k

        sd = np.sqrt(self._with_tuning_error(variance.astype(float), new, mean).clip(0))
        noise = self._new_errors(x, y_err, len(new))
        keep = 0 if np.ndim(x) == 0 else slice(None)
        return Prediction(mean[keep], sd[keep], None if noise is None else noise[keep])

    def sample(self, x: ArrayLike, n: int, rng: Seed = None) -> Array:
        """Draw n functions that agree with the data, without noise, one per row: (n, len(x))."""

        def mean_and_covariance(new: Array) -> tuple[Array, Array]:
            terms = self._C.products(self._r, new.reshape(len(new), -1), joint=True)
            mean = mean_at(self.mean, new) + terms.k_Cinv_r
            covariance = terms.prior_variance - terms.k_Cinv_k
            return mean, self._with_tuning_error(covariance.astype(float), new, mean)

        return draw(mean_and_covariance, inputs.new_points(x, self.x, self._columns), n, rng)

    @property
    def kernel(self) -> Kernel:
        return self._kernel

    @property
    def mean(self) -> Mean:
        return self._mean

    def __repr__(self) -> str:
        low, high = self.y_err.min(), self.y_err.max()
        y_err = f"{low:.3g}" if low == high else f"{low:.3g} to {high:.3g}"
        mean = "a function" if callable(self.mean) else f"{self.mean:.3g}"
        return f"GaussianProcess({self.kernel}, {len(self.y)} points, y_err={y_err}, mean={mean})"

    def _with_tuning_error(self, variance: Array, new: Array, mean: Array) -> Array:
        """Nothing was tuned here, so there is nothing to add. `fit_gp`'s result adds more."""
        return variance

    def _new_errors(self, x: ArrayLike, y_err: ArrayLike | None, n: int) -> Array | None:
        """The errors of n new measurements: as given, or else the one that all the data share."""
        if y_err is None:
            return np.full(n, self.y_err[0]) if np.ptp(self.y_err) == 0 else None
        if n > 1:
            inputs.same_rows(x=x, y_err=y_err)
        return inputs.errors(y_err, "y_err", n, allow_zero=True)

    def _require_interpolation(self, x: Array, y: Array, noise: Array) -> None:
        """Noise at the level of rounding errors is harmless only if the curve still hits y."""
        floor = self._C.noise.min() ** 0.5
        largest_residual = np.abs(self.predict(x).mean - y).max()
        if largest_residual > max(1e-4 * np.abs(self._r).max(), 6 * noise.max() ** 0.5):
            raise ValueError(
                f"{self.kernel} is too smooth to pass through these points to within y_err: "
                f"rounding errors alone act like a y_err of {floor:.1g}. Give a larger y_err, or "
                "call fit_gp with none. A mean function that takes out a large trend also helps."
            )


def checked_kernel(kernel: Kernel) -> Kernel:
    if not isinstance(kernel, Kernel):
        raise TypeError(
            "kernel must be a kernel with its brackets, such as kernels.RBF(length=2.0), "
            f"not a {type(kernel).__name__}."
        )
    return kernel


def checked_data(x: ArrayLike, y: ArrayLike, y_err: ArrayLike | None) -> Data:
    """As for any fit, except that errors may be zero."""
    data = measurements(x, y, several=True)
    if y_err is None:
        return data
    inputs.same_rows(x=x, y=y, y_err=y_err)
    return data._replace(y_err=inputs.errors(y_err, "y_err", len(data.y), allow_zero=True))


def without_repeats(data: Data) -> Data:
    """Keep one copy of each exact point: a second says nothing new, or contradicts the first."""
    if data.y_err is None or data.y_err.all():
        return data
    exact = np.flatnonzero(data.y_err == 0)
    _, first, group = np.unique(data.x[exact], axis=0, return_index=True, return_inverse=True)
    original = exact[first[group.ravel()]]
    if (clash := np.flatnonzero(data.y[exact] != data.y[original])).size:
        one, other = original[clash[0]], exact[clash[0]]
        raise ValueError(
            f"The same x, {data.x[one]}, is repeated with different y ({data.y[one]} and "
            f"{data.y[other]}) and no noise. No function passes through both: give y_err."
        )
    keep = data.y_err > 0
    keep[original] = True
    return data._replace(x=data.x[keep], y=data.y[keep], y_err=data.y_err[keep])


def mean_at(mean: Mean, x: Array) -> Array | float:
    if callable(mean):
        return inputs.per_point(mean(x.copy()), "mean(x)", len(x))
    return inputs.number(mean, "mean")
