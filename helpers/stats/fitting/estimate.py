"""One fitted or derived number, with its error and its intervals."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Mapping
from functools import cache

import numpy as np

from .. import inputs
from .._numerics import differences
from .._numerics.arrays import Array
from ..rounding import format_interval, format_measurement
from ..significance import critical_value
from .frozen import frozen
from .models import Quantity

MISLEADING = 2  # an interval that reaches this many times further than the error suggests


@frozen
class Estimate:
    """A `value` with its standard `error`. It prints as 454 ± 75.

    Where that would mislead, because the 95% interval is far wider, the interval is printed too.
    """

    value: float
    error: float
    limits: Callable[[float], tuple[float, float]]  # the interval that reaches t errors
    t_dof: float

    def confint(self, level: float = 0.95) -> tuple[float, float]:
        """(low, high). The interval may be lopsided, or open: an open end is infinite."""
        return self.limits(critical_value(level, self.t_dof))

    def __float__(self) -> float:
        return self.value

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} ± {self.error:{spec}}" if spec else repr(self)

    def __repr__(self) -> str:
        if math.isnan(self.error):
            return f"{self.value:.6g}"
        text, (low, high) = format_measurement(self.value, self.error), self.confint()
        if max(high - self.value, self.value - low) > MISLEADING * self._usual_reach() > 0:
            text += f" (95% interval: {format_interval(low, high, self.value, self.error)})"
        return text

    def _usual_reach(self) -> float:
        return critical_value(0.95, self.t_dof) * self.error


def likelihood_t(
    limits: Callable[[float], tuple[float, float]], best: float, value: float
) -> float:
    """The t at which an interval just reaches a value. It stands for (best - value) / error."""
    from scipy.optimize import brentq

    @cache
    def shortfall(t: float) -> float:
        limit = limits(t)[value > best] if t else best
        return max((value - limit) / (value - best), -1.0)

    if value == best:
        return 0.0
    inside = 0.0
    for t in 2.0, 4.0, 12.0:
        if shortfall(t) <= 0:
            return math.copysign(brentq(shortfall, inside, t, rtol=1e-6), best - value)
        inside = t
    # So far out, the p-value is tiny whatever the likelihood's shape: carry on in proportion.
    covered = 1 - shortfall(inside)  # none of the way, if the fit lies on a bound
    return math.copysign(inside / covered if covered > 1e-12 else math.inf, best - value)


def derived(
    function: Callable[..., float],
    names: tuple[str, ...],
    fixed: Mapping[str, float],
    params: Quantity,
    steps: Array,
) -> Quantity:
    """A function of parameters that it takes by name. `steps` are for its derivatives."""
    arguments, known = inspect.signature(function).parameters.values(), [*names, *fixed]
    takes_all = any(argument.kind == argument.VAR_KEYWORD for argument in arguments)
    wanted = [a.name for a in arguments if a.name in known]
    for a in arguments:
        if a.name not in known and a.default is a.empty and a.kind != a.VAR_KEYWORD:
            listed = inputs.listing([repr(name) for name in known])
            raise ValueError(
                f"The function takes {a.name!r}, but this fit has only {listed}. "
                f"A function of **p takes any name, as in p[{names[-1]!r}]."
            )

    def value(working: Array) -> Array:
        values = dict(zip(names, params.values(working), strict=True), **fixed)
        try:
            result = function(**(values if takes_all else {name: values[name] for name in wanted}))
        except (ValueError, ArithmeticError):  # as math.log raises, outside its domain
            result = math.nan
        if np.size(result) != 1:
            raise ValueError(f"The function must return one number, not {np.size(result)}.")
        return np.ravel(result).astype(float)

    return Quantity(
        np.zeros(1),
        lambda _, working: value(working),
        lambda _, working: differences.jacobian(value, steps, working),
    )
