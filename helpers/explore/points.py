"""The points that a slider shows: the caller's, or else those of a course data set."""

from numpy.typing import ArrayLike

from helpers.data.catalogue import load
from helpers.plots.labels import label_for
from helpers.stats import inputs
from helpers.stats.measurements import measurements


def points(
    x: ArrayLike | None,
    y: ArrayLike | None,
    xlabel: str | None,
    ylabel: str | None,
    *,
    default: tuple[str, str, str],
) -> tuple[inputs.Array, inputs.Array, dict[str, str]]:
    """Checked x and y, and labels for `ax.set(**labels)`.

    `default` names a data set and two of its columns.
    """
    if x is None and y is None:
        table = load(default[0])
        x, y = table[default[1]], table[default[2]]
    if x is None or y is None:
        raise ValueError("Give both x and y, or neither to use the lesson's own data.")
    data = measurements(x, y)
    inputs.varies(data.x, "x")
    inputs.varies(data.y, "y", "there is nothing to fit")
    labels = {
        "xlabel": label_for(data.x_label) if xlabel is None else xlabel,
        "ylabel": label_for(data.y_label) if ylabel is None else ylabel,
    }
    return data.x, data.y, labels


def span(values: inputs.Array, margin: float = 0.08) -> tuple[float, float]:
    """Axis limits that hold the values, with a share of their range to spare at each end."""
    low, high = float(values.min()), float(values.max())
    return low - margin * (high - low), high + margin * (high - low)
