"""The errors of a tuned process allow for its hyperparameters and its trend."""

import pickle
from itertools import product

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.special import softmax

from helpers import GaussianProcess, fit_gp, fit_line
from helpers.stats.gp.kernels import RBF, Matern32, Periodic

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def wave(n, noise=0.2, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, n)
    return x, np.sin(x) + rng.normal(0, noise, n)


def kriging(kernel, x, y, y_err, new, degree):
    """The textbook system, with a Lagrange multiplier for each term of the trend."""
    basis = np.vander(x, degree + 1)
    cov = kernel(x) + y_err**2 * np.eye(len(x))
    system = np.block([[cov, basis], [basis.T, np.zeros((degree + 1, degree + 1))]])
    target = np.vstack([kernel(x, new), np.vander(new, degree + 1).T])
    inverse = np.linalg.inv(system)
    weights = inverse @ target
    log_evidence = -(y @ inverse[: len(x), : len(x)] @ y + np.linalg.slogdet(system)[1]) / 2
    return y @ weights[: len(x)], kernel.variance - np.sum(weights * target, axis=0), log_evidence


@pytest.mark.parametrize(("mean", "degree"), [(None, 0), ("linear", 1)])
@pytest.mark.parametrize("n", [12, 40])
def test_errors_and_intervals_agree_with_a_posterior_on_a_grid(n, mean, degree):
    x, y = wave(n)
    y, new = y + degree * x, np.array([2.0, 5.5, 10.5])
    gp = fit_gp(x, y, y_err=0.2, kernel=Matern32(), mean=mean)
    prediction = gp.predict(new)
    assert_allclose(prediction.mean, kriging(gp.kernel, x, y, 0.2, new, degree)[0], atol=1e-3)

    grid = np.array(list(product(np.geomspace(0.05, 60, 45), np.geomspace(0.05, 40, 45))))
    fits = [kriging(Matern32(*point), x, y, 0.2, new, degree) for point in grid]
    means, variances, log_evidence = map(np.array, zip(*fits, strict=True))
    length, amplitude = grid.T
    shortest, longest = np.median(np.diff(np.sort(x))) / 2, np.ptp(x) / np.e
    size = 1.65 * np.std(y - np.polyval(np.polyfit(x, y, degree), x))
    prior = (
        amplitude
        / (size**2 + amplitude**2)
        / np.hypot(1, shortest / length)
        / np.hypot(1, length / longest)
    )
    weights = softmax(log_evidence + np.log(prior))
    assert_allclose(prediction.sd**2, weights @ (variances + (means - prediction.mean) ** 2), 0.15)
    table = gp.to_frame()
    for name, values in ("length", length), ("amplitude", amplitude):
        low, high = table.loc[name, ["low", "high"]]
        assert weights[values < low].sum() == pytest.approx(0.025, abs=0.02)
        assert weights[values > high].sum() == pytest.approx(0.025, abs=0.02)


@pytest.mark.parametrize(("n", "kernel"), [(25, RBF()), (150, Matern32()), (600, RBF())], ids=str)
def test_draws_scatter_as_the_prediction_says(n, kernel):
    gp, new = fit_gp(*wave(n), kernel=kernel, mean="linear"), [2.0, 10.5, 40.0]
    draws, prediction = gp.sample(new, 20_000, rng=0), gp.predict(new)
    assert_allclose(draws.std(axis=0), prediction.sd, rtol=0.02)
    assert_allclose((draws.mean(axis=0) - prediction.mean) / prediction.sd, 0, atol=0.03)


@pytest.mark.parametrize("mean", [None, 7, lambda x: 7 + 0 * x])
@pytest.mark.parametrize("n", [20, 200])
def test_a_steady_source_has_about_the_error_of_its_weighted_average(n, mean):
    x, y_err = np.arange(n), np.linspace(1, 2, n)
    gp = fit_gp(x, 7 + 0.5 * (-1) ** x, y_err=y_err, mean=mean)
    ratios = gp.predict([0.5, n / 2]).sd / np.sum(y_err**-2) ** -0.5
    assert np.all((ratios > 0.8) & (ratios < 2))
    amplitude = gp.to_frame().loc["amplitude"]
    assert amplitude.low < 0.01 < amplitude.high


