import re

import numpy as np
import pytest

from helpers import explore, fit_line_xy
from helpers.exercises.keys import read_keys
from helpers.exercises.packing import unpack_input
from helpers.locations import NOTEBOOKS


def numbers(slider):
    return [float(number) for number in re.findall(r"-?\d+\.?\d*", slider.readout)]


def test_yorks_line_either_way_round(lesson):
    lesson.prints(
        "slope -0.480533, intercept 5.479910",
        "χ² = 11.866 for 8 degrees of freedom",
        "intercept 5.479910, slope -0.480533 χ² = 11.866",
    )


def test_the_tully_fisher_relation(lesson):
    lesson.prints("slope 3.752 ± 0.075", "χ² = 165 for 53 degrees of freedom")


def test_more_points_close_in_on_the_flattened_slope(lesson):
    lesson.prints(f"1,000,000: slope {2 * 1.5**2 / (1.5**2 + 1):.3f} ± 0.001")


def test_the_log_variance_is_biased_and_a_model_of_x_is_not(lesson):
    flattened = f"slope {2 * 1.5**2 / (1.5**2 + 0.7**2):.2f}"
    lesson.prints(f"with the log variance:  {flattened}", f"plain least squares:    {flattened}")
    found = re.search(r"slope (\S+) ± (\S+)\nscatter (\S+) ± (\S+)", lesson.printed)
    slope, slope_err, scatter, scatter_err = map(float, found.groups())
    assert abs(slope - 2) < 2 * slope_err and abs(scatter - 1) < 2 * scatter_err


def test_curve_fit_takes_x_to_be_exact_and_scaled_pca_does_not(lesson):
    lesson.prints("y on x, weighted: slope -0.611", "curve_fit -0.611, fit_line_xy -0.481")
    by_pca, ours = re.search(r"by the errors +(\S+)\nfit_line_xy +(\S+)", lesson.printed).groups()
    assert by_pca == ours


def test_the_scatter_exercise_has_the_maximum_of_the_likelihood():
    keys = read_keys(NOTEBOOKS / "checks" / "06_errors_in_both.json")
    (key,) = (key for key in keys if key.name == "intrinsic_scatter")
    x, y, x_err, y_err = unpack_input(key.question["inputs"][0])
    stretch = np.sqrt(len(x) / (len(x) - 1))  # a likelihood's variances divide by n
    fit = fit_line_xy(stretch * x, stretch * y, x_err=x_err, y_err=y_err, scatter=True)
    assert key.cases[0].expected == pytest.approx(fit.scatter, rel=1e-3)


def test_numbers_in_the_prose_were_printed(lesson):
    assert lesson.unprinted_numbers() == {"0.01", "400"}  # an example of dex; a number of runs


def test_only_the_default_interval_holds_when_x_is_very_noisy(lesson):
    lesson.prints("York's 83%, the default 94%")


def test_chi2_has_two_valleys():
    slider = explore.chi2_of_slope()
    for slope, depth in [(-0.48, 11.9), (0.25, 231.1)]:
        left, bottom, right = (numbers(slider.set(slope=slope + d))[1] for d in (-0.03, 0, 0.03))
        assert left > bottom == depth < right


def test_the_weight_moves_left_as_the_line_steepens():
    slider = explore.chi2_of_slope()
    (ax, _), ringed = slider.axes, []
    for slope in (0, -1.5):
        slider.draw(slope=slope)
        ringed.append(float(np.squeeze(ax.lines[-1].get_xdata())))
    assert ringed[0] == 7.4 and ringed[1] < 6
    assert numbers(explore.chi2_of_slope().set(slope=0))[0] > 50


def test_errors_in_x_flatten_only_least_squares():
    slider = explore.x_error_size()
    plain, _, both, exact_err = numbers(slider.set(x_err=0))
    assert plain == both
    plain_errors = []
    for n in (100, 400):
        plain, plain_err, both, both_err = numbers(slider.set(x_err=1.5, n=n))
        assert plain == pytest.approx(1, abs=0.1)
        assert both == pytest.approx(2, abs=1.2 * both_err)
        assert both_err > max(plain_err, exact_err)
        plain_errors.append(plain_err)
    assert plain_errors[1] < plain_errors[0]
