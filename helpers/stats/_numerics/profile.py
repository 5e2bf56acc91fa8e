"""Profile likelihood: the least and greatest value of a quantity, among the fits that are allowed.

A fit is allowed if its cost, -2 ln L, is within t² of the least. We walk from the best fit in the
direction that changes the quantity most for each unit of cost. After each step we fit again with
the quantity held, by adding its value to the data as one very precise measurement.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from . import newton
from .arrays import Array
from .newton import Likelihood

Formula = Callable[[Array, Array], Array]  # of some points and the parameters

LEAST_DAMPING = 1e-13
MAX_WALKS = 40  # to each side. Other points take the extremes of the fits that these walks found.


def limits(
    likelihood: Likelihood,
    best: Array,
    root: Array,
    points: Array,
    formula: Formula,
    jacobian: Formula,
    t: float,
) -> tuple[Array, Array]:
    """(low, high) of formula(points, params). root @ root.T is the covariance of `best`."""
    low = high = formula(points, best)
    for row in _distinct_rows(jacobian(points, best) @ root):
        for sign in -1, 1:
            value = partial(_signed, formula, points[[row]], sign)
            gradient = partial(_signed, jacobian, points[[row]], sign)
            params, is_open = _walk(likelihood, best, value, gradient, t)
            values = formula(points, params)
            low, high = np.fmin(low, values), np.fmax(high, values)
            if is_open:
                (high if sign > 0 else low)[row] = sign * math.inf
            if _has_pole(likelihood, best, value, gradient(params) @ root, root, t):
                low[row], high[row] = -math.inf, math.inf
    return low, high


def _signed(formula: Formula, point: Array, sign: int, params: Array) -> Array:
    return sign * formula(point, params)[0]


def _distinct_rows(gradients: Array) -> list[int]:
    """Points whose gradients have nearly the same direction reach their limits at the same fit."""
    if len(gradients) <= 10:
        return list(range(len(gradients)))
    directions = np.nan_to_num(gradients / np.linalg.norm(gradients, axis=1, keepdims=True))
    rows = np.linspace(0, len(directions) - 1, 6).astype(int).tolist()
    likeness = np.where(directions.any(axis=1), (directions @ directions[rows].T).max(axis=1), 1)
    while likeness.min() < 0.996 and len(rows) < MAX_WALKS:
        rows.append(int(likeness.argmin()))
        likeness = np.maximum(likeness, directions @ directions[rows[-1]])
    return rows


def _walk(
    likelihood: Likelihood, best: Array, value: Callable, gradient: Callable, t: float
) -> tuple[Array, bool]:
    """The allowed fit with the greatest value, and whether the value can grow without limit."""
    least, first = likelihood.cost(best), value(best)
    params, excess, here, damping = best, 0.0, first, LEAST_DAMPING
    for _ in range(400):
        # A valley can curve away from a straight step. Levenberg's damping shortens the step
        # along the valley, and leaves alone the directions that the data fix well.
        jacobian, residuals = newton.compressed(*likelihood.linearised(params))
        brake = damping * np.diag(np.linalg.norm(jacobian, axis=0) + 1e-150)
        spare = t**2 - excess
        step = _step(jacobian, brake, residuals, gradient(params), params, likelihood.bounds, spare)
        if step is None or damping > 1e6:
            return params, False
        trial = _inside(likelihood, params + step.move)
        near = likelihood.cost(trial) < least + max(excess, t**2) + 25
        if near and abs(step.length) < 1e-3:
            return trial, False
        if near and (value(trial) - here) * step.length >= 0:
            error = 0.1 * abs(gradient(trial) @ step.rise) or step.error
            target = value(trial) + 0.1 * error * step.pull  # the data will drag it back so far
            held = partial(_with_measurement, likelihood, brake, value, gradient, target, error)
            trial = _inside(likelihood, newton.minimise(held, trial, 1e-3, 10).params)
        new_excess, there = likelihood.cost(trial) - least, value(trial)
        if not (near and (there - here) * step.length >= 0):
            damping = max(4 * damping, step.least_damping)
            continue

        params, damping = trial, max(damping / 5, LEAST_DAMPING)
        change = abs(new_excess - excess)
        if step.length > 0 and change < 1e-3 * min(t**2 - new_excess, new_excess):
            # The cost has levelled off. The value may have done so too, or be running away.
            return params, bool((there - here) * new_excess > 10 * change * (there - first))
        excess, here = new_excess, there
    return params, excess < 0.9 * t**2


class Step(NamedTuple):
    move: Array  # to the best fit with the present value, and then `length` times `rise`
    rise: Array  # raises the value by its standard `error`
    error: float
    length: float
    pull: float  # along `rise`, the cost grows by about 2 pull length + length²
    least_damping: float  # that would make a difference


def _step(
    jacobian: Array,
    brake: Array,
    residuals: Array,
    gradient: Array,
    params: Array,
    bounds: newton.Bounds | None,
    spare: float,
) -> Step | None:
    """The step that spends the `spare` cost on raising the value; None if nothing raises it."""
    rows, targets = np.vstack([jacobian, brake]), np.append(residuals, np.zeros(len(brake)))
    if not np.isfinite(rows).all():
        return None
    lengths = np.hypot.reduce(rows)
    _, sizes, axes = np.linalg.svd(rows / lengths, full_matrices=False)
    error = float(np.hypot.reduce(axes @ (gradient / lengths) / sizes, initial=0))
    if not 0 < error < math.inf:
        return None
    with_value = np.vstack([rows, 1e4 * gradient / error])
    hold, raised = (
        newton.gauss_newton_step(with_value, np.append(targets, goal), params, bounds)[0]
        for goal in (0, 1e4)
    )
    if gradient @ (raised - hold) < 1e-9 * error:  # a bound is in the way
        return None
    rise = (raised - hold) / np.linalg.norm(rows @ (raised - hold))
    pull = float((rows @ hold - targets) @ (rows @ rise))
    length = math.sqrt(max(pull**2 + spare, 0)) - pull
    return Step(hold + length * rise, rise, error, length, pull, sizes[-1])


def _has_pole(
    likelihood: Likelihood, best: Array, value: Callable, direction: Array, root: Array, t: float
) -> bool:
    """Whether the value jumps through infinity along this direction, as a ratio can."""
    step, first = t * root @ direction / np.linalg.norm(direction), value(best)
    for end in best + step, best - step:
        near = best + 1e-6 * (end - best)
        side, change = np.sign(value(near) - first), value(end) - first
        if side * change < 0:  # it has turned back: close in on the place where it changes sides
            for _ in range(30):
                middle = (near + end) / 2
                near, end = (middle, end) if side * (value(middle) - first) > 0 else (near, middle)
            allowed = likelihood.cost(end) < likelihood.cost(best) + t**2
            if allowed and abs(value(end) - first) > 1e4 * abs(change):
                return True
    return False


def _with_measurement(
    likelihood: Likelihood,
    brake: Array,
    value: Callable,
    gradient: Callable,
    target: float,
    error: float,
    params: Array,
) -> tuple[float, Callable[[], newton.Step]]:
    miss = (target - value(params)) / error

    def step() -> newton.Step:
        jacobian, residuals = likelihood.linearised(params)
        rows = np.vstack([jacobian, brake, gradient(params) / error])
        targets = np.concatenate([residuals, np.zeros(len(brake)), [miss]])
        return newton.gauss_newton_step(rows, targets, params, likelihood.bounds)

    return likelihood.cost(params) + miss**2, step


def _inside(likelihood: Likelihood, params: Array) -> Array:
    return np.clip(params, *likelihood.bounds) if likelihood.bounds else params
