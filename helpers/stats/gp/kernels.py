"""Kernels: how alike a function's values are at two points, given the gap between the points.

Call a kernel on two sets of points for its matrix, and combine kernels with ``+`` and ``*``.

>>> RBF(length=2.0, amplitude=3.0)([0, 2], [0, 2, 4]).round(3)
array([[9.   , 5.459, 1.218],
       [5.459, 9.   , 5.459]])
>>> RBF(50, 30) + Periodic(period=1)  # a trend and a season
RBF(length=50, amplitude=30) + Periodic(length=1, amplitude=1, period=1)
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .. import inputs
from .._numerics.arrays import Array
from .._numerics.gp.covariance import Covariance, Hyperparameter, exp, sin_pi
from .draws import Seed, draw

__all__ = ["RBF", "Kernel", "Matern12", "Matern32", "Matern52", "Periodic"]


class Kernel(Covariance):
    """What every kernel can do. Kernels are immutable."""

    def __call__(self, x1: ArrayLike, x2: ArrayLike | None = None) -> Array:
        """The (n1, n2) covariances between two sets of points, each (n,) or (n, d)."""
        first = _points(x1, "x1")
        second = first if x2 is None else _points(x2, "x2")
        if first.shape[1] != second.shape[1]:
            raise ValueError(f"x1 and x2 differ in columns: {first.shape} and {second.shape}.")
        inputs.within_memory(len(first), second.size, "The kernel's matrix")
        return self.matrix(first, second)

    def sample(self, x: ArrayLike, n: int, rng: Seed = None) -> Array:
        """Draw n functions from the prior with mean 0, one per row: (n, len(x))."""
        return draw(lambda at: (np.zeros(len(at)), self.matrix(at, at)), _points(x, "x"), n, rng)

    def __add__(self, other: Kernel) -> Kernel:
        return Sum(self, other)

    def __mul__(self, other: Kernel) -> Kernel:
        return Product(self, other)

    __radd__, __rmul__ = __add__, __mul__


@dataclass(frozen=True, repr=False)
class Stationary(Kernel):
    """amplitude² × a correlation that depends on r² = Σ (gap / length)², over the columns of x."""

    length: float | tuple[float, ...] = 1.0
    amplitude: float = 1.0

    smooth = False

    @abstractmethod
    def correlation(self, r2: Array) -> Array:
        """The kernel's formula, for an amplitude of 1."""

    @abstractmethod
    def log_derivative(self, r2: Array) -> Array | float:
        """The derivative of log(correlation) by r², which tuning needs."""

    def evaluate(self, gaps: Array, derivatives: bool = False) -> list[Array]:
        shared = not isinstance(self.length, tuple)
        lengths = self.length if isinstance(self.length, tuple) else (self.length,) * len(gaps)
        if len(lengths) != len(gaps):
            raise ValueError(f"{self} has {len(lengths)} lengths for {len(gaps)} columns of x.")
        squares = [(gap / length) ** 2 for gap, length in zip(gaps, lengths, strict=True)]
        r2 = sum(squares[1:], squares[0])
        k = self.variance * self.correlation(r2)
        if not derivatives:
            return [k]
        # By the chain rule: d(r²) / d(log length) = −2 (gap / length)².
        slope = -2 * self.log_derivative(r2) * k
        return [k, *(slope * square for square in ([r2] if shared else squares)), 2 * k]

    @property
    def variance(self) -> float:
        return self.amplitude**2

    def hyperparameters(self) -> list[Hyperparameter]:
        amplitude = Hyperparameter("amplitude", "amplitude", self.amplitude)
        if not isinstance(self.length, tuple):
            return [Hyperparameter("length", "length", self.length), amplitude]
        lengths = [
            Hyperparameter(f"length[{j}]", "length", v, j) for j, v in enumerate(self.length)
        ]
        return [*lengths, amplitude]

    def with_values(self, values: Iterator[float]) -> Self:
        kernel = object.__new__(type(self))  # unchecked: this is the optimiser's inner loop
        for name, old in vars(self).items():
            new = tuple(next(values) for _ in old) if isinstance(old, tuple) else next(values)
            object.__setattr__(kernel, name, new)
        return kernel

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            several = name == "length" and np.size(value) > 1
            values = [
                inputs.number(v, name, positive=True) for v in (value if several else [value])
            ]
            object.__setattr__(self, name, tuple(values) if several else values[0])

    def __repr__(self) -> str:
        settings = (f"{name}={_short(value)}" for name, value in vars(self).items())
        return f"{type(self).__name__}({', '.join(settings)})"


class RBF(Stationary):
    """amplitude² exp(−r²/2), with r = gap / length: perfectly smooth functions.

    Parameters
    ----------
    length : float, or one per column of x
        How far x must move for the function to change, in the units of x.
    amplitude : float
        The standard deviation (not the variance) of the function, in the units of y.
    """

    smooth = True

    def correlation(self, r2: Array) -> Array:
        return exp(r2 / -2)

    def log_derivative(self, r2: Array) -> float:
        return -1 / 2


