"""Profile likelihood: the least and greatest value of a quantity, among the fits that are allowed.

A fit is allowed if its cost, -2 ln L, is within t² of the least. We step from the best fit in the
direction that changes the quantity most for each unit of cost. After each step we fit again with
the quantity held, by adding its value to the data as one very precise measurement.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from . import newton
from .arrays import Array
from .newton import Likelihood, within_bounds

Formula = Callable[[Array, Array], Array]  # of some points and the parameters

LEAST_DAMPING = 1e-13
MAX_SEARCHES = 40  # to each side. Other points take the extremes of the fits that these found.


class Quantity(NamedTuple):
    """formula(points, parameters): a value for each point, and its derivatives."""

    points: Array
    formula: Formula
    jacobian: Formula

    @property
    def is_linear(self) -> bool:
        return self.formula is np.dot

    def values(self, params: Array) -> Array:
        return self.formula(self.points, params)

    def gradients(self, params: Array) -> Array:
        return self.jacobian(self.points, params)

    def only(self, row: int) -> "Quantity":
        return self._replace(points=self.points[[row]])


def limits(
    likelihood: Likelihood, best: Array, root: Array, quantity: Quantity, t: float
) -> tuple[Array, Array]:
    """(low, high) at each of the quantity's points. root @ root.T is the covariance of `best`."""
    low = high = quantity.values(best)
    for row in _distinct_rows(quantity.gradients(best) @ root):
        for sign in -1, 1:
            search = Search(likelihood, best, quantity.only(row), sign, t)
            params, is_open = search.maximum()
            values = quantity.values(params)
            low, high = np.fmin(low, values), np.fmax(high, values)
            if is_open:
                (high if sign > 0 else low)[row] = sign * math.inf
            if search.has_pole(params, root):
                low[row], high[row] = -math.inf, math.inf
    return low, high


def _distinct_rows(gradients: Array) -> list[int]:
    """Points whose gradients have nearly the same direction reach their limits at the same fit."""
    if len(gradients) <= 10:
        return list(range(len(gradients)))
    directions = np.nan_to_num(gradients / np.linalg.norm(gradients, axis=1, keepdims=True))
    rows = np.linspace(0, len(directions) - 1, 6).astype(int).tolist()
    cosines = np.where(directions.any(axis=1), (directions @ directions[rows].T).max(axis=1), 1)
    while cosines.min() < 0.996 and len(rows) < MAX_SEARCHES:
        rows.append(int(cosines.argmin()))
        cosines = np.maximum(cosines, directions @ directions[rows[-1]])
    return rows


class Proposal(NamedTuple):
    move: Array  # to the best fit with the present value, and then `length` times `direction`
    direction: Array  # raises the value by its standard `error`
    error: float
    length: float
    score: float  # along `direction`, the cost grows by about 2 score length + length²
    damping_rows: Array  # added to the data, to hold each parameter near where it is
    least_damping: float  # that would make a difference


