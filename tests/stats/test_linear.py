import mpmath
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from benchmarks import nist
from benchmarks.accuracy import linear_fit
from helpers import fit_line, fit_linear, fit_polynomial, fit_ridge, load
from helpers.stats._numerics.arrays import BLOCK


def sample(n=40, d=3, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n, d))
    return x, 1 + x @ np.arange(1, d + 1) + rng.normal(size=n), rng.uniform(0.5, 2, n)


def exact(design, y):
    """Coefficients and errors from the normal equations, in 150 digits."""
    with mpmath.workdps(150):
        a, b = mpmath.matrix(design()), mpmath.matrix(list(y))
        inverse = (a.T * a) ** -1
        params = inverse * (a.T * b)
        noise = mpmath.norm(b - a * params) ** 2 / (a.rows - a.cols)
        errors = [mpmath.sqrt(noise * inverse[k, k]) for k in range(a.cols)]
        return np.array([list(params), errors], float)


@pytest.mark.parametrize(
    "name",
    ["Filip", "Longley", "NoInt1", "NoInt2", "Norris", "Pontius"]
    + [f"Wampler{k}" for k in "12345"],
)
def test_twelve_certified_digits(reference_data, name):
    problem = nist.read(reference_data / "nist" / "linear" / f"{name}.dat")
    for order in (slice(None), np.random.default_rng(0).permutation(len(problem.y))):
        x, y = problem.x[order], problem.y[order]
        fit = linear_fit(nist.CertifiedProblem(name, x, y, problem.params, problem.errors, ()))
        assert nist.correct_digits(fit.params, problem.params) >= 12
        assert nist.correct_digits(fit.errors, problem.errors) >= 12


@pytest.mark.parametrize("noise", [1e-9, 1e-4, 1, 1e6])
@pytest.mark.parametrize(("offset", "degree"), [(0, 2), (0, 9), (2.46e6, 3), (1.7e9, 6)])
def test_polynomials_agree_with_exact_arithmetic(offset, degree, noise):
    rng = np.random.default_rng(degree)
    t = rng.uniform(0, 10, 30)
    x, y = t + offset, 5 + t + t**2 + noise * rng.normal(size=30)
    fit = fit_polynomial(x, y, degree)
    expected = exact(lambda: [[mpmath.mpf(v) ** k for k in range(degree + 1)] for v in x], y)
    assert_allclose([fit.params, fit.errors], expected, rtol=1e-12)


@pytest.mark.parametrize("noise", np.logspace(-10, 2, 25))
def test_a_line_is_accurate_at_any_noise_and_intercept(noise):
    x, scatter = np.random.default_rng(5).uniform(0, 9, (2, 20))
    for intercept in (0, 1e-3, 5, 1e6):
        y = intercept + 2 * x + noise * scatter
        expected = exact(lambda: [[1, v] for v in x], y)
        for fit in (fit_line(x, y), fit_linear(x, y)):
            assert_allclose([fit.params, fit.errors], expected, rtol=2e-12)


def test_ever_more_alike_columns_keep_twelve_digits():
    x, y, _ = sample()
    for gap in np.geomspace(0.02, 0.2, 12):
        alike = np.column_stack([x[:, 0], x[:, 0] + gap * x[:, 1]])
        fit = fit_linear(alike, y)
        expected = exact(lambda alike=alike: sm.add_constant(alike).tolist(), y)
        assert_allclose([fit.params, fit.errors], expected, rtol=1e-12)


@pytest.mark.parametrize("n", [40, BLOCK, BLOCK + 1, 2 * BLOCK + 5])
@pytest.mark.parametrize(("d", "gap"), [(1, 1), (3, 1), (3, 1e-3), (9, 1)])
def test_weighted_regression_agrees_with_statsmodels(n, d, gap):
    x, y, w = sample(n, d)
    x[:, -1] = x[:, 0] + gap * x[:, -1]
    fit = fit_line(x, y, weights=w) if d == 1 else fit_linear(x, y, weights=w)
    peer = sm.WLS(y, sm.add_constant(x), w).fit()
    assert_allclose(fit.params, peer.params, rtol=1e-8)
    assert_allclose(fit.cov, peer.cov_params(), rtol=1e-8)
    assert_allclose(fit.confint(0.9), peer.conf_int(0.1), rtol=1e-8)
    assert_allclose(fit.residuals, peer.resid, atol=1e-9)
    band = peer.get_prediction(sm.add_constant(x)[:5]).conf_int()
    assert_allclose(fit.confidence_band(x[:5]), band.T)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("d", [1, 3])
def test_diagnostics_and_criteria_agree_with_statsmodels(d, intercept):
    x, y, _ = sample(d=d)
    fit = (fit_line if d == 1 else fit_linear)(x, y, intercept=intercept)
    peer = sm.OLS(y, sm.add_constant(x) if intercept else x).fit()
    influence = peer.get_influence()
    assert_allclose(fit.leverage, influence.hat_matrix_diag)
    assert_allclose(fit.standardized_residuals, influence.resid_studentized_internal)
    assert_allclose(fit.cooks_distance, influence.cooks_distance[0])
    assert_allclose(fit.test(fit.names[-1]).pvalue, peer.pvalues[-1])
    # statsmodels does not count the noise level as a parameter.
    assert_allclose([fit.aic, fit.bic], [peer.aic + 2, peer.bic + np.log(40)])


