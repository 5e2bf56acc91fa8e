"""Experiments for every fit that has parameters. x is drawn afresh each time, from 0 to 10."""

from functools import partial

import numpy as np
from scipy.special import expit

import helpers
from benchmarks.coverage.experiments import Interval, Setting, intervals_of
from benchmarks.nonlinear import decay, growth, peak


def places(rng, n):
    """n points spread over the range with random gaps, and one more at which to predict."""
    return (np.arange(n) + rng.random(n)) * 10 / n, rng.uniform(0, 10)


def curve(fit, model, truths, noise, rng, n):
    x, new_x = places(rng, n)
    found = fit(x, rng.normal(model(x, *truths), noise))
    true_y = model(new_x, *truths)
    return intervals_of(found, truths, new_x, true_y, rng.normal(true_y, noise))


def line(x, intercept, slope):
    return intercept + slope * x


def cubic(x, *params):
    return np.polynomial.polynomial.polyval(x, params)


def saturation(x, most, half):
    return most * x / (half + x)


def fit_peak(x, y):
    guess = {"height": 1.2, "centre": 4.8, "width": 1.5, "background": 0.4}
    return helpers.fit_curve(peak, x, y, guess, bounds={"width": (0, np.inf)})


def fit_saturation(x, y):
    return helpers.fit_curve(saturation, x, y, [3, 2])


def plane(noise, rng, n):
    x = rng.normal(size=(n + 1, 3)) + rng.normal(size=(n + 1, 1))
    true_y = 1 + x @ [2, -1, 0]
    y = rng.normal(true_y, noise)
    return intervals_of(helpers.fit_linear(x[1:], y[1:]), [1, 2, -1, 0], x[0], true_y[0], y[0])


def unequal_scatter(rng, n):
    x, new_x = places(rng, n)
    fit = helpers.fit_line(x, rng.normal(1 + 2 * x, 0.2 + x / 3)).sandwich()
    return intervals_of(fit, [1, 2], new_x, 1 + 2 * new_x)


def correlated(rng, n):
    x, new_x = places(rng, n)
    cov = 0.3 * np.eye(n) + 0.7 * np.exp(-abs(x[:, None] - x) / 2)
    fit = helpers.fit_line(x, 1 + 2 * x + np.linalg.cholesky(cov) @ rng.normal(size=n), y_cov=cov)
    return intervals_of(fit, [1, 2], new_x, 1 + 2 * new_x, rng.normal(1 + 2 * new_x))


def zero_crossing(noise, rng, n):
    x, _ = places(rng, n)
    fit = helpers.fit_line(x, rng.normal(1 + x / 2, noise * np.sqrt(n / 10)))
    crossing = fit.derive(lambda intercept, slope: -intercept / slope)
    yield Interval("parameters", "crossing", crossing.value, *crossing.confint(), -2)


def noisy_x(x_err, scatter, rng, n):
    """The true x have an SD of 1. Both errors matter equally, which is the hardest case."""
    true_x, y_err = rng.normal(size=n + 1), 2 * x_err
    x, y = rng.normal(true_x, x_err), rng.normal(1 + 2 * true_x, np.hypot(y_err, scatter))
    fit = helpers.fit_line_xy(x[1:], y[1:], x_err=x_err, y_err=y_err, scatter=scatter > 0)
    yield from intervals_of(fit, [1, 2, scatter][: len(fit.names)], true_x[0], 1 + 2 * true_x[0])
    yield Interval("prediction", "", fit.predict(x[0]), *fit.prediction_interval(x[0]), y[0])


def orthogonal(noise, standardize, rng, n):
    true_x, slope = rng.normal(size=n + 1), 1 if standardize else 2
    x, y = rng.normal([true_x, 1 + slope * true_x], noise)
    fit = helpers.fit_line_orthogonal(x[1:], y[1:], standardize=standardize)
    yield from intervals_of(fit, [1, slope], true_x[0], 1 + slope * true_x[0])
    yield Interval("prediction", "", fit.predict(x[0]), *fit.prediction_interval(x[0]), y[0])


def outliers(fit, spoil, slope, rng, n):
    x, new_x = places(rng, n)
    y = rng.normal(1 + slope * x)
    spoil(rng, x, y)
    true_y = 1 + slope * new_x
    return intervals_of(fit(x, y), [1, slope], new_x, true_y, rng.normal(true_y))


def clean(rng, x, y):
    pass


def some(rng, x, share):
    return rng.choice(len(x), max(1, round(share * len(x))), replace=False)


def shifted(rng, x, y):
    y[some(rng, x, 0.2)] += 10


def wild_in_x(rng, x, y):
    x[some(rng, x, 0.05)] += 30


def scattered(rng, x, y):
    bad = rng.random(len(x)) < 0.2
    y[bad] = rng.normal(y.mean(), 8, bad.sum())


def yes_no(slope, rng, n):
    x, new_x = places(rng, n)
    fit = helpers.fit_yes_no(x, rng.logistic(size=n) < slope * (x - 5))
    return intervals_of(fit, [-5 * slope, slope], new_x, expit(slope * (new_x - 5)))


