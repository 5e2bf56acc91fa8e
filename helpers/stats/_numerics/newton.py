"""Newton's method with step halving, for curves, generalised linear models and profiles."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from .arrays import Array, qr_triangle, row_products
from .least_squares import by_cholesky

#: A Newton step, and its decrement: the fall in the cost if the cost were exactly quadratic.
Step = tuple[Array, float]
#: Gives the cost at some parameters, and a function that works out the step from there.
Evaluate = Callable[[Array], tuple[float, Callable[[], Step]]]
Bounds = tuple[Array, Array]


class Likelihood(Protocol):
    @property
    def bounds(self) -> Bounds | None: ...

    def cost(self, params: Array) -> float:
        """-2 ln L, apart from a constant."""

    def linearised(self, params: Array) -> tuple[Array, Array]:
        """(J, r), such that the cost at params + step is about |r - J step|², and a constant."""


@dataclass(frozen=True)
class Quadratic:
    """That of a linear fit: a Gaussian about `best`, with the covariance (RᵀR)⁻¹."""

    best: Array
    r: Array
    bounds = None

    def cost(self, params: Array) -> float:
        return float(np.sum(self.linearised(params)[1] ** 2))

    def linearised(self, params: Array) -> tuple[Array, Array]:
        return self.r, self.r @ (self.best - params)


class Minimum(NamedTuple):
    params: Array
    cost: float
    decrement: float  # of the step that is left: small if the search has converged


def minimise(evaluate: Evaluate, start: Array, tolerance: float, max_steps: int = 100) -> Minimum:
    """Step downhill until the decrement is within the tolerance, or no step helps."""
    params, (cost, find_step) = start, evaluate(start)
    if not math.isfinite(cost):
        return Minimum(start, math.inf, math.inf)
    step, decrement = find_step()
    for _ in range(max_steps):
        if decrement <= tolerance:
            return Minimum(params + step, cost, decrement)
        for halvings in range(30):
            share = 0.5**halvings
            new_cost, find_step = evaluate(params + share * step)
            if new_cost <= cost - share * decrement / 4 < cost:
                next_step = find_step()
                break
            # Rounding hides a very small fall, but the next step still shows the progress.
            hidden = halvings < 3 and abs(new_cost - cost) <= 1e-10 * abs(cost)
            if hidden and (next_step := find_step())[1] < decrement:
                break
        else:
            break
        params, cost, (step, decrement) = params + share * step, new_cost, next_step
    return Minimum(params, cost, decrement)


def within_bounds(likelihood: Likelihood, params: Array) -> Array:
    return np.clip(params, *likelihood.bounds) if likelihood.bounds else params


def gauss_newton(likelihood: Likelihood, params: Array) -> tuple[float, Callable[[], Step]]:
    """A likelihood, evaluated for `minimise`."""

    def step() -> Step:
        return gauss_newton_step(*likelihood.linearised(params), params, likelihood.bounds)

    return likelihood.cost(params), step


def gauss_newton_step(
    jacobian: Array, residuals: Array, params: Array, bounds: Bounds | None = None
) -> Step:
    """Solve jacobian @ step ≈ residuals by least squares, with params + step within the bounds."""
    if len(residuals) > 1000:
        jacobian, residuals = compressed(jacobian, residuals)
    lengths = np.sqrt(np.einsum("ij,ij->j", jacobian, jacobian))
    if not math.isfinite(lengths.sum()):
        return np.zeros_like(params), math.inf
    lengths[lengths == 0] = 1
    scaled = jacobian / lengths  # so that the parameters' units do not matter
    step = np.linalg.lstsq(scaled, residuals, 1e-13)[0]
    if bounds:
        lowest, highest = ((limit - params) * lengths for limit in bounds)
        if (step < lowest).any() or (step > highest).any():
            from scipy.optimize import lsq_linear

            step = lsq_linear(scaled, residuals, (lowest, highest), "bvls", tol=1e-14).x
    change = scaled @ step
    return step / lengths, float(change @ (2 * residuals - change))


def compressed(jacobian: Array, residuals: Array) -> tuple[Array, Array]:
    """A square system with the same least-squares steps: R and Qᵀr, where the Jacobian is QR."""
    if len(residuals) > 1000 and (
        qr := by_cholesky(row_products(np.vstack([jacobian.T, residuals])))
    ):
        return np.linalg.inv(qr.r_inverse), qr.qty
    triangle = qr_triangle(np.vstack([jacobian.T, residuals]).T)[: jacobian.shape[1]]
    return triangle[:, :-1], triangle[:, -1]
