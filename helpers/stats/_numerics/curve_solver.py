"""Nonlinear least squares: SciPy searches, and Gauss–Newton steps prove that it has arrived."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import optimize

from . import differences, newton
from .arrays import EPSILON, Array
from .curve_likelihood import CurveLikelihood

MAX_ERROR = 0.03  # of the derivatives; if they are worse, the parameters are not determined


class Solution(NamedTuple):
    params: Array
    cost: float
    root: Array | None = None  # R⁻¹ of the weighted Jacobian; None if the search did not arrive
    steps: Array | None = None  # for derivatives, if the likelihood has no exact ones


def solve(likelihood: CurveLikelihood, guesses: Sequence[Array]) -> Solution:
    """The parameters with the least cost, downhill from the guesses."""
    best, rounding = Solution(guesses[0], math.inf), (1e-12 * likelihood.size) ** 2
    for params in _searches(likelihood, guesses):
        solution = _converge(likelihood, params)
        if solution.root is not None and solution.cost <= 1.002 * best.cost + rounding:
            return solution
        if solution.cost <= best.cost:
            best = solution
    return best


def _searches(likelihood: CurveLikelihood, guesses: Sequence[Array]) -> Iterator[Array]:
    """Ever more careful searches. Most fits need only the first."""
    size, exact = likelihood.size, likelihood.jacobian is not None
    if exact:  # a formula with exact derivatives also comes with good guesses
        yield from guesses
    elif not likelihood.bounds:  # with full_output, SciPy leaves the judging to us
        yield optimize.leastsq(likelihood.residuals, guesses[0], full_output=True, maxfev=5000)[0]
    units = np.where(guesses[0] == 0, 1, abs(guesses[0]))
    try:
        found = optimize.least_squares(
            lambda scaled: likelihood.residuals(scaled * units) / size,
            guesses[0] / units,
            jac="3-point",
            bounds=np.divide(likelihood.bounds or [[-np.inf], [np.inf]], units),
            x_scale="jac",
            ftol=1e-14,
            xtol=1e-14,
            gtol=None,
            max_nfev=30 if exact else 2000,
        )
    except ValueError:  # the model is undefined right beside a trial point
        yield guesses[0]
    else:
        yield found.x * units


def _converge(likelihood: CurveLikelihood, params: Array) -> Solution:
    """Fit the linearised model again and again, until the step is nothing beside the errors."""
    size, n, exact = likelihood.size, len(likelihood.y), likelihood.jacobian is not None
    steps, cost = None, likelihood.cost(params)
    error = 0.0  # the relative error of the derivatives
    for _ in range(4):
        if not exact:
            steps, error = differences.best_steps(likelihood.scaled_curve, params, size)
            likelihood = likelihood.with_steps(steps)
        before, evaluate = cost, partial(newton.gauss_newton, likelihood)
        precision, floor = (1e-8 + min(error, MAX_ERROR)) ** 2 / n, (4 * EPSILON * size) ** 2
        params, cost, decrement = newton.minimise(evaluate, params, precision * cost + floor)
        # After a long move, the steps and the tolerance must be found again.
        moved = decrement > 4 * precision * cost + floor if exact else before - cost > cost / n
        if not moved or (exact and decrement > precision * before + floor):
            break
    params = newton.within_bounds(likelihood, params)

    # Do the data determine every parameter?
    jacobian = newton.compressed(*likelihood.linearised(params))[0]
    lengths = np.linalg.norm(jacobian, axis=0)
    if not np.isfinite(scaled := jacobian / lengths).all():
        return Solution(params, cost)
    if exact and cost < (1e-8 * size) ** 2:  # with no noise, a runaway parameter fits perfectly too
        error = differences.best_steps(likelihood.scaled_curve, params, size)[1]
    if not error < MAX_ERROR or np.linalg.cond(scaled) > (1e10 if exact else 1e15):
        return Solution(params, cost)

    # Is the step that is left far smaller than the errors?
    root, noise = np.linalg.inv(jacobian), math.sqrt(cost / n)
    rounding = min(8 * EPSILON * (size + abs(params) @ lengths), 1e-3 * size)
    if math.sqrt(abs(decrement)) > (1e-4 + 3 * error) * noise + rounding:
        if exact or not _is_nearly_linear(likelihood, params, 0.1 * noise * root.T):
            return Solution(params, cost)
        params = _nelder_mead(likelihood, params, 0.1 * noise * root.T)
    return Solution(params, likelihood.cost(params), root, steps)


def _is_nearly_linear(likelihood: CurveLikelihood, params: Array, steps: Array) -> bool:
    slopes, bends = differences.chords(likelihood.scaled_curve, params, steps)
    return bool((np.vecdot(bends, bends) < 4 * np.vecdot(slopes, slopes)).all())


def _nelder_mead(likelihood: CurveLikelihood, params: Array, steps: Array) -> Array:
    """Finish without derivatives: a broken stick's best fit can lie on a corner of χ²."""

    def moved_by(move: Array) -> Array:
        return newton.within_bounds(likelihood, params + move @ steps)

    def cost(move: Array) -> float:
        return np.fmin(likelihood.cost(moved_by(move)), np.inf)

    for _ in range(5):  # a simplex can collapse early, so start it again
        simplex = np.eye(len(params) + 1, len(params), -1)
        options = {"initial_simplex": simplex, "xatol": 1e-4, "fatol": np.inf, "adaptive": True}
        move = optimize.minimize(cost, simplex[0], method="Nelder-Mead", options=options).x
        params = moved_by(move)
        if np.linalg.norm(move) < 0.01:
            break
    return params
