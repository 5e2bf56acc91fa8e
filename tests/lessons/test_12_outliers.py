import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from helpers import explore, load
from helpers.exercises.keys import read_keys
from helpers.locations import NOTEBOOKS


def slopes(slider, **values):
    """Those of least squares, Huber and Theil–Sen."""
    return [float(n) for n in re.findall(r"-?\d+\.\d+", slider.set(**values).readout)[:3]]


def test_cooks_distance_is_that_of_statsmodels(lesson):
    third = load("anscombe").query("dataset == 'III'")
    influence = sm.OLS(third.y, sm.add_constant(third.x)).fit().get_influence()
    distance = np.asarray(influence.cooks_distance[0])[2]
    lesson.prints(f"by leaving it out: {distance:.3f}", f"by the formula:    {distance:.3f}")


def test_the_fits_to_all_twenty_points(lesson):
    lesson.prints("slope 1.08 ± 0.08", "slope 2.24 ± 0.11", "slope 2.26 ± 0.11")
    lesson.prints("points 1 to 4: 0.24, 1.00, 1.00, 1.00", "[3, 4, 5, 6, 8, 19]")


def test_clipping_spoils_the_coverage(lesson):
    lesson.prints("real 0.054, covered 95%", "real 0.063, covered 84%")


def test_only_the_default_band_holds_with_outliers_on_one_side(lesson):
    lesson.prints("Huber  95% band 11.34 to 11.82", "MM     95% band 10.90 to 11.22")


def test_numbers_in_the_prose_were_printed(lesson):
    assert lesson.unprinted_numbers() == {"0.6745", "4.685", "2,000"}  # constants, and a size
    assert stats.norm.ppf(0.75) == pytest.approx(0.6745, abs=5e-5)


def test_the_threshold_runs_from_least_squares_to_cutting_most_weights():
    slider = explore.huber_threshold()
    plain = np.polyfit(*slider.axes[0].lines[1].get_data(), 1)[0]
    assert slider.set(threshold=6).readout.startswith(f"Huber's slope {plain:.2f}")
    assert "; 0 of 15" in slider.readout
    assert slider.set(threshold=0.2).readout == "Huber's slope 0.99 (truth 1); 12 of 15 weights cut"


def test_the_usual_threshold_is_95_per_cent_efficient():
    pull_squared = stats.norm.expect(lambda u: min(u**2, 1.345**2))
    assert (2 * stats.norm.cdf(1.345) - 1) ** 2 / pull_squared == pytest.approx(0.95, abs=1e-3)


def test_which_fits_follow_the_outlier():
    slider = explore.moving_outlier()
    assert slopes(slider, at_x=5, at_y=35)[0] == slopes(slider, at_y=-15)[0]
    assert slopes(slider, at_x=10) == [0.28, pytest.approx(1, abs=0.05), pytest.approx(1, abs=0.05)]
    plain, huber, theil_sen = slopes(slider, at_x=30)
    assert max(plain, huber) < 0
    assert theil_sen == pytest.approx(1, abs=0.05)
    assert "leverage 0.82" in slider.readout


def test_the_points_that_control_the_fit_include_good_ones():
    hogg = load("hogg2010")
    scaled = sm.add_constant(hogg.x).div(hogg.sigma_y, axis=0)
    peer = sm.OLS(hogg.y / hogg.sigma_y, scaled).fit()
    # Ours take the errors as known, where statsmodels estimates their scale.
    distances = np.asarray(peer.get_influence().cooks_distance[0]) * peer.scale
    keys = {key.name: key for key in read_keys(NOTEBOOKS / "checks/12_outliers.json")}
    expected = keys["controlling_points"].cases[0].expected
    assert expected == list(hogg.id[distances > 1]) == [3, 4, 6, 8, 19]


def test_the_galaxies_residuals_fan_out_and_are_skewed():
    galaxies = load("sdss_galaxies").head(300)
    peer = sm.OLS(galaxies.r_mag, sm.add_constant(galaxies.redshift)).fit()
    assert sm.stats.het_breuschpagan(peer.resid, peer.model.exog)[1] < 0.001
    assert stats.skewtest(peer.resid).pvalue < 0.001


def test_other_libraries_agree_once_the_method_is_the_same(lesson):
    lesson.prints("statsmodels, default: slope 1.01", "helpers, Huber:       slope 1.01")
    lesson.prints("helpers, default:     slope 2.21", "leverage 0.236, ours 0.236")
    hogg = load("hogg2010")
    slope = stats.theilslopes(hogg.y, hogg.x).slope
    lesson.prints(f"joint    slope 1.80, intercept {np.median(hogg.y - slope * hogg.x):.0f}")
