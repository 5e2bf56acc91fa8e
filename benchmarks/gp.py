"""Tuning a Gaussian process.

Every entrant tunes the length, amplitude and noise with a mean of 0, and must reach the same
likelihood. A peer makes one L-BFGS-B search from a start near the data's own scales; `fit_gp`
gets no start, and its time includes its search for one. It leaves out the average over the
hyperparameters, which no peer makes and which waits for the first `predict`.
"""

import warnings
from collections.abc import Callable, Iterator
from functools import partial

import celerite2
import george
import numpy as np
from scipy.optimize import minimize
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as sk

from benchmarks.timing import Timing, race
from helpers import fit_gp, kernels

LENGTH, NOISE = 2.0, 0.3  # the peers' start: a fifth of the range of x, and a share of y's spread
FORMS = {  # ours, george's and scikit-learn's
    "RBF": (kernels.RBF, george.kernels.ExpSquaredKernel, sk.RBF),
    "Matérn 3/2": (kernels.Matern32, george.kernels.Matern32Kernel, partial(sk.Matern, nu=1.5)),
    "Matérn 5/2": (kernels.Matern52, george.kernels.Matern52Kernel, partial(sk.Matern, nu=2.5)),
}
SEASONAL = "RBF + periodic"
CASES = [  # kernel, dimensions, points, target
    *((form, d, n, 2) for n in (50, 200) for d in (1, 2) for form in FORMS),
    (SEASONAL, 1, 200, 2),
    ("RBF", 1, 580, 10),
    ("RBF", 2, 580, 2),
    ("Matérn 3/2", 1, 580, 2),
    ("Matérn 5/2", 2, 580, 2),
    ("RBF", 1, 2000, 30),
    ("Matérn 3/2", 2, 2000, 2),
]


def simulate(form: str, d: int, n: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng([d, n])
    x = rng.uniform(0, 10, (n, d))
    y = np.sin(x[:, 0]) + 0.3 * np.cos(1.7 * x[:, 0] + 1) + np.cos(0.6 * x[:, 1:]).sum(axis=1)
    if form == SEASONAL:
        y += 0.5 * np.exp(np.sin(2 * np.pi * x[:, 0]))
    return x, y - y.mean() + rng.normal(0, 0.15, n)


def with_helpers(form: str, x: np.ndarray, y: np.ndarray) -> float:
    if form == SEASONAL:
        kernel = kernels.RBF() + kernels.Periodic(period=1)
    else:
        kernel = FORMS[form][0]((1,) * x.shape[1])
    return fit_gp(x, y, kernel=kernel, mean=0).log_likelihood


def with_george(form: str, x: np.ndarray, y: np.ndarray) -> float:
    d = x.shape[1]
    kernel = y.var() * FORMS.get(form, FORMS["RBF"])[1]([LENGTH**2] * d, ndim=d)
    if form == SEASONAL:
        kernel += y.var() * george.kernels.ExpSine2Kernel(gamma=2, log_period=0)
    gp = george.GP(kernel, white_noise=np.log(NOISE**2 * y.var()), fit_white_noise=True)
    gp.compute(x)

    def cost(logs: np.ndarray) -> tuple[float, np.ndarray]:
        gp.set_parameter_vector(logs)
        return -gp.log_likelihood(y, quiet=True), -gp.grad_log_likelihood(y, quiet=True)

    return -minimize(cost, gp.get_parameter_vector(), jac=True, method="L-BFGS-B").fun


def with_scikit_learn(form: str, x: np.ndarray, y: np.ndarray) -> float:
    kernel = y.var() * FORMS.get(form, FORMS["RBF"])[2]([LENGTH] * x.shape[1])
    if form == SEASONAL:
        kernel += y.var() * sk.ExpSineSquared(periodicity_bounds=(0.9, 1.1))
    with warnings.catch_warnings(action="ignore"):
        gp = GaussianProcessRegressor(kernel + sk.WhiteKernel(NOISE**2 * y.var())).fit(x, y)
    return gp.log_marginal_likelihood_value_


def with_celerite2(form: str, x: np.ndarray, y: np.ndarray) -> float:
    order = np.argsort(x[:, 0])
    t, y = x[order, 0], y[order]

    def cost(logs: np.ndarray) -> float:
        amplitude, length, noise = np.exp(logs)
        gp = celerite2.GaussianProcess(celerite2.terms.Matern32Term(sigma=amplitude, rho=length))
        gp.compute(t, yerr=noise, quiet=True)
        return -gp.log_likelihood(y)

    return -minimize(cost, np.log([y.std(), LENGTH, NOISE * y.std()]), method="L-BFGS-B").fun


def contest(form: str, d: int, n: int, target: float, peers: dict[str, Callable]) -> Timing:
    x, y = simulate(form, d, n)
    reached: dict[str, float] = {}

    def entrant(name: str, tune: Callable) -> Callable[[], None]:
        return lambda: reached.update({name: tune(form, x, y)})

    work = f"`fit_gp`, {form}, {d}-D, n = {n:,}"
    rivals = {name: entrant(name, tune) for name, tune in peers.items()}
    ours = entrant("helpers", with_helpers)
    row = race(work, ours, rivals, target=target, rounds=7 if n < 500 else 3 if n < 1000 else 1)
    agree = {p: s for p, s in row.peers.items() if abs(reached[p] - reached["helpers"]) < 0.05}
    if not agree or max(reached.values()) > reached["helpers"] + 0.05:
        raise AssertionError(f"{work}: the likelihoods differ: {reached}")
    return Timing(work, row.ours, agree, target)


def rows() -> Iterator[Timing]:
    for case in CASES:
        yield contest(*case, {"george": with_george, "scikit-learn": with_scikit_learn})
    for n in 200, 2_000, 20_000:
        yield contest("Matérn 3/2", 1, n, 1, {"celerite2": with_celerite2})
