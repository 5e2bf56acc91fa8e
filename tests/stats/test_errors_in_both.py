import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from odrpack import odr_fit
from scipy import optimize, stats

from helpers import fit_line_xy, load

pytestmark = pytest.mark.filterwarnings("error")

X = np.arange(1.0, 7.0)
Y = np.array([2.1, 3.9, 6.2, 7.8, 10.3, 11.7])
SIGMA = np.array([0.1, 0.1, 0.2, 0.2, 0.5, 0.5])


def fit(x, y, x_err, y_err, xy_corr=0.0, scatter=False):
    return fit_line_xy(x, y, x_err=x_err, y_err=y_err, xy_corr=xy_corr, scatter=scatter)


def sample(seed, n=30, scatter=0.0, corr=0.0, true_x="normal"):
    """Measurements of y = 1 + 2x."""
    rng = np.random.default_rng(seed)
    x = getattr(rng, true_x)(size=n)
    x_err, y_err = rng.uniform(0.15, 0.45, (2, n))
    u, v, w = rng.normal(size=(3, n))
    y = 1 + 2 * x + scatter * w + y_err * (corr * u + (1 - corr**2) ** 0.5 * v)
    return x + x_err * u, y, x_err, y_err, corr


def covers(result, truth):
    low, high = result.confint().T
    return (low <= truth) & (truth <= high)


def test_pearsons_points_with_yorks_weights():
    d = load("pearson_york")
    result = fit(d.x, d.y, d.weight_x**-0.5, d.weight_y**-0.5)
    assert_allclose(result.params, [5.479910224032865, -0.480533407446202], rtol=1e-13)
    assert_allclose(result.york_errors, [0.2949707355, 0.0579850090], rtol=1e-9)
    assert (result.chi2, result.dof) == (pytest.approx(11.86635319406145, rel=1e-13), 8)


def test_tully_fisher_needs_scatter():
    d = load("tully_fisher")
    columns = d.log_v_km_s, d.log_mstar_msun, d.log_v_err_dex, d.log_mstar_err_dex
    result = fit(*columns)
    assert_allclose([*result.params, result.slope_err], [2.041, 3.752, 0.075], atol=5e-4)
    assert (round(result.chi2, 1), result.dof) == (165.4, 53)
    assert fit(*columns, scatter=True).test("scatter").pvalue < 1e-6


@pytest.mark.parametrize("n", [5, 100, 3000])
def test_agrees_with_odrpack(n):
    x, y, x_err, y_err, _ = sample(n, n)
    peer = odr_fit(
        lambda x, p: p[0] + p[1] * x, x, y, [1.0, 2.0],
        weight_x=x_err**-2, weight_y=y_err**-2, sstol=1e-14, partol=1e-14, diff_scheme="central",
    )  # fmt: skip
    ours = fit(x, y, x_err, y_err)
    assert_allclose(ours.params, peer.beta, rtol=1e-6)
    assert_allclose(ours.york_errors**2, peer.cov_beta.diagonal(), rtol=1e-4)
    assert ours.chi2 == pytest.approx(peer.sum_square)


def test_correlated_errors_are_uncorrelated_ones_sheared():
    x, y, x_err, y_err, _ = sample(1)
    sheared_err = np.hypot(y_err, 3 * x_err)
    plain, sheared = (
        fit(x, y, x_err, y_err),
        fit(x, y - 3 * x, x_err, sheared_err, -3 * x_err / sheared_err),
    )
    assert_allclose(sheared.params, plain.params - [0, 3])
    assert_allclose(sheared.cov, plain.cov)


def test_no_slope_of_a_fine_grid_beats_it_on_harsh_data():
    rng = np.random.default_rng(2)
    slopes = np.outer([-1, 1], np.logspace(-6, 6, 1500)).reshape(-1, 1)
    with_several_minima = 0
    for trial in range(400):
        n = rng.integers(3, 15)
        x, y = rng.normal(size=(2, n))
        x_err, y_err = 10 ** rng.uniform(-rng.integers(1, 5), 1, (2, n))
        corr = rng.uniform(-0.999, 0.999, n) * (trial % 2)
        if trial % 5 == 0:
            x_err[0] = y_err[1] = 0
        weights = 1 / (y_err**2 + slopes**2 * x_err**2 - 2 * slopes * corr * x_err * y_err)
        misses = y - slopes * x
        misses -= np.average(misses, weights=weights, axis=1, keepdims=True)
        chi2 = np.sum(weights * misses**2, axis=1)
        with_several_minima += np.sum((chi2[1:-1] < chi2[:-2]) & (chi2[1:-1] < chi2[2:])) > 1
        assert fit(x, y, x_err, y_err, corr).chi2 <= chi2.min() * (1 + 1e-9), trial
    assert with_several_minima > 100


