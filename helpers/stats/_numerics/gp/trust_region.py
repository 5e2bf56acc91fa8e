"""Find a local maximum of the likelihood by Newton's method, within bounds and a trust region.

With the curvature known, this takes about half of the evaluations that L-BFGS needs. Step halving,
as in `newton`, would not do: the likelihood has long flat ridges, where a full step is enormous.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from scipy.linalg import lapack

from ..arrays import Array
from .likelihood import MarginalLikelihood
from .solvers import TooLarge

TOLERANCE = 1e-5  # in log likelihood, of which 0.5 is one standard error in the hyperparameters
MAX_STEPS = 500

Point = TypeVar("Point", bound=MarginalLikelihood)


class SearchRegion(NamedTuple):
    """For each log hyperparameter: its limits, and the size of a step that is large but safe."""

    low: Array
    high: Array
    unit: Array

    def clip(self, logs: Array) -> Array:
        return np.minimum(np.maximum(logs, self.low), self.high)

    def size(self, step: Array) -> float:
        return max(map(abs, (step / self.unit).tolist()))


def maximise(
    current: Point, bounds: SearchRegion, known: Sequence[Point] = (), tolerance: float = TOLERANCE
) -> Point:
    """The local maximum uphill; or a lower point, once it cannot beat a `known` maximum."""
    gradient, curvature = current.derivatives()
    radius, too_large = 1.0, 0
    for _ in range(MAX_STEPS):
        logs = current.logs
        free = np.where(gradient > 0, logs < bounds.high, logs > bounds.low) * bounds.unit
        step = free * _newton_step(gradient * free, curvature * free * free[:, None], radius)
        predicted, size = step @ (gradient - curvature @ step / 2), bounds.size(step)
        target = bounds.clip(logs + step)
        if predicted < tolerance:
            current.logs = target if size < 0.01 else logs  # a last small step needs no evaluation
            return current
        for other in known:
            far_below = current.value + 10 * predicted + 2 < other.value
            same_maximum = current.value < other.value and bounds.size(target - other.logs) < 0.15
            if far_below or same_maximum:
                return current
        try:
            trial = current.at(target)
            gain = trial.value - current.value
        except np.linalg.LinAlgError:
            gain = -np.inf
        except TooLarge:
            if (too_large := too_large + 1) > 2:  # no overshoot, then: the maximum is out of reach
                raise
            gain = -np.inf
        radius = size / 3 if gain < predicted / 4 else min(2.0, max(radius, 2 * size))
        if gain > 0:
            current, previous = trial, gradient
            gradient, estimate = current.derivatives()
            near = size < 0.3  # then what was learnt on the way is better than a fresh estimate
            curvature = _bfgs(curvature, target - logs, previous - gradient) if near else estimate
    raise RuntimeError(
        f"fit_gp did not converge in {MAX_STEPS} steps; it got as far as {current.kernel}. "
        "Try a kernel with fewer parts."
    )


def _newton_step(gradient: Array, curvature: Array, radius: float) -> Array:
    """The step to the top of the parabola, cut short along each axis to the trust radius."""
    values, axes, _ = lapack.dsyev(curvature)
    along = gradient @ axes
    values = np.maximum(values, 1e-12)
    return axes @ (along / np.maximum(values, np.abs(along) / radius))


def _bfgs(curvature: Array, step: Array, change: Array) -> Array:
    """Make the curvature agree with how much the gradient really fell over the last step."""
    expected = curvature @ step
    actual, predicted = change @ step, expected @ step
    if predicted <= 0:
        return curvature
    if actual < predicted / 5:  # Powell's damping keeps the curvature positive
        share = 0.8 * predicted / (predicted - actual)
        change, actual = share * change + (1 - share) * expected, predicted / 5
    return curvature + change * change[:, None] / actual - expected * expected[:, None] / predicted
