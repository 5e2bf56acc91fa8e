import re

import numpy as np
import pytest

from helpers import explore, load


def slopes(slider):
    """Those of y on x, x on y and the perpendicular line."""
    return [float(number) for number in re.findall(r"-?\d+\.?\d*", slider.readout)]


def test_galtons_slope(lesson):
    lesson.prints("928 children, r = 0.459", "child on parents: slope 0.646")


def test_the_slopes_multiply_to_r_squared(lesson):
    product, r_squared = re.findall(r"(?:slopes|r squared) +(0\.\d{4})", lesson.printed)
    assert product == r_squared


def test_units_move_only_the_perpendicular_line(lesson):
    galton = load("galton")
    for unit, per_inch in [("feet", 1 / 12), ("inches", 1), ("centimetres", 2.54)]:
        points = (galton - galton.mean()).to_numpy() * [1, per_inch]
        run, rise = np.linalg.svd(points, full_matrices=False)[2][0]
        lesson.prints(f"{unit:12}   0.646 {rise / run / per_inch:15.3f}")


def test_z_scores_give_a_slope_of_one_however_weak_the_correlation(lesson):
    lesson.prints("r =  0.02: slope 1.000000", "r =  0.022, slope  1.409", "SDs 1.409")


def test_each_line_finds_the_true_slope_for_its_own_kind_of_noise(lesson):
    rows = re.findall(r"^ +\d\.\d, \d\.\d (.*)$", lesson.printed, re.MULTILINE)
    found = np.array([row.split() for row in rows]) == "2.0"
    assert np.array_equal(found, np.eye(4))


def test_other_libraries_find_the_same_lines(lesson):
    lesson.prints(
        "linregress(parent, child)  0.646",
        "parents on child: slope 0.326",
        "OLS(parent, child)         0.326",
        "PCA 2.019, helpers 2.019",
        "PCA 2.885, helpers 2.885",
    )


def test_numbers_in_the_prose_were_printed(lesson):
    assert lesson.unprinted_numbers() == {"1.08", "0.01"}  # Galton's factor; a slider's end


@pytest.mark.parametrize("rho", [-1, -0.5, 0.2, 0.6, 1])
def test_the_three_lines_open_like_scissors(rho):
    shallow, steep, perpendicular = slopes(explore.three_lines().set(rho=rho))
    run, rise = np.linalg.eigh([[1.5**2, 1.5 * rho], [1.5 * rho, 1]])[1][:, -1]
    expected = rho / 1.5, 1 / (1.5 * rho), rise / run
    assert (shallow, steep, perpendicular) == pytest.approx(expected, abs=0.0051)
    assert abs(shallow) - 0.011 <= abs(perpendicular) <= abs(steep) + 0.011


def test_without_correlation_two_lines_are_level_and_one_is_upright():
    words = explore.three_lines().set(rho=0).readout.split()
    assert " ".join(words) == "slopes: y on x 0.00 x on y upright perpendicular 0.00"


def test_the_unit_swings_the_perpendicular_line_from_one_fit_to_the_other():
    slider = explore.unit_of_y()
    assert slopes(slider.set(factor=0.01)) == [0.646, 3.07, 0.646]
    assert slopes(slider.set(factor=100)) == [0.646, 3.07, 3.07]
