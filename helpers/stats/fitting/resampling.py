"""Fit again on other rows: the bootstrap and cross-validation."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import inputs
from .._numerics.arrays import Array


def bootstrap(
    params_of: Callable[[Any], Array], size: int, n: int, rng: np.random.Generator, may_fail: float
) -> Array:
    """Parameters from n resamples. Those with no fit are drawn again, up to a share `may_fail`."""
    allowed = may_fail / (1 - may_fail)
    draws: list[Array] = []
    failures = 0
    while len(draws) < n:
        try:
            draws.append(params_of(rng.integers(size, size=size)))
        except ValueError as error:
            failures += 1
            if failures > allowed * min(400 + len(draws), 50 + n):
                share = "Most" if failures > len(draws) else "Too many"
                raise ValueError(
                    f"{share} resamples cannot be fitted, so a bootstrap would mislead: {error}"
                ) from error
    return np.array(draws)


def held_out_predictions(
    predict: Callable[[Any, Any], Array], folds: Any, n: int, rng: Any
) -> Array:
    """Predict each point from the folds that it is not in, by predict(fitted rows, new rows)."""
    if hasattr(folds, "__len__"):
        labels = np.ravel(np.asarray(folds))
        named = all(isinstance(label, str) for label in labels)
        inputs.per_point(np.zeros(len(labels)) if named else labels, "folds", n)
        if (labels == labels[0]).all():
            raise ValueError("folds is constant, so nothing is left to fit when it is held out.")
    else:
        k = inputs.whole_number(folds, "folds", 2, n)
        labels = np.random.default_rng(rng).permutation(np.arange(n) % k)
    predictions = np.empty(n)
    for fold in np.unique(labels):
        held_out = labels == fold
        try:
            predictions[held_out] = predict(np.flatnonzero(~held_out), np.flatnonzero(held_out))
        except ValueError as error:
            raise ValueError(f"With fold {fold} held out, there is no fit: {error}") from error
    return predictions