def test_without_x_errors_it_is_the_weighted_fit():
    result = fit(X, Y, 0, SIGMA)
    assert_allclose(result.params, [0.10028268, 1.95014850], atol=1e-8)
    assert_allclose(result.errors, [0.12778312, 0.05547300], atol=1e-8)
    assert result.chi2 == pytest.approx(3.91240562)


@pytest.mark.parametrize("scatter", [False, True])
@pytest.mark.parametrize("exact_x", [[1, 0, 1, 0, 0, 0], [0] * 6])
def test_a_zero_error_is_the_limit_of_a_small_one(exact_x, scatter):
    exact_y = [0, 1, 0, 0, 1, 0] if any(exact_x) else [1] * 6
    zero, small = (
        fit(X, Y, np.where(exact_x, e, SIGMA), np.where(exact_y, e, SIGMA), scatter=scatter)
        for e in (0, 1e-12)
    )
    assert_allclose(zero.params, small.params, atol=1e-7)
    assert_allclose(zero.errors, small.errors, rtol=1e-6)


@given(st.integers(0, 999), st.floats(-0.9, 0.9))
def test_swapping_x_and_y_gives_the_same_line(seed, corr):
    x, y, x_err, y_err, _ = sample(seed, 8, scatter=1, corr=corr)
    line, swapped = fit(x, y, x_err, y_err, corr), fit(y, x, y_err, x_err, corr)
    assert_allclose(swapped.predict(line.predict(X)), X, rtol=1e-9)
    assert swapped.slope_err == pytest.approx(line.slope_err / line.slope**2)
    assert swapped.chi2 == pytest.approx(line.chi2)


@given(st.integers(0, 999), st.integers(-15, 15), st.integers(-15, 15), st.booleans())
def test_units_and_row_order_only_rescale_it(seed, x_power, y_power, scatter):
    x, y, x_err, y_err, corr = sample(seed, scatter=0.7, corr=0.3)
    u, v = 10.0**x_power, 10.0**y_power
    before = fit(x, y, x_err, y_err, corr, scatter)
    after = fit(*(c[::-1] for c in (x * u, y * v, x_err * u, y_err * v)), corr, scatter)
    units = [v, v / u, v][: 2 + scatter]
    assert_allclose(after.params / units, before.params, atol=1e-6)
    assert_allclose(after.errors / units, before.errors, rtol=1e-5)


@given(st.integers(-(10**12), 10**12), st.booleans())
def test_the_origin_of_x_does_not_matter(origin, scatter):
    near, far = (fit(X + shift, Y, 0.05, SIGMA / 3, scatter=scatter) for shift in (0, origin))
    assert_allclose(far.params[1:], near.params[1:], rtol=1e-9)
    assert_allclose(far.confidence_band(X + origin), near.confidence_band(X), rtol=1e-5)


def test_any_container_or_number_type_gives_the_same_fit():
    x, y = (X * 1e8).astype(np.int32), Y.astype(np.float32)
    plain = fit(x.astype(float), y.astype(float), np.full(6, 1e7), SIGMA)
    mixed = fit(x[:, None], pd.Series(y), 10**7, tuple(SIGMA))
    assert_allclose(mixed.params, plain.params, rtol=1e-14)


def test_a_perfect_line_keeps_its_known_errors():
    result = fit(X, 1 + 2 * X, 0.2, 0.3)
    assert_allclose([*result.params, result.r_squared], [1, 2, 1])
    assert result.york_errors[1] == pytest.approx(0.5 / 17.5**0.5)


def test_intervals_cover():
    hits = [covers(fit(*sample(seed, corr=0.5)), [1, 2]) for seed in range(1000)]
    assert_allclose(np.mean(hits, axis=0), 0.95, atol=0.02)