class Matern52(Stationary):
    """amplitude² (1 + s + s²/3) exp(−s), with s = √5 gap / length: twice differentiable."""

    states = 3

    def correlation(self, r2: Array) -> Array:
        s = np.sqrt(5 * r2)
        return (1 + s + s**2 / 3) * exp(-s)

    def log_derivative(self, r2: Array) -> Array:
        s = np.sqrt(5 * r2)
        return -5 / 2 / (3 + s**2 / (1 + s))


class Matern32(Stationary):
    """amplitude² (1 + s) exp(−s), with s = √3 gap / length: rough, differentiable only once."""

    states = 2

    def correlation(self, r2: Array) -> Array:
        s = np.sqrt(3 * r2)
        return (1 + s) * exp(-s)

    def log_derivative(self, r2: Array) -> Array:
        return -3 / 2 / (1 + np.sqrt(3 * r2))


class Matern12(Stationary):
    """amplitude² exp(−gap / length): the damped random walk, jagged at every scale."""

    states = 1

    def correlation(self, r2: Array) -> Array:
        return exp(-np.sqrt(r2))

    def log_derivative(self, r2: Array) -> Array:
        return -1 / 2 / np.sqrt(np.where(r2 > 0, r2, 1))  # at r = 0 it is multiplied by zero


@dataclass(frozen=True, repr=False)
class Periodic(RBF):
    """amplitude² exp(−2 sin²(π gap / period) / length²): functions that repeat exactly.

    `period` has the units of x. `length` has none: at 1 or more a cycle is close to a sine wave,
    and smaller values allow finer detail within it. Several columns of x add their sin² terms.
    """

    period: float = field(kw_only=True)

    def evaluate(self, gaps: Array, derivatives: bool = False) -> list[Array]:
        # Wrap x around a circle, and this is an RBF of the chord between the two points.
        turns = gaps / self.period
        terms = super().evaluate(2 * sin_pi(turns), derivatives)
        if derivatives:
            lengths = np.reshape(self.length, (-1, 1, 1))
            by_period = np.sum(turns * sin_pi(2 * turns) * (2 * np.pi / lengths**2), axis=0)
            terms.append(terms[0] * by_period)
        return terms

    def hyperparameters(self) -> list[Hyperparameter]:
        *lengths, amplitude = super().hyperparameters()
        lengths = [length._replace(role="periodic length") for length in lengths]
        return [*lengths, amplitude, Hyperparameter("period", "period", self.period)]


@dataclass(frozen=True, repr=False)
class _Pair(Kernel):
    left: Kernel
    right: Kernel

    def __post_init__(self) -> None:
        if not isinstance(self.right, Kernel):
            raise TypeError(
                "Kernels combine only with kernels. To scale one, set its amplitude; for noise or "
                "an offset, give the process a y_err or a mean."
            )

    @property
    def smooth(self) -> bool:
        return self.left.smooth and self.right.smooth

    def hyperparameters(self) -> list[Hyperparameter]:
        sides = vars(self).items()
        return [h._replace(name=f"{s}.{h.name}") for s, k in sides for h in k.hyperparameters()]

    def with_values(self, values: Iterator[float]) -> Self:
        return type(self)(self.left.with_values(values), self.right.with_values(values))


class Sum(_Pair):
    """``left + right``: the sum of two independent functions."""

    def evaluate(self, gaps: Array, derivatives: bool = False) -> list[Array]:
        left, *d_left = self.left.evaluate(gaps, derivatives)
        right, *d_right = self.right.evaluate(gaps, derivatives)
        return [left + right, *d_left, *d_right]

    @property
    def variance(self) -> float:
        return self.left.variance + self.right.variance

    def __repr__(self) -> str:
        return f"{self.left} + {self.right}"


class Product(_Pair):
    """``left * right``: two points are alike only if both kernels say so."""

    def evaluate(self, gaps: Array, derivatives: bool = False) -> list[Array]:
        left, *d_left = self.left.evaluate(gaps, derivatives)
        right, *d_right = self.right.evaluate(gaps, derivatives)
        return [left * right, *(d * right for d in d_left), *(left * d for d in d_right)]

    @property
    def variance(self) -> float:
        return self.left.variance * self.right.variance

    def hyperparameters(self) -> list[Hyperparameter]:
        # Only the product of the amplitudes matters, so the left one carries the units of y.
        roles, both = iter(["fixed"]), super().hyperparameters()
        for i, h in enumerate(both):
            if h.role == "amplitude" and h.name.startswith("right"):
                both[i] = h._replace(role=next(roles, "factor"))
        return both

    def __repr__(self) -> str:
        return " * ".join(f"({k})" if type(k) is Sum else f"{k}" for k in (self.left, self.right))


def _points(x: ArrayLike, name: str) -> Array:
    return inputs.matrix(np.atleast_1d(x) if np.isscalar(x) else x, name)


def _short(value: float | tuple[float, ...]) -> str:
    return f"({', '.join(map(_short, value))})" if isinstance(value, tuple) else f"{value:.3g}"
