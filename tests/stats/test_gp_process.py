import tracemalloc

import george
import mpmath as mp
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as sk

from helpers import GaussianProcess, load
from helpers.stats.gp.kernels import RBF, Matern32, Matern52, Periodic

X = np.array([1.0, 3, 5, 6, 7, 8])
Y = X * np.sin(X)


def noisy(n, d=1, seed=0):
    rng = np.random.default_rng(seed)
    x, y_err = rng.uniform(0, 10, (n, d)), rng.uniform(0.05, 0.3, n)
    return x, np.sin(x).sum(axis=1) + rng.normal(0, y_err), y_err


@pytest.mark.parametrize(
    ("y_err", "mean", "sd", "log_likelihood"),
    [
        (
            0,
            [0.98549327, -2.44246115, 4.65076854],
            [0.58785838, 0.51283718, 0.71387781],
            -48.88020996,
        ),
        (
            0.5,
            [0.73343985, -1.90900046, 3.61461214],
            [0.68307131, 0.66863173, 0.82334086],
            -42.15263399,
        ),
    ],
)
def test_reference_values(y_err, mean, sd, log_likelihood):
    gp = GaussianProcess(RBF(), X, Y, y_err=y_err)
    prediction = gp.predict([2, 4, 9])
    assert_allclose([prediction.mean, prediction.sd], [mean, sd], atol=1e-8)
    assert_allclose(prediction.sd_observed, np.hypot(sd, y_err), atol=1e-8)
    assert gp.log_likelihood == pytest.approx(log_likelihood, abs=1e-8)


def test_distance_modulus_of_the_supernovae():
    table = load("pantheon_plus").query("redshift > 0.01")
    gp = GaussianProcess(
        RBF(),
        np.log10(table.redshift),
        table.mu_mag,
        y_err=table.mu_err_mag,
        mean=lambda log_z: 5 * np.log10(299_792.458 * 10**log_z / 70) + 25,
    )
    prediction = gp.predict(np.log10(0.5))
    assert f"{prediction.mean:.4f} ± {prediction.sd:.4f}" == "42.1332 ± 0.0104"
    assert (gp.x_label, gp.y_label) == ("redshift", "mu_mag")


@pytest.mark.parametrize("n", [30, 400])
@pytest.mark.parametrize(
    ("ours", "theirs", "d"),
    [
        (RBF(2, 3), 9 * sk.RBF(2), 1),
        (RBF((20, 30), 3), 9 * sk.RBF([20, 30]), 2),
        (Matern52((1, 2, 3)), sk.Matern([1, 2, 3], nu=2.5), 3),
        (RBF(4) + Periodic(period=2), sk.RBF(4) + sk.ExpSineSquared(1, 2), 1),
    ],
    ids=str,
)
def test_agrees_with_scikit_learn(ours, theirs, d, n):
    x, y, y_err = noisy(n, d)
    new = np.random.default_rng(1).uniform(-3, 13, (20, d))
    peer = GaussianProcessRegressor(theirs, alpha=y_err**2, optimizer=None).fit(x, y)
    gp = GaussianProcess(ours, x, y, y_err=y_err)
    prediction = gp.predict(new)
    assert_allclose([prediction.mean, prediction.sd], peer.predict(new, return_std=True), atol=1e-5)
    assert gp.log_likelihood == pytest.approx(peer.log_marginal_likelihood_value_, rel=1e-9)

    mean, cov = peer.predict(new, return_cov=True)
    draws = gp.sample(new, 20_000, rng=2) - mean
    scale = np.sqrt(np.outer(np.diag(cov), np.diag(cov)))
    assert_allclose(draws.T @ draws / len(draws) / scale, cov / scale, atol=0.05)


def test_agrees_with_george():
    x, y, y_err = noisy(80)
    peer = george.GP(4 * george.kernels.Matern32Kernel(9), mean=1.5, white_noise=-100)
    peer.compute(x, y_err)
    gp = GaussianProcess(Matern32(3, 2), x, y, y_err=y_err, mean=1.5)
    prediction = gp.predict(X)
    assert_allclose([prediction.mean, prediction.sd**2], peer.predict(y, X, return_var=True))
    assert gp.log_likelihood == pytest.approx(peer.log_likelihood(y))


def rbf(length, amplitude=1):
    return RBF(length, amplitude), lambda gap: amplitude**2 * mp.exp(-((gap / length) ** 2) / 2)