def counts(level, dispersion, rng, n):
    x, new_x = places(rng, n)
    mean = level * np.exp(-0.15 * np.append(x, new_x))
    excess = dispersion - 1
    y = rng.poisson(rng.gamma(mean / excess, excess) if excess else mean)
    fit = helpers.fit_counts(x, y[:-1])
    return intervals_of(fit, [np.log(level), -0.15], new_x, mean[-1], y[-1])


def decay_counts(level, rng, n):
    x, new_x = places(rng, n)
    fit = helpers.fit_exponential(x, rng.poisson(decay(x, level, 0.3)), counts=True)
    mean = decay(new_x, level, 0.3)
    return intervals_of(fit, [level, 0.3], new_x, mean, rng.poisson(mean))


def correlation(rho, rng, n):
    found = helpers.correlation(*rng.multivariate_normal([0, 0], [[1, rho], [rho, 1]], n).T)
    yield Interval("parameters", "r", found.r, *found.confint(), rho)


def faint(fit, model, truths, noise_at_30, rng, n):
    """The noise grows with n, so that the curve is as poorly known at every size."""
    return curve(fit, model, truths, noise_at_30 * np.sqrt(n / 30), rng, n)


cubic_fit = partial(helpers.fit_polynomial, degree=3)
robust, mixture = helpers.fit_line_robust, partial(helpers.fit_line_mixture, y_err=1)
exponential, logistic = helpers.fit_exponential, helpers.fit_logistic
EXPERIMENTS = {
    "correlation": {"ρ = 0.95": (correlation, 0.95), "ρ = 0.3": (correlation, 0.3)},
    "fit_line": {
        "low noise": (curve, helpers.fit_line, line, [1, 2], 0.1),
        "high noise": (curve, helpers.fit_line, line, [1, 2], 10),
        "y_cov": (correlated,),
        "sandwich, unequal scatter": (unequal_scatter,),
        "derive a ratio, low noise": (zero_crossing, 0.2),
        "derive a ratio, high noise": (zero_crossing, 2),
    },
    "fit_polynomial": {
        "low noise": (curve, cubic_fit, cubic, [1, 2, -0.5, 0.03], 0.1),
        "high noise": (curve, cubic_fit, cubic, [1, 2, -0.5, 0.03], 10),
    },
    "fit_linear": {"low noise": (plane, 0.1), "high noise": (plane, 10)},
    "fit_line_orthogonal": {
        "low noise": (orthogonal, 0.1, False),
        "noise equal to the spread": (orthogonal, 1, False),
        "Z-scores, half the spread": (orthogonal, 0.5, True),
    },
    "fit_line_xy": {
        "x_err a tenth of the spread": (noisy_x, 0.1, 0),
        "x_err half the spread": (noisy_x, 0.5, 0),
        "x_err equal to the spread": (noisy_x, 1, 0),
        "scatter, x_err a tenth": (noisy_x, 0.1, 1),
        "scatter, x_err half": (noisy_x, 0.5, 1),
    },
    "fit_exponential": {
        "low noise": (curve, exponential, decay, [5, 0.4], 0.05),
        "a noisy tail": (faint, exponential, decay, [5, 0.6], 1),
        "counts near 300": (decay_counts, 1000),
        "counts near 3": (decay_counts, 10),
    },
    "fit_logistic": {
        "low noise": (curve, logistic, growth, [1, 5, 1.2], 0.02),
        "high noise": (faint, logistic, growth, [1, 5, 1.2], 0.15),
        "no plateau": (faint, logistic, growth, [1, 11, 1.2], 0.02),
    },
    "fit_curve": {
        "a strong peak": (curve, fit_peak, peak, [1, 5, 1.3, 0.5], 0.03),
        "a faint peak": (faint, fit_peak, peak, [1, 5, 1.3, 0.5], 0.4),
        "saturation, high noise": (faint, fit_saturation, saturation, [3, 4], 0.4),
    },
    "fit_line_robust": {
        "clean": (outliers, robust, clean, 2),
        "20% are 10σ high": (outliers, robust, shifted, 2),
        "5% are wild in x": (outliers, robust, wild_in_x, 2),
        "y_err, 20% are 10σ high": (outliers, partial(robust, y_err=1), shifted, 2),
        "Huber, clean": (outliers, partial(robust, threshold=1.345), clean, 2),
    },
    "fit_line_mixture": {
        "clean": (outliers, mixture, clean, 2),
        "20% bad, steep line": (outliers, mixture, scattered, 2),
        "20% bad, shallow line": (outliers, mixture, scattered, 0.5),
    },
    "fit_yes_no": {"strong effect": (yes_no, 0.8), "weak effect": (yes_no, 0.15)},
    "fit_counts": {
        "Poisson, near 100": (counts, 200, 1),
        "Poisson, near 3": (counts, 6, 1),
        "dispersion 5.5": (counts, 60, 5.5),
    },
}
EFFORTS = {"fit_exponential": 0.5, "fit_logistic": 0.3, "fit_curve": 0.3, "fit_line_mixture": 0.5}
SETTINGS = [
    Setting(fit, data, partial(*experiment), EFFORTS.get(fit, 1))
    for fit, experiments in EXPERIMENTS.items()
    for data, experiment in experiments.items()
]
