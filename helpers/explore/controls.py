"""The kinds of control. Each knows its label, the values that it can take, and how to print one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

# Evenly spaced in the logarithm, near enough, and round: "double it" can be done exactly.
_DECADE = (1, 1.1, 1.25, 1.4, 1.6, 1.8, 2, 2.2, 2.5, 3, 3.5, 4, 4.5, 5, 5.5, 6, 7, 8, 9)


@dataclass(frozen=True)
class _Range:
    label: str
    low: float
    high: float
    start: float

    def __post_init__(self) -> None:
        if not (self.low <= self.start <= self.high and self.low < self.high):
            raise ValueError(f"{self} needs low < high, with start between them.")

    def stops(self) -> list[Any]:
        """Every value that the control can take, in order."""
        raise NotImplementedError

    @property
    def initial(self) -> Any:
        """The stop on which the control starts."""
        return min(self.stops(), key=lambda stop: abs(stop - self.start))


@dataclass(frozen=True)
class Linear(_Range):
    """A number from `low` to `high`, in about a hundred round steps unless `step` is given."""

    step: float | None = None

    @property
    def spacing(self) -> float:
        return self.step or _round_step((self.high - self.low) / 100)

    def stops(self) -> list[float]:
        step = self.spacing
        # The browser moves a handle to the nearest step, so the start must lie on one.
        origin = self.start if self.step else round(self.start / step) * step
        below = math.floor((origin - self.low) / step + 1e-9)
        above = math.floor((self.high - origin) / step + 1e-9)
        # Rounded, or an end that should be 0 could come out just below it.
        decimals = self._decimals + 6
        return [round(origin + k * step, decimals) + 0.0 for k in range(-below, above + 1)]

    @property
    def format(self) -> str:
        return f".{self._decimals}f" if 1e-6 < self.spacing < 1e6 else ".3g"

    def text(self, value: float) -> str:
        return format(value, f"z{self.format}")

    @property
    def _decimals(self) -> int:
        decimals = max(0, -math.floor(math.log10(self.spacing)))
        return decimals + (not math.isclose(round(self.spacing, decimals), self.spacing))


@dataclass(frozen=True)
class Log(_Range):
    """A positive number that spans powers of ten; with `whole=True`, a count."""

    whole: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.low <= 0:
            raise ValueError(f"{self} needs low above zero.")

    def stops(self) -> list[Any]:
        powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)))
        digits = _DECADE if len(powers) <= 5 else (1, 1.5, 2, 3, 5, 7)
        grid = [float(f"{digit}e{power}") for power in powers for digit in digits]
        stops = [self.low, self.start, self.high, *(v for v in grid if self.low < v < self.high)]
        kind = round if self.whole else float
        return sorted({kind(stop) for stop in stops})

    def text(self, value: float) -> str:
        return f"{value:.5g}"


@dataclass(frozen=True)
class Integer(_Range):
    """A whole number from `low` to `high`."""

    step: int = 1

    def stops(self) -> list[int]:
        return list(range(int(self.low), int(self.high) + 1, self.step))

    def text(self, value: int) -> str:
        return str(value)


@dataclass(frozen=True)
class Choice:
    """One of a few options, as buttons. It starts on the first unless `start` is given."""

    label: str
    options: Sequence[Any]
    start: Any = None

    def stops(self) -> list[Any]:
        return list(self.options)

    @property
    def initial(self) -> Any:
        return self.options[0] if self.start is None else self.start

    def text(self, value: Any) -> str:
        return str(value)


Control = Linear | Log | Integer | Choice


def reachable(control: Control, value: Any) -> Any:
    """Where a control ends up when it is moved towards `value`."""
    stops = control.stops()
    if isinstance(control, Linear | Integer):
        return type(stops[0])(min(max(value, stops[0]), stops[-1]))
    if value not in stops:
        raise ValueError(f"{control.label} cannot be {value!r}. It takes one of {stops}.")
    return stops[stops.index(value)]


def _round_step(rough: float) -> float:
    power = math.floor(math.log10(rough))
    steps = [float(f"{digit}e{power}") for digit in (1, 2, 5, 10)]
    return min(steps, key=lambda step: abs(math.log(step / rough)))
