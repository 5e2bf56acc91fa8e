"""Derivatives by central differences, with steps that suit any unit and origin.

A step in proportion to a parameter is too long for a date of 1.7e9 s, and too short for an offset
near zero. And in sin(w t + p) on Julian dates, w and p have so nearly the same effect that rounding
hides the difference. So each step is a mixture of the parameters that moves the curve by a set
amount, in a way of its own. If no such steps exist, the data cannot determine the parameters.
"""

import math
from collections.abc import Callable

import numpy as np

from .arrays import Array

Function = Callable[[Array], Array]

# How far a step may move the curve, as a share of the curve's size. Most models need the first.
EFFECTS = 1e-6, 1e-8, 1e-4, 1e-10, 1e-3, 1e-2, 1e-1


def jacobian(function: Function, steps: Array, params: Array) -> Array:
    """The (m, p) derivatives, from the p rows of `steps`."""
    ahead, behind = params + steps, params - steps
    changes = np.array([function(a) - function(b) for a, b in zip(ahead, behind, strict=True)])
    try:
        return changes.T @ np.linalg.inv(ahead - behind).T
    except np.linalg.LinAlgError:  # the parameters have grown so large that a step is lost
        return changes.T * math.nan


def best_steps(function: Function, params: Array, size: float) -> tuple[Array, float]:
    """Steps for `jacobian`, and its relative error with them."""
    best, least_error = None, math.inf
    for effect in size * np.array(EFFECTS):
        steps = _independent_steps(function, params, effect)
        if steps is not None:
            # Too short a step drowns in rounding, and too long a one feels the curve's bend.
            whole, part = (jacobian(function, share * steps, params) for share in (1, 0.37))
            error = float(np.linalg.norm((whole - part) @ steps.T, axis=0).max() / effect)
            if error < least_error:
                best, least_error = steps, error
        if least_error < 1e-7:
            break
    if best is None:  # still good for moving the parameters that have an effect
        steps, slopes = _scaled_steps(function, params, _first_steps(params), EFFECTS[0] * size)
        least = np.diag(4 * np.spacing(abs(params)) + 1e-100)
        best = np.where(np.linalg.norm(slopes, axis=1, keepdims=True) > 0, steps, least)
    return best, least_error


def undetermined(function: Function, params: Array, size: float) -> list[int]:
    """The parameters that have no effect, or the same effect as some of the others."""
    effect = EFFECTS[0] * size
    slopes = _scaled_steps(function, params, _first_steps(params), effect)[1] / effect
    slopes[~(abs(np.linalg.norm(slopes, axis=1) - 1) < 0.8)] = 0
    _, values, axes = np.linalg.svd(slopes.T, full_matrices=False)
    return np.flatnonzero((abs(axes[values < 1e-5]) > 0.01).any(axis=0)).tolist()


def chords(function: Function, params: Array, steps: Array) -> tuple[Array, Array]:
    """For each step, the function's mean change, and how far from a straight line it bends."""
    ahead, behind = (np.array([function(p) for p in params + way * steps]) for way in (1, -1))
    return (ahead - behind) / 2, (ahead + behind) / 2 - function(params)


def _first_steps(params: Array) -> Array:
    return np.diag(1e-6 * np.where(params == 0, 1, abs(params)))


def _scaled_steps(
    function: Function, params: Array, steps: Array, effect: float
) -> tuple[Array, Array]:
    """Each step made longer or shorter until it has about this effect, and its mean change."""
    for _ in range(16):
        slopes, bends = chords(function, params, steps)
        sizes = np.sqrt(np.vecdot(slopes, slopes) + np.vecdot(bends, bends)) / effect
        if ((sizes > 0.5) & (sizes < 2)).all():
            break
        steps = steps / np.fmin(sizes, 1e3).clip(1e-3)[:, None]
    return steps, slopes


def _independent_steps(function: Function, params: Array, effect: float) -> Array | None:
    steps = _first_steps(params)
    for _ in range(6):
        steps, slopes = _scaled_steps(function, params, steps, effect)
        products = slopes @ slopes.T / effect**2
        if not (abs(products.diagonal() - 2) < 1.95).all():
            return None
        squares, axes = np.linalg.eigh(products)
        if squares[0] > 0.01:
            return steps
        steps = axes.T @ steps / np.sqrt(squares.clip(1e-8))[:, None]
    return None