def test_a_point_that_fixes_the_line_alone():
    fourth = load("anscombe").query("dataset == 'IV'")
    fit = fit_line(fourth.x, fourth.y)
    lone = fit.x.argmax()
    assert fit.leverage[lone] == 1 and np.isnan(fit.cooks_distance[lone])


def test_the_quadratic_example():
    fit = fit_polynomial(*load("quadratic_example").to_numpy().T, 2)
    assert_allclose(fit.params, [30.5096087, -0.6319475, 9.5968040], atol=1e-6)
    limits = [[-48.639445, 109.658662], [-9.329402, 8.065507], [7.985427, 11.208181]]
    assert_allclose(fit.confint(), limits, atol=2e-6)
    assert fit.names == ("intercept", "x", "x^2")


def test_degree_zero_is_the_weighted_mean():
    fit = fit_polynomial([1, 1], [1, 4], 0, y_err=[1, 2])
    assert_allclose([*fit.params, *fit.errors], [1.6, 0.8**0.5])


def test_a_table_s_columns_go_by_name():
    table = load("longley")
    fit = fit_linear(table.drop(columns="employed_thousands"), table.employed_thousands)
    assert fit.names[:2] == ("intercept", "year")
    assert_allclose(fit.params[:2], [-3482258.6, 1829.1515], rtol=1e-7)
    assert_allclose(fit.predict(table[table.columns[::-1]]), fit.y - fit.residuals)
    assert fit.predict(table.iloc[3]) == pytest.approx(fit.predict(fit.x[3]))
    assert_allclose(fit.predict(table.assign(note="text", gap=np.nan)), fit.predict(fit.x))
    with pytest.raises(ValueError, match="lacks the columns year"):
        fit.predict(table.drop(columns="year"))
    with pytest.raises(ValueError, match="6 column"):
        fit.predict([1, 2])


@pytest.mark.parametrize("n", [30, 20_000])
def test_dependent_columns_are_named(n):
    x, y, _ = sample(n)
    table = pd.DataFrame(x + np.array([1e9, 1e9, 0]), columns=["start", "end", "other"])
    with pytest.raises(ValueError, match="'start', 'end' and 'span' are linearly dependent"):
        fit_linear(table.assign(span=x[:, 1] - x[:, 0]), y)
    with pytest.raises(ValueError, match="'k' is constant"):
        fit_linear(table.assign(k=0.1), y)
    with pytest.raises(ValueError, match="'k' is constant"):
        fit_linear(table.assign(k=0), y, intercept=False)
    with pytest.raises(ValueError, match="'a' and 'b' are linearly dependent"):
        fit_linear(table.assign(a=y > 1, b=y <= 1), y)
    with pytest.raises(ValueError, match="too few distinct"):
        fit_polynomial(np.arange(n) % 3, y, 3)


def test_as_many_points_as_parameters():
    fit = fit_polynomial([0, 1, 3], [1, 2, 10], 2)
    assert_allclose(fit.params, [1, 0, 1], atol=1e-14)
    assert np.isnan(fit.errors).all()


def test_cross_validation():
    x, y, _ = sample()
    fit, folds = fit_linear(x, y), np.arange(40) % 4
    predictions = cross_val_predict(LinearRegression(), x, y, cv=PredefinedSplit(folds))
    assert fit.cross_validate(folds) == pytest.approx(np.mean((y - predictions) ** 2))
    assert fit.cross_validate(40) == pytest.approx(
        np.mean((fit.residuals / (1 - fit.leverage)) ** 2)
    )
    assert fit.cross_validate() == fit.cross_validate() != fit.cross_validate(rng=1)
    with pytest.raises(ValueError, match="from 2 to 40"):
        fit.cross_validate(41)


def test_a_bootstrap_whose_resamples_mostly_fail_is_refused():
    with pytest.raises(ValueError, match="Most resamples cannot be fitted"):
        fit_polynomial(range(6), [1, 3, 2, 5, 4, 7], 4).bootstrap(100, 0)


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("penalty", [1e-7, 1e-3, 5])
@pytest.mark.parametrize(("n", "d"), [(40, 3), (12, 11), (12, 12), (12, 30), (2 * BLOCK, 2)])
def test_ridge_agrees_with_scikit_learn_and_the_posterior(n, d, penalty, standardize):
    x, y, _ = sample(n, d)
    x = x * np.linspace(1, 5, d) + 3
    scale = x.std(axis=0) if standardize else np.ones(d)
    fit = fit_ridge(x, y, penalty, standardize=standardize)
    peer = Ridge(penalty, solver="svd").fit(x / scale, y)
    assert_allclose(fit.params, [peer.intercept_, *(peer.coef_ / scale)], rtol=1e-6)
    if penalty == 5:
        design = sm.add_constant(x)
        inverse = np.linalg.inv(design.T @ design + np.diag([0, *(penalty * scale**2)]))
        assert_allclose(fit.leverage, np.sum(design @ inverse * design, axis=1))
        assert fit.dof == pytest.approx(n - fit.leverage.sum())
        assert_allclose(fit.cov, inverse * (fit.residuals @ fit.residuals) / fit.dof, rtol=1e-6)


def test_ridge_at_its_limits():
    x, y, _ = sample()
    assert_allclose(fit_ridge(x, y, 0).confint(), fit_linear(x, y).confint())
    twins = fit_ridge(x[:, [0, 0]], y, 1).params
    assert twins[1] == pytest.approx(twins[2])
    with pytest.raises(ValueError, match="'x2' is constant"):
        fit_ridge(x * [1, 0, 1], y, 1)
    with pytest.raises(ValueError, match="negative"):
        fit_ridge(x, y, -1)
