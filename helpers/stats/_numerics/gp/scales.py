"""Typical values and bounds of the hyperparameters, from the data, so that units cannot matter."""

from __future__ import annotations

import math

import numpy as np

from ..arrays import Array
from .covariance import Hyperparameter
from .likelihood import TrainingSet
from .trust_region import SearchRegion


class Scales:
    """`roles`, `given` and `typical` have one entry per log hyperparameter. x must be sorted."""

    def __init__(self, data: TrainingSet) -> None:
        (n, d), y = data.x.shape, data.columns[:, 0]
        ranges = (data.x.max(axis=0) - data.x.min(axis=0)).tolist()
        span, spans = math.hypot(*ranges), [extent or 1.0 for extent in ranges]
        spacing, self.neighbours = _neighbours(data.x, spans)
        self.log_resolution = max(-math.log(spacing), 1.0)  # log(range of x / spacing)

        size = (y @ y / n) ** 0.5
        hyperparameters = data.form.hyperparameters()
        if data.noise is None:
            differences = y[self.neighbours[0]] - y[self.neighbours[1]]  # these are mostly noise
            noise = 0.8 * (differences @ differences / (2 * len(differences))) ** 0.5
            noise = min(max(noise, 1e-3 * size), size)
            hyperparameters.append(Hyperparameter("y_err", "noise", noise))
        else:
            size = max(size, data.noise.min() ** 0.5)

        rows = []
        for _, role, given, column in hyperparameters:
            typical, low, high = {
                "length": (span if column is None else spans[column % d], spacing / 100, 1e3),
                "amplitude": (size, 1e-8, 1e4),
                "noise": (given, 1e-8, 1e3),
                "periodic length": (1.0, 0.02, 100),
                "period": (given, 0.5, 2),
                "factor": (1.0, 1e-4, 1e4),
                "fixed": (1.0, 1, 1),
            }[role]
            # A change of period adds up over the cycles: one unit slips a quarter of a cycle.
            unit = min(0.2, given / span / 4) if role == "period" else 1.0
            rows.append((role, given, typical, typical * low, typical * high, unit))
        roles, *values, units = zip(*rows, strict=True)
        self.roles = np.array(roles)
        self.given, self.typical, lows, highs = np.log(values)
        self.bounds = SearchRegion(lows, highs, np.array(units))
        self.size = size

    @property
    def flat_prior(self) -> Array:
        """The two ends of the range over which each log hyperparameter's prior is flat."""
        ranges = {
            "length": (-self.log_resolution - 0.7, -1),  # half the spacing to a third of the range
            "amplitude": (0.5, 0.5),  # a few points usually span less than the function does
            "periodic length": (-1, 1),
            "period": (-0.2, 0.2),
        }
        centres = np.where(self.roles == "noise", np.log(self.size), self.typical)
        return centres + np.transpose([ranges.get(role, (0, 0)) for role in self.roles])


def _neighbours(x: Array, spans: list[float]) -> tuple[float, tuple[np.ndarray, np.ndarray]]:
    """The usual distance to the next point, as a share of the range, and the pairs of rows."""
    rows = np.arange(len(x))
    if len(spans) == 1:
        distances, pairs = (x[1:, 0] - x[:-1, 0]) / spans[0], (rows[1:], rows[:-1])
    else:
        from scipy.spatial import KDTree  # slow to import, and rarely needed

        scaled = (x - x[0]) / spans
        near, index = KDTree(scaled).query(scaled, k=2)
        distances = near[:, 1]
        pairs = rows, np.where(index[:, 1] == rows, index[:, 0], index[:, 1])
    apart = distances[distances > 0]
    return float(np.median(apart)) if len(apart) else 1 / len(x), pairs
