"""What a program can check of a figure: that it shows the data, and that its axes have labels."""

from typing import Any

import numpy as np

from helpers.exercises.forms import WrongFormError
from helpers.exercises.keys import Key
from helpers.exercises.plain import MAX_VALUES, Plain

ENOUGH = 0.8  # of the points, since a few bad ones may be left out
UNLABELLED = "Label both axes, with units: ax.set(xlabel=..., ylabel=...)."


def panels(figure: Any) -> Plain:
    """The coordinates that each panel draws, and whether its axes have labels."""
    if isinstance(figure, list | tuple | np.ndarray):  # as from plt.subplots
        figure = np.ravel(figure[0])[0]
    figure = getattr(figure, "figure", None)
    if not hasattr(figure, "get_axes"):
        raise TypeError("this should be a Matplotlib figure, such as the fig of plt.subplots()")
    return [{"drawn": _coordinates(ax), "labelled": _is_labelled(ax)} for ax in figure.get_axes()]


def _coordinates(ax: Any) -> list[float]:
    blocks = [line.get_xydata() for line in ax.lines]
    blocks += [collection.get_offsets() for collection in ax.collections]
    blocks += [getattr(container, "datavalues", []) for container in ax.containers]
    blocks += [image.get_array() for image in ax.images]
    numbers = np.concatenate([[], *(np.asarray(block, float).ravel() for block in blocks)])
    return np.unique(numbers[:MAX_VALUES]).tolist()


def _is_labelled(ax: Any) -> bool:
    """Panels in a column share the label below them, and panels in a row the one beside them."""
    left, bottom = ax.get_position(original=True).p0
    corners = {other: other.get_position(original=True).p0 for other in ax.figure.get_axes()}
    x_labels = [other.get_xlabel() for other, at in corners.items() if np.isclose(at[0], left)]
    y_labels = [other.get_ylabel() for other, at in corners.items() if np.isclose(at[1], bottom)]
    x_labels.append(ax.figure.get_supxlabel())
    y_labels.append(ax.figure.get_supylabel())
    return all("".join(labels).strip() for labels in (x_labels, y_labels))


def score(key: Key, result: Plain) -> tuple[float, list[str]]:
    """Some panel must draw each of the key's columns. Without labels, that earns half."""
    drawn = [panel for panel in _readable(result) if panel["drawn"]]
    if not drawn:
        raise WrongFormError(
            "have something drawn in it. Give the fig of plt.subplots(), "
            "since plt.gcf() is a new, empty figure after plt.show()"
        )
    columns = key.cases[0].expected
    showing = [p for p in drawn if all(_shows(p["drawn"], column) for column in columns)]
    if not showing:
        return 0, ["The figure does not show the data that the question asks for."]
    if any(panel["labelled"] for panel in showing):
        return 1, []
    if key.sealed:
        raise WrongFormError("have a label on both axes")
    return 0.5, [UNLABELLED]


def _readable(result: Plain) -> list[Plain]:
    """A submission can send anything."""
    return [
        panel
        for panel in (result if isinstance(result, list) else [])
        if isinstance(panel, dict)
        and set(panel) == {"drawn", "labelled"}
        and isinstance(panel["drawn"], list)
        and all(isinstance(number, float) for number in panel["drawn"])
    ]


def _shows(drawn: list[float], column: Plain) -> bool:
    values = np.ravel(list(column.values()) if isinstance(column, dict) else column)
    with np.errstate(all="ignore"):
        scales = values, np.log10(values), np.log(values)
    return any(_share_found(np.sort(drawn), v[np.isfinite(v)]) >= ENOUGH for v in scales)


def _share_found(drawn: np.ndarray, values: np.ndarray) -> float:
    if not values.size:
        return 0
    slack = 1e-4 * np.subtract(*np.percentile(values, [75, 25])) + 1e-9 * np.abs(values)
    below, above = np.searchsorted(drawn, [values - slack, np.nextafter(values + slack, np.inf)])
    return float(np.mean(above > below))
