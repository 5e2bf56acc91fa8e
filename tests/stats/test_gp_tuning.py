import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as sk

from helpers import GaussianProcess, fit_gp, load
from helpers.stats.gp.kernels import RBF, Matern12, Matern32, Matern52, Periodic

pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning", "ignore::sklearn.exceptions.ConvergenceWarning"
)


def noisy(n, d=1, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, (n, d))
    return x, np.sin(x / np.arange(1, d + 1)).sum(axis=1) + rng.normal(0, 0.2, n)


def best_of_scikit_learn(kernel, x, y, restarts=0, noise=0.1):
    peer = GaussianProcessRegressor(
        1.0 * kernel + sk.WhiteKernel(noise), n_restarts_optimizer=restarts, random_state=0
    )
    return peer.fit(x, y).log_marginal_likelihood_value_


@pytest.fixture(scope="module")
def monthly_co2():
    weeks = load("mauna_loa_co2").dropna()
    months = weeks.groupby(weeks.date.astype(str).str[:7])[["decimal_year", "co2_ppm"]].mean()
    return months.decimal_year, months.co2_ppm


def test_the_six_points():
    x = np.array([1, 3, 5, 6, 7, 8])
    kernel = fit_gp(x, x * np.sin(x), y_err=0, mean=0).kernel
    assert (round(kernel.amplitude, 2), round(kernel.length, 2)) == (4.71, 1.68)


@pytest.mark.parametrize("n", [40, 300])
@pytest.mark.parametrize("y_err", [None, 0.2])
def test_no_small_change_to_a_tuned_kernel_raises_the_likelihood(n, y_err):
    x, y = noisy(n)
    gp = fit_gp(x, y + x[:, 0], y_err=y_err, kernel=RBF() + RBF() * Periodic(period=6))
    values = np.array([h.value for h in gp.kernel.hyperparameters()])
    for step in np.vstack([np.eye(7), -np.eye(7)]):
        kernel = gp.kernel.with_values(iter(values * 1.01**step))
        moved = GaussianProcess(kernel, x, gp.y, y_err=gp.y_err, mean=gp.mean)
        assert moved.log_likelihood < gp.log_likelihood + 1e-4


@pytest.mark.parametrize(
    ("ours", "theirs", "d", "n"),
    [
        (None, sk.RBF(), 1, 200),
        (None, sk.RBF([1, 1]), 2, 60),
        (RBF(), sk.RBF(), 3, 60),
        (Matern12(), sk.Matern(nu=0.5), 1, 60),
        (Matern32(), sk.Matern(nu=1.5), 1, 60),
        (Matern52((1, 1)), sk.Matern([1, 1], nu=2.5), 2, 60),
        (Periodic(period=6), sk.ExpSineSquared(1, 6, periodicity_bounds=(5, 7)), 1, 60),
    ],
    ids=str,
)
def test_reaches_the_likelihood_of_scikit_learn(ours, theirs, d, n):
    x, y = noisy(n, d)
    found = fit_gp(x, y, kernel=ours, mean=0).log_likelihood
    assert found == pytest.approx(best_of_scikit_learn(theirs, x, y, restarts=1), abs=1e-3)


def test_the_constant_mean_is_tuned_too():
    x, y = noisy(50)
    gp = fit_gp(x, y + 100)

    def cost(p):
        return -GaussianProcess(
            RBF(*np.exp(p[:2])), x, y, y_err=np.exp(p[2]), mean=p[3]
        ).log_likelihood

    best = minimize(cost, [0, 0, -1, 0])
    assert gp.log_likelihood == pytest.approx(-best.fun, abs=1e-4)
    assert gp.mean == pytest.approx(100 + best.x[3], abs=0.01)


