"""Maximum likelihood for a generalised linear model, by iteratively reweighted least squares."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from . import newton
from .arrays import BLOCK, Array
from .bases import Predictors, design_matrix
from .least_squares import Design

MIN_VARIANCE = 1e-150


class Family(NamedTuple):
    """What a model says of each outcome y, given the value η of its line."""

    residual: Array  # y less its mean
    variance: Array
    log_likelihood: float  # of all the outcomes, apart from a constant


class Separated(ValueError):
    """Some coefficient would fit better and better as it grew without limit."""


def maximise(
    family: Callable[[Array, Array], Family],
    basis: Predictors,
    x: Array,
    y: Array,
    start: float,
    offset: Array | float = 0.0,
    highest: float = math.inf,
) -> tuple[Array, Array, Array]:
    """The likeliest coefficients, the root of their covariance, and each outcome's variance.

    An outcome lies between 0 and `highest`.
    """
    x = np.asfortranarray(x)  # every step reads it by columns
    coefficients = np.append(start, np.zeros(basis.size - 1))
    if len(y) > 2 * BLOCK:  # a sample gets close at little cost
        with suppress(ValueError):
            sample = np.broadcast_to(offset, y.shape)[::11]
            coefficients = maximise(family, basis, x[::11], y[::11], start, sample, highest)[0]
    columns = design_matrix(basis, x)
    ranges = np.ptp(columns, axis=0)
    ranges[0] = 1
    last_fit: list[Array] = []

    def evaluate(coefficients: Array) -> tuple[float, Callable[[], newton.Step]]:
        eta = columns @ coefficients + offset
        residual, variance, log_likelihood = family(y, eta)

        def weighted_fit() -> newton.Step:
            # A fit to the residuals, carried over to the scale of η, gives the step.
            weights = variance + MIN_VARIANCE
            qr = Design(basis, x, residual / weights, weights, level=0.0).qr()
            step = qr.r_inverse @ qr.qty
            last_fit[:] = qr.r_inverse, weights
            decrement = float(qr.qty @ qr.qty)
            if decrement < 1 and abs(step) @ ranges > 0.01:  # η still moves, for little gain
                change = columns @ step
                worsening = np.where(y == 0, change, np.where(y == highest, -change, abs(change)))
                if worsening.max() < 1e-12 * abs(change).max() and (abs(change) > 0.01).any():
                    raise Separated
            return step, decrement

        return -2 * log_likelihood, weighted_fit

    with np.errstate(all="ignore"):
        found = newton.minimise(evaluate, coefficients, 1e-14 * len(y), 200)
    if not found.decrement < 1e-6 + 1e-20 * y.sum():
        raise ValueError("The fit did not converge. The outcomes may be all but separated by X.")
    return found.params, last_fit[0], last_fit[1]
