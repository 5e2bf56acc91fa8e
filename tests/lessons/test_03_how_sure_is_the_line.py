import re

import numpy as np
import pytest
from scipy import stats

from helpers import explore, fit_line


def misses_and_width(slider, **values):
    found = re.search(r"(\d+) of 100 miss +mean width (\S+)", slider.set(**values).readout)
    return int(found[1]), float(found[2])


def held(slider, **values):
    found = re.search(r"band holds (\d+) and the interval (\d+)", slider.set(**values).readout)
    return int(found[1]), int(found[2])


def test_hubbles_slope_with_its_error_and_interval(lesson):
    lesson.prints("454.16 ± 75.24", "298 to 610", "t =  6.04")


def test_only_n_minus_two_gives_the_true_variance(lesson):
    by_n, by_dof = map(float, re.findall(r"mean of RSS/.*: +(\S+)", lesson.printed))
    assert by_n == pytest.approx(0.8 * 1.5**2, rel=0.02)
    assert by_dof == pytest.approx(1.5**2, rel=0.02)


def test_the_band_holds_the_line_but_few_new_points(lesson):
    lesson.prints("holds the true line: 95%", "holds the new point: 59%")


def test_numbers_in_the_prose_were_printed(lesson):
    constants = {"0.05", "1.96", "2.5", "97.5"}  # of 95% intervals
    settings = {"5000", "200"}  # of the simulations: the repeats, and the new points
    given = constants | settings
    assert lesson.unprinted_numbers() == given


def test_only_the_level_changes_how_many_intervals_miss():
    slider = explore.repeated_experiments()
    misses, width = misses_and_width(slider)
    assert 2 <= misses <= 8
    assert misses_and_width(slider, noise=3) == (misses, pytest.approx(2 * width, abs=0.015))
    misses, narrower = misses_and_width(slider, noise=1.5, n=100)
    assert 2 <= misses <= 8
    assert narrower < width / 3
    assert 42 <= misses_and_width(slider, n=10, percent=50)[0] <= 58


def test_the_slider_reports_the_fit_of_the_points_that_it_draws():
    slider = explore.repeated_experiments()
    with slider.canvas.frame(lambda: slider.draw(**slider.values)):
        (dots,) = (line for line in slider.axes[0].lines if line.get_marker() == "o")
        peer = stats.linregress(*dots.get_data())
    assert f"{peer.slope:.2f} ± {peer.stderr:.2f}" in slider.readout


def test_more_points_empty_the_band_but_not_the_prediction_interval():
    slider = explore.band_and_interval()
    band, interval = zip(*(held(slider, n=n) for n in (10, 100, 1000)), strict=True)
    assert band[0] > band[1] > band[2]
    assert band[2] < 200 / 10
    assert interval[2] == pytest.approx(190, abs=4)


def test_errors_that_carry_over_halve_the_coverage():
    x, noise = np.linspace(0, 10, 10), np.random.default_rng(0).normal(size=(2000, 10))
    for errors, expected, slack in [(noise, 0.95, 0.015), (noise.cumsum(axis=1), 0.5, 0.06)]:
        low, high = np.array([fit_line(x, 5 + 2 * x + row).confint()[1] for row in errors]).T
        assert np.mean((low <= 2) & (high >= 2)) == pytest.approx(expected, abs=slack)


def test_other_libraries_give_the_same_error(lesson):
    assert lesson.printed.count("SE(b) = 75.24") == 3


def test_statsmodels_gives_the_band_unless_asked_for_the_prediction_interval(lesson):
    def limits(label):
        return re.search(rf"{label}:? +(\d+) to +(\d+) km/s", lesson.printed).groups()

    assert limits("by default") == limits("all such galaxies")
    assert limits("obs=True") == limits("prediction_interval") == limits("that we measure")
