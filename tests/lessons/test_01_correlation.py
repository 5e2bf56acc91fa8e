import re
import statistics

import pytest
from scipy import stats

from helpers import explore, load


def numbers(readout):
    return [float(number) for number in re.findall(r"-?\d\.\d+", readout)]


def test_the_spurious_pairs_with_and_without_their_trends(lesson):
    lesson.prints("r =  0.992558", "r = -0.995478", "trends removed:  r =  0.973")


def test_the_test_and_interval_of_hubbles_galaxies_are_scipys(lesson):
    hubble = load("hubble1929")
    peer = stats.pearsonr(hubble.distance_mpc, hubble.velocity_km_s)
    low, high = peer.confidence_interval()
    lesson.prints(f"p = {peer.pvalue:.2g}", f"95% interval {low:.2f} to {high:.2f}")


def test_the_simulated_mean_of_r_squared(lesson):
    rows = re.findall(r"^ +(\d+) +(0\.\d+) +0\.\d+$", lesson.printed, re.MULTILINE)
    assert len(rows) == 4
    for n, mean in rows:
        assert float(mean) == pytest.approx(1 / (int(n) - 1), rel=0.02)


def test_a_search_of_noise_rivals_the_margarine_pair(lesson):
    (best,) = re.findall(r"best of 1,000,000 pairs: r = +(\S+)", lesson.printed)
    (wiggles,) = re.findall(r"trends removed: median .* best (\S+)", lesson.printed)
    assert float(best) > 0.9926
    assert float(wiggles) >= 0.97


def test_the_quoted_threshold_is_the_five_percent_point_for_ten_pairs():
    assert stats.beta.sf(0.632**2, 1 / 2, 8 / 2) == pytest.approx(0.05, abs=0.001)


def test_numbers_in_the_prose_were_printed(lesson):
    given = {"0.05", "0.15", "1.96"}  # the usual threshold, an exercise's target, a constant
    assert lesson.unprinted_numbers() == given


def test_one_stray_makes_or_reverses_a_correlation():
    slider = explore.one_stray_point()
    without, with_it = numbers(slider.set(stray_x=15, stray_y=15).readout)
    assert abs(without) < 0.05
    assert with_it > 0.9
    without, with_it = numbers(slider.set(stray_y=-15, cloud="closely related").readout)
    assert without > 0.9
    assert with_it < -0.8


@pytest.mark.parametrize(("n", "reach"), [(10, 0.6), (400, 0.1)])
def test_how_far_luck_takes_r(n, reach):
    _, low, high = numbers(explore.correlated_cloud().set(rho=0, n=n).readout)
    assert (-low, high) == pytest.approx((reach, reach), rel=0.1)


def test_r_scatters_lopsidedly_near_one():
    _, low, high = numbers(explore.correlated_cloud().set(rho=0.9, n=10).readout)
    assert 0.9 - low > 2 * (high - 0.9)


def test_the_slider_reports_the_r_of_the_points_that_it_draws():
    slider = explore.correlated_cloud().set(rho=-0.6, n=20, sample=7)
    with slider.canvas.frame(lambda: slider.draw(**slider.values)):
        x, y = slider.axes[0].lines[0].get_data()
    assert numbers(slider.readout)[0] == pytest.approx(stats.pearsonr(x, y).statistic, abs=0.005)


def test_other_libraries_agree_on_r_and_differ_on_the_variance(lesson):
    assert lesson.printed.count("r = 0.790, p = 4.5e-06, interval 0.57 to 0.90") == 2
    distance = load("hubble1929").distance_mpc.tolist()
    sample, population = statistics.variance(distance), statistics.pvariance(distance)
    lesson.prints(f"np.cov:  {sample:.3f}", f"pandas:  {sample:.3f}", f"np.var:  {population:.3f}")
