"""Choose a Gaussian process's parameters by maximum likelihood."""

from __future__ import annotations

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .. import inputs
from .._numerics.arrays import Array
from .._numerics.gp.likelihood import TrainingSet
from .._numerics.gp.scales import Scales
from .._numerics.gp.search import global_maximum, with_plausible_noise
from .kernels import RBF, Kernel
from .process import Mean, checked_data, checked_kernel, mean_at, without_repeats
from .trend import least_squares_trend
from .tuned import TunedProcess

MAX_RANGE_RATIO = 30  # between columns that share a length; a map is seldom so long and thin


def fit_gp(
    x: ArrayLike,
    y: ArrayLike,
    *,
    y_err: ArrayLike | None = None,
    kernel: Kernel | None = None,
    mean: Mean | Literal["linear"] | None = None,
) -> TunedProcess:
    """The Gaussian process of greatest likelihood, with its kernel tuned to the data.

    The search starts from several guesses made from the data's own scales, so x and y may be in
    any units.

    Parameters
    ----------
    x : (n,) or (n, d) array
    y : (n,) array
    y_err : float or (n,) array, optional
        Known standard deviations of y, which may be 0. If not given, one value for all the points
        is tuned, and comes back as `y_err` of the result.
    kernel : Kernel, optional
        The form of the kernel: by default an RBF with one length for each column of x. All its
        parameters are tuned. Their given values are only one more guess, except that a period
        is looked for near the given one, which should be right to about 20%. A single length is
        shared by all the columns of x: for columns in different units give one each, as in
        ``Matern32(length=(1, 1))``.
    mean : float, function of x or "linear", optional
        If not given, a constant is tuned. With "linear", a straight line is: use it for data with
        a trend, above all to predict beyond them. A number or a function is taken as exact.

    Notes
    -----
    The prediction is that of the most likely hyperparameters. Its error is averaged over all that
    the data allow, so it includes the errors of the kernel's settings, the noise and the mean. The
    first `predict` works that out. `to_frame()` lists what was tuned, with intervals.

    The average needs a prior, which is broad and takes its scales from the data: log-uniform for
    a length, from about the spacing of x to a third of its range with tails beyond, and
    half-Cauchy for an amplitude or the noise.

    The likelihood can peak at zero noise, which no data can establish. A tuned noise that vanishes
    is raised until the log likelihood has fallen by ½.

    Examples
    --------
    >>> x = np.array([1, 3, 5, 6, 7, 8])
    >>> fit_gp(x, x * np.sin(x), y_err=0, mean=0).kernel
    RBF(length=1.68, amplitude=4.71)
    """
    data = without_repeats(checked_data(x, y, y_err))
    n = len(data.y)
    points = data.x.reshape(n, -1)
    form = RBF((1.0,) * points.shape[1]) if kernel is None else checked_kernel(kernel)
    tuned = sum(h.role != "fixed" for h in form.hyperparameters())
    if isinstance(mean, str) and mean != "linear":
        raise ValueError(f'mean must be a number, a function of x or "linear", not "{mean}".')
    terms = 1 if mean is None else 1 + points.shape[1] if isinstance(mean, str) else 0
    inputs.enough_points(n, tuned + (y_err is None) + terms)
    if (points == points[0]).all():
        raise ValueError("x is constant, so no length can be tuned.")
    _refuse_mixed_units(form, points)

    basis = np.empty((n, 0))
    if mean is None or isinstance(mean, str):
        mean = least_squares_trend(points, data.y, linear=terms > 1)
        basis = mean.basis(points)
    residuals = data.y - mean_at(mean, data.x)
    if data.y_err is None or not data.y_err.all():
        flat, name = (data.y, "y") if terms == 1 else (np.append(residuals, 0), "y − mean")
        inputs.varies(flat, name, "no amplitude can be tuned")

    order = np.lexsort([residuals, *points.T])
    if y_err is None:
        order = _without_copies(order, points, residuals)
    noise = None if data.y_err is None else data.y_err[order] ** 2
    training = TrainingSet(form, points[order], np.column_stack([residuals, basis])[order], noise)
    scales = Scales(training)
    best = with_plausible_noise(global_maximum(training, scales))
    return TunedProcess(x, y, y_err, mean, best, scales)


def _refuse_mixed_units(form: Kernel, points: Array) -> None:
    """A shared length would see only the widest column, and take the others' effect for noise."""
    shared = any(h.role == "length" and h.column is None for h in form.hyperparameters())
    if points.shape[1] == 1 or not shared:
        return
    ranges = np.ptp(points, axis=0)
    low, high = ranges[ranges > 0].min(), ranges.max()
    if high > MAX_RANGE_RATIO * low:
        raise ValueError(
            f"The columns of x have ranges from {low:.3g} to {high:.3g}, too unlike to share one "
            f"length. Give the kernel a length for each: length={(1,) * len(ranges)}."
        )


def _without_copies(order: np.ndarray, points: Array, y: Array) -> np.ndarray:
    """Skip repeated rows, if no repeat ever differs in y: they would "prove" a noise of zero."""
    repeat = (np.diff(points[order], axis=0) == 0).all(axis=1)
    if not repeat.any() or np.diff(y[order])[repeat].any():
        return order
    return order[np.append(True, ~repeat)]
