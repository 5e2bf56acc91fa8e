import re

import numpy as np
import pytest
from scipy import integrate
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from helpers import explore, load
from helpers.exercises.keys import read_keys
from helpers.exercises.packing import unpack_input
from helpers.locations import NOTEBOOKS


def error_budget(slider, penalty):
    """The squared bias, the variance and their sum."""
    return [float(n) for n in re.findall(r"\d\.\d+", slider.set(penalty=penalty).readout)]


def test_the_test_errors_are_those_of_scikit_learn(lesson):
    table = load("sdss_galaxies").to_numpy()
    basic = np.column_stack([table[:, 2], -np.diff(table[:, :5])])
    X = PolynomialFeatures(include_bias=False).fit_transform(basic - basic[:60].mean(axis=0))
    # scikit-learn's lasso minimises RSS / 2n, so its penalty is ours over 2n.
    for shown, model in (
        ("5.6", Ridge(5.6)),
        ("0.05", Lasso(0.05 / 120, tol=1e-9, max_iter=10**5)),
    ):
        fitted = make_pipeline(StandardScaler(), model).fit(X[:60], table[:60, 5])
        error = np.sqrt(np.mean((fitted.predict(X[5000:]) - table[5000:, 5]) ** 2))
        lesson.prints(f"best penalty {shown}, test error {error:.3f}")
    lesson.prints(
        f"0.030, {np.count_nonzero(model.coef_)} kept", "0.25: cross-validated error 0.030,  7"
    )


def test_the_sampler_agrees_with_the_formula(lesson):
    lesson.prints("sampler: slope 2.23 ± 0.11", "formula: slope 2.24 ± 0.11")


def test_the_bumps_give_the_gaussian_process(lesson):
    lesson.prints("at x = 2: 0.733440 ± 0.683071", "process:   0.733440 ± 0.683071")


def test_numbers_in_the_prose_were_printed(lesson):
    assert lesson.unprinted_numbers() == {"200", "5,000"}  # the prior's SD; the test set's size


def test_the_best_penalty_is_biased_and_has_a_third_of_the_error():
    slider = explore.ridge_penalty()
    budgets = {penalty: error_budget(slider, penalty) for penalty in slider.stops("penalty")}
    best = min(budgets, key=lambda penalty: budgets[penalty][2])
    assert 0.03 <= best <= 0.1
    assert budgets[best][0] > budgets[1e-6][0] == 0
    assert budgets[best][2] / budgets[1e-6][2] == pytest.approx(1 / 3, abs=0.03)
    assert budgets[1e3][0] > 0.95 * budgets[1e3][2]


def test_the_sliders_bias_and_variance_match_a_simulation():
    x, grid = np.linspace(-1, 1, 12)[:, None], np.linspace(-1, 1, 101)[:, None]
    y = np.sin(np.pi * x) + np.random.default_rng(0).normal(0, 0.4, (12, 5000))
    model = make_pipeline(PolynomialFeatures(9, include_bias=False), StandardScaler(), Ridge(1.0))
    curves = model.fit(x, y).predict(grid)
    bias = curves.mean(axis=1) - np.sin(np.pi * grid[:, 0])
    simulated = [np.mean(bias**2), curves.var(axis=1).mean()]
    assert error_budget(explore.ridge_penalty(), 1)[:2] == pytest.approx(simulated, abs=0.002)


def test_the_points_overrule_a_wide_prior_but_not_a_narrow_one():
    slider = explore.points_seen()
    assert slider.readout.startswith("slope 0.00 ± 2.00")
    assert "± 0.89" in slider.set(seen=1).readout
    assert "± 0.18" in slider.set(seen=2).readout
    assert slider.set(seen=16).readout.startswith("slope 2.24 ± 0.11")
    assert slider.set(prior="narrow").readout.startswith("slope 1.99 ± 0.08")


def test_scikit_learn_agrees_once_its_defaults_are_allowed_for(lesson):
    lesson.prints("fit_ridge:       test error 0.026", "Ridge, scaled:   test error 0.026")
    lesson.prints("Ridge alone:     test error 0.034")
    lesson.prints("our lasso:     15 kept", "alpha = λ/2n:  15 kept", "alpha = λ:      0 kept")


def cases_of(name):
    (key,) = (k for k in read_keys(NOTEBOOKS / "checks/13_regularisation.json") if k.name == name)
    return [(unpack_input(list(case.inputs.values())), case.expected) for case in key.cases]


def test_the_lasso_exercise_predicts_as_scikit_learn_does():
    for (X, y, penalty), (intercept, slopes) in cases_of("lasso_fit"):
        peer = make_pipeline(StandardScaler(), Lasso(penalty / (2 * len(y)), tol=1e-12))
        assert intercept + X @ slopes == pytest.approx(peer.fit(X, y).predict(X), abs=1e-5)


def test_the_chosen_penalty_is_that_of_scikit_learn():
    for (X, y, penalties, folds, factor), expected in cases_of("choose_penalty"):
        errors = {}
        for penalty in penalties:
            peer = make_pipeline(StandardScaler(), Ridge(penalty))
            errors[penalty] = np.sqrt(
                np.mean((y - cross_val_predict(peer, X, y, cv=PredefinedSplit(folds))) ** 2)
            )
        good = [pair for pair in errors.items() if pair[1] <= factor * min(errors.values())]
        assert expected == pytest.approx(max(good))


def test_the_heavy_tailed_slope_matches_a_finer_integral():
    x, y, error = load("hogg2010")[["x", "y", "sigma_y"]].to_numpy(float).T
    intercepts, slopes = np.linspace(-300, 500, 801)[:, None], np.linspace(-1, 4, 501)
    misses = (np.abs(y - intercepts - slope * x) / error for slope in slopes)
    density = np.array([integrate.simpson(np.exp(-miss.sum(axis=1))) for miss in misses])
    mean = np.average(slopes, weights=density)
    sd = np.sqrt(np.average((slopes - mean) ** 2, weights=density))
    assert cases_of("sampled_slope")[0][1] == pytest.approx([mean, sd], abs=0.002)
