"""Parameters by name, and quantities that follow from them."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import helpers
from helpers import fit_curve, fit_exponential, fit_line, fit_polynomial, load

pytestmark = pytest.mark.filterwarnings("error")

X = np.linspace(0, 10, 12)
NOISE = np.random.default_rng(0).normal(size=len(X))


def test_a_parameter_by_name_and_the_table_agree_with_statsmodels():
    table = load("hubble1929")
    fit = fit_line(table.distance_mpc, table.velocity_km_s)
    peer = sm.OLS(table.velocity_km_s, sm.add_constant(table.distance_mpc)).fit()
    assert str(fit["slope"]) == "454 ± 75" and f"{fit['slope']:.1f}" == "454.2 ± 75.2"
    assert "slope" in fit and "gradient" not in fit
    assert_allclose(fit["slope"].confint(0.9), peer.conf_int(0.1).iloc[1])
    frame = fit.to_frame()
    assert (list(frame.index), list(frame)) == (list(fit.names), ["value", "error", "low", "high"])
    assert_allclose(frame, np.column_stack([peer.params, peer.bse, peer.conf_int()]))
    with pytest.raises(KeyError, match="it has 'intercept' and 'slope'"):
        fit["gradient"]


@given(st.floats(-1, 1), st.integers(0, 999))
def test_a_ratio_has_fiellers_interval(slope, seed):
    fit = fit_line(X, 1 + slope * X + np.random.default_rng(seed).normal(size=len(X)))
    crossing = fit.derive(lambda intercept, slope: -intercept / slope)
    gradient = np.array([-1, fit.intercept / fit.slope]) / fit.slope
    if abs(fit.slope) > 0.1 * fit.slope_err:
        assert crossing.error == pytest.approx(np.sqrt(gradient @ fit.cov @ gradient), rel=1e-3)
    # The x at which the band touches zero solve a quadratic equation.
    (c, b), (_, a) = np.outer(fit.params, fit.params) - stats.t.ppf(0.975, 10) ** 2 * fit.cov
    if a > 0.05 * fit.slope**2:
        assert_allclose(crossing.confint(), np.sort(np.roots([a, 2 * b, c])), rtol=1e-3, atol=1e-3)
    elif a < 0:
        assert crossing.confint() == (-np.inf, np.inf)


def test_a_half_life_has_the_interval_of_a_fit_that_takes_it_as_a_parameter():
    y = 5 * np.exp(-0.3 * X) + 0.4 * NOISE
    derived = fit_exponential(X, y).derive(lambda rate: np.log(2) / rate)
    direct = fit_curve(lambda x, a, half_life: a * 2 ** (-x / half_life), X, y, [5, 2])["half_life"]
    assert_allclose([derived.value, derived.error], [direct.value, direct.error], rtol=1e-5)
    assert_allclose(derived.confint(), direct.confint(), rtol=1e-4)


@pytest.mark.parametrize(
    "fit",
    [
        fit_line(X + 2.46e6, 2 * X + NOISE),
        fit_line(X, 2 * X + NOISE).sandwich(),
        helpers.fit_line_xy(X, 2 * X + NOISE, x_err=0.3, y_err=0.5),
        helpers.fit_line_xy(X, 2 * X + NOISE, x_err=0.1, y_err=0.2, scatter=True),
        helpers.fit_line_robust(X, 2 * X + NOISE),
        helpers.fit_line_mixture(X, 2 * X + NOISE + 20 * (X == 0), y_err=1),
        helpers.fit_counts(X, (30 + 3 * X + 9 * NOISE).round()),
        helpers.fit_yes_no(X, X + 9 * NOISE > 5),
    ],
    ids=lambda fit: fit.title,
)
def test_twice_the_slope_has_twice_its_interval(fit):
    twice = fit.derive(lambda slope: 2 * slope)
    assert_allclose([twice.value, twice.error], [2 * fit.slope, 2 * fit.slope_err], rtol=1e-6)
    assert_allclose(twice.confint(), 2 * fit.confint()[1], rtol=1e-5)


def test_names_that_are_not_identifiers_and_a_perfect_fit():
    vertex = fit_polynomial(X, (X - 3) ** 2, 2).derive(lambda **b: -b["x"] / (2 * b["x^2"]))
    assert_allclose([vertex.value, vertex.error, *vertex.confint()], [3, 0, 3, 3], atol=1e-9)


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda a, b: a / b, "takes 'a', but this fit has only 'intercept' and 'slope'"),
        (lambda slope: [slope, slope], "one number"),
        (lambda slope: np.log(-slope), "gives nan"),
    ],
)
def test_refusals_name_the_cause(function, cause):
    with pytest.raises(ValueError, match=cause):
        fit_line(X, X + NOISE).derive(function)


def test_a_function_of_the_scatter_reaches_its_lopsided_limit():
    fit = helpers.fit_line_xy(X, 2 * X + NOISE, x_err=0.1, y_err=0.2, scatter=True)
    low, high = fit.derive(lambda scatter: 10**scatter).confint()
    exact = 10 ** np.array(fit["scatter"].confint())
    assert low <= exact[0] and high == pytest.approx(exact[1])
