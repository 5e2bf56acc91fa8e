"""The steps that the fits of a curve share: check the data, find the minimum, make the result."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NoReturn

import numpy as np
from numpy.typing import ArrayLike

from .. import inputs
from .._numerics import curve_solver, differences
from .._numerics.arrays import Array
from .._numerics.curve_likelihood import CurveLikelihood
from .._numerics.newton import Bounds
from .._numerics.profile import Formula
from ..measurements import Data, measurements
from .models import Curve
from .outcomes import CountsFit
from .result import Fit


def curve_measurements(
    x: ArrayLike,
    y: ArrayLike,
    y_err: ArrayLike | None,
    weights: ArrayLike | None,
    y_cov: ArrayLike | None,
    counts: bool,
    parameters: int,
    several: bool = False,
) -> Data:
    data = measurements(x, y, y_err, weights, y_cov, several=several)
    inputs.enough_points(len(data.y), parameters)
    inputs.within_memory(len(data.y), parameters, "This fit")
    if data.x.ndim == 1 and parameters > 1:
        inputs.varies(data.x, "x", "no curve can be fitted")
    if counts:
        if data.precision() is not None:
            raise ValueError("A count's scatter follows from its mean: give no errors or weights.")
        inputs.counts(data.y, y)
    data.x.setflags(write=False)  # a model that changed x in place would spoil every later call
    return data


def best_curve(
    title: str,
    names: tuple[str, ...],
    data: Data,
    formula: Formula,
    jacobian: Formula | None,
    guesses: list[Array],
    refit: Callable[..., Fit],
    counts: bool = False,
    bounds: Bounds | None = None,
) -> Fit:
    """The fit with the least χ², or for counts the least deviance, downhill from the guesses."""
    at_data = partial(jacobian, data.x) if jacobian else None
    whiten = None if counts else data.whiten
    likelihood = CurveLikelihood(partial(formula, data.x), at_data, data.y, whiten, bounds)
    with np.errstate(all="ignore"):  # a trial step may leave the model's domain
        if counts and not math.isfinite(likelihood.cost(guesses[0])):
            raise ValueError("At the guess, the model's mean count is negative. Try another guess.")
        best, rss, root, steps = curve_solver.solve(likelihood, guesses)
        if root is None:
            _refuse(names, best, likelihood)
    if jacobian is None:
        assert steps is not None
        jacobian, likelihood = partial(_differences, formula, steps), likelihood.with_steps(steps)

    dof, model = len(data.y) - len(names), Curve(formula, jacobian, best, best)
    variance = 1.0 if counts else data.noise_variance(rss, dof)
    sd = np.sqrt(np.maximum(formula(data.x, best), 1e-100)) if counts else None
    return (CountsFit if counts else Fit)(
        title=title + ", through counts" * bool(counts),
        names=names,
        data=data,
        model=model,
        cov_root=math.sqrt(variance) * root,
        likelihood=replace(likelihood, noise=math.sqrt(variance)),
        rss=rss if sd is None else float(np.sum((data.y / sd - sd) ** 2)),
        dof=dof,
        interval_dof=math.inf if counts else None,
        noise_variance=variance,
        total_err=sd,
        refit=refit,
    )


def _differences(formula: Formula, steps: Array, x: Array, params: Array) -> Array:
    return differences.jacobian(partial(formula, x), steps, params)


def _refuse(names: tuple[str, ...], params: Array, likelihood: CurveLikelihood) -> NoReturn:
    where = ", ".join(f"{name} = {p:.6g}" for name, p in zip(names, params, strict=True))
    cause = "The fit did not converge"
    if undetermined := differences.undetermined(likelihood.scaled_curve, params, likelihood.size):
        lost = inputs.listing([names[j] for j in undetermined])
        cause += f": the data cannot determine {lost}, since other values fit equally well"
    raise ValueError(
        f"{cause}. It stopped at {where}. Check that the model suits the data, that each parameter "
        "has a smooth effect of its own, and that any guess gives a curve near the data. "
        "If x is far from zero, subtract a typical value from it."
    )
