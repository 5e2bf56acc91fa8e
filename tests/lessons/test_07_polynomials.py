import re
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import linalg

from helpers import check, explore, load


def last_two_numbers(slider):
    return [float(number) for number in re.findall(r"\d+\.\d+", slider.readout)[-2:]]


def test_the_quadratic_example(lesson):
    lesson.prints(
        "coefficients: 30.5096087, -0.6319475, 9.5968040",
        "30.5096087   [-48.639445, 109.658662]",
        "-0.6319475   [ -9.329402,   8.065507]",
        "9.5968040   [  7.985427,  11.208181]",
    )


def test_the_inverse_loses_every_digit_and_qr_keeps_about_seven(lesson):
    lesson.prints("NumPy finds this matrix singular.")
    X = np.vander(np.linspace(0, 1, 50), 13, increasing=True)
    y = X.sum(axis=1)
    assert np.abs(np.linalg.inv(X.T @ X) @ X.T @ y - 1).max() > 0.1
    assert np.abs(linalg.lstsq(X, y, lapack_driver="gelsy")[0] - 1).max() < 1e-6


def test_the_normal_equations_do_not_pass_for_qr(monkeypatch, capsys):
    monkeypatch.chdir(Path(__file__).parents[2] / "notebooks")
    check("solve_by_qr", lambda X, y: np.linalg.solve(X.T @ X, X.T @ y))
    assert "Singular matrix" in capsys.readouterr().out


def test_galileos_held_out_errors_match_statsmodels(lesson):
    height, distance = load("galileo_ramp").to_numpy(float).T

    def held_out(X):
        errors = sm.OLS(distance, X).fit().get_influence().resid_press
        return np.sqrt(np.mean(errors**2))

    for degree in range(1, 6):
        lesson.prints(f"{degree:6} {held_out(np.vander(height / 1000, degree + 1)):16.1f}")
    lesson.prints(f"held-out error {held_out(np.c_[np.sqrt(height), height]):.1f} punti")


def test_the_fundamental_plane_and_longley(lesson):
    lesson.prints("0.7610 ± ", "-0.7226 ± ", "slope 0.761", "1830 ± 460", "with GNP -0.41 ± 0.15")


def test_the_degrees_for_the_census_match_statsmodels(monkeypatch, capsys):
    year, population = load("us_population").to_numpy(float).T
    fits = [sm.OLS(population, np.vander((year - 1900) / 100, p)).fit() for p in range(2, 10)]
    held_out = np.array([np.sqrt(np.mean(f.get_influence().resid_press ** 2)) for f in fits])
    picked = np.argmin([held_out, [f.aic for f in fits], [f.bic for f in fits]], axis=1)
    assert held_out[picked[1]] / held_out[picked[[0, 2]]] == pytest.approx([3, 3], abs=0.5)
    assert held_out[1:5].max() < 1.1 * held_out.min()

    monkeypatch.chdir(Path(__file__).parents[2] / "notebooks")
    check("census_degrees", 1 + picked)
    assert "✓" in capsys.readouterr().out


def test_other_libraries_find_the_same_parabola(lesson):
    lesson.prints(
        "OLS        [30.51 -0.63  9.6 ] [ 7.99 11.21]",
        "polyfit    [ 9.6  -0.63 30.51]",
        "converted [30.51 -0.63  9.6 ]",
        "AIC: helpers 263.6, OLS 261.6",
        "helpers, our folds       0.34\nscikit-learn, our folds  0.34",
    )


def test_the_break_is_marked_once(lesson):
    assert sum("The first class ends here" in cell.source for cell in lesson.cells) == 1


def test_numbers_in_the_prose_were_printed(lesson):
    assert lesson.unprinted_numbers() == {"0.95", "2.5"}  # a level, and its tails


def test_training_error_falls_while_held_out_error_turns_up():
    slider = explore.polynomial_degree()
    training, held_out = np.transpose([last_two_numbers(slider.set(degree=d)) for d in range(16)])
    assert np.all(np.diff(training) <= 0) and training[-1] < 0.2
    assert held_out[2] > 0.5 and np.ptp(held_out[3:8]) < 0.03 and held_out[-1] > 1
    assert held_out.min() > 0.3

    plenty = np.array([last_two_numbers(slider.set(degree=d, n=200)) for d in range(16)])
    assert np.ptp(plenty, axis=1).max() < 0.05
    assert plenty[:, 1].min() >= 0.3


def test_collinearity_blurs_each_coefficient_but_not_their_sum():
    slider = explore.collinear_predictors()
    apart, apart_sum = last_two_numbers(slider.set(rho=0))
    alike, alike_sum = last_two_numbers(slider.set(rho=0.99))
    assert apart == pytest.approx(30**-0.5, abs=0.02)
    assert alike / apart == pytest.approx(7, abs=0.6)
    assert alike_sum < apart_sum
    assert alike > 1  # more than the true value, so the sign is often wrong
