"""A curve's intervals, against the same profile found in a plain and slow way."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats
from scipy.special import expit

from benchmarks.nonlinear import decay, growth, peak
from helpers import fit_curve, fit_exponential, fit_line_mixture, fit_logistic

pytestmark = pytest.mark.filterwarnings("error")

X = np.linspace(0, 10, 21)
NOISE = np.random.default_rng(0).normal(size=len(X))


def least_cost(residuals, start):
    return 2 * optimize.least_squares(residuals, start, xtol=1e-13, ftol=1e-13).cost


@pytest.mark.parametrize("known", [False, True])
@pytest.mark.parametrize(
    ("fitter", "model", "truth"),
    [
        (fit_exponential, decay, [3, 0.6]),
        (fit_logistic, growth, [2, 6, 1]),
        (lambda x, y, **more: fit_curve(peak, x, y, [1, 5, 1, 0], **more), peak, [1.5, 5, 1, 0]),
    ],
)
def test_at_each_limit_the_best_fit_is_t_squared_worse(fitter, model, truth, known):
    y = model(X, *truth) + 0.25 * NOISE
    fit = fitter(X, y, y_err=0.25 if known else None)
    noise = 0.25 if known else fit.residual_sd
    t = stats.t.ppf(0.95, np.inf if known else fit.dof)
    for i, limits in enumerate(fit.confint(0.9)):
        for limit in limits:
            cost = least_cost(
                lambda rest, i=i, limit=limit: (y - model(X, *np.insert(rest, i, limit))) / noise,
                np.delete(fit.params, i),
            )
            assert cost - np.sum((fit.residuals / noise) ** 2) == pytest.approx(t**2, rel=1e-3)
            assert fit.test(fit.names[i], limit).pvalue == pytest.approx(0.1, rel=1e-3)


def test_a_band_is_the_interval_of_the_height_there():
    y = decay(X, 3, 0.6) + 0.4 * NOISE
    fit, grid = fit_exponential(X, y), np.linspace(0, 14, 141)
    low, high = fit.confidence_band(grid)
    for row in 7, 33, 90, 140:
        there = fit_exponential(X - grid[row], y).confint()[0]
        assert_allclose(fit.confidence_band(grid[row]), there, rtol=1e-4)
        assert_allclose([low[row], high[row]], there, atol=0.01 * np.ptp(there))
    assert (low > 0).all()


@pytest.mark.parametrize("seed", [3, 4])
def test_a_ceiling_that_the_data_have_not_reached(seed):
    x = np.linspace(0, 10, 15)
    fit = fit_logistic(x, expit((x - 11) / 1.2) + np.random.default_rng(seed).normal(0, 0.02, 15))
    low, high = fit["ceiling"].confint()
    assert 0.2 < low < 1 < high
    # As the ceiling rises the curve becomes an exponential, so that fit decides the open end.
    excess = (fit_exponential(x, fit.y).rss - fit.rss) / fit.residual_sd**2
    assert np.isinf(high) == (excess < stats.t.ppf(0.975, 12) ** 2)
    assert "nan" not in repr(fit)


def test_an_amplitude_two_thousand_years_away_is_positive():
    years = np.arange(2000, 2021)
    fit = fit_exponential(years, decay(years - 2000, 100, 0.1) + NOISE)
    low, high = fit["amplitude"].confint()
    logs = fit_curve(lambda t, a, rate: np.exp(a - rate * t), years, fit.y, [205, 0.1])
    assert_allclose(np.log([low, high]), logs["a"].confint(), rtol=1e-5)


def test_an_interval_stops_at_a_bound():
    y = decay(X, 3, 0.6) + 0.05 + 0.1 * NOISE

    def model(x, height, rate, background):
        return decay(x, height, rate) + background

    free = fit_curve(model, X, y, [3, 1, 0.1])
    bounded = fit_curve(model, X, y, [3, 1, 0.1], bounds={"background": (0, np.inf)})
    low, high = free["background"].confint()
    assert low < 0
    assert_allclose(bounded["background"].confint(), [0, high], atol=1e-5)
    assert bounded.test("background", -0.001).pvalue < 1e-6


def test_a_phase_and_a_second_phase_are_refused_without_noise():
    with pytest.raises(ValueError, match="determine p and q"):
        fit_curve(lambda x, w, p, q: np.sin(w * x + p + q), X, np.sin(X + 0.7), [1, 0.3, 0.4])


def test_a_mixture_allows_for_another_line_that_is_nearly_as_likely():
    fit = fit_line_mixture(range(8), [0.6, 13.8, 2.7, 1.4, 5, 4.4, 3.6, -2.3], y_err=1)
    low, high = fit["slope"].confint()
    assert -9 < low < fit.slope < 0.5 < high < 2
    assert str(fit["slope"]) == f"-2.64 ± 0.24 (95% interval: {low:.2f} to {high:.2f})"
    assert fit.test("slope", 0.5).pvalue > 0.05
    assert fit.test("slope", high).pvalue == pytest.approx(0.05, rel=1e-3)
