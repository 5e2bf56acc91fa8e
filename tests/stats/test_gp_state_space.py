"""One Matérn kernel in one dimension, on enough points that its matrix is never built."""

import tracemalloc
from decimal import Decimal, localcontext

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as sk

from helpers import GaussianProcess, fit_gp
from helpers.stats.gp.kernels import Matern12, Matern32, Matern52

NU = {Matern12: 0.5, Matern32: 1.5, Matern52: 2.5}
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def noisy(n, seed=0):
    rng = np.random.default_rng(seed)
    x, y_err = rng.uniform(0, 10, n), rng.uniform(0.05, 0.3, n)
    return x, np.sin(x) + rng.normal(0, y_err), y_err


@given(
    st.sampled_from(list(NU)),
    st.floats(-3, 3),
    st.floats(-2, 1),
    st.integers(100, 140),
    st.sampled_from([3, 40]),
)
def test_agrees_with_scikit_learn(form, log_length, log_amplitude, n, m):
    x, y, y_err = noisy(n, seed=n)
    x[1:3] = x[0]
    length, amplitude = 10**log_length, 10**log_amplitude
    new = np.append(np.linspace(13, -3, m), [x[0], x[7], 13])
    theirs = amplitude**2 * sk.Matern(length, nu=NU[form])
    peer = GaussianProcessRegressor(theirs, alpha=y_err**2, optimizer=None).fit(x[:, None], y)
    gp = GaussianProcess(form(length, amplitude), x, y, y_err=y_err)
    prediction = gp.predict(new)
    assert_allclose(
        [prediction.mean, prediction.sd], peer.predict(new[:, None], return_std=True), atol=1e-8
    )
    assert gp.log_likelihood == pytest.approx(peer.log_marginal_likelihood_value_, rel=1e-9)


@pytest.mark.parametrize("form", NU)
def test_draws_have_the_covariance_of_scikit_learn(form):
    x, y, y_err = noisy(150)
    new = np.array([5, -1, 5.1, 4.8, -0.5])
    peer = GaussianProcessRegressor(sk.Matern(2, nu=NU[form]), alpha=y_err**2, optimizer=None)
    mean, cov = peer.fit(x[:, None], y).predict(new[:, None], return_cov=True)
    draws = GaussianProcess(form(2), x, y, y_err=y_err).sample(new, 20_000, rng=0) - mean
    scale = np.sqrt(np.outer(np.diag(cov), np.diag(cov)))
    assert_allclose(draws.T @ draws / len(draws) / scale, cov / scale, atol=0.04)


@pytest.mark.parametrize(
    ("form", "length", "y_err"), [(Matern32, 3, 0), (Matern52, 1, 0), (Matern52, 300, 1e-7)]
)
def test_nearly_singular_problems_agree_with_high_precision(form, length, y_err):
    x = noisy(100)[0]
    x[1] = x[0] + 1e-7
    y, new = np.sin(x), np.linspace(-1, 11, 20)
    with localcontext(prec=60):
        places = np.array([Decimal(v) for v in [*x, *new]])
        s = np.abs(places[:, None] - places) * Decimal(2 * NU[form]).sqrt() / length
        cov = (1 + s * (NU[form] > 1) + s**2 / 3 * (NU[form] > 2)) * np.exp(-s)
        mean, log_likelihood = np.zeros(120, object), 0
        for i in range(100):  # condition on one point at a time
            variance, miss = cov[i, i] + Decimal(y_err) ** 2, Decimal(y[i]) - mean[i]
            log_likelihood -= (miss**2 / variance + (Decimal(2 * np.pi) * variance).ln()) / 2
            gain = cov[i:, i] / variance
            mean[i:] += gain * miss
            cov[i:, i:] -= np.outer(gain, cov[i, i:])
    gp = GaussianProcess(form(length), x, y, y_err=y_err)
    assert gp.log_likelihood == pytest.approx(float(log_likelihood), rel=1e-7)
    assert_allclose(gp.predict(new).mean, mean[100:].astype(float), atol=1e-7)
    assert_allclose(gp.predict(new).sd ** 2, cov.diagonal()[100:].astype(float), 1e-3, 1e-15)


def test_100_000_points_agree_with_celerite2_and_take_little_memory():
    celerite2 = pytest.importorskip("celerite2")
    x, y, y_err = noisy(100_000)
    order, new = np.argsort(x), np.linspace(-1, 11, 25)
    peer = celerite2.GaussianProcess(celerite2.terms.RealTerm(a=4, c=1 / 3))
    peer.compute(x[order], yerr=y_err[order])
    tracemalloc.start()
    gp = GaussianProcess(Matern12(3, 2), x, y, y_err=y_err)
    prediction = gp.predict(np.append(new, x))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6
    assert gp.log_likelihood == pytest.approx(peer.log_likelihood(y[order]), rel=1e-9)
    mean, variance = peer.predict(y[order], new, return_var=True)
    assert_allclose([prediction.mean[:25], prediction.sd[:25] ** 2], [mean, variance], atol=1e-8)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("known", [False, True])
@pytest.mark.parametrize("form", NU)
def test_tuning_reaches_the_likelihood_of_scikit_learn(form, known):
    x, y, y_err = noisy(120)
    theirs = 1.0 * sk.Matern(nu=NU[form])
    peer = GaussianProcessRegressor(
        theirs if known else theirs + sk.WhiteKernel(0.1), alpha=known * y_err**2
    )
    gp = fit_gp(x, y, y_err=y_err if known else None, kernel=form(), mean=0)
    assert gp.log_likelihood == pytest.approx(
        peer.fit(x[:, None], y).log_marginal_likelihood_value_, abs=1e-3
    )


@pytest.mark.parametrize("y_err", [None, 0])
@pytest.mark.parametrize("form", NU)
def test_tuning_on_data_without_noise(form, y_err):
    x, new = noisy(400)[0], np.linspace(1, 9, 30)
    prediction = fit_gp(x, np.sin(x), y_err=y_err, kernel=form()).predict(new)
    assert_allclose(prediction.mean, np.sin(new), atol=0.01 if form is Matern12 else 1e-4)
    assert prediction.sd.max() < 0.05


def test_tuning_on_20_000_points():
    x, y, y_err = noisy(20_000)
    prediction = fit_gp(x + 2_450_000, y, y_err=y_err, kernel=Matern52()).predict(x[:9] + 2_450_000)
    assert np.abs((prediction.mean - np.sin(x[:9])) / prediction.sd).max() < 3.5
    assert prediction.sd.max() < 0.02
