"""What the routines here need of a kernel, and its arithmetic on arrays of floats or Decimals."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal, getcontext
from functools import cache
from typing import NamedTuple, Protocol, Self

import numpy as np

from ..arrays import Array


class Hyperparameter(NamedTuple):
    name: str  # as an attribute of the kernel, such as "left.length"
    role: str  # which of the data's scales suits it: see `scales`
    value: float
    column: int | None = None  # of x, for a length that has one to itself


class Covariance(Protocol):
    """The members that every kernel has. Points are (n, d) arrays that are already checked."""

    states: int = 0  # how many numbers carry all of a 1-D process's memory; 0 if no few do

    @property
    def variance(self) -> float:
        """The kernel at a gap of zero: the prior variance of the function at any point."""

    @property
    def smooth(self) -> bool:
        """Whether the functions have derivatives of every order."""

    def evaluate(self, gaps: Array, derivatives: bool = False) -> list[Array]:
        """The kernel at (d, …) gaps and then, if asked, its derivative by each log parameter."""

    def hyperparameters(self) -> list[Hyperparameter]:
        """The kernel's settings, in the order of the derivatives."""

    def with_values(self, values: Iterator[float]) -> Self:
        """A kernel of the same form that takes its hyperparameters from `values`."""

    def matrix(self, first: Array, second: Array) -> Array:
        """The (n1, n2) covariances between two sets of points."""
        return self.evaluate(gaps_between(first, second))[0]


def gaps_between(first: Array, second: Array) -> Array:
    """The (d, n1, n2) differences. Subtracting first keeps the digits of x with a huge offset."""
    return np.subtract(first.T[:, :, None], second.T[:, None, :], order="C")


def exp(z: Array) -> Array:
    """exp(z), but at least 1e-100: numbers that underflow slow a processor many times over."""
    return np.exp(z if z.dtype == object else np.maximum(z, -230.0))


def sin_pi(z: Array) -> Array:
    """sin(πz)."""
    if z.dtype == object:
        return np.frompyfunc(lambda v: _sin(_pi(getcontext().prec) * (v % 2)), 1, 1)(z)
    return np.sin(np.pi * z)


def _sin(angle: Decimal) -> Decimal:
    total, term, power = Decimal(0), angle, 1
    while total + term != total:
        total, power = total + term, power + 2
        term *= -angle * angle / (power * (power - 1))
    return total


@cache
def _pi(digits: int) -> Decimal:
    pi = Decimal(3)
    for _ in range(digits.bit_length()):  # each pass triples the number of right digits
        pi += _sin(pi)
    return pi
