"""Errors in both coordinates, and curves.

Every entrant returns parameters with their errors, and must agree with ours before it is timed.
Peers that need a guess get one within 20% of the truth; our lines and named curves get none.
"""

import os
from collections.abc import Iterator, Mapping

import numpy as np
from odrpack import odr_fit
from scipy import optimize
from scipy.special import expit

import helpers
from benchmarks import nist
from benchmarks.nist_models import MODELS
from benchmarks.timing import Timing, Work, race


def rows() -> Iterator[Timing]:
    rng = np.random.default_rng(5)
    yield errors_in_both(rng, 100, target=2)
    yield errors_in_both(rng, 100_000, target=2)
    for n in 100, 100_000:
        yield orthogonal(rng, n)
    for n in 50, 100_000:
        yield from curves(rng, n)
    if folder := os.environ.get("REFERENCE_DATA"):
        yield certified_curves(folder)


def checked_race(work: str, ours: Work, peers: Mapping[str, Work], target: float = 2) -> Timing:
    for name, peer in peers.items():
        for theirs, mine in zip(peer(), ours(), strict=True):
            np.testing.assert_allclose(theirs, mine, rtol=1e-3, atol=1e-9, err_msg=name)
    return race(work, ours, peers, target=target)


def with_errors(fit):
    return fit.params, fit.errors


def straight(x, params):
    return params[0] + params[1] * x


def errors_in_both(rng: np.random.Generator, n: int, target: float) -> Timing:
    true_x, (x_err, y_err) = rng.uniform(0, 10, n), rng.uniform(0.1, 0.6, (2, n))
    x, y = rng.normal(true_x, x_err), rng.normal(1 + 2 * true_x, y_err)

    def ours():
        fit = helpers.fit_line_xy(x, y, x_err=x_err, y_err=y_err)
        return fit.params, fit.york_errors

    def odrpack():
        fit = odr_fit(straight, x, y, [1.2, 1.7], weight_x=x_err**-2, weight_y=y_err**-2)
        return fit.beta, np.sqrt(fit.cov_beta.diagonal())

    return checked_race(
        f"Errors in both, n = {n:,}",
        ours,
        {"odrpack": odrpack},
        target,
    )


def orthogonal(rng: np.random.Generator, n: int) -> Timing:
    true_x = rng.uniform(0, 10, n)
    x, y = rng.normal(true_x, 0.1), rng.normal(1 + 2 * true_x, 0.1)

    def odrpack():
        fit = odr_fit(straight, x, y, [1.2, 1.7])
        return fit.beta, fit.sd_beta

    return checked_race(
        f"Orthogonal line, n = {n:,}",
        lambda: with_errors(helpers.fit_line_orthogonal(x, y)),
        {"odrpack": odrpack},
    )


def decay(x, amplitude, rate):
    return amplitude * np.exp(-rate * x)


def growth(x, ceiling, midpoint, width):
    return ceiling * expit((x - midpoint) / width)


def peak(x, height, centre, width, background):
    return height * np.exp(-0.5 * ((x - centre) / width) ** 2) + background


def curves(rng: np.random.Generator, n: int) -> Iterator[Timing]:
    x = rng.uniform(0, 10, n)
    for name, model, truth, ours in [
        ("fit_exponential", decay, [5, 0.4], lambda y, _: helpers.fit_exponential(x, y)),
        ("fit_logistic", growth, [5, 4, 0.8], lambda y, _: helpers.fit_logistic(x, y)),
        ("fit_curve", peak, [5, 4, 0.8, 1], lambda y, guess: helpers.fit_curve(peak, x, y, guess)),
    ]:
        y = rng.normal(model(x, *truth), 0.2)
        yield curve(
            f"{name}, n = {n:,}", ours, model, x, y, rng.uniform(0.8, 1.2, len(truth)) * truth
        )


def curve(work, ours, model, x, y, guess) -> Timing:
    def curve_fit():
        params, cov = optimize.curve_fit(model, x, y, guess)
        return params, np.sqrt(cov.diagonal())

    return checked_race(work, lambda: with_errors(ours(y, guess)), {"curve_fit": curve_fit})


def certified_curves(folder: str) -> Timing:
    """curve_fit misses many of these, so the peer is least_squares, set to reach 6 digits too."""
    problems = nist.problems(folder, "nonlinear").values()
    runs = [(MODELS[p.name], p.x, p.y, start) for p in problems for start in p.starts]

    def least_squares(model, x, y, start):
        with np.errstate(all="ignore"):
            return optimize.least_squares(
                lambda params: model(x, *params) - y, start, jac="3-point", diff_step=6e-6,
                x_scale="jac", ftol=1e-15, xtol=1e-15, gtol=1e-15, max_nfev=10_000,
            ).x  # fmt: skip

    return checked_race(
        f"fit_curve, NIST's {len(runs)} problems and starts",
        lambda: [helpers.fit_curve(*run).params for run in runs],
        {"least_squares": lambda: [least_squares(*run) for run in runs]},
    )
