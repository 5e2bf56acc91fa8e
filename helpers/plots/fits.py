"""Whole figures of a fit: the data with its residuals, and the checks of its assumptions."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from scipy.special import ndtri

from helpers.plots import pieces
from helpers.plots.labels import label_for
from helpers.plots.output import described_figure
from helpers.plots.style import FIT, HIGHLIGHT
from helpers.stats import inputs
from helpers.stats.fitting.result import Fit


def fit(
    fit: Fit, *, level: float = 0.95, xlabel: str | None = None, ylabel: str | None = None
) -> Figure:
    """The data, the fit and its confidence band, above the residuals.

    With several predictors, the outcome is drawn against its fitted value.
    """
    level = inputs.confidence_level(level)
    several = fit.x.ndim > 1
    if ylabel is None:
        ylabel = label_for(fit.y_label) + " per unit exposure" * (fit.exposure is not None)
    if xlabel is None:
        xlabel = f"fitted {ylabel}" if several else label_for(fit.x_label)
    alt = f"{fit.title}: {ylabel} against {xlabel}, with the residuals below."
    figure = described_figure(alt, (7.2, 5.6))
    top, bottom = figure.subplots(2, sharex=True, height_ratios=(5, 2))
    exposure = 1 if fit.exposure is None else fit.exposure  # counts are drawn as rates
    if several:
        across = fit.predict(fit.x)
        pieces.data(top, across, fit.y / exposure, y_err=fit.y_err, label="data")
        pieces.curve(top, *pieces.straight(across, 0, 1), label="data = fit")
    else:
        across = fit.x
        pieces.data(top, across, fit.y / exposure, y_err=fit.y_err, x_err=fit.x_err, label="data")
        fitted(top, fit, level=level)
    pieces.residuals(bottom, across, fit.residuals / exposure, y_err=_residual_errors(fit))
    top.set_ylabel(ylabel)
    bottom.set_xlabel(xlabel)
    pieces.legend_above(top)
    figure.align_ylabels()
    return figure


def fitted(ax: Axes, fit: Fit, x: ArrayLike | None = None, *, level: float = 0.95) -> Axes:
    """A fit's line or curve in its confidence band, at x or else over the range of its data."""
    if fit.x.ndim > 1:
        raise ValueError("A fit with several predictors is not one curve. Use plots.fit(fit).")
    x = pieces.across(fit.x) if x is None else x
    pieces.curve(ax, x, fit.predict(x), label="fit")
    low, high = fit.confidence_band(x, level)
    if np.isfinite(low).any():
        pieces.band(ax, x, low, high, label=f"{100 * level:g}% confidence band")
    return ax


def diagnostics(fit: Fit) -> Figure:
    """Four checks of a fit: residuals, their Q–Q plot, leverage and Cook's distance.

    A point with a Cook's distance above 1, or a leverage of 1, is marked. Rows count from 0.
    """
    alt = f"{fit.title}: residuals, their Q–Q plot, and each row's leverage and Cook's distance."
    figure = described_figure(alt, (9.2, 6.4))
    pattern, shape, leverage, cook = figure.subplots(2, 2).flat
    predicted, rows = fit.predict(fit.x), np.arange(len(fit.y))
    pieces.residuals(pattern, predicted, fit.residuals, y_err=_residual_errors(fit))
    pattern.set(xlabel=f"fitted {label_for(fit.y_label)}", title="Is there a pattern?")
    qq(shape, fit.standardized_residuals)
    shape.set(ylabel="standardised residual", title="Is the scatter Gaussian?")
    for ax, values in ((leverage, fit.leverage), (cook, fit.cooks_distance)):
        pieces.residual_sticks(ax, rows, values, 0)
        pieces.data(ax, rows, values)
        ax.locator_params("x", integer=True)
    leverage.set(xlabel="row", ylabel="leverage", title="Which points could move the fit?")
    cook.set(xlabel="row", ylabel="Cook's distance", title="Which points do?")
    cook.sharex(leverage)
    marked = (fit.cooks_distance > 1) | (fit.leverage == 1)
    pieces.highlight(pattern, predicted[marked], fit.residuals[marked])
    pieces.highlight(leverage, rows[marked], fit.leverage[marked])
    pieces.highlight(cook, rows[marked], fit.cooks_distance[marked])
    for row in rows[fit.leverage == 1][:5]:
        look = {"rotation": 90, "ha": "center", "color": HIGHLIGHT}
        cook.text(row, 0.05, "undefined", transform=cook.get_xaxis_transform(), **look)
    figure.align_ylabels()
    return figure


def qq(ax: Axes, values: ArrayLike) -> Axes:
    """Standardised values in order, against those of a Gaussian sample. NaNs are left out."""
    ordered = np.sort(np.asarray(values, dtype=float))
    ordered = ordered[~np.isnan(ordered)]
    expected = ndtri((np.arange(ordered.size) + 0.5) / ordered.size)
    ax.axline((0, 0), slope=1, color=FIT, linewidth=1.8)
    ax.set(xlabel="Gaussian quantile", ylabel="observed quantile")
    return pieces.data(ax, expected, ordered)


def _residual_errors(fit: Fit) -> inputs.Array | None:
    return fit.y_err if fit.x_err is None else fit.total_err