@pytest.mark.parametrize(
    ("kernel", "formula", "x", "y_err"),
    [
        *((*rbf(length), X, 0) for length in (3, 10, 100, 1e4, 1e8)),
        (*rbf(1e6), X, 0.1),
        (*rbf(1e3, 1e7), X, 0.01),
        *((*rbf(1), np.append(X, 3 + gap), 0) for gap in (1e-3, 1e-6, 1e-9, 1e-13)),
        (*rbf(1), np.append(X, 3 + 1e-9), 1e-9),
        (*rbf(2), np.linspace(0, 10, 30), 0),
        (*rbf(1e3, 30), np.linspace(0, 10, 45), 0.01),
        (
            Matern32(),
            lambda gap: (1 + mp.sqrt(3) * abs(gap)) * mp.exp(-mp.sqrt(3) * abs(gap)),
            np.append(X, 3 + 1e-10),
            0,
        ),
        (
            Periodic(300, period=11),
            lambda gap: mp.exp(-2 * mp.sinpi(gap / 11) ** 2 / 300**2),
            X,
            0,
        ),
    ],
)
def test_nearly_singular_problems_agree_with_high_precision(kernel, formula, x, y_err):
    y, new = x * np.sin(x), [2.0, 3.001, 9.5]

    def between(a, b):
        return mp.matrix([[formula(mp.mpf(p) - mp.mpf(q)) for q in b] for p in a])

    with mp.workdps(200):
        cov = between(x, x) + mp.mpf(y_err) ** 2 * mp.eye(len(x))
        inverse, k, r = cov**-1, between(new, x), mp.matrix(y.tolist())
        mean = [float(v) for v in k * inverse * r]
        left = between(new, new) - k * inverse * k.T
        sd = [float(mp.sqrt(left[i, i])) for i in range(3)]
        chi2 = (r.T * inverse * r)[0]
        log_det = mp.log(mp.det(cov))
        log_likelihood = float(-(chi2 + log_det + len(x) * mp.log(2 * mp.pi)) / 2)
    gp = GaussianProcess(kernel, x, y, y_err=y_err)
    assert_allclose(gp.predict(new).mean, mean, rtol=1e-6)
    floats_suffice = len(x) > 40 or np.linalg.cond(kernel(x) + y_err**2 * np.eye(len(x))) < 1e11
    assert_allclose(gp.predict(new).sd, sd, rtol=1e-5, atol=1e-7 * floats_suffice)
    assert gp.log_likelihood == pytest.approx(log_likelihood, rel=1e-6)
    assert np.isfinite(gp.sample(new, 2, rng=0)).all()


def test_many_exact_points_are_interpolated():
    x, new = np.linspace(0, 10, 500), np.linspace(0.1, 9.9, 37)
    prediction = GaussianProcess(RBF(), x, np.sin(x)).predict(new)
    assert_allclose(prediction.mean, np.sin(new), atol=1e-6)
    assert prediction.sd.max() < 1e-6


@given(st.integers(-15, 15), st.integers(-15, 15), st.sampled_from([12, 200]), st.integers(0, 99))
def test_units_and_row_order_change_nothing(x_power, y_power, n, seed):
    x, y, y_err = noisy(n, seed=seed)
    x[1] = x[0]  # a repeat is fine, with noise
    a, b, order = 10.0**x_power, 10.0**y_power, np.argsort(x[:, 0])
    plain = GaussianProcess(RBF(2, 1), x[order], y[order], y_err=y_err[order], mean=0.3)
    moved = GaussianProcess(RBF(2 * a, b), x * a, y * b, y_err=y_err * b, mean=0.3 * b)
    assert_allclose(moved.predict(X * a).mean / b, plain.predict(X).mean, atol=1e-8)
    assert_allclose(moved.predict(X * a).sd / b, plain.predict(X).sd, atol=1e-8)
    assert moved.log_likelihood + n * np.log(b) == pytest.approx(plain.log_likelihood, abs=1e-7)


@given(st.integers(0, 2**50))
def test_the_origin_of_x_changes_nothing(offset):
    kernel = RBF(3.3) * Periodic(period=2.7)
    plain, moved = GaussianProcess(kernel, X, Y), GaussianProcess(kernel, X + offset, Y)
    assert moved.predict(offset + 2.5).mean == plain.predict(2.5).mean


