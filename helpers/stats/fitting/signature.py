"""Match a user's model with its guess, its fixed values and its bounds, by parameter name."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import inputs
from .._numerics.arrays import Array


class FreeParameters:
    """A model as a function of x and an array of the parameters that are to be fitted."""

    def __init__(
        self,
        model: Callable[..., ArrayLike],
        guess: Any,
        fixed: Mapping[str, float],
        bounds: Mapping[str, tuple[float, float]],
    ) -> None:
        if not callable(model):
            raise ValueError(
                "model must be a function, and come first: fit_curve(model, x, y, guess)."
            )
        if hasattr(guess, "iloc") and all(isinstance(label, str) for label in guess.index):
            guess = dict(guess)  # a labelled Series goes by name
        signature = inspect.signature(model)
        arguments = [a for a in signature.parameters.values() if a.kind <= a.POSITIONAL_OR_KEYWORD]
        order = [argument.name for argument in arguments[1:]]
        if any(a.kind == a.VAR_POSITIONAL for a in signature.parameters.values()):
            count = (
                len({*guess, *fixed}) if isinstance(guess, Mapping) else np.size(guess) + len(fixed)
            )
            order += [f"p{j}" for j in range(len(order), count)]
        if not isinstance(guess, Mapping):
            values, free = (
                inputs.numbers(guess, "guess").ravel(),
                [n for n in order if n not in fixed],
            )
            if len(values) > len(free):
                raise _wrong_count(len(values), signature)
            guess = dict(zip(free, values, strict=False))
        for option, given in {"guess": guess, "fixed": fixed, "bounds": bounds}.items():
            if unknown := [repr(name) for name in given if name not in order]:
                raise ValueError(f"{option} names {unknown[0]}, but the model takes {signature}.")

        self.model = model
        self.fixed = {
            name: inputs.number(value, f"fixed[{name!r}]") for name, value in fixed.items()
        }
        self.names = tuple(name for name in order if name in guess and name not in fixed)
        self.guess = np.array([inputs.number(guess[n], f"guess[{n!r}]") for n in self.names])
        self.bounds = _limits(self.names, self.guess, bounds) if bounds else None
        held = {a.name: a.default for a in arguments if a.default is not a.empty} | self.fixed
        if not self.names or set(order) - {*self.names, *held}:
            raise _wrong_count(len(self.names), signature)
        self._values = [held.get(name) for name in order]
        self._places = [order.index(name) for name in self.names]

    def __call__(self, x: Array, params: Array) -> ArrayLike:
        values = self._values.copy()
        for place, value in zip(self._places, params, strict=True):
            values[place] = value
        return self.model(x, *values)


def _wrong_count(count: int, signature: inspect.Signature) -> ValueError:
    return ValueError(
        f"guess has {count} value(s), but the model takes {signature}. "
        "Give one for each parameter after x that is not fixed."
    )


def _limits(
    names: tuple[str, ...], guess: Array, bounds: Mapping[str, tuple[float, float]]
) -> tuple[Array, Array]:
    limits = []
    for name, value in zip(names, guess, strict=True):
        low, high = bounds.get(name, (None, None))
        low, high = -np.inf if low is None else low, np.inf if high is None else high
        if not low < high:
            raise ValueError(f"The bounds of {name} must be (lowest, highest). Or else fix it.")
        if not low <= value <= high:
            raise ValueError(f"The guess for {name}, {value:g}, is outside {low:g} to {high:g}.")
        limits.append((low, high))
    lowest, highest = np.array(limits, float).T
    return lowest, highest
