import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import optimize

from helpers import fit_counts, fit_yes_no, load
from helpers.stats._numerics.arrays import BLOCK


def test_challenger():
    table = load("challenger")
    fit = fit_yes_no(table.temperature_f, table.damaged == 1)
    assert_allclose([*fit.params, *fit.errors], [15.0429, -0.23216, 7.3786, 0.10824], rtol=5e-5)
    low, high = fit.confidence_band(31)
    assert 0 < low < fit.predict(31) < high <= 1
    assert "R²" not in repr(fit)
    with pytest.raises(ValueError, match="Use predict"):
        fit.prediction_interval(31)


def test_coal_disasters():
    table = load("coal_disasters")
    fit = fit_counts(table.year - 1900, table.disasters, dispersion=1)
    assert_allclose([fit.intercept, fit.slope, fit.slope_err], [0.48263, -0.018371, 0.002473], 2e-4)


@pytest.mark.parametrize("n", [60, 2 * BLOCK + 1])
@pytest.mark.parametrize("counts", [False, True])
def test_agrees_with_statsmodels(counts, n):
    rng = np.random.default_rng(n)
    x = rng.normal(size=(n, 2))
    eta = 0.5 + x @ [1, -0.5]
    y = rng.poisson(np.exp(eta)) if counts else 1 * (rng.logistic(size=n) < eta)
    fit = fit_counts(x, y, dispersion=1) if counts else fit_yes_no(x, y)
    family = sm.families.Poisson() if counts else sm.families.Binomial()
    peer = sm.GLM(y, sm.add_constant(x), family).fit(tol=1e-13)
    assert_allclose(fit.confint(), peer.conf_int(), rtol=1e-6)
    assert_allclose([fit.log_likelihood, fit.deviance], [peer.llf, peer.deviance])
    assert_allclose([fit.aic, fit.bic], [peer.aic, peer.bic_llf])
    assert_allclose(fit.confidence_band(x), peer.get_prediction().conf_int().T, rtol=1e-6)
    assert_allclose(fit.cooks_distance, peer.get_influence().cooks_distance[0], rtol=1e-5)
    if counts:
        assert fit.dispersion == pytest.approx(peer.pearson_chi2 / peer.df_resid)


@pytest.mark.parametrize("counts", [False, True])
def test_separation_is_refused_exactly_when_a_linear_program_finds_it(counts):
    rng, seen = np.random.default_rng(0), set()
    for trial in range(120):
        x = rng.integers(3, size=(10, 2)) if trial % 2 else rng.normal(size=(10, 2))
        eta, design = x @ [2, -2], sm.add_constant(x, has_constant="add")
        y = rng.poisson(np.exp(eta - 2)) if counts else 1 * (rng.logistic(size=10) < eta)
        if np.ptp(y) == 0 or np.linalg.matrix_rank(design) < 3:
            continue
        # Is there a direction in which no point fits worse, and some point fits better?
        worse = design[y == 0] if counts else design * (1 - 2 * y)[:, None]
        level = design[y > 0] if counts else np.zeros((1, 3))
        best = optimize.linprog(
            worse.sum(0), worse, 0 * worse[:, 0], level, 0 * level[:, 0], (-1, 1)
        )
        seen.add(separated := best.fun < -1e-7)
        if separated:
            with pytest.raises(ValueError, match="perfectly separated"):
                (fit_counts if counts else fit_yes_no)(x, y)
        else:
            residuals = (fit_counts if counts else fit_yes_no)(x, y).residuals
            assert_allclose(residuals @ design, 0, atol=1e-8)
    assert seen == {True, False}


def test_a_slight_overlap_and_a_distant_point_are_fitted():
    x, y = np.array([-1e6, 1, 2, 3.001, 3, 4, 5]), np.array([0, 0, 0, 0, 1, 1, 1])
    assert_allclose(fit_yes_no(x, y).residuals @ sm.add_constant(x), 0, atol=1e-8)


def test_counts_that_span_many_decades():
    x = np.arange(30.0)
    assert_allclose(fit_counts(x, 3 * 2**x).params, np.log([3, 2]))


def test_impossible_outcomes_are_refused():
    with pytest.raises(ValueError, match=r"row 2\). Outcomes must be 0 or 1"):
        fit_yes_no([1, 2, 3], [0, 1, 2])
    with pytest.raises(ValueError, match=r"rows 0 and 1\). Counts must be whole"):
        fit_counts([1, 2, 3], [-1, 0.5, 2])
    with pytest.raises(ValueError, match="y is constant"):
        fit_yes_no([1, 2, 3], [1, 1, 1])
    with pytest.raises(ValueError, match="Every count is zero"):
        fit_counts([1, 2, 3], [0, 0, 0])


def test_intervals_cover():
    rng, x, hits = np.random.default_rng(0), np.linspace(-2, 2, 100), []
    for _ in range(600):
        yes = fit_yes_no(x, rng.logistic(size=100) < x)
        counts = fit_counts(x, rng.poisson(np.exp(2 + x)))
        low, high = counts.prediction_interval(4)
        new = low <= rng.poisson(np.exp(6)) <= high
        hits.append([*(fit.test("slope", 1).pvalue > 0.05 for fit in (yes, counts)), new])
    assert_allclose(np.mean(hits, axis=0), 0.95, atol=0.025)