@pytest.mark.parametrize("seed", range(4))
def test_fine_detail_is_not_taken_for_noise(seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, 120)
    y = x - 5 + 0.5 * np.sin(9 * x) + rng.normal(0, 0.03, 120)
    stuck = best_of_scikit_learn(sk.RBF(10), x[:, None], y)
    right = best_of_scikit_learn(sk.RBF(0.3), x[:, None], y, noise=0.001)
    assert stuck < right - 5
    assert fit_gp(x, y, mean=0).log_likelihood == pytest.approx(right, abs=1e-3)


@settings(max_examples=12)
@given(st.integers(-15, 15), st.integers(-15, 15), st.sampled_from([15, 200]), st.integers(0, 99))
def test_units_origin_and_row_order_change_nothing(x_power, y_power, n, seed):
    x, y = noisy(n, seed=seed)
    a, b = 10.0**x_power, 10.0**y_power
    plain, moved = fit_gp(x, y), fit_gp((x[::-1] + 2_450_000) * a, (y[::-1] + 1000) * b)
    assert moved.log_likelihood + n * np.log(b) == pytest.approx(plain.log_likelihood, abs=1e-4)
    there, here = moved.predict((x + 2_450_000.5) * a), plain.predict(x + 0.5)
    assert_allclose(there.mean / b - 1000, here.mean, atol=1e-3)
    assert_allclose(there.sd_observed / b, here.sd_observed, rtol=1e-2)


def test_each_column_of_x_may_have_its_own_unit():
    x, y = noisy(60, 2)
    units = np.array([1e-9, 1e12])
    assert_allclose(fit_gp(x * units, y).kernel.length / units, fit_gp(x, y).kernel.length, 1e-6)


def test_fluxes_of_1e_minus_15():
    time, flux, flux_err = load("agn_mcg_6_30_15").to_numpy().T
    gp = fit_gp(time, flux, y_err=flux_err, kernel=Matern32(), mean=3e-15)
    peer = GaussianProcessRegressor(1.0 * sk.Matern(100), alpha=(flux_err / 1e-16) ** 2)
    peer.fit(time[:, None], flux / 1e-16 - 30)
    assert gp.kernel.length == pytest.approx(peer.kernel_.k2.length_scale, rel=0.01)
    assert gp.kernel.variance == pytest.approx(
        peer.kernel_.k1.constant_value * 1e-32, rel=0.01, abs=0
    )


def test_supernovae_as_given():
    table = load("pantheon_plus").query("redshift > 0.01")
    gp = fit_gp(np.log10(table.redshift), table.mu_mag, y_err=table.mu_err_mag)
    prediction = gp.predict(np.log10(0.5))
    assert prediction.mean == pytest.approx(42.1332, abs=0.0104)
    assert prediction.sd == pytest.approx(0.0104, rel=0.2)


@pytest.mark.parametrize(("per_year", "guess"), [(1, 1), (365.25, 380)])
def test_co2_has_a_trend_and_a_yearly_season(monthly_co2, per_year, guess):
    year, co2 = monthly_co2
    gp = fit_gp(year * per_year, co2, kernel=RBF() + Periodic(period=guess) + Matern32())
    assert gp.kernel.left.right.period / per_year == pytest.approx(1, abs=0.001)
    assert gp.y_err[0] < 0.25


@pytest.mark.parametrize(("n", "seed"), [(60, 48), (60, 85)])
def test_a_weak_signal_is_found_at_a_short_length(n, seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, n)
    y = RBF(0.12, 0.6).sample(x, 1, rng)[0] + 0.5 * np.sin(x / 2) + rng.normal(0, 1, n)
    peers = [GaussianProcessRegressor(0.3 * sk.RBF(length), alpha=1) for length in (3, 0.1)]
    long, short = (peer.fit(x[:, None], y).log_marginal_likelihood_value_ for peer in peers)
    assert long < short - 0.5
    assert fit_gp(x, y, y_err=1, mean=0).log_likelihood == pytest.approx(short, abs=1e-3)