def test_the_bootstrap_agrees_with_the_errors():
    result = fit(*sample(3, 300))
    assert_allclose(result.bootstrap(200, rng=0).std(axis=0), result.errors, rtol=0.2)


@pytest.mark.parametrize(("seed", "scatter"), [(0, 1.0), (1, 0.4), (2, 0.0), (3, 0.0)])
def test_scatter_maximises_the_likelihood_of_two_dimensional_gaussians(seed, scatter):
    x, y, x_err, y_err, corr = sample(seed, scatter=scatter, corr=0.4)
    measured = np.array([[x_err**2, corr * x_err * y_err], [corr * x_err * y_err, y_err**2]]).T

    def deviance(p):
        a, b, s, mean, width = p
        cov = measured + width**2 * np.outer([1, b], [1, b]) + np.diag([0, s**2])
        miss = np.column_stack([x - mean, y - a - b * mean])
        squares = np.einsum("ni,nij,nj", miss, np.linalg.inv(cov), miss)
        return squares + np.log(np.linalg.det(cov)).sum()

    a, b, s, *_ = optimize.minimize(deviance, [1, 2, 0.5, 0, 1], jac="3-point", tol=1e-9).x
    assert_allclose(fit(x, y, x_err, y_err, corr, True).params, [a, b, abs(s)], atol=1e-5)


def test_scatter_with_negligible_errors_is_ordinary_least_squares():
    result = fit(X, Y, 1e-9, 1e-9, scatter=True)
    assert result.names == ("intercept", "slope", "scatter")
    assert_allclose(result.params[:2], [0.12, 1.96571429], atol=1e-7)
    assert_allclose(result.errors[:2], [0.23708548, 0.06087793], atol=1e-7)
    assert_allclose(result.confidence_band(8), [15.032171, 16.659258], atol=1e-6)
    assert_allclose(result.prediction_interval(8), [14.767840, 16.923589], atol=1e-6)
    exact = np.sqrt(np.sum(result.residuals**2) / stats.chi2.ppf([0.975, 0.025], 4))
    assert_allclose(result.confint()[2], exact, rtol=1e-6)
    assert_allclose([result.test("scatter", limit).pvalue for limit in exact], 0.05, rtol=1e-5)


@pytest.mark.parametrize(
    ("n", "scatter", "true_x"),
    [(100, 1.0, "normal"), (200, 0.7, "exponential"), (30, 0.0, "normal")],
)
def test_scatter_leaves_the_slope_unbiased_and_its_intervals_cover(n, scatter, true_x):
    fits = [fit(*sample(seed, n, scatter, true_x=true_x), scatter=True) for seed in range(400)]
    slopes = [result.slope for result in fits]
    assert abs(np.mean(slopes) - 2) < 0.2 * np.std(slopes)
    coverage = np.mean([covers(result, [1, 2, scatter]) for result in fits], axis=0)
    assert_allclose(coverage, 0.955, atol=0.03)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((X, Y, -SIGMA, 1), "x_err has 6 negative"),
        ((X, Y, [0, 1, 1, 1, 1, 1], [0, 0, 1, 1, 1, 1]), "zero total error .row 0"),
        ((X, Y, 1, [1, 1, np.nan, 1, 1, 1]), "y_err has 1 missing value .row 2"),
        ((X, Y, [1, 1], 1), "length"),
        ((pd.Series(X), Y, pd.Series(SIGMA)[::-1], 1), "indexes"),
        ((X, Y, 1, 1, 1.0), "between -1 and 1"),
        ((0 * X, Y, 1, 1), "x is constant"),
        (([1], [1], 1, 1), "2 parameters"),
        (([1, 2], [1, 2], 1, 1, 0, True), "3 parameters"),
        (([0, 0.1, 0.1, 0], [0, 0, 5, 5], 1, 1), "vertical"),
        (([0, 1, 1, 0], [0, 0, 1, 1], 1, 1), "Every slope"),
        ((X, 0 * Y, 1, 0), "level"),
        (([0, 1, 2, 3, 4], [1, 1.2, 1, 0.8, 1], 0.1, [0, 0.1, 0, 0.1, 0]), "level"),
        ((X, Y, 100, 100, 0, True), "errors in x explain nearly all"),
    ],
)
def test_refusals_name_the_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        fit(*arguments)
