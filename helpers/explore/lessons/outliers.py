"""The sliders of lesson 12."""

import numpy as np
from scipy.stats import theilslopes

from helpers import fit_line, fit_line_robust, plots
from helpers.explore.controls import Linear, Log
from helpers.explore.engine import Slider


def _good_points() -> tuple[np.ndarray, np.ndarray]:
    x = np.linspace(0, 10, 15)
    return x, 2 + x + np.random.default_rng(23).normal(0, 0.8, x.size)


def moving_outlier() -> Slider:
    """Place one point among fifteen good ones, and see which of three fits follows it."""
    good_x, good_y = _good_points()
    ends = np.array([-1.0, 31.0])
    slider = Slider("Fifteen points, one outlier, and three lines fitted to all sixteen.")
    (ax,) = slider.axes
    ax.set(xlabel="x", ylabel="y", xlim=ends, ylim=(-17, 37))
    plots.data(ax, good_x, good_y)

    def draw(at_x: float, at_y: float) -> str:
        x, y = np.append(good_x, at_x), np.append(good_y, at_y)
        plain, huber = fit_line(x, y), fit_line_robust(x, y, threshold=1.345)
        slope, intercept, *_ = theilslopes(y, x, method="joint")
        plots.curve(ax, ends, plain.predict(ends), label="least squares")
        plots.alternative(ax, ends, huber.predict(ends), 0, label="Huber")
        plots.alternative(ax, ends, intercept + slope * ends, 1, label="Theil–Sen")
        plots.highlight(ax, at_x, at_y, color=plots.DATA, label="outlier")
        return (
            f"slopes: least squares {plain.slope:.2f}, Huber {huber.slope:.2f}, "
            f"Theil–Sen {slope:.2f}\nthe outlier's leverage {plain.leverage[-1]:.2f}, "
            f"Cook's distance {plain.cooks_distance[-1]:.2f}"
        )

    return slider.run(
        draw,
        at_x=Linear("outlier's x", 0, 30, start=5, step=0.5),
        at_y=Linear("outlier's y", -15, 35, start=20, step=0.5),
    )


def huber_threshold() -> Slider:
    """Huber's line through points with two outliers, beside the weight that each point gets."""
    x, y = _good_points()
    y[[11, 14]] -= [8, 10]
    slider = Slider("Huber's line, and each point's weight against its residual.", 2, widths=(4, 3))
    ax, weights = slider.axes
    ax.set(xlabel="x", ylabel="y")
    weights.set(xlabel="residual / scale", ylabel="weight", xlim=(-15, 6), ylim=(0, 1.06))
    plots.truth(ax, x, 2 + x, label="truth")
    plots.curve(ax, x, fit_line(x, y).predict(x), label="least squares")
    grid = np.linspace(-15, 6, 421)

    def draw(threshold: float) -> list[str]:
        fit = fit_line_robust(x, y, threshold=threshold)
        cut = fit.robust_weights < 1
        plots.alternative(ax, x, fit.predict(x), label="Huber")
        weights.plot(grid, threshold / np.maximum(abs(grid), threshold), color=plots.GUIDE, lw=1.3)
        scaled = fit.residuals / fit.scale
        for panel, across, up in ((ax, x, y), (weights, scaled, fit.robust_weights)):
            plots.data(panel, across[~cut], up[~cut])
            plots.highlight(panel, across[cut], up[cut], markersize=9, label="weight cut")
        return [f"Huber's slope {fit.slope:.2f} (truth 1)", f"{cut.sum()} of {x.size} weights cut"]

    return slider.run(draw, threshold=Log("threshold k", 0.2, 6, start=1.345))