@pytest.mark.parametrize("length", np.geomspace(0.2, 1.2, 6))
def test_many_points_agree_with_the_formulas_at_short_and_long_lengths(length):
    x, y, y_err = noisy(400)
    kernel, new = RBF(length, 1.5) + RBF(5, 2), np.linspace(-3, 13, 50)
    cov, k = kernel(x) + np.diag(y_err**2), kernel(x, new)
    weights = np.linalg.solve(cov, k)
    gp = GaussianProcess(kernel, x, y, y_err=y_err)
    assert_allclose(gp.predict(new).mean, y @ weights, atol=1e-5)
    assert_allclose(gp.predict(new).sd ** 2, kernel.variance - np.sum(weights * k, 0), atol=1e-5)
    assert gp.log_likelihood == pytest.approx(multivariate_normal(cov=cov).logpdf(y), abs=1e-7)


def test_a_smooth_process_on_100_000_points_takes_little_memory():
    x, y, y_err = noisy(100_000)
    tracemalloc.start()
    prediction = GaussianProcess(RBF(2), x, y, y_err=y_err).predict(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 300e6
    assert np.abs((prediction.mean - np.sin(x[:, 0])) / prediction.sd).max() < 4


@pytest.mark.parametrize("kernel", [Matern32() + RBF(), RBF(0.001)], ids=str)
def test_a_dense_process_on_100_000_points_is_refused(kernel):
    x, y, y_err = noisy(100_000)
    with pytest.raises(ValueError, match="limit is 10,000 points"):
        GaussianProcess(kernel, x, y, y_err=y_err)


def test_every_spelling_of_the_input_gives_the_same_answer():
    x, y = np.array([0, 60_000, 130_000], dtype=np.int32), np.float32([1, 3, 2])
    right = GaussianProcess(RBF(5e4), x.astype(float), y.astype(float), y_err=[0.5] * 3).predict(9)
    for spell in (np.array, list, tuple, pd.Series, lambda v: v[:, None]):
        assert (
            GaussianProcess(RBF(50_000), spell(x), spell(y), y_err=0.5).predict(9).mean
            == right.mean
        )


def test_later_changes_to_the_arrays_do_not_reach_the_process():
    x, y = X.copy(), Y.copy()
    gp = GaussianProcess(RBF(), x, y)
    x[:] = y[:] = 0
    assert gp.predict(2).mean == pytest.approx(0.98549327)
    with pytest.raises(AttributeError):
        gp.kernel = RBF(2)


def test_columns_go_by_name():
    x, y, _ = noisy(20, 2)
    table = pd.DataFrame(x, columns=["a", "b"])
    gp = GaussianProcess(RBF((1, 3)), table, y, y_err=0.1, mean=lambda x: x[:, 0])
    assert_allclose(gp.predict(table[["b", "a"]]).mean, gp.predict(x).mean)


def test_a_new_measurement_needs_its_own_error_if_the_errors_differ():
    gp = GaussianProcess(RBF(), X, Y, y_err=X / 10)
    with pytest.raises(ValueError, match="unequal errors"):
        _ = gp.predict(2).sd_observed
    assert gp.predict(2, y_err=0.3).sd_observed == np.hypot(gp.predict(2).sd, 0.3)


def test_an_exact_point_given_twice_counts_once():
    gp = GaussianProcess(RBF(), np.append(X, X[2]), np.append(Y, Y[2]))
    assert gp.log_likelihood == pytest.approx(-48.88020996)


@pytest.mark.parametrize(
    ("x", "y", "options", "cause"),
    [
        ([1, 2, 2], [1, 2, 3], {}, "repeated with different y"),
        ([1, 2, 2], [1, 2, 3], {"y_err": [1, 0, 0]}, "repeated with different y"),
        (*noisy(300)[:2], {}, "too smooth to pass through"),
        ([1, 2], [1, np.nan], {}, r"y has 1 missing value \(row 1\)"),
        ([1, 2], [1, 2, 3], {}, "differ in length"),
        ([1, 2], [1, 2], {"y_err": -1}, "negative"),
        ([1, 2], pd.Series([1, 2]), {"y_err": pd.Series([1, 2], [1, 0])}, "different indexes"),
        (pd.date_range("2020", periods=2), [1, 2], {}, "dates"),
        ([1, 2], [1, 2], {"mean": lambda x: [1, 2, 3]}, r"mean\(x\)"),
        ([1, 2], [1, 2], {"mean": [1, 2]}, "mean must be one number"),
    ],
)
def test_refusals(x, y, options, cause):
    with pytest.raises(ValueError, match=cause):
        GaussianProcess(RBF(), x, y, **options)


def test_a_kernel_without_brackets_is_refused():
    with pytest.raises(TypeError, match="brackets"):
        GaussianProcess(RBF, X, Y)
