"""Correlated errors, sandwich errors, counts, and fixed or bounded parameters, against peers."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import optimize, special, stats
from statsmodels.robust.resistant_linear_model import RLMDetSMM

import helpers
from benchmarks.nonlinear import decay, peak
from helpers import fit_counts, fit_curve, fit_exponential, fit_line, fit_linear, load

RNG = np.random.default_rng(0)
X = np.linspace(0, 10, 30)
COV = 0.01 * (np.diag(1 + X / 5) + 2 * np.exp(-abs(X[:, None] - X) / 2))
NOISE = np.linalg.cholesky(COV) @ RNG.normal(size=30)
KNOWN = {"cov_type": "fixed scale"}


@pytest.mark.parametrize(
    ("fitter", "design"),
    [
        (fit_line, np.vander(X, 2, increasing=True)),
        (lambda x, y, **more: fit_line(x, y, intercept=False, **more), X[:, None]),
        (lambda x, y, **more: helpers.fit_polynomial(x, y, 2, **more), np.vander(X, 3)[:, ::-1]),
        (lambda x, y, **more: fit_linear(np.c_[x, x**2], y, **more), np.vander(X, 3)[:, ::-1]),
    ],
)
def test_correlated_errors_agree_with_generalised_least_squares(fitter, design):
    y = 0.1 + 2 * X + NOISE
    fit, peer = fitter(X, y, y_cov=COV), sm.GLS(y, design, COV).fit(**KNOWN)
    assert_allclose([fit.params, fit.errors], [peer.params, peer.bse], rtol=1e-9)
    assert fit.chi2 == pytest.approx(peer.ssr)
    gaussian = stats.multivariate_normal(cov=COV)
    assert fit.log_likelihood == pytest.approx(gaussian.logpdf(fit.residuals))
    residual_cov = COV - design @ peer.cov_params() @ design.T
    assert_allclose(fit.standardized_residuals, peer.resid / np.sqrt(residual_cov.diagonal()))
    assert fit.cross_validate() > 0


@pytest.mark.parametrize(
    ("options", "sigma", "absolute"),
    [({"y_cov": COV}, COV, True), ({"weights": 1 / (1 + X) ** 2}, 1 + X, False)],
)
def test_a_curve_with_correlated_errors_or_weights_agrees_with_scipy(options, sigma, absolute):
    y = decay(X, 3, 0.3) + NOISE
    params, cov = optimize.curve_fit(decay, X, y, [3, 0.3], sigma, absolute, xtol=1e-13, ftol=1e-13)
    for fit in fit_curve(decay, X, y, [2, 1], **options), fit_exponential(X, y, **options):
        assert_allclose(fit.params, params, rtol=1e-6)
        assert_allclose(fit.cov, cov, rtol=1e-4)


def test_sandwich_errors_on_engels_households():
    income, food = load("engel").to_numpy().T
    plain = fit_line(income, food)
    fit, peer = plain.sandwich(), sm.OLS(food, sm.add_constant(income)).fit(cov_type="HC3", use_t=1)
    assert (round(plain.slope_err, 3), round(fit.slope_err, 3)) == (0.014, 0.066)
    assert_allclose(fit.cov, peer.cov_params())
    assert_allclose(fit.confint(), peer.conf_int())
    assert_allclose(fit.confidence_band(900), peer.get_prediction([[1, 900]]).conf_int()[0])
    assert "HC3" in repr(fit)


def test_sandwich_errors_of_a_curve_or_counts_are_those_of_the_last_weighted_fit():
    curve = fit_exponential(X, decay(X, 3, 0.3) + NOISE)
    amplitude, rate = curve.params
    jacobian = np.c_[decay(X, 1, rate), -X * decay(X, amplitude, rate)]
    assert_allclose(curve.sandwich().errors, sm.OLS(curve.residuals, jacobian).fit().HC3_se)
    counts = fit_counts(X, np.random.default_rng(1).poisson(5 + X))
    mean = counts.predict(X)
    peer = sm.WLS(counts.residuals / mean, sm.add_constant(X), mean).fit()
    assert_allclose(counts.sandwich().errors, peer.HC3_se)


def test_exposure_and_extra_scatter_agree_with_statsmodels():
    rng = np.random.default_rng(2)
    time = rng.uniform(1, 9, 30)
    y = rng.poisson(rng.gamma(time * np.exp(1 + 0.2 * X) / 4, 4))
    peer = sm.GLM(y, sm.add_constant(X), sm.families.Poisson(), exposure=time)
    fit, pure = fit_counts(X, y, exposure=time), fit_counts(X, y, exposure=time, dispersion=1)
    assert_allclose(fit.confint(), peer.fit(scale="X2", use_t=True, tol=1e-12).conf_int())
    peer = peer.fit(tol=1e-12)
    assert_allclose(pure.confint(), peer.conf_int())
    assert_allclose(fit.residuals, peer.resid_response, atol=1e-8)
    assert_allclose([fit.deviance, fit.aic], [peer.deviance, peer.aic])
    assert fit.predict(3) == pytest.approx(np.exp(peer.params @ [1, 3]))
    low, high = fit.prediction_interval(3, exposure=100)
    assert low < 100 * fit.predict(3) < high
    with pytest.raises(ValueError, match="exposure="):
        fit.prediction_interval(3)


def test_counts_that_scatter_too_little_keep_poissons_errors():
    y = np.exp(3 + 0.1 * X).round()
    assert_allclose(fit_counts(X, y).confint(), fit_counts(X, y, dispersion=1).confint())


def test_a_curve_through_counts_agrees_with_poisson_regression():
    y = np.random.default_rng(3).poisson(decay(X, 12, 0.4))
    assert (y == 0).sum() > 3
    peer = sm.GLM(y, sm.add_constant(-X), sm.families.Poisson()).fit(tol=1e-12)
    for fit in fit_exponential(X, y, counts=True), fit_curve(decay, X, y, [5, 1], counts=True):
        assert_allclose([np.log(fit.params[0]), fit.params[1]], peer.params, rtol=1e-6)
        assert_allclose(
            [fit.errors[1], fit.deviance, fit.aic],
            [peer.bse[1], peer.deviance, peer.aic],
            rtol=1e-5,
        )
        for limit in fit["rate"].confint():
            held = sm.GLM(y, X**0, sm.families.Poisson(), offset=-limit * X).fit()
            assert held.deviance - peer.deviance == pytest.approx(1.959964**2, rel=1e-4)
        assert fit.bootstrap(5, 0).shape == (5, 2)


def test_fixed_and_bounded_parameters_agree_with_scipy():
    y = peak(X, 3, 5, 1, 0) + NOISE - 0.3
    guess = {"width": 2, "height": 1, "background": 0.5}
    fit = fit_curve(peak, X, y, guess, fixed={"centre": 5}, bounds={"background": (0, np.inf)})
    params, cov = optimize.curve_fit(
        lambda x, height, width, background: peak(x, height, 5, width, background),
        *(X, y, [2, 1, 0.5]),
        bounds=([-np.inf, -np.inf, 0], np.inf),
        **dict.fromkeys(["xtol", "ftol", "gtol"], 1e-14),
    )
    assert fit.names == ("height", "width", "background") and fit.params[2] == 0
    assert_allclose(fit.params, params, atol=1e-6)
    assert_allclose(fit.cov, cov, rtol=1e-4)
    assert fit.derive(lambda centre, width: centre + width).value == pytest.approx(5 + params[1])
    assert (fit.bootstrap(5, 0)[:, 2] >= 0).all()
    assert "centre fixed at 5" in repr(fit)


@pytest.mark.parametrize("spoilt", ["y", "x"])
def test_the_mm_estimate_agrees_with_statsmodels(spoilt):
    x = np.linspace(0, 10, 200)
    y = 1 + 2 * x + np.random.default_rng(4).normal(size=200)
    (y if spoilt == "y" else x)[::5] += 10
    fit, peer = helpers.fit_line_robust(x, y), RLMDetSMM(y, sm.add_constant(x)).fit(h=100)
    assert_allclose(fit.params, peer.params, atol=0.01 * fit.intercept_err)
    assert fit.scale == pytest.approx(peer.scale, rel=0.02)
    low, high = fit.confidence_band(5)
    assert 10.7 < low < 11 < high < 11.3


def test_x_that_is_all_noise_sets_no_limit_on_the_slope():
    fit = helpers.fit_line_xy(X, X + NOISE, x_err=10, y_err=10)
    assert np.isinf(fit.confint()).all() and np.isfinite(fit.york_errors).all()
    assert np.isinf(fit.confidence_band(5)).all() and "-inf to inf" in repr(fit)


def test_ridge_does_not_call_its_interval_a_confidence_interval():
    assert "credible interval, given the prior" in repr(helpers.fit_ridge(X, X + NOISE, 1))


GROUP = pd.Categorical([1, 2, 7] * 10)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: fit_linear(pd.DataFrame({"x": X, "site": GROUP}), X), "'site' holds categories"),
        (lambda: fit_line(GROUP, X), "x holds categories"),
        (lambda: helpers.fit_line_xy(X, X, x_err=None, y_err=1), "x_err is missing: it is None"),
        (lambda: helpers.GaussianProcess(helpers.kernels.RBF(), X, X, mean="linear"), "fit_gp"),
        (lambda: fit_line(X, X).cross_validate(["site"] * 30), "folds is constant"),
        (lambda: fit_line(X, X, y_cov=COV, y_err=1), "give no y_err"),
        (lambda: fit_line(X, X, y_cov=COV.diagonal()), r"shape \(30, 30\)"),
        (lambda: fit_line(X, X, y_cov=np.triu(COV)), "symmetric"),
        (lambda: fit_line(X, X, y_cov=np.ones((30, 30))), "not positive definite"),
        (lambda: fit_line(X, X, y_cov=COV).bootstrap(10), "independent points"),
        (lambda: helpers.fit_line_robust(X, X + NOISE).sandwich(), "least squares"),
        (lambda: fit_line(X, X + NOISE).sandwich().prediction_interval(1), "new measurement"),
        (lambda: fit_exponential(X, X, counts=True), "whole numbers"),
        (lambda: fit_exponential(X, X.round(), counts=True, y_err=1), "no errors or weights"),
        (lambda: fit_curve(decay, X, X.round(), [-1, 1], counts=True), "negative"),
        (lambda: fit_counts(X, X.round(), exposure=X), "exposure has 1 zero"),
        (lambda: fit_curve(decay, X, X, {"amplitude": 1, "tau": 1}), "guess names 'tau'"),
        (lambda: fit_curve(decay, X, X, {"amplitude": 1}), "guess has 1 value"),
        (lambda: fit_curve(decay, X, X, [1, 1], bounds={"rate": (2, 3)}), "outside 2 to 3"),
        (lambda: fit_curve(decay, X, X, [1, 1], bounds={"rate": (1, 1)}), "fix it"),
    ],
)
def test_refusals_name_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_counts_with_no_background_end_on_its_bound():
    def model(x, height, rate, background):
        return decay(x, height, rate) + background

    y = np.random.default_rng(0).poisson(decay(X, 30, 1.2))
    guess = pd.Series({"rate": 1, "background": 0.5, "height": 20})
    fit = fit_curve(model, X, y, guess, counts=True, bounds={"background": (0, np.inf)})
    peer = sm.GLM(y, sm.add_constant(-X), sm.families.Poisson()).fit(tol=1e-12)
    assert_allclose(fit.params, [np.exp(peer.params[0]), peer.params[1], 0], atol=1e-5)
    assert 0 == fit["background"].confint()[0] < fit["background"].confint()[1] < 0.5


def test_folds_may_be_names_or_categories():
    fit = fit_line(X, X + NOISE)
    residuals = []
    for held_out in (site == GROUP for site in (1, 2, 7)):
        line = np.polyfit(X[~held_out], fit.y[~held_out], 1)
        residuals += list(fit.y[held_out] - np.polyval(line, X[held_out]))
    for folds in GROUP, pd.Series(["north", "south", "west"] * 10):
        assert fit.cross_validate(folds) == pytest.approx(np.mean(np.square(residuals)))


def test_a_mixture_is_not_said_to_differ_from_a_line_that_its_intervals_hold():
    x = np.arange(8)
    mixture = helpers.fit_line_mixture(x, [0.6, 13.8, 2.7, 1.4, 5, 4.4, 3.6, -2.3], y_err=1)
    truth = fit_line(x, 1 + 0.5 * x, y_err=0.1)
    for tests in helpers.compare_lines(mixture, truth), helpers.compare_lines(truth, mixture):
        assert min(tests.slope.pvalue, tests.intercept.pvalue, tests.same_line.pvalue) > 0.05
    steep = fit_line(x, 5.0 * x, y_err=0.1)
    assert helpers.compare_lines(mixture, steep).slope.pvalue < 0.05


def test_a_fit_is_not_unpacked_like_a_tuple():
    with pytest.raises(TypeError, match="not iterable"):
        _, _ = fit_line(X, X + NOISE)


def test_a_curves_sandwich_interval_is_its_profile_with_t_scaled():
    def growth(x, ceiling, midpoint, width):
        return ceiling * special.expit((x - midpoint) / width)

    x = np.linspace(0, 10, 15)
    y = growth(x, 1, 11, 1.2) + np.random.default_rng(4).normal(0, 0.02, 15)
    fit = helpers.fit_logistic(x, y)
    ceiling = fit.sandwich()["ceiling"]
    low, high = ceiling.confint()
    assert high == np.inf  # value + t errors would be 0.75, and the truth is 1
    held = optimize.least_squares(lambda p: growth(x, low, *p) - y, fit.params[1:])
    t = stats.t.ppf(0.975, 12) * ceiling.error / fit["ceiling"].error
    assert (2 * held.cost - fit.rss) / (fit.rss / 12) == pytest.approx(t**2, rel=1e-3)


@pytest.mark.filterwarnings("error")
def test_new_counts_far_beyond_the_data_have_an_interval():
    def model(x, height, rate, background):
        return decay(x, height, rate) + background

    y = np.random.default_rng(0).poisson(decay(X, 30, 0.4))
    for fit in fit_counts(X, y), fit_exponential(X, y, counts=True):
        assert fit.prediction_interval(1e4) == (0, 0)
    fit = fit_curve(model, X, y, [30, 0.4, 1], counts=True, bounds={"background": (0, np.inf)})
    low, high = fit.prediction_interval(1e4, exposure=100)
    assert low == 0 and high >= 100 * fit["background"].confint()[1] - 1 > 10
