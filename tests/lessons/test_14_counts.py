import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize

from helpers import explore, load


def test_the_fits_to_the_launches_and_the_mines(lesson):
    lesson.prints(
        "intercept 15.0429 ± 7.3786",
        "slope     -0.23216 ± 0.10824",
        "intercept 0.48263, slope -0.018371 ± 0.002473",
        "perfectly separated",
    )


def test_only_poisson_regression_is_unbiased(lesson):
    lesson.prints("Poisson         mean slope -0.100", "mean slope -0.082", "mean slope -0.084")


def test_only_the_default_interval_holds_for_clustered_counts(lesson):
    pure, default = map(int, re.findall(r"(?:pure Poisson|default) +(\d+)%", lesson.printed))
    assert pure < 100 * 2 / 3 and 93 <= default <= 97


def test_numbers_in_the_prose_were_printed(lesson):
    assert lesson.unprinted_numbers() == {"500"}  # a number of runs


def test_the_steepest_curve_is_not_the_likeliest():
    rng = np.random.default_rng(3)
    x = rng.uniform(-4, 4, size=60)
    y = (rng.random(60) < 1 / (1 + np.exp(0.5 - 1.2 * x))).astype(int)
    peer = sm.Logit(y, sm.add_constant(x))
    slider = explore.logistic_coefficients(x, y)
    best, steep = (
        float(slider.set(intercept=-0.6, slope=slope).readout.split()[2].rstrip(";"))
        for slope in (1.35, 3.2)
    )
    assert best == pytest.approx(peer.fit(disp=False).llf, abs=0.1)
    assert steep < best - 5


def test_the_risk_at_31_degrees_and_the_width_of_the_band():
    assert "chance 0.9996 (0.482 to" in explore.launch_temperature().set(temperature=31).readout
    launches = load("challenger")
    peer = sm.Logit(launches.damaged, sm.add_constant(launches.temperature_f)).fit(disp=False)
    cov = peer.cov_params().to_numpy()
    width = {t: np.sqrt([1, t] @ cov @ [1, t]) for t in range(28, 86)}
    assert min(width, key=width.get) == 68
    assert 7 < width[31] / width[68] < 8
    assert launches.temperature_f.min() - 31 == 22


def test_the_periods_hold_every_disaster_and_three_miss(lesson):
    rows = re.findall(r"(\d+) seen, expected +(\S+) ±", lesson.printed)
    seen, expected = np.array(rows, float).T
    assert seen.sum() == load("coal_disasters").disasters.sum()
    assert (len(seen), np.sum(abs(seen - expected) >= 2 * np.sqrt(expected))) == (6, 3)


def test_other_libraries_agree_once_their_defaults_are_allowed_for(lesson):
    lesson.prints("fit_yes_no:            slope -2.32", "scikit-learn, C=1e9:   slope -2.32")
    lesson.prints("statsmodels, default: slope -0.0184 ± 0.0025")
    lesson.prints("X2:      slope -0.0184 ± 0.0026", "fit_counts:           slope -0.0184 ± 0.0026")


def test_the_default_of_scikit_learn_is_a_ridge_penalty(lesson):
    launches = load("challenger")
    tens = (launches.temperature_f.to_numpy() - 70) / 10

    def cost(line):
        eta = line[0] + line[1] * tens
        return np.logaddexp(0, eta).sum() - launches.damaged @ eta + line[1] ** 2 / 2

    lesson.prints(f"scikit-learn, default: slope {optimize.minimize(cost, [0, 0]).x[1]:.2f}")
