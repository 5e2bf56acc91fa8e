"""Lines, regression and their relatives.

Every call of ours checks and copies its input. Peers get their design matrix ready made.
"""

import subprocess
import sys
from collections.abc import Iterator

import numpy as np
import statsmodels.api as sm
from scipy import linalg, optimize, stats
from sklearn import linear_model, model_selection
from statsmodels.robust.resistant_linear_model import RLMDetSMM

import helpers
from benchmarks.timing import Timing, race


def sample(n: int, d: int = 1) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Mildly correlated predictors, the same after a column of ones, and a noisy outcome."""
    rng = np.random.default_rng(n + d)
    x = rng.uniform(0, 10, (n, d)) + rng.normal(size=(n, 1))
    y = 1 + x @ rng.uniform(0.5, 2, d) + rng.normal(size=n)
    return x.squeeze(), sm.add_constant(x), y


def with_errors(fit):
    return fit.params, fit.errors


def polyfit(x, y, degree, w=None, cov=True):
    params, covariance = np.polyfit(x, y, degree, w=w, cov=cov)
    return params, np.sqrt(covariance.diagonal())


def line(n: int, target: float, origin: int = 0) -> Timing:
    x, design, y = sample(n)
    x, design = x + origin, design + np.array([0, origin])
    peers = {
        "numpy.polyfit": lambda: polyfit(x, y, 1),
        "scipy.stats.linregress": lambda: stats.linregress(x, y),
        "statsmodels": lambda: sm.OLS(y, design).fit().bse,
    }
    work = f"Line with errors, n = {n:,}" + f", x near {origin}" * bool(origin)
    return race(work, lambda: with_errors(helpers.fit_line(x, y)), peers, target=target)


def weighted_line(n: int) -> Timing:
    x, design, y = sample(n)
    err = np.linspace(0.5, 2, n)
    peers = {
        "numpy.polyfit": lambda: polyfit(x, y, 1, w=1 / err, cov="unscaled"),
        "statsmodels": lambda: sm.WLS(y, design, err**-2).fit(cov_type="fixed scale").bse,
    }
    work = f"Line with error bars, n = {n:,}"
    return race(work, lambda: with_errors(helpers.fit_line(x, y, y_err=err)), peers)


def regression(n: int, d: int, target: float) -> Timing:
    x, design, y = sample(n, d)
    peers = {
        "scipy.linalg.lstsq": lambda: linalg.lstsq(design, y),
        "scipy.linalg.lstsq (gelsy)": lambda: linalg.lstsq(design, y, lapack_driver="gelsy"),
        "scikit-learn": lambda: linear_model.LinearRegression().fit(x, y),
    }
    work = f"Regression, {n:,} × {d}"
    return race(work, lambda: helpers.fit_linear(x, y).params, peers, target=target)


def regression_with_errors(n: int, d: int) -> Timing:
    x, design, y = sample(n, d)

    def lstsq():
        params = linalg.lstsq(design, y, lapack_driver="gelsy")[0]
        residuals = y - design @ params
        variances = np.linalg.inv(design.T @ design).diagonal()
        return params, np.sqrt(variances * (residuals @ residuals / (n - d - 1)))

    np.testing.assert_allclose(lstsq(), with_errors(helpers.fit_linear(x, y)))
    peers = {
        "scipy.linalg.lstsq (gelsy)": lstsq,
        "statsmodels": lambda: sm.OLS(y, design).fit().bse,
    }
    work = f"Regression with errors, {n:,} × {d}"
    return race(work, lambda: with_errors(helpers.fit_linear(x, y)), peers)


def polynomial(n: int, degree: int) -> Timing:
    x, _, y = sample(n)
    peers = {
        "numpy.polyfit": lambda: polyfit(x, y, degree),
        "statsmodels": lambda: sm.OLS(y, np.vander(x, degree + 1)).fit().bse,
    }
    work = f"Polynomial of degree {degree} with errors, n = {n:,}"
    return race(work, lambda: with_errors(helpers.fit_polynomial(x, y, degree)), peers)


def bootstrap(n: int, resamples: int) -> Timing:
    x, _, y = sample(n)

    def slope(x, y, axis):
        dx = x - x.mean(axis, keepdims=True)
        return np.vecdot(dx, y) / np.vecdot(dx, dx)

    options = {"paired": True, "n_resamples": resamples, "method": "percentile", "rng": 0}
    return race(
        f"Bootstrap of a line, n = {n:,}, {resamples:,} resamples",
        lambda: np.percentile(helpers.fit_line(x, y).bootstrap(resamples, 0)[:, 1], [2.5, 97.5]),
        {"scipy.stats.bootstrap": lambda: stats.bootstrap((x, y), slope, **options)},
    )


def first_fit() -> Timing:
    def fresh(code: str):
        return lambda: subprocess.run([sys.executable, "-c", code], check=True)

    x, y = "[[1, 1], [1, 2], [1, 3]]", "[1, 3, 4]"
    peers = {
        "statsmodels": f"from statsmodels.regression.linear_model import OLS; OLS({y}, {x}).fit()",
        "scikit-learn": f"import sklearn.linear_model as m; m.LinearRegression().fit({x}, {y})",
    }
    ours = fresh(f"import helpers; helpers.fit_line([1, 2, 3], {y}).errors")
    entrants = {name: fresh(code) for name, code in peers.items()}
    return race("Start Python, import and fit", ours, entrants, target=3, rounds=3)


def correlation(n: int) -> Timing:
    x, _, y = sample(n)
    peers = {
        "numpy.corrcoef": lambda: np.corrcoef(x, y),
        "scipy.stats.pearsonr": lambda: stats.pearsonr(x, y),
    }
    return race(f"Correlation, n = {n:,}", lambda: helpers.correlation(x, y).r, peers)


def comparison(n: int) -> Timing:
    x, design, y = sample(2 * n)
    both = np.hstack([design, design * (np.arange(2 * n) >= n)[:, None]])

    def ours():
        lines = helpers.fit_line(x[:n], y[:n]), helpers.fit_line(x[n:], y[n:])
        return helpers.compare_lines(*lines, equal_scatter=True)

    def interaction():
        fit = sm.OLS(y, both).fit()
        return fit.pvalues, fit.f_test(np.eye(4)[2:]).pvalue

    return race(f"Fit and compare two lines, n = {n:,} each", ours, {"statsmodels": interaction})


def cross_validation(n: int, d: int) -> Timing:
    x, _, y = sample(n, d)
    model = linear_model.LinearRegression()
    return race(
        f"Five-fold cross-validation, {n:,} × {d}",
        lambda: helpers.fit_linear(x, y).cross_validate(5),
        {"scikit-learn": lambda: model_selection.cross_val_predict(model, x, y, cv=5)},
    )


def influence(n: int, d: int) -> Timing:
    x, design, y = sample(n, d)
    return race(
        f"Fit with Cook's distances, {n:,} × {d}",
        lambda: helpers.fit_linear(x, y).cooks_distance,
        {"statsmodels": lambda: sm.OLS(y, design).fit().get_influence().cooks_distance},
    )


def contaminated(n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    x, design, y = sample(n)
    y[::7] = np.random.default_rng(n).normal(10, 15, len(y[::7]))
    return x, design, y


def huber(n: int) -> Timing:
    x, design, y = contaminated(n)
    peers = {
        "statsmodels": lambda: sm.RLM(y, design).fit().bse,
        "scikit-learn": lambda: linear_model.HuberRegressor().fit(x[:, None], y),
    }
    work = f"Huber's line, n = {n:,}"
    return race(work, lambda: helpers.fit_line_robust(x, y, threshold=1.345).errors, peers)


def mm_estimate(n: int) -> Timing:
    x, design, y = contaminated(n)
    peers = {"statsmodels": lambda: RLMDetSMM(y, design).fit(h=n // 2).bse}
    work = f"Robust line (MM), n = {n:,}"
    return race(work, lambda: helpers.fit_line_robust(x, y).errors, peers, rounds=3)


def mixture(n: int) -> Timing:
    x, _, y = contaminated(n)

    def cost(p):
        good = -np.logaddexp(0, p[2]) - (y - p[0] - p[1] * x) ** 2 / 2
        wide = 1 + np.exp(p[4])
        bad = -np.logaddexp(0, -p[2]) - ((y - p[3]) ** 2 / wide + np.log(wide)) / 2
        return -np.logaddexp(good, bad).sum()

    start = [*np.polyfit(x, y, 1)[::-1], -1, y.mean(), np.log(y.var())]
    return race(
        f"Outlier mixture, n = {n:,}",
        lambda: helpers.fit_line_mixture(x, y, y_err=1).errors,
        {"scipy.optimize.minimize, one start": lambda: optimize.minimize(cost, start)},
    )


def ridge(n: int, d: int) -> Timing:
    x, _, y = sample(n, d)
    return race(
        f"Ridge, {n:,} × {d:,}",
        lambda: helpers.fit_ridge(x, y, 3.0, standardize=False).params,
        {"scikit-learn": lambda: linear_model.Ridge(3.0).fit(x, y)},
    )


def generalised(n: int, d: int) -> Iterator[Timing]:
    x, design, y = sample(n, d)
    rng, eta = np.random.default_rng(n), stats.zscore(y)
    yes, counts = 1.0 * (rng.logistic(size=n) < eta), rng.poisson(np.exp(1 + eta / 2))
    newton = {"solver": "newton-cholesky", "tol": 1e-8}
    peers = {
        "statsmodels": lambda: sm.Logit(yes, design).fit(disp=0).bse,
        "scikit-learn": lambda: linear_model.LogisticRegression(C=1e15, **newton).fit(x, yes),
    }
    work = f"Logistic regression, {n:,} × {d}"
    yield race(work, lambda: helpers.fit_yes_no(x, yes).errors, peers)
    peers = {
        "statsmodels": lambda: sm.Poisson(counts, design).fit(disp=0).bse,
        "scikit-learn": lambda: linear_model.PoissonRegressor(alpha=0, **newton).fit(x, counts),
    }
    work = f"Poisson regression, {n:,} × {d}"
    yield race(work, lambda: helpers.fit_counts(x, counts).errors, peers)


def rows() -> Iterator[Timing]:
    yield from (line(30, 1), line(30, 1, origin=2000), line(10**6, 2))
    yield from (regression(1000, 5, 2), regression(10**6, 10, 2))
    yield regression_with_errors(1000, 5)
    yield from (bootstrap(30, 10_000), bootstrap(10_000, 1000))
    yield first_fit()
    for measure in (weighted_line, correlation, comparison, huber, mixture):
        yield from (measure(40), measure(200_000))
    yield from (mm_estimate(40), mm_estimate(20_000))
    yield from (polynomial(40, 3), polynomial(200_000, 6))
    for measure in (cross_validation, influence, ridge):
        yield from (measure(100, 3), measure(200_000, 8))
    yield ridge(100, 1000)
    yield from generalised(100, 3)
    yield from generalised(200_000, 8)
