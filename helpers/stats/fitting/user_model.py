"""The function that a user gives to `fit_curve`, matched by name with its guess and its bounds."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import inputs
from .._numerics.arrays import Array
from .._numerics.newton import Bounds

NOT_POINTWISE = (
    "The model's value at one x depends on the other x that come with it, as with x.mean() or "
    "x[0], so it is a different curve at other points. Put a fixed number in the model instead."
)


class UserModel:
    """A model as a function of x and an array of the parameters that are to be fitted."""

    def __init__(
        self, function: Callable[..., ArrayLike], guess: Any, fixed: Any, bounds: Any
    ) -> None:
        if not callable(function):
            raise ValueError("model must be a function, and come first: fit_curve(model, x, y, …).")
        fixed, bounds = _by_name(fixed, "fixed", "5"), _by_name(bounds, "bounds", "(0, np.inf)")
        if hasattr(guess, "iloc") and all(isinstance(label, str) for label in guess.index):
            guess = dict(guess)  # a labelled Series goes by name
        signature = inspect.signature(function)
        defaults = {
            n: a.default for n, a in signature.parameters.items() if a.default is not a.empty
        }
        self.function = function
        self.positional, self.keywords = _argument_names(signature, guess, fixed)
        arguments = self.positional + self.keywords

        if not isinstance(guess, Mapping):
            in_order = self.positional + [name for name in self.keywords if name not in defaults]
            free = [name for name in in_order if name not in fixed]
            values = inputs.numbers(guess, "guess").ravel()
            if len(values) > len(free):
                raise _wrong_count(len(values), signature)
            guess = dict(zip(free, values, strict=False))
        for option, given in {"guess": guess, "fixed": fixed, "bounds": bounds}.items():
            if unknown := [name for name in given if name not in arguments]:
                raise ValueError(f"{option} names {unknown[0]!r}, but the model takes {signature}.")

        self.fixed = {name: inputs.number(fixed[name], f"fixed[{name!r}]") for name in fixed}
        self.held = defaults | self.fixed
        self.names = tuple(name for name in arguments if name in guess and name not in fixed)
        if not self.names or set(arguments) - {*self.names, *self.held}:
            raise _wrong_count(len(self.names), signature)
        self.guess = np.array([inputs.number(guess[n], f"guess[{n!r}]") for n in self.names])
        self.bounds = _checked_bounds(self.names, self.guess, bounds) if bounds else None

    def __call__(self, x: Array, params: Array) -> Array:
        """One float for each x."""
        given = self.held | dict(zip(self.names, params, strict=True))
        keywords = {name: given[name] for name in self.keywords}
        values = np.asarray(self.function(x, *map(given.get, self.positional), **keywords))
        if values.shape == (len(x),) and values.dtype == float:
            return values.copy()  # the model may fill the same array again
        if values.dtype.kind not in "fiub" or values.shape not in ((), (len(x),), (len(x), 1)):
            raise ValueError(
                f"model must return one real number for each of the {len(x)} points, "
                f"but returned {values.dtype} of shape {values.shape}."
            )
        return np.full(len(x), values.ravel(), float)

    def is_pointwise(self, x: Array) -> bool:
        """Whether a point gets the same value alone as among the others, unlike in x - x[0]."""
        rows = [0, len(x) // 2, len(x) - 1]
        values = self(x, self.guess)
        try:
            alone = [self(x[[row]], self.guess)[0] for row in rows]
        except Exception:  # it may need several points, and can say so in any way
            return False
        return np.allclose(alone, values[rows], rtol=1e-12, atol=0)

    def among(self, fitted_x: Array, x: Array, params: Array) -> Array:
        """The model at x, called together with the fitted points, whose values must not change."""
        expected = self(fitted_x, params)
        if np.array_equal(x, fitted_x):
            return expected
        n, joined = len(fitted_x), np.concatenate([fitted_x, x])
        with suppress(ValueError):  # a solver of differential equations wants its times in order
            values = self(joined, params)
            require_same_curve(values[:n], expected)
            return values[n:]
        ordered, places = np.unique(joined, return_inverse=True, axis=0)
        values = self(ordered, params)[places.ravel()]
        require_same_curve(values[:n], expected)
        return values[n:]


def require_same_curve(values: Array, expected: Array) -> None:
    """They may differ by rounding, or by a numerical solver's own error."""
    allowed = 1e-5 * np.ptp(expected) + 1e-9 * abs(expected).max()
    if (abs(values - expected) > allowed).any():
        raise ValueError(NOT_POINTWISE)


def _argument_names(
    signature: inspect.Signature, guess: Any, fixed: Mapping[str, float]
) -> tuple[list[str], list[str]]:
    """Those after x that go by position, and those that go by keyword."""
    kinds = {name: argument.kind for name, argument in signature.parameters.items()}
    positional = [n for n in kinds if kinds[n] <= inspect.Parameter.POSITIONAL_OR_KEYWORD][1:]
    keywords = [n for n in kinds if kinds[n] == inspect.Parameter.KEYWORD_ONLY]
    by_name = isinstance(guess, Mapping)
    named = [n for n in dict.fromkeys([*(guess if by_name else ()), *fixed]) if n not in keywords]
    if inspect.Parameter.VAR_POSITIONAL in kinds.values():  # model(x, *p)
        count = len(named) + (0 if by_name else np.size(guess))
        positional += [f"p{j}" for j in range(len(positional), count)]
    elif inspect.Parameter.VAR_KEYWORD in kinds.values():  # model(x, **p)
        keywords += [name for name in named if name not in positional]
    return positional, keywords


def _by_name(value: Any, option: str, example: str) -> dict[str, Any]:
    if value is not None and not hasattr(value, "keys"):
        raise ValueError(f'{option} goes by parameter name, as in {option}={{"width": {example}}}.')
    return {} if value is None else dict(value)


def _wrong_count(count: int, signature: inspect.Signature) -> ValueError:
    return ValueError(
        f"guess has {count} value(s), but the model takes {signature}. "
        "Give one for each parameter after x that is not fixed."
    )


def _checked_bounds(names: tuple[str, ...], guess: Array, bounds: Mapping[str, Any]) -> Bounds:
    limits = []
    for name, value in zip(names, guess, strict=True):
        pair = bounds.get(name, (None, None))
        low, high = pair if np.shape(pair) == (2,) else (np.nan, np.nan)
        low, high = -np.inf if low is None else low, np.inf if high is None else high
        if not low < high:
            raise ValueError(f"The bounds of {name} must be (lowest, highest). Or else fix it.")
        if not low <= value <= high:
            raise ValueError(f"The guess for {name}, {value:g}, is outside {low:g} to {high:g}.")
        limits.append((low, high))
    lowest, highest = np.array(limits, float).T
    return lowest, highest
