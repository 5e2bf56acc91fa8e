"""The settings at which a slider is drawn ahead: a coarse grid of its controls' stops."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from helpers.explore.controls import Choice, Control
from regression_course.errors import CourseError


def named_stops(controls: Mapping[str, Control], name: str, texts: list[str]) -> list[Any]:
    """The stops that a slide asks for."""
    if name not in controls:
        raise CourseError(f"the slider has no control {name!r}, only {', '.join(controls)}.")
    stops = controls[name].stops()
    found = []
    for text in texts:
        matches = [stop for stop in stops if _is_written(stop, text)]
        if not matches:
            listed = ", ".join(map(str, stops))
            raise CourseError(f"the slider's {name} cannot be {text!r}. It stops at {listed}.")
        found.append(matches[0])
    return found


def coarse_grid(
    controls: Mapping[str, Control], named: Mapping[str, list[Any]], frames: int
) -> dict[str, list[Any]]:
    """Each control's start, its named stops and every choice; then more, up to `frames` in all."""
    grid = {name: _spread(control, named.get(name, []), 0) for name, control in controls.items()}
    for count in range(2, frames + 1):
        for name, control in controls.items():
            finer = grid | {name: _spread(control, named.get(name, []), count)}
            if math.prod(map(len, finer.values())) <= frames:
                grid = finer
    return grid


def _spread(control: Control, named: list[Any], count: int) -> list[Any]:
    """About `count` evenly spaced stops. One that must be there replaces its nearest neighbour."""
    stops = list(control.stops())
    if isinstance(control, Choice) or count >= len(stops):
        return stops
    needed = {stops.index(value) for value in [control.initial, *named]}
    even = np.linspace(0, len(stops) - 1, count).round().astype(int).tolist()
    replaced = {min(even, key=lambda k: abs(k - index), default=None) for index in needed}
    kept = set(even) - replaced | set(even[:1] + even[-1:])
    return [stops[index] for index in sorted(kept | needed)]


def _is_written(stop: Any, text: str) -> bool:
    try:
        return math.isclose(stop, float(text.replace("−", "-")), abs_tol=1e-15)
    except (TypeError, ValueError):
        return str(stop) == text
