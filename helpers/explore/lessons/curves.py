"""The sliders of lesson 08."""

from functools import cache

import numpy as np

from helpers import fit_line, fit_logistic, load, plots
from helpers.explore.controls import Choice, Integer, Linear
from helpers.explore.engine import Slider

AMPLITUDE, RATE = 10.0, 0.5


def decay_noise() -> Slider:
    """Add noise to a decay, and compare the rates from its logarithm and from a direct fit."""
    x = np.linspace(0, 6, 25)
    truth = AMPLITUDE * np.exp(-RATE * x)
    draws = np.random.default_rng(1).normal(size=(400, x.size))
    edges = np.linspace(0.3, 0.8, 51)

    slider = Slider("A noisy decay, and the rates that two methods find in 400 experiments.", 2)
    ax, rates = slider.axes
    ax.set(xlabel="time (s)", ylabel="signal (V)", xlim=(-0.2, 6.2), ylim=(-1.5, 14))
    plots.guide(ax, y=0)
    plots.truth(ax, x, truth, label="truth")
    rates.set(xlabel="fitted rate (1/s)", ylabel="experiments", xlim=(0.3, 0.8), ylim=(0, 250))
    plots.truth(rates, [RATE, RATE], [0, 250])

    def outline(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return edges.repeat(2), np.pad(np.histogram(values, edges)[0].repeat(2), 1)

    def draw(noise: float, kind: str) -> list[str]:
        y = truth + noise * draws * (1 if kind == "constant" else truth / 2)
        direct, logged = _direct_rates(x, y), _rates_from_logs(x, y)
        plots.data(ax, x, y[0], label="one experiment")
        plots.curve(rates, *outline(direct), label="direct fit")
        plots.alternative(rates, *outline(logged), label="line through ln y")
        return [
            f"{np.mean((y <= 0).any(axis=1)):.0%} of experiments have some y ≤ 0\n"
            "(the logarithm leaves those points out)",
            f"direct: {direct.mean():.3f} ± {direct.std():.3f}\n"
            f"from ln y: {logged.mean():.3f} ± {logged.std():.3f}",
        ]

    return slider.run(
        draw,
        noise=Linear("noise (V) at y = 2 V", 0.1, 0.5, start=0.2, step=0.01),
        kind=Choice("noise is", ["constant", "proportional to y"]),
    )


def logistic_ceiling() -> Slider:
    """Choose the ceiling of the yeast's growth, and see whether ln(A/y − 1) comes out straight."""
    yeast = load("yeast_carlson1913")
    t, y = yeast.time_h.to_numpy(float), yeast.yeast_amount.to_numpy(float)
    grid = plots.across(t)

    slider = Slider("The growth of yeast, beside the same points straightened.", 2)
    raw, straightened = slider.axes
    raw.set(xlabel="time (h)", ylabel="amount of yeast, y", xlim=(-0.5, 18.5), ylim=(0, 780))
    straightened.set(xlabel="time (h)", ylabel="ln(A/y − 1)", xlim=(-0.5, 18.5), ylim=(-9, 5))
    plots.data(raw, t, y, label="data")

    def draw(ceiling: float) -> list[str]:
        kept = y < ceiling
        z = np.log(ceiling / y[kept] - 1)
        line = fit_line(t[kept], z)
        misses = y - ceiling / (1 + np.exp(line.predict(t)))
        plots.alternative(raw, [-0.5, 18.5], [ceiling, ceiling], label="ceiling A")
        plots.curve(raw, grid, ceiling / (1 + np.exp(line.predict(grid))), label="fit")
        plots.highlight(raw, t[~kept], y[~kept], label="no logarithm")
        plots.data(straightened, t[kept], z)
        plots.curve(straightened, grid, line.predict(grid))
        return [
            f"typical miss {np.sqrt(np.mean(misses**2)):.1f}",
            f"R² = {line.r_squared:.4f}     points lost: {np.sum(~kept)}",
        ]

    return slider.run(draw, ceiling=Integer("ceiling A", 620, 750, start=720))


def forecast_from_year() -> Slider:
    """Fit a logistic curve to the US censuses up to some year, and compare it with the rest."""
    census = load("us_population")
    year, people = census.year.to_numpy(float), census.population_millions.to_numpy(float)
    grid = np.linspace(1790, 2060, 136)
    fits = {
        last: fit_logistic(year[year <= last], people[year <= last])
        for last in range(1870, 2001, 10)
    }

    slider = Slider("A logistic curve fitted to the early censuses, and the later ones.")
    (ax,) = slider.axes
    ax.set(xlabel="year", ylabel="population (millions)", xlim=(1785, 2060), ylim=(0, 450))

    @cache  # a curve's band takes many small fits
    def band(last: int) -> tuple[np.ndarray, np.ndarray]:
        return fits[last].confidence_band(grid)

    def draw(last: int) -> str:
        fit, seen = fits[last], year <= last
        plots.band(ax, grid, *band(last), label="95% band")
        plots.curve(ax, grid, fit.predict(grid), label="fit")
        plots.data(ax, year[seen], people[seen], label="censuses used")
        plots.highlight(ax, year[~seen], people[~seen], label="still to come")
        return (
            f"ceiling {fit.params[0]:.0f} ± {fit.errors[0]:.0f} million, R² = {fit.r_squared:.4f}"
        )

    return slider.run(draw, last=Integer("last census used", 1870, 2000, start=1940, step=10))


def _rates_from_logs(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Minus the slope of ln y for each row of y, from the points that have a logarithm."""
    kept = y > 0
    dx = kept * (x - (kept @ x / kept.sum(axis=1))[:, None])
    return -np.sum(dx * np.log(np.where(kept, y, 1)), axis=1) / np.sum(dx**2, axis=1)


def _direct_rates(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The least-squares rate for each row of y: a scan does hundreds of fits within a frame."""
    trials = np.arange(0.2005, 1, 0.001)
    shapes = np.exp(-np.outer(x, trials))
    # With the best amplitude, RSS is smallest for the unit shape on which y projects most.
    return trials[np.argmax(y @ (shapes / np.linalg.norm(shapes, axis=0)), axis=1)]