def test_plenty_of_data_add_little_to_the_textbook_error():
    x, y = wave(1000)
    gp, new = fit_gp(x, y), np.linspace(1, 9, 9)
    textbook = GaussianProcess(gp.kernel, x, y, y_err=gp.y_err, mean=gp.mean).predict(new)
    assert_allclose(gp.predict(new).mean, textbook.mean, atol=1e-12)
    assert_allclose(gp.predict(new).sd, textbook.sd, rtol=0.08)
    noise = gp.to_frame().loc["y_err"]
    assert noise.error == pytest.approx(noise.value / np.sqrt(2 * 1000), rel=0.2)


@pytest.mark.parametrize("d", [1, 2])
def test_a_linear_mean_is_that_of_generalised_least_squares(d):
    rng = np.random.default_rng(1)
    x = rng.uniform(0, 20, (120, d))
    y = 3 + x @ [0.5, -2][:d] + RBF(1.5).sample(x, 1, rng)[0] + rng.normal(0, 0.2, 120)
    gp = fit_gp(x, y, mean="linear")
    cov = gp.kernel(x) + np.diag(gp.y_err**2)
    peer = sm.GLS(y, sm.add_constant(x), sigma=cov).fit(cov_type="fixed scale")
    trend = gp.to_frame().iloc[-d - 1 :]
    assert list(trend.index) == ["intercept", *(["slope"] if d == 1 else ["slope[0]", "slope[1]"])]
    assert_allclose(trend.value, peer.params, rtol=1e-3)
    assert np.all((trend.error > peer.bse) & (trend.error < 1.6 * peer.bse))
    assert_allclose(gp.mean(gp.x), peer.fittedvalues, atol=1e-2)


def test_the_error_of_a_linear_mean_grows_beyond_the_data_whatever_the_origin():
    x, y = wave(40)
    y, new = y + 2 * x, np.array([30.0, 300])
    fitted = fit_gp(x, y, mean="linear").predict(new)
    given = fit_gp(x, y, mean=fit_line(x, y).predict).predict(new)
    assert fitted.sd[1] > 8 * fitted.sd[0] > 16 * given.sd[0]
    moved = fit_gp(x * 1e3 + 1.7e12, y * 1e-15, mean="linear").predict(new * 1e3 + 1.7e12)
    assert_allclose([moved.mean * 1e15, moved.sd * 1e15], [fitted.mean, fitted.sd], rtol=1e-4)


def test_the_table_names_what_was_tuned_and_nothing_else():
    x, y = wave(30)
    assert list(fit_gp(x, y).to_frame().index) == ["length", "amplitude", "y_err", "mean"]
    gp = fit_gp(x, y, y_err=0.2, mean=0, kernel=RBF() * Periodic(period=6))
    table = gp.to_frame()
    assert list(table.columns) == ["value", "error", "low", "high"]
    assert list(table.index) == ["left.length", "left.amplitude", "right.length", "right.period"]
    assert table.value["right.period"] == gp.kernel.right.period
    assert table.low["right.period"] < 2 * np.pi < table.high["right.period"]
    assert (gp.to_frame(0.5).high <= table.high).all()
    with pytest.raises(ValueError, match="Did you mean"):
        gp.to_frame(95)


def test_a_prediction_does_not_depend_on_what_was_asked_before():
    first, second = (fit_gp(*wave(15), mean="linear") for _ in range(2))
    first.to_frame()
    many = first.predict([1, 4, 7])
    assert second.predict(4).sd == pytest.approx(many.sd[1], rel=1e-9)
    assert pickle.loads(pickle.dumps(first)).predict(4).sd == second.predict(4).sd