def test_pure_noise_is_seldom_taken_for_fine_detail():
    rng = np.random.default_rng(0)
    found = [fit_gp(rng.uniform(0, 10, 100), rng.normal(size=100)).y_err[0] for _ in range(30)]
    assert np.mean(np.array(found) < 0.6) <= 0.1


@pytest.mark.parametrize("y_err", [None, 0])
@pytest.mark.parametrize("n", [12, 40, 200])
@pytest.mark.parametrize("truth", [np.sin, lambda x: 2 * x + 1])
def test_data_without_noise(truth, n, y_err):
    x, new = np.linspace(0, 10, n), np.linspace(1, 9, 17)
    assert_allclose(fit_gp(x, truth(x), y_err=y_err).predict(new).mean, truth(new), atol=1e-3)


def test_pure_noise_gives_a_flat_curve():
    rng = np.random.default_rng(5)
    gp = fit_gp(np.arange(100), rng.normal(7, 1, 100), y_err=1.2)
    assert_allclose(gp.predict(np.arange(100)).mean, gp.y.mean(), atol=0.05)


@pytest.mark.parametrize("amplitude", [0, 3])
def test_a_few_noisy_points_are_never_taken_as_exact(amplitude):
    rng = np.random.default_rng(8)
    for _ in range(20):
        x = rng.uniform(0, 10, 10)
        gp = fit_gp(x, amplitude * np.sin(x) + rng.normal(0, 1, 10))
        assert gp.predict(x).sd.min() > 0.01


@pytest.mark.parametrize("copies", [15, 60])
def test_rows_entered_twice_do_not_hide_the_noise(copies):
    x, y = noisy(60)
    rows = np.r_[:60, :copies]
    once, twice = fit_gp(x, y), fit_gp(x[rows], y[rows])
    assert twice.y_err[0] == pytest.approx(once.y_err[0], rel=1e-3)
    assert twice.kernel.length == pytest.approx(once.kernel.length, rel=1e-3)


def test_100_000_points():
    gp = fit_gp(*noisy(100_000))
    assert gp.y_err[0] == pytest.approx(0.2, rel=0.01)
    assert gp.predict(2).mean == pytest.approx(np.sin(2), abs=0.01)


def test_detail_too_fine_for_so_many_points_is_refused_not_called_noise(monkeypatch):
    monkeypatch.setattr("helpers.stats._numerics.gp.solvers.MAX_DENSE", 500)
    monkeypatch.setattr("helpers.stats._numerics.gp.search.MAX_DENSE", 500)
    x, y = noisy(1000)
    with pytest.raises(ValueError, match="limit is 500 points"):
        fit_gp(x, y + 0.5 * np.sin(100 * x[:, 0]))


@pytest.mark.parametrize(
    ("x", "y", "options", "cause"),
    [
        ([1] * 5, range(5), {}, "x is constant"),
        (range(5), [2] * 5, {}, "y is constant"),
        (range(5), range(5), {"mean": lambda x: x}, "y − mean is constant"),
        ([1, 2, 3], [1, 4, 2], {}, "4 parameters"),
        ([1, 2, 3, 3], [1, 4, 2, 3], {"y_err": 0}, "repeated with different y"),
        (*noisy(60), {"y_err": np.nan}, "y_err has 1 missing"),
        (noisy(9, 2)[0] * [1, 1e3], range(9), {"kernel": Matern32()}, r"length=\(1, 1\)"),
        (*noisy(20_000, 2), {"kernel": Matern32()}, "limit is 10,000 points"),
        (*noisy(9), {"mean": "quadratic"}, 'or "linear"'),
        (*noisy(4), {"mean": "linear"}, "5 parameters"),
        (noisy(20)[0] * [1, 2], range(20), {"mean": "linear"}, "combination of the others"),
    ],
)
def test_refusals(x, y, options, cause):
    with pytest.raises(ValueError, match=cause):
        fit_gp(x, y, **options)
