import pickle

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

from helpers import compare_lines, correlation, fit_line, load

X = np.arange(1.0, 7)
Y = np.array([2.1, 3.9, 6.2, 7.8, 10.3, 11.7])
SIGMA = np.array([0.1, 0.1, 0.2, 0.2, 0.5, 0.5])


def test_plain_reference_values():
    fit = fit_line(X, Y)
    assert_allclose([fit.intercept, fit.slope], [0.12, 1.96571429], atol=1e-8)
    assert_allclose([fit.intercept_err, fit.slope_err], [0.23708548, 0.06087793], atol=1e-8)
    assert_allclose(fit.confidence_band(8), [15.032171, 16.659258], atol=1e-6)
    assert_allclose(fit.prediction_interval(8), [14.767840, 16.923589], atol=1e-6)
    assert np.isnan(fit.chi2) and "chi" not in repr(fit)


def test_known_errors_are_not_rescaled():
    fit = fit_line(X, Y, y_err=SIGMA)
    assert_allclose(fit.params, [0.10028268, 1.95014850], atol=1e-8)
    assert_allclose(fit.errors, [0.12778312, 0.05547300], atol=1e-8)
    assert fit.chi2 == pytest.approx(3.91240562)
    assert fit.chi2_pvalue == pytest.approx(stats.chi2.sf(3.91240562, 4))
    assert_allclose(fit.confint().T, stats.norm.interval(0.95, fit.params, fit.errors))
    assert fit.test("slope", 2).pvalue == pytest.approx(2 * stats.norm.sf(0.0498515 / 0.055473))
    assert fit.log_likelihood == pytest.approx(stats.norm.logpdf(fit.residuals, 0, SIGMA).sum())
    assert fit.aic == pytest.approx(4 - 2 * fit.log_likelihood)


@pytest.mark.parametrize("constant", [1e-20, 1, 1e20])
def test_weights_are_relative(constant):
    fit = fit_line(X, Y, weights=constant / SIGMA**2)
    peer = sm.WLS(Y, sm.add_constant(X), SIGMA**-2).fit()
    assert_allclose(fit.errors, [0.12637624, 0.05486224], atol=1e-8)
    assert_allclose([fit.r_squared, fit.log_likelihood], [peer.rsquared, peer.llf])
    assert fit.residual_sd == pytest.approx(np.sqrt(peer.scale / np.mean(SIGMA**-2)))
    expected = peer.get_prediction([[1, 8]], weights=4).conf_int(obs=True)[0]
    assert_allclose(fit.prediction_interval(8, weight=4 * constant), expected)


def test_a_new_measurement_needs_its_own_error():
    with pytest.raises(ValueError, match="y_err="):
        fit_line(X, Y, y_err=SIGMA).prediction_interval(8)
    with pytest.raises(ValueError, match="weight="):
        fit_line(X, Y, weights=SIGMA).prediction_interval(8)
    with pytest.raises(ValueError, match="no known errors"):
        fit_line(X, Y).prediction_interval(8, y_err=1)
    fit = fit_line(X, Y, y_err=0.3)
    assert np.ptp(fit.prediction_interval(3.5)) == pytest.approx(
        2 * 1.959964 * 0.3 * (7 / 6) ** 0.5
    )


@pytest.mark.parametrize(
    ("name", "free", "origin"),
    [
        ("hubble1929", (454.16, -40.78, 0.6235), (423.94, 0.619)),
        ("lemaitre1927_reconstructed", (213.5, 332.4, 0.141), (416.5, -0.030)),
    ],
)
def test_the_expanding_universe(name, free, origin):
    table = load(name)
    fit = fit_line(table.distance_mpc, table.velocity_km_s)
    assert_allclose([fit.slope, fit.intercept, fit.r_squared], free, rtol=3e-4, atol=5e-4)
    assert (fit.x_label, fit.y_label) == ("distance_mpc", "velocity_km_s")
    fit = fit_line(table.distance_mpc, table.velocity_km_s, intercept=False)
    assert_allclose([fit.slope, fit.r_squared], origin, rtol=3e-4, atol=5e-4)
    assert fit.names == ("slope",) and fit.intercept == 0
    assert_allclose(fit.errors, sm.OLS(table.velocity_km_s, table.distance_mpc).fit().bse)


