"""Figures of a Gaussian process."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from helpers.plots import pieces
from helpers.plots.labels import label_for
from helpers.plots.output import described_figure
from helpers.stats import inputs
from helpers.stats.gp.process import GaussianProcess
from helpers.stats.gp.trend import Trend
from helpers.stats.significance import critical_value


def gp(
    gp: GaussianProcess,
    x: ArrayLike | None = None,
    *,
    level: float = 0.95,
    xlabel: str | None = None,
    ylabel: str | None = None,
) -> Figure:
    """The data, the prediction and the band of the function: at x, or a little beyond the data.

    With several inputs, the outcome is drawn against its prediction.
    """
    level = inputs.confidence_level(level)
    several = gp.x.ndim > 1
    if several and x is not None:
        raise ValueError("A process with several inputs is drawn at its data, so leave x out.")
    x = None if x is None else inputs.vector(x, "x")
    ylabel = label_for(gp.y_label) if ylabel is None else ylabel
    if xlabel is None:
        xlabel = f"predicted {ylabel}" if several else label_for(gp.x_label)
    figure = described_figure(f"A Gaussian process: {ylabel} against {xlabel}.", (7.6, 4.6))
    ax = figure.subplots()
    place = gp.predict(gp.x).mean if several else gp.x
    pieces.data(ax, place, gp.y, y_err=gp.y_err if gp.y_err.any() else None, label="data")
    if several:
        pieces.curve(ax, *pieces.straight(place, 0, 1), label="data = prediction")
    else:
        gp_band(ax, gp, x, level=level)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    pieces.legend_above(ax)
    return figure


def gp_band(
    ax: Axes, gp: GaussianProcess, x: ArrayLike | None = None, *, level: float = 0.95
) -> Axes:
    """The prediction of a process with one input, in the band of the function."""
    x = _around(gp) if x is None else np.sort(inputs.vector(x, "x"))
    prediction = gp.predict(x)
    margin = critical_value(level, np.inf) * prediction.sd
    pieces.curve(ax, x, prediction.mean, label="prediction", linewidth=2)
    low, high = prediction.mean - margin, prediction.mean + margin
    return pieces.band(ax, x, low, high, label=f"{100 * level:g}% band of the function")


def _around(gp: GaussianProcess) -> np.ndarray:
    """A grid through the data's own x, where the band pinches."""
    # A mean function, such as a logarithm, may not exist beyond the data.
    given = callable(gp.mean) and not isinstance(gp.mean, Trend)
    margin = 0 if given else 0.08 * (np.ptp(gp.x) or 10)
    grid = np.linspace(gp.x.min() - margin, gp.x.max() + margin, 800)
    return np.union1d(grid, gp.x) if len(gp.x) <= 500 else grid
