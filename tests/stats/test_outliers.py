import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import optimize, stats
from statsmodels.tools.numdiff import approx_hess

from helpers import fit_line, fit_line_mixture, fit_line_robust, load


def contaminated(rng, n, share):
    x, error, bad = rng.uniform(0, 10, n), rng.uniform(0.5, 1.5, n), rng.random(n) < share
    return x, np.where(bad, rng.normal(10, 15, n), rng.normal(1 + 2 * x, error)), error


@pytest.mark.parametrize("threshold", [0.8, 1.345, 2.5])
@pytest.mark.parametrize("n", [15, 200])
def test_huber_agrees_with_statsmodels(n, threshold):
    x, y, _ = contaminated(np.random.default_rng(n), n, 0.2)
    fit = fit_line_robust(x, y, threshold=threshold)
    norm = sm.robust.norms.HuberT(threshold)
    peer = sm.RLM(y, sm.add_constant(x), norm).fit(conv="coefs", tol=1e-12, maxiter=999)
    assert_allclose([*fit.params, *fit.errors], [*peer.params, *peer.bse], rtol=1e-6)
    assert_allclose(fit.robust_weights, peer.weights, rtol=1e-6)
    assert fit.residual_sd == pytest.approx(peer.scale)


def test_huber_with_known_errors_minimises_hubers_loss():
    x, y, error = contaminated(np.random.default_rng(0), 50, 0.2)
    tight = {"xtol": 1e-14, "ftol": 1e-14, "loss": "huber", "f_scale": 1.345}
    peer = optimize.least_squares(lambda p: (y - p[0] - p[1] * x) / error, [0, 1], **tight)
    assert_allclose(fit_line_robust(x, y, y_err=error, threshold=1.345).params, peer.x, rtol=1e-6)
    efficiency = fit_line(x, x, y_err=1).errors / fit_line_robust(x, x, y_err=1).errors
    assert_allclose(efficiency**2, 0.95, atol=1e-4)


@pytest.mark.parametrize("wild", [1e3, -9999e9, 1e30])
def test_the_size_of_an_outlier_does_not_matter(wild):
    x, y, error = contaminated(np.random.default_rng(1), 30, 0)
    far, near = y.copy(), y.copy()
    far[4], near[4] = wild, np.sign(wild) * 100
    assert_allclose(fit_line_robust(x, far).confint(), fit_line_robust(x, near).confint())
    clean = fit_line(np.delete(x, 4), np.delete(y, 4), y_err=np.delete(error, 4))
    mixture = fit_line_mixture(x, far, y_err=error)
    assert_allclose([mixture.params, mixture.errors], [clean.params, clean.errors], rtol=1e-4)


def test_huber_with_exact_or_very_few_points():
    x = np.arange(9.0)
    fit = fit_line_robust(x, np.where(x == 6, 50, 1 + 0.1 * x))
    assert_allclose([*fit.params, *fit.errors], [1, 0.1, np.nan, np.nan], atol=1e-11)
    assert not fit_line_robust(x, 0 * x).errors.any()
    few = [0, 1, 2], [0, 3, 2]
    assert_allclose(fit_line_robust(*few).confint(), fit_line(*few).confint())
    assert np.isnan(fit_line_robust([0, 1], [0, 3]).errors).all()


@pytest.mark.parametrize("n", [4, 5, 6, 8, 12])
def test_huber_converges_on_small_samples(n):
    rng = np.random.default_rng(n)
    for _ in range(150):
        x, y, _ = contaminated(rng, n, 0.2)
        fit = fit_line_robust(x, y)
        pull = fit.residuals * fit.robust_weights
        assert_allclose([pull.sum(), pull @ x], 0, atol=1e-6 * fit.scale)
        assert fit.slope_err > 0


def test_the_mixture_finds_the_global_peak_and_its_curvature():
    table = load("hogg2010")
    x, y, error = table[["x", "y", "sigma_y"]].to_numpy().T

    def cost(p):
        good = (1 - p[2]) * stats.norm.pdf(y, p[0] + p[1] * x, error)
        return -np.log(good + p[2] * stats.norm.pdf(y, p[3], np.hypot(p[4], error)) + 1e-300).sum()

    fit = fit_line_mixture(table.x, table.y, y_err=table.sigma_y)
    best = np.array([*fit.params, fit.bad_fraction, fit.bad_mean, fit.bad_sd])
    assert fit.log_likelihood == pytest.approx(-cost(best))
    bounds = [(-200, 500), (0, 4), (0.01, 0.9), (0, 800), (0, 500)]
    for start in np.random.default_rng(0).uniform(*np.transpose(bounds), (8, 5)):
        assert optimize.minimize(cost, start, bounds=bounds).fun > cost(best) - 1e-8
    assert_allclose(fit.cov, np.linalg.inv(approx_hess(best, cost))[:2, :2], rtol=1e-3)
    assert list(table.id[fit.bad_probability > 0.5]) == [2, 3, 4]
    assert abs(fit.slope - 2.24) < 0.03


def test_the_mixture_of_clean_points_is_the_weighted_fit():
    x = np.arange(12.0)
    y = 1 + 2 * x + 0.05 * np.sin(5 * x)
    fit = fit_line_mixture(x, y, y_err=0.1)
    assert_allclose(fit.confint(), fit_line(x, y, y_err=0.1).confint(), rtol=1e-6)
    assert fit.bad_probability.max() < 1e-6


def test_the_mixture_recovers_the_truth_from_many_points():
    x, y, error = contaminated(np.random.default_rng(3), 5000, 0.6)
    fit = fit_line_mixture(x, y, y_err=error)
    assert (abs(fit.params - [1, 2]) < 3 * fit.errors).all()
    assert_allclose([fit.bad_fraction, fit.bad_mean, fit.bad_sd], [0.6, 10, 15], rtol=0.06)


def test_the_mixture_refuses_what_it_cannot_fit():
    x, y, _ = contaminated(np.random.default_rng(0), 10, 0)
    with pytest.raises(ValueError, match="y_err too small"):
        fit_line_mixture(x, y, y_err=1e-9)
    with pytest.raises(ValueError, match="needs y_err"):
        fit_line_mixture(x, y, y_err=None)


@pytest.mark.parametrize("method", ["huber", "huber with errors", "mixture"])
def test_intervals_cover_despite_outliers(method):
    rng, hits = np.random.default_rng(7), []
    for _ in range(400):
        x, y, error = contaminated(rng, 40, 0.15 if method == "mixture" else 0)
        if method == "mixture":
            fit = fit_line_mixture(x, y, y_err=error)
        else:
            y += (rng.random(40) < 0.1) * rng.normal(0, 15, 40)
            fit = fit_line_robust(x, y, y_err=None if method == "huber" else error)
        hits.append(fit.test("slope", 2).pvalue > 0.05)
    assert np.mean(hits) == pytest.approx(0.95, abs=0.03)
