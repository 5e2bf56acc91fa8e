"""Pieces of a plot, named for their role, so that every figure reads alike.

Each takes an Axes and returns it. Further keywords, such as `label` or `color`, go to Matplotlib.
"""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cbook import normalize_kwargs
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from helpers.plots.style import DATA, FIT, GUIDE, HIGHLIGHT, OTHER_DASHES, OTHERS, TRUTH


def data(
    ax: Axes,
    x: ArrayLike,
    y: ArrayLike,
    *,
    y_err: ArrayLike | None = None,
    x_err: ArrayLike | None = None,
    **style: Any,
) -> Axes:
    """Measurements as dots, with any error bars. The more there are, the smaller and paler.

    Every dot is drawn, but of more than 10,000 error bars only an evenly spaced selection.
    """
    x, y = np.atleast_1d(x), np.atleast_1d(y)
    crowding = max(1.0, x.size / 60)
    size, alpha = max(1.5, 6.5 / crowding**0.3), max(0.25, crowding**-0.25)
    dots = _plot(ax, x, y, style, ls="", marker="o", ms=size, mew=0, c=DATA, alpha=alpha, zorder=3)
    bars = {"c": dots.get_color(), "lw": size / 5, "alpha": 0.6 * alpha, "zorder": 1.8}
    if y_err is not None:
        error = np.asarray(y_err)
        _plot(ax, _strokes(x, x), _strokes(y - error, y + error), {}, **bars)
    if x_err is not None:
        error = np.asarray(x_err)
        _plot(ax, _strokes(x - error, x + error), _strokes(y, y), {}, **bars)
    return ax


def highlight(ax: Axes, x: ArrayLike, y: ArrayLike, **style: Any) -> Axes:
    """The point or points to look at, as diamonds."""
    _plot(ax, x, y, style, ls="", marker="D", ms=10, c=HIGHLIGHT, mec="white", zorder=5)
    return ax


def curve(ax: Axes, x: ArrayLike, y: ArrayLike, **style: Any) -> Axes:
    """The fitted line or curve: solid blue."""
    _plot(ax, x, y, style, c=FIT, lw=2.5, zorder=4)
    return ax


def truth(ax: Axes, x: ArrayLike, y: ArrayLike, **style: Any) -> Axes:
    """The line or curve that a simulation drew from: dashed green."""
    _plot(ax, x, y, style, c=TRUTH, ls="--", lw=2.2, zorder=4.2)
    return ax


def alternative(ax: Axes, x: ArrayLike, y: ArrayLike, which: int = 0, **style: Any) -> Axes:
    """Another fit, for comparison. `which`, from 0 to 3, picks its colour and dashes."""
    _plot(ax, x, y, style, c=OTHERS[which], ls=OTHER_DASHES[which], lw=2.5, zorder=4.1)
    return ax


def straight(x: ArrayLike, intercept: float, slope: float) -> tuple[np.ndarray, np.ndarray]:
    """The two ends of a line over the range of x, as in `curve(ax, *straight(x, 1, 2))`.

    >>> straight([3, 0, 1], intercept=1, slope=2)
    (array([0., 3.]), array([1., 7.]))
    """
    ends = np.array([np.min(x), np.max(x)], dtype=float)
    return ends, intercept + slope * ends


def across(x: ArrayLike) -> np.ndarray:
    """Enough places over the range of x for a smooth curve, on a logarithmic axis too."""
    low, high = np.min(x), np.max(x)
    even = np.linspace(low, high, 400)
    return np.union1d(even, np.geomspace(low, high, 200)) if 0 < 30 * low < high else even


def band(ax: Axes, x: ArrayLike, low: ArrayLike, high: ArrayLike, **style: Any) -> Axes:
    """The uncertainty of the fitted line or curve: shaded."""
    look: dict[str, Any] = {"color": FIT, "alpha": 0.25, "linewidth": 0, "zorder": 1}
    ax.fill_between(x, low, high, **look | normalize_kwargs(style, Line2D))
    return ax


def interval(ax: Axes, x: ArrayLike, low: ArrayLike, high: ArrayLike, **style: Any) -> Axes:
    """Where a new measurement should fall: between two dotted lines."""
    x_twice, limits = np.r_[x, np.nan, x], np.r_[low, np.nan, high]
    _plot(ax, x_twice, limits, style, c=FIT, ls=":", lw=1.8)
    return ax


def residual_sticks(
    ax: Axes,
    x: ArrayLike,
    y: ArrayLike,
    y_fit: ArrayLike,
    *,
    x_fit: ArrayLike | None = None,
    **style: Any,
) -> Axes:
    """A stick from each point to the fit: upright, unless `x_fit` says where it lands."""
    ends = _strokes(x, x if x_fit is None else x_fit)
    _plot(ax, ends, _strokes(y, y_fit), style, c=GUIDE, lw=1.3, zorder=1.9)
    return ax


def residuals(
    ax: Axes, x: ArrayLike, values: ArrayLike, *, y_err: ArrayLike | None = None, **style: Any
) -> Axes:
    """Residuals as dots about a line at zero, which stands for the fit."""
    guide(ax, y=0, color=FIT, linestyle="-", linewidth=1.8, zorder=4)
    ax.set_ylabel("residual")
    return data(ax, x, values, y_err=y_err, **style)


def guide(ax: Axes, *, x: float | None = None, y: float | None = None, **style: Any) -> Axes:
    """A thin line right across the plot, at a value of x, of y, or one of each."""
    look: dict[str, Any] = {"color": GUIDE, "linestyle": ":", "linewidth": 1.4, "zorder": 1.5}
    look |= normalize_kwargs(style, Line2D)
    if x is not None:
        ax.axvline(x, **look)
    if y is not None:
        ax.axhline(y, **look)
    return ax


def legend_above(ax: Axes) -> Axes:
    """The legend in a row above the plot, where it hides nothing."""
    count = len(ax.get_legend_handles_labels()[1])
    place: dict[str, Any] = {"loc": "lower right", "bbox_to_anchor": (1, 1), "borderaxespad": 0}
    enlarge_dots(ax.legend(**place, ncols=count, frameon=False))
    return ax


def enlarge_dots(legend: Legend) -> None:
    """The dots of a crowded plot are too faint to stand alone in a legend."""
    for line in legend.get_lines():
        if line.get_linestyle() == "None":
            line.set(markersize=max(6, line.get_markersize()), alpha=1)


def _plot(ax: Axes, x: ArrayLike, y: ArrayLike, style: dict[str, Any], **look: Any) -> Line2D:
    return ax.plot(x, y, **normalize_kwargs(look, Line2D) | normalize_kwargs(style, Line2D))[0]


def _strokes(start: ArrayLike, end: ArrayLike) -> np.ndarray:
    """One coordinate of many strokes. As one line with gaps they draw far faster than singly.

    More than 10,000 would merge into a block and overflow the renderer, so they are thinned.
    """
    strokes = np.column_stack(np.broadcast_arrays(start, end, np.nan))
    return strokes[:: 1 + len(strokes) // 10_001].ravel()
