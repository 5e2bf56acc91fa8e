"""Repeat an experiment whose truth is known, and count how often each 95% interval holds it."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np


class Interval(NamedTuple):
    kind: str  # "parameters", "band" or "prediction"
    name: str
    estimate: float
    low: float
    high: float
    truth: float


@dataclass(frozen=True)
class Setting:
    """`experiment(rng, n)` simulates and fits n points, and yields intervals."""

    fit: str
    data: str
    experiment: Callable[[np.random.Generator, int], Iterator[Interval]]
    effort: float = 1  # the share of the usual number of experiments, for a slow fit


class Coverage(NamedTuple):
    share: float
    width: float  # the median, over the width that holds 95% of the estimates' real misses


def intervals_of(fit, truths, x, curve, new_y=None, **new_point) -> Iterator[Interval]:
    """A fit's parameters, its band at x, where the truth is `curve`, and its prediction there."""
    for name, value, limits, truth in zip(
        fit.names, fit.params, fit.confint(), truths, strict=True
    ):
        yield Interval("parameters", name, value, *limits, truth)
    yield Interval("band", "", fit.predict(x), *fit.confidence_band(x), curve)
    if new_y is not None:
        limits = fit.prediction_interval(x, **new_point)
        yield Interval("prediction", "", fit.predict(x), *limits, new_y)


def measure(
    setting: Setting, n: int, repeats: int, seed: int = 0
) -> tuple[dict[tuple[str, str], Coverage], float]:
    """The coverage of each (kind, name), and the share of experiments that the fit refused."""
    rng = np.random.default_rng([zlib.crc32((setting.fit + setting.data).encode()), n, seed])
    found, refused = defaultdict(list), 0
    for _ in range(repeats):
        try:
            for interval in list(setting.experiment(rng, n)):
                found[interval[:2]].append(interval[2:])
        except ValueError:
            refused += 1
    coverages = {}
    for key, rows in found.items():
        estimate, low, high, truth = np.array(rows, float).T
        needed = np.ptp(np.percentile(estimate - truth, [2.5, 97.5]))
        held = (low <= truth) & (truth <= high)
        coverages[key] = Coverage(held.mean(), np.median(high - low) / needed if needed else np.nan)
    return coverages, refused / repeats