@dataclass
class Search:
    """For the upper limit of `sign` times a quantity that has one point."""

    likelihood: Likelihood
    best: Array
    quantity: Quantity
    sign: int
    t: float

    def value(self, params: Array) -> float:
        return self.sign * self.quantity.values(params)[0]

    def gradient(self, params: Array) -> Array:
        return self.sign * self.quantity.gradients(params)[0]

    def maximum(self) -> tuple[Array, bool]:
        """The allowed fit with the greatest value, and whether the value can grow without limit."""
        cost, allowed = self.likelihood.cost, self.t**2
        least, first = cost(self.best), self.value(self.best)
        params, excess, value, damping = self.best, 0.0, first, LEAST_DAMPING
        for _ in range(400):
            step = self._propose(params, allowed - excess, damping)
            if step is None or damping > 1e6:
                return params, False
            trial = within_bounds(self.likelihood, params + step.move)
            near = cost(trial) < least + max(excess, allowed) + 25
            if near and abs(step.length) < 1e-3:
                return trial, False
            if near and (self.value(trial) - value) * step.length >= 0:
                trial = self._refit_with_value_held(trial, step)
            new_excess, new_value = cost(trial) - least, self.value(trial)
            if not (near and (new_value - value) * step.length >= 0):
                damping = max(4 * damping, step.least_damping)
                continue

            params, damping = trial, max(damping / 5, LEAST_DAMPING)
            change, gain = abs(new_excess - excess), new_value - value
            if step.length > 0 and change < 1e-3 * min(allowed - new_excess, new_excess):
                # The cost has levelled off. The value may have done so too, or be running away.
                return params, bool(gain * new_excess > 10 * change * (new_value - first))
            excess, value = new_excess, new_value
        return params, excess < 0.9 * allowed

    def has_pole(self, params: Array, root: Array) -> bool:
        """Whether the value jumps through infinity on the way here, as a ratio can."""
        cost, value, best = self.likelihood.cost, self.value, self.best
        direction = self.gradient(params) @ root
        step, first = self.t * root @ direction / np.linalg.norm(direction), value(best)
        for end in best + step, best - step:
            near = best + 1e-6 * (end - best)
            side, change = np.sign(value(near) - first), value(end) - first
            if side * change < 0:  # it has turned back: bisect, to where it changes sides
                for _ in range(30):
                    middle = (near + end) / 2
                    same_side = side * (value(middle) - first) > 0
                    near, end = (middle, end) if same_side else (near, middle)
                allowed = cost(end) < cost(best) + self.t**2
                if allowed and abs(value(end) - first) > 1e4 * abs(change):
                    return True
        return False

    def _propose(self, params: Array, spare_cost: float, damping: float) -> Proposal | None:
        """The step that spends the spare cost on raising the value; None if nothing raises it."""
        # A valley can curve away from a straight step. Levenberg's damping shortens the step
        # along the valley, and leaves alone the directions that the data fix well.
        jacobian, residuals = newton.compressed(*self.likelihood.linearised(params))
        damping_rows = damping * np.diag(np.linalg.norm(jacobian, axis=0) + 1e-150)
        rows, gradient = np.vstack([jacobian, damping_rows]), self.gradient(params)
        targets = np.append(residuals, np.zeros_like(params))
        if not np.isfinite(rows).all():
            return None
        lengths = np.hypot.reduce(rows)
        _, sizes, axes = np.linalg.svd(rows / lengths, full_matrices=False)
        error = float(np.hypot.reduce(axes @ (gradient / lengths) / sizes, initial=0))
        if not 0 < error < math.inf:
            return None
        with_value, bounds = np.vstack([rows, 1e4 * gradient / error]), self.likelihood.bounds
        held = newton.gauss_newton_step(with_value, np.append(targets, 0), params, bounds)[0]
        raised = newton.gauss_newton_step(with_value, np.append(targets, 1e4), params, bounds)[0]
        if gradient @ (raised - held) < 1e-9 * error:  # a bound is in the way
            return None
        direction = (raised - held) / np.linalg.norm(rows @ (raised - held))
        score = float((rows @ held - targets) @ (rows @ direction))
        length = math.sqrt(max(score**2 + spare_cost, 0)) - score
        move = held + length * direction
        return Proposal(move, direction, error, length, score, damping_rows, sizes[-1])

    def _refit_with_value_held(self, start: Array, step: Proposal) -> Array:
        error = 0.1 * abs(self.gradient(start) @ step.direction) or step.error
        target = self.value(start) + 0.1 * error * step.score  # the data will drag it back so far

        def evaluate(params: Array) -> tuple[float, Callable[[], newton.Step]]:
            residual = (target - self.value(params)) / error

            def find_step() -> newton.Step:
                jacobian, residuals = self.likelihood.linearised(params)
                rows = np.vstack([jacobian, step.damping_rows, self.gradient(params) / error])
                targets = np.concatenate([residuals, np.zeros_like(params), [residual]])
                return newton.gauss_newton_step(rows, targets, params, self.likelihood.bounds)

            return float(self.likelihood.cost(params) + residual**2), find_step

        return within_bounds(self.likelihood, newton.minimise(evaluate, start, 1e-3, 10).params)