def test_published_lines_as_their_tables_show_them():
    hubble, hogg, galton = load("hubble1929"), load("hogg2010")[4:], load("galton")
    assert "454 ± 75" in repr(fit_line(hubble.distance_mpc, hubble.velocity_km_s))
    shown = repr(fit_line(hogg.x, hogg.y, y_err=hogg.sigma_y))
    assert "2.24 ± 0.11" in shown and "34 ± 18" in shown
    assert round(fit_line(galton.parent_height_in, galton.child_height_in).slope, 3) == 0.646


def test_r_squared_through_the_origin_is_about_the_mean():
    assert round(fit_line(X[:5], [10, 11, 10, 12, 12], intercept=False).r_squared, 2) == -19.89


@pytest.mark.parametrize("y", [3 + 2 * X, 0.1 * X + 0.7, 0 * X + 0.1, 0 * X, X / 3])
def test_a_perfect_fit(y):
    fit = fit_line(X, y)
    assert fit.r_squared == 1 and not fit.errors.any() and "± 0" in repr(fit)
    assert fit_line(X, y, y_err=0.5).slope_err == pytest.approx(0.5 / np.sqrt(17.5))


def test_two_points_give_a_line_without_errors():
    fit = fit_line([1, 3], [2, 6])
    assert fit.slope == 2 and np.isnan(fit.errors).all() and np.isnan(fit.confint()).all()
    assert "nan" not in repr(fit)
    assert fit_line([1, 3], [2, 6], y_err=1).slope_err == pytest.approx(0.5**0.5)


def test_a_fit_cannot_be_changed_but_can_be_pickled():
    fit = fit_line(X, Y, y_err=SIGMA)
    for name in ("slope", "params", "anything"):
        with pytest.raises(AttributeError):
            setattr(fit, name, 1)
    for array in (fit.params, fit.errors, fit.cov, fit.residuals, fit.x, fit.y, fit.y_err):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    assert repr(pickle.loads(pickle.dumps(fit))) == repr(fit)


@pytest.mark.parametrize("mode", ["plain", "y_err", "weights"])
def test_95_percent_intervals_cover_95_percent(mode):
    rng = np.random.default_rng(1)
    sigma = np.full(6, 0.3) if mode == "plain" else SIGMA
    given = {"plain": {}, "y_err": {"y_err": sigma}, "weights": {"weights": 7 / sigma**2}}[mode]
    new = {"plain": {}, "y_err": {"y_err": 0.3}, "weights": {"weight": 7 / 0.09}}[mode]
    hits = []
    for _ in range(2000):
        fit = fit_line(X, 1 + 2 * X + sigma * rng.normal(size=6), **given)
        limits = [*fit.confint(), fit.confidence_band(8), fit.prediction_interval(8, **new)]
        truths = [1, 2, 17, rng.normal(17, 0.3)]
        hits.append([low < t < high for (low, high), t in zip(limits, truths, strict=True)])
    assert_allclose(np.mean(hits, axis=0), 0.95, atol=0.015)


@pytest.mark.parametrize("weights", [None, SIGMA**-2])
@pytest.mark.parametrize("x", [X, X + 2.46e6, np.array([1, 2, 3, 4, 5, 1e9])])
def test_each_bootstrap_draw_is_the_fit_of_a_resample(x, weights):
    draws = fit_line(x, Y, weights=weights).bootstrap(100, rng=3)
    resamples = np.random.default_rng(3).integers(6, size=(100, 6))
    for draw, rows in zip(draws, resamples, strict=True):
        w = None if weights is None else weights[rows]
        assert_allclose(draw, fit_line(x[rows], Y[rows], weights=w).params, rtol=1e-6, atol=1e-7)


@pytest.mark.parametrize(("n", "intercept"), [(300, True), (300, False), (20_000, True)])
def test_the_bootstrap_spread_is_the_standard_error(n, intercept):
    x, noise = np.random.default_rng(0).normal(size=(2, n))
    fit = fit_line(x, 2 * x + noise, intercept=intercept)
    assert_allclose(fit.bootstrap(400, rng=1).std(axis=0), fit.errors, rtol=0.15)


def test_resamples_with_one_x_are_drawn_again():
    assert set(fit_line([0, 1, 2], [0, 2, 3]).bootstrap(300, 0)[:, 1].round(9)) == {1, 1.5, 2}


