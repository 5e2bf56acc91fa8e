"""The likelihood often has several local maxima. Choose where to start, to reach the highest."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from ..arrays import Array
from .likelihood import MarginalLikelihood, TrainingSet
from .scales import Scales
from .solvers import MAX_DENSE, TooLarge, has_state_space
from .trust_region import maximise

FEW_POINTS = 30  # with no more than this, residuals cannot show that a maximum is the wrong one
MANY_POINTS = 1000


def global_maximum(data: TrainingSet, scales: Scales) -> MarginalLikelihood:
    """Maximise once; then again, wherever the kernel's form or the residuals hint at more."""
    n, roles = len(data.x), scales.roles
    # A grid of guesses, with lengths from half the range of x down to the spacing of the points.
    shorter = np.arange(0.7, scales.log_resolution + 1, 0.9) if "length" in roles else np.zeros(1)
    grid = scales.typical - shorter[:, None] * (roles == "length")
    maxima = [maximise(_first_maximum(data, grid), scales.bounds)]

    def restart(guesses: Iterable[Array]) -> MarginalLikelihood:
        for logs in guesses:
            with suppress(TooLarge, np.linalg.LinAlgError):
                maxima.append(maximise(MarginalLikelihood(data, logs), scales.bounds, maxima))
        return max(maxima, key=lambda maximum: maximum.value)

    parts = sum(role in ("amplitude", "fixed", "factor") for role in roles.tolist())
    if parts > 1 or "period" in roles:
        restart(_best_first(data, _random_guesses(data, scales, 6 * parts))[:3])
    has_own_guess = scales.given[roles != "noise"].any()  # anything but the defaults of 1
    best = restart([scales.bounds.clip(scales.given)] if has_own_guess else [])

    # A weak signal, or one that few points sample, can hide at any length. With more points, any
    # detail worth finding shows in the residuals.
    noise = np.exp(2 * best.logs[-1]) if data.noise is None else data.noise.mean()
    weak = n < MANY_POINTS and best.kernel.variance < noise * max(2, (200 / n) ** 2)
    if n <= FEW_POINTS or weak or _autocorrelation(best, scales) > min(2.5, n / 200):
        guesses = _best_first(data, grid - 0.7 * (roles == "noise"))
        finest = grid[-1] - (roles == "length") - 1.5 * (roles == "noise")
        found = restart([*guesses[:4], finest] if n < MANY_POINTS else guesses[:1])
        # A length below the spacing imitates noise. One close pair of points can make that look a
        # little better than the noise itself, so it must win by two standard errors.
        log_spacing = scales.typical - scales.log_resolution
        below_spacing = (found.logs < log_spacing)[roles == "length"].any()
        imitates_noise = below_spacing and data.noise is None and n > FEW_POINTS
        best = best if imitates_noise and found.value < best.value + 2 else found
        limited = n > MAX_DENSE and not has_state_space(data.form, data.x)
        if limited and _autocorrelation(best, scales) > 5:
            raise TooLarge(
                f"y has finer detail than can be fitted to {n:,} points: at short lengths the "
                f"limit is {MAX_DENSE:,} points. With one column of x, a Matérn kernel takes more. "
                "Or average the data in bins, or fit them in parts."
            )
    return best


def with_plausible_noise(best: MarginalLikelihood) -> MarginalLikelihood:
    """If the tuned noise has vanished, raise it by one standard error: ½ in log likelihood."""
    data = best.data
    # At a maximum this is the number of degrees of freedom that the curve leaves to the noise.
    if data.noise is not None or np.exp(2 * best.logs[-1]) * (best.alpha @ best.alpha) > 1:
        return best
    low, high, raised = best.logs[-1], np.log(np.abs(data.columns[:, 0]).max()), best
    while high - low > 0.02:
        middle = (low + high) / 2
        trial = MarginalLikelihood(data, np.append(best.logs[:-1], middle))
        if trial.value > best.value - 0.5:
            low, raised = middle, trial
        else:
            high = middle
    return raised


def _first_maximum(data: TrainingSet, grid: Array) -> MarginalLikelihood:
    """Go along the grid for as long as the likelihood rises."""
    best = MarginalLikelihood(data, grid[0])
    with suppress(TooLarge):
        for logs in grid[1:]:
            trial = MarginalLikelihood(data, logs)
            if trial.value < best.value:
                break
            best = trial
    return best


def _best_first(data: TrainingSet, guesses: Iterable[Array]) -> list[Array]:
    tried = []
    for logs in guesses:
        with suppress(TooLarge, np.linalg.LinAlgError):
            tried.append((MarginalLikelihood(data, logs).value, logs))
    return [logs for _, logs in sorted(tried, key=lambda pair: -pair[0])]


def _autocorrelation(best: MarginalLikelihood, scales: Scales) -> float:
    """How alike neighbouring residuals are, in sigmas: high if signal was taken for noise."""
    noise = best.data.noise
    residuals = best.alpha if noise is None else best.alpha * np.sqrt(noise)
    products = residuals[scales.neighbours[0]] * residuals[scales.neighbours[1]]
    return float(products.sum() / (np.sqrt(products @ products) or 1))


def _random_guesses(data: TrainingSet, scales: Scales, count: int) -> Iterator[Array]:
    """Guesses in which each part of the kernel has its own length and share of the amplitude."""
    roles, rng = scales.roles, np.random.default_rng(0)
    periods = [scales.typical, _with_best_periods(data, scales)]
    for turn in range(count):
        logs, shorter = periods[turn % 2].copy(), 0.0
        uniform = rng.random(len(roles))
        for i, role in enumerate(roles):
            if role == "length":
                if i == 0 or roles[i - 1] != role:  # the columns of one part go together
                    shorter = uniform[i] ** 1.5 * scales.log_resolution
                logs[i] -= shorter
            elif role == "periodic length":
                shorter = 1.0
            elif role == "amplitude":
                logs[i] -= shorter * uniform[i] * 0.8  # finer detail usually has less amplitude
        yield logs


def _with_best_periods(data: TrainingSet, scales: Scales) -> Array:
    """The typical values, with each period moved to that of the nearby sine wave that fits best."""
    logs, (n, d) = scales.typical.copy(), data.x.shape
    if "period" not in scales.roles or d > 1:
        return logs
    t, y = data.x[:, 0] - data.x[0, 0], data.columns[:, 0]
    trend = np.linalg.qr(np.polynomial.legendre.legvander(2 * t / t[-1] - 1, min(6, n // 5)))[0]
    y = y - trend @ (trend.T @ y)  # a polynomial trend would drown the waves
    for i in np.flatnonzero(scales.roles == "period"):
        tried = logs[i] + np.arange(-0.2, 0.2, max(scales.bounds.unit[i] / 2, 2e-4))
        power = [abs(y @ np.exp(2j * np.pi * t / period)) for period in np.exp(tried)]
        logs[i] = tried[np.argmax(power)]
    return logs
