import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize, stats

from benchmarks import nist
from benchmarks.nist_models import MODELS
from benchmarks.nonlinear import decay, growth, peak
from helpers import fit_curve, fit_exponential, fit_logistic, load

pytestmark = pytest.mark.filterwarnings("error")

X = np.linspace(0, 10, 41)
NOISE = np.random.default_rng(0).normal(0, 0.1, len(X))


def line(x, intercept, slope):
    return intercept + slope * x


def fit_peak(x, y, y_err=None):
    """With a guess read from the data, in whatever units they have."""
    guess = [np.ptp(y), x.min() + 0.45 * np.ptp(x), np.ptp(x) / 8, 0]
    return fit_curve(peak, x, y, guess, y_err=y_err)


FITS = [
    (fit_peak, peak, [3, 5, 1, 0]),
    (fit_exponential, decay, [3, 0.6]),
    (fit_exponential, decay, [-0.05, -0.4]),
    (fit_logistic, growth, [2, 4, 0.7]),
    (fit_logistic, growth, [-2, 6, -0.7]),
]


@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.parametrize("name", MODELS)
def test_nist_certified_values(reference_data, name, start):
    problem = nist.read(reference_data / "nist" / "nonlinear" / f"{name}.dat")
    fit = fit_curve(MODELS[name], problem.x, problem.y, problem.starts[start])
    assert nist.correct_digits(fit.params, problem.params) >= 6
    # Lanczos1's residuals are 1e-13, so rounding its data to floats already changes its errors.
    assert nist.correct_digits(fit.errors, problem.errors) >= (2 if name == "Lanczos1" else 5)


def test_the_growth_curves_of_the_course():
    census, yeast = load("us_population"), load("yeast_carlson1913")
    fit = fit_logistic(census.year, census.population_millions)
    assert fit.names == ("ceiling", "midpoint", "width")
    assert_allclose(fit.params, [440.83, 1976.63, 46.28], atol=0.005)
    fit = fit_logistic(yeast.time_h, yeast.yeast_amount)
    assert_allclose(fit.params, [663.0, 7.808, 1.828], rtol=2e-4)


@pytest.mark.parametrize("y_err", [None, np.linspace(0.05, 0.2, len(X))])
@pytest.mark.parametrize(("fitter", "model", "truth"), FITS)
def test_agrees_with_scipy(fitter, model, truth, y_err):
    y = model(X, *truth) + NOISE
    known = y_err is not None
    params, cov = optimize.curve_fit(
        model, X, y, truth, y_err, known, method="trf", jac="3-point", ftol=1e-14, xtol=1e-14
    )
    fit = fitter(X, y, y_err=y_err)
    assert_allclose(fit.params, params, rtol=1e-6, atol=1e-8)
    assert_allclose(fit.cov, cov, rtol=1e-4, atol=1e-10)
    assert_allclose(fit.errors, np.sqrt(cov.diagonal()), rtol=1e-5)


@given(
    st.sampled_from(FITS), st.integers(-15, 15), st.integers(-15, 15), st.permutations(range(41))
)
def test_units_and_row_order_only_rescale_the_fit(case, x_power, y_power, order):
    fitter, model, truth = case
    y, u, v = model(X, *truth) + NOISE, 10.0**x_power, 10.0**y_power
    before, after = fitter(X, y), fitter(X[order] * u, y[order] * v)
    x = X[::20]
    assert_allclose(
        np.divide(after.confidence_band(x * u), v), before.confidence_band(x), atol=1e-6
    )
    assert_allclose(abs(after.params / after.errors), abs(before.params / before.errors), rtol=1e-5)


@pytest.mark.parametrize("origin", [2000, 2_460_000, 1_700_000_000])
@pytest.mark.parametrize(
    ("fitter", "model", "truth"),
    [*FITS, (lambda x, y: fit_curve(line, x, y, [0, 0]), line, [1, 2])],
)
def test_the_origin_of_x_does_not_matter(fitter, model, truth, origin):
    y = model(X, *truth) + NOISE
    near, far = fitter(X, y), fitter(X + origin, y)
    assert_allclose(far.confidence_band(X + origin), near.confidence_band(X), atol=1e-5)
    assert_allclose(far.errors[1:], near.errors[1:], rtol=1e-5)
    assert far.params[-1] == pytest.approx(near.params[-1], abs=1e-6)


