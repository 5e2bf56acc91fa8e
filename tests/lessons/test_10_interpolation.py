import re

import numpy as np
import pytest
from scipy.interpolate import CubicSpline, make_smoothing_spline

from helpers import explore


def decimals(readout):
    return [float(n) for n in re.findall(r"-?\d+\.\d{2,}", readout.replace("−", "-"))]


def test_the_values_at_two(lesson):
    lesson.prints("0.632416", "not-a-knot at x = 2: 2.892691", "1.461311", "1.818595")


def test_errors_fall_as_the_second_and_fourth_powers(lesson):
    errors = np.array(re.findall(r"segments (\S+)   spline (\S+)", lesson.printed), dtype=float)
    assert errors[-2] / errors[-1] == pytest.approx([4, 16], rel=0.06)


def test_a_natural_spline_converges_only_as_the_second_power():
    fine = np.linspace(1, 8, 5001)
    coarse, halved = (
        np.abs(CubicSpline(x, x * np.sin(x), bc_type="natural")(fine) - fine * np.sin(fine)).max()
        for x in (np.linspace(1, 8, 57), np.linspace(1, 8, 113))
    )
    assert coarse / halved == pytest.approx(4, rel=0.05)


def test_pandas_ignores_x_by_default_and_lowess_smooths_too_much(lesson):
    left, right = np.sin(1), 3 * np.sin(3)
    lesson.prints(f"by default:     {(left + right) / 2:.3f}")
    lesson.prints(f"method='index': {(3 * left + right) / 4:.3f}")
    spline, default, narrow = map(float, re.findall(r"misses by (\S+)", lesson.printed))
    assert spline < narrow < 1 < default  # the noise is 1


def test_numbers_in_the_prose_were_printed(lesson):
    assert lesson.unprinted_numbers() == {"6.5"}  # a place that the slider reads off


def test_the_equations_of_the_natural_spline():
    y, h = np.array([2, 5, 1, 0, 4, 3]), 1.5
    spline = CubicSpline(h * np.arange(6), y, bc_type="natural")
    m = spline(spline.x, nu=2)
    assert m[:-2] + 4 * m[1:-1] + m[2:] == pytest.approx(6 * np.diff(y, 2) / h**2)
    slopes = np.diff(y) / h - h / 6 * (2 * m[:-1] + m[1:])
    assert slopes == pytest.approx(spline(spline.x[:-1], nu=1))


def test_a_knot_at_two_is_exact_and_its_error_reaches_only_the_spline():
    slider = explore.moving_knot()
    assert decimals(slider.set(position=2).readout)[:3] == [1.819] * 3
    segments, spline, _ = decimals(slider.set(position=3).readout)[3:]
    moved_segments, moved_spline, _ = decimals(slider.set(error=1).readout)[3:]
    assert moved_segments == segments
    assert moved_spline - spline == pytest.approx(0.01, abs=0.002)


def test_the_best_penalty_lies_between_the_natural_spline_and_the_line():
    slider = explore.spline_smoothing()
    misses = {
        p: decimals(slider.set(penalty=p).readout) for p in [*slider.stops("penalty")[::2], 0.2]
    }
    from_data = [misses[p][0] for p in sorted(misses)]
    assert from_data == sorted(from_data)
    assert min(misses, key=lambda p: misses[p][1]) == 0.2
    assert misses[0.2][0] == 0.88

    x = np.linspace(0, 10, 40)
    y, between = x * np.sin(x), x[1:] - 0.1
    loose, stiff = (make_smoothing_spline(x, y, lam=lam)(between) for lam in (1e-9, 1e7))
    assert loose == pytest.approx(CubicSpline(x, y, bc_type="natural")(between), abs=1e-4)
    assert stiff == pytest.approx(np.polyval(np.polyfit(x, y, 1), between), abs=1e-3)