def test_correlation_agrees_with_scipy():
    table = load("hubble1929")
    ours = correlation(table.distance_mpc, table.velocity_km_s)
    peer = stats.pearsonr(table.distance_mpc, table.velocity_km_s)
    assert_allclose([ours.r, ours.test().pvalue], [peer.statistic, peer.pvalue])
    assert_allclose(ours.confint(0.9), peer.confidence_interval(0.9))
    assert ours.test(ours.confint()[0]).pvalue == pytest.approx(0.05)
    assert "0.790" in repr(ours)


def test_spurious_correlations():
    _, divorces, margarine, pets, milk = load("spurious_correlations").to_numpy().T
    assert round(correlation(divorces, margarine).r, 6) == 0.992558
    assert round(correlation(pets, milk).r, 6) == -0.995478


def test_correlation_at_its_limits():
    exact = correlation(X, 0.3 - 0.1 * X)
    assert exact.r == -1 and exact.confint() == (-1, -1) and exact.test().pvalue == 0
    assert np.isnan(correlation([1, 2], [3, 5]).test().pvalue)
    assert correlation(1.7e9 + X, 1e-15 * Y).r == pytest.approx(correlation(X, Y).r, rel=1e-13)
    with pytest.raises(ValueError, match="y is constant"):
        correlation(X, np.full(6, 0.1))
    with pytest.raises(ValueError, match="between -1 and 1"):
        exact.test(1)


def test_fishers_interval_covers():
    clouds = np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]], (2000, 15))
    low, high = np.array([correlation(*cloud.T).confint() for cloud in clouds]).T
    assert np.mean((low < 0.7) & (high > 0.7)) == pytest.approx(0.95, abs=0.015)


@pytest.mark.parametrize("y_err", [None, 0.8])
def test_comparison_agrees_with_an_interaction_model(y_err):
    x, noise = np.random.default_rng(2).normal(size=(2, 30))
    second, y = np.arange(30) >= 12, 1 + 2 * x + noise
    design = np.column_stack([np.ones(30), x, ~second, ~second * x])
    known = {"cov_type": "fixed scale", "cov_kwds": {"scale": 0.64}} if y_err else {}
    peer = sm.OLS(y, design).fit(**known)
    lines = [fit_line(x[rows], y[rows], y_err=y_err) for rows in (~second, second)]
    tests = compare_lines(*lines, equal_scatter=y_err is None)
    assert_allclose([tests.intercept.statistic, tests.slope.statistic], peer.tvalues[2:])
    assert_allclose([tests.intercept.pvalue, tests.slope.pvalue], peer.pvalues[2:])
    joint = peer.wald_test(np.eye(4)[2:], use_f=y_err is None, scalar=True)
    assert tests.same_line.pvalue == pytest.approx(joint.pvalue)


def test_comparison_keeps_its_level_when_the_scatters_differ():
    rng, pvalues = np.random.default_rng(4), []
    few, many = np.linspace(0, 1, 8), np.linspace(0, 1, 40)
    for _ in range(1500):
        noisy = fit_line(few, rng.normal(few, 3))
        tests = compare_lines(noisy, fit_line(many, rng.normal(many, 1)))
        pvalues.append([tests.slope.pvalue, tests.intercept.pvalue, tests.same_line.pvalue])
    assert_allclose(np.mean(np.array(pvalues) < 0.05, axis=0), 0.05, atol=0.017)


@pytest.mark.parametrize(("offset", "unit"), [(1.7e9, 1), (0, 1e-15), (0, 1e15)])
def test_comparison_ignores_origin_and_unit(offset, unit):
    plain = compare_lines(fit_line(X, Y), fit_line(X, Y + SIGMA))
    moved = compare_lines(*(fit_line(X / unit + offset, y * unit) for y in (Y, Y + SIGMA)))
    assert moved.slope.pvalue == pytest.approx(plain.slope.pvalue)
    assert moved.same_line.pvalue == pytest.approx(plain.same_line.pvalue)


def test_comparison_through_the_origin():
    first, second = fit_line(X, Y, intercept=False), fit_line(X, Y + SIGMA, intercept=False)
    tests = compare_lines(first, second)
    assert tests.same_line.pvalue == pytest.approx(tests.slope.pvalue)
    assert "intercept" not in repr(tests)
    with pytest.raises(ValueError, match="Only one line has an intercept"):
        compare_lines(first, fit_line(X, Y))