def test_an_amplitude_beyond_floating_point_is_nan():
    fit = fit_exponential(X + 2_460_000, decay(X, 3, 0.6) + NOISE)
    assert np.isnan([fit.params[0], fit.errors[0]]).all()


@pytest.mark.parametrize("origin", [2.46e6, 1.7e9, 1.7e12])
@pytest.mark.parametrize("model", [line, lambda x, a, b: np.exp(a + b * x)])
def test_rounding_inside_a_model_never_gives_wrong_errors(model, origin):
    y = model(X, 1, -0.3) + NOISE
    try:
        far = fit_curve(model, X + origin, y, [1 + 0.3 * origin, -0.3])
    except ValueError as error:
        assert model is not line
        assert "subtract a typical value" in str(error)
    else:
        assert far.errors[1] == pytest.approx(fit_curve(model, X, y, [1, -0.3]).errors[1], rel=0.01)


@pytest.mark.parametrize("unit", [1e-15, 1, 1e15])
def test_parameters_may_start_at_zero(unit):
    x, y = X * unit, (decay(X, 3, 0.4) + NOISE) * unit
    assert_allclose(fit_curve(decay, x, y, [0, 0]).params, fit_exponential(x, y).params, rtol=1e-7)


def test_parameters_may_end_at_zero():
    x = X - 5
    fit = fit_curve(peak, x, peak(x, 3, 0, 1, 0), [2, 0.5, 1.3, 0.1], y_err=0.1)
    bell = np.exp(-(x**2) / 2)
    jacobian = np.array([bell, 3 * x * bell, 3 * x**2 * bell, x**0]) / 0.1
    assert_allclose(fit.params, [3, 0, 1, 0], atol=1e-12)
    assert_allclose(fit.cov, np.linalg.inv(jacobian @ jacobian.T), atol=1e-10)
    odd = fit_curve(lambda x, a, k: a + np.sin(k * x), x, 0 * x + 100, [1, 0.01], y_err=1)
    assert odd.errors[1] == pytest.approx((x @ x) ** -0.5, rel=1e-5)


@pytest.mark.parametrize(("fitter", "model", "truth"), FITS)
def test_a_perfect_fit(fitter, model, truth):
    fit = fitter(X, model(X, *truth))
    assert_allclose(fit.params, truth, atol=1e-12)
    assert_allclose([*fit.errors, fit.r_squared - 1], 0, atol=1e-12)


def test_as_many_points_as_parameters_leave_the_errors_unknown():
    fit = fit_exponential([1, 2], [3, 1])
    assert_allclose(fit.params, [9, math.log(3)])
    assert np.isnan(fit.errors).all()


@pytest.mark.parametrize(("fitter", "model"), [(fit_exponential, decay), (fit_logistic, growth)])
def test_starting_unaided_does_as_well_as_starting_from_the_truth(fitter, model):
    rng = np.random.default_rng(1)
    compared = 0
    for trial in range(200):
        n = rng.choice([12, 40, 300])
        x = rng.uniform(0, 10, n) if trial % 3 else 10 ** rng.uniform(-2, 1, n)
        size, scale = rng.choice([-1, 1], 2) * 10 ** rng.uniform(-0.7, 0.5, 2)
        truth = [size, scale] if model is decay else [size, rng.uniform(1, 9), scale]
        y_err = abs(model(x, *truth)).max() * 10 ** rng.uniform(-2, -0.7) * rng.uniform(0.3, 2, n)
        y = rng.normal(model(x, *truth), y_err)
        peer = optimize.least_squares(
            lambda p, x=x, y=y, y_err=y_err: (model(x, *p) - y) / y_err, truth, x_scale="jac"
        )
        if np.linalg.svd(peer.jac * peer.x).S[-1] > 3:  # every parameter is known to a third
            compared += 1
            assert fitter(x, y, y_err=y_err).chi2 <= 2 * peer.cost + 1e-6, trial
    assert compared > 140


