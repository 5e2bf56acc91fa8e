import numpy as np
import pytest

from helpers import explore, load


@pytest.fixture
def points():
    rng = np.random.default_rng(4)
    x = rng.uniform(0, 10, size=30)
    return x, 2.0 + 0.8 * x + rng.normal(0, 1.5, size=30)


def test_the_fits_to_the_galaxies(lesson):
    lesson.prints(
        "slope 454.16, intercept -40.78, R²  0.6235",
        "slope 423.94, intercept   0.00, R²  0.619",
        "slope 213.53, intercept 332.35, R²  0.141",
        "slope 416.47, intercept   0.00, R² -0.030",
        "454 ± 75",
    )


def test_the_three_versions_of_r_squared(lesson):
    lesson.prints("about the mean: -19.89", "about zero:     0.863", "0.625")


def test_numbers_in_the_prose_were_printed(lesson):
    given = {"0.5", "3.086", "3.156", "4.5", "6.5"}  # a question's step, and constants
    assert lesson.unprinted_numbers() == given


def test_a_steeper_line_needs_a_lower_intercept_and_the_sum_is_symmetric(points):
    x, y = points
    best = np.polyfit(x, y, 1)[0]
    assert best == pytest.approx(0.72, abs=0.005)
    slider = explore.pivoting_line(x, y)
    flat, steep = (slider.set(slope=best + step).readout.split() for step in (-0.5, 0.5))
    assert float(steep[1]) < float(flat[1])
    assert steep[-1] == flat[-1]


def test_statsmodels_drops_the_intercept_and_measures_r_squared_about_zero(lesson):
    hubble = load("hubble1929")
    d, v = hubble.distance_mpc, hubble.velocity_km_s
    about_zero = (d @ v) ** 2 / (d @ d) / (v @ v)
    lesson.prints(
        "SciPy:                      slope 454.16",
        "scikit-learn:               slope 454.16",
        "add_constant:  slope 454.16",
        "by default:    slope 423.94",
        f"forced line: helpers 0.62, statsmodels {about_zero:.2f}",
    )