@pytest.mark.parametrize(("fitter", "model", "truth"), [FITS[0], FITS[3]])
def test_the_bootstrap_agrees_with_the_errors(fitter, model, truth):
    x = np.linspace(0, 10, 400)
    fit = fitter(x, np.random.default_rng(3).normal(model(x, *truth), 0.1))
    assert_allclose(fit.bootstrap(150, rng=0).std(axis=0), fit.errors, rtol=0.25)


def test_names_come_from_the_signature():
    y = 1 + 2 * X + NOISE
    assert fit_curve(line, X, y, [1, 1]).names == ("intercept", "slope")
    assert fit_curve(lambda x, *p: np.polyval(p, x), X, y, [1, 1]).names == ("p0", "p1")
    assert fit_curve(lambda x, slope, start=1: start + slope * x, X, y, 1).names == ("slope",)


def test_several_predictors_integers_and_a_constant_model():
    table = pd.DataFrame({"u": [1, 2, 3, 4, 5], "v": [2, 1, 4, 3, 7]}) * 10**9
    fit = fit_curve(
        lambda x, a, b: a * x[:, 0] ** 2 / x[:, 1] + b,
        table,
        table.u / table.v * table.u / 2,
        [1, 1],
    )
    assert fit.predict([4e9, 2e9]) == pytest.approx(4e9)
    mean = fit_curve(lambda x, level: level, X, NOISE, 0)
    assert_allclose([*mean.params, *mean.errors], [NOISE.mean(), stats.sem(NOISE)])


def test_a_model_may_raise_outside_its_domain():
    y = 0.1 * X - 3 + NOISE
    fit = fit_curve(lambda x, a, b: math.sqrt(a) * x + math.log(b), X, y, [1, 1])
    assert_allclose([fit.params[0] ** 0.5, np.log(fit.params[1])], np.polyfit(X, y, 1))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (
            lambda y: fit_curve(lambda x, a, b, c: a * b * x + c, X, y, [1, 2, 0]),
            "determine a and b,",
        ),
        (
            lambda y: fit_curve(lambda x, a, b, c: a * np.exp(b - c * x), X, y, [1, 2, 1]),
            "e a and b,",
        ),
        (lambda y: fit_curve(lambda x, a, unused: a * x, X, y, [1, 2]), "determine unused,"),
        (lambda y: fit_curve(peak, X, y, [2, 500, 1, 0]), "determine height, centre and width,"),
        (lambda y: fit_logistic(X, np.exp(X / 3)), "did not converge"),
        (lambda y: fit_logistic(X, X > 5), "did not converge"),
        (lambda y: fit_exponential(X, X == 0), "did not converge"),
        (lambda y: fit_exponential(X, 0 * y), "determine rate,"),
        (lambda y: fit_exponential(0 * X, y), "x is constant"),
        (lambda y: fit_logistic([1, 2], [1, 2]), "3 parameters"),
        (lambda y: fit_exponential(X, y, y_err=0), "y_err"),
        (lambda y: fit_curve(decay, X, y, [1]), r"takes \(x, amplitude, rate\)"),
        (lambda y: fit_curve(decay, X, y, [1, 1, 1]), "guess has 3"),
        (lambda y: fit_curve(decay, X, y, [1, np.nan]), "guess has 1 missing"),
        (lambda y: fit_curve(lambda x, a: np.log(x - a), X, y, 0), "1 non-finite value .row 0"),
        (lambda y: fit_curve(lambda x, a: a * x[:3], X, y, 1), "each of the 41 points"),
        (lambda y: fit_curve(lambda x, a: a * x * 1j, X, y, 1), "complex"),
        (lambda y: fit_curve(X, y, decay, [1, 1]), "come first"),
    ],
)
def test_refusals_name_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call(decay(X, 3, 0.4) + NOISE)
