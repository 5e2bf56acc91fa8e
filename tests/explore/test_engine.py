import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.explore.controls import Choice, Integer, Linear, Log
from helpers.explore.engine import Slider


def ramp(draw, panels=1):
    slider = Slider("A test", panels, size=(3, 2))
    slider.axes[0].set(xlim=(0, 1), ylim=(0, 1))
    return slider.run(lambda h: draw(slider.axes[0], h), h=Linear("height", 0, 1, 0.5))


def redrawn_in_full(slider):
    with slider.canvas.frame(lambda: slider.draw(**slider.values)):
        slider.canvas.figure.canvas.draw()
        return np.array(slider.canvas.figure.canvas.buffer_rgba())[..., :3]


def line(ax, h):
    ax.plot([0.2, 0.8], [0.2, h])


def bars(ax, h):
    ax.bar([0.5], [h / 2], 0.2, bottom=0.1)
    ax.errorbar([0.2], [0.5], h / 4)


def limits(ax, h):
    ax.set(ylim=(0, 1 + h), title=f"{h}")
    ax.plot([0.2, 0.8], [0.2, h])


@pytest.mark.parametrize("draw", [line, bars, limits])
def test_a_frame_is_what_a_full_redraw_gives_and_leaves_nothing_behind(draw):
    slider = ramp(draw).set(h=0.9).set(h=0.3)
    np.testing.assert_array_equal(slider.picture(), redrawn_in_full(slider))
    ax = slider.axes[0]
    assert not [*ax.lines, *ax.patches, *ax.collections, *ax.containers]


def test_a_change_to_something_still_is_shown():
    slider = Slider("A test", size=(3, 2))
    (still,) = slider.axes[0].plot([0, 1], [0, 1])
    slider.run(lambda h: still.set_ydata([0, h]), h=Linear("height", 0, 1, 0.5))
    assert slider.picture(h=0.2) != slider.picture(h=0.8)


def test_the_background_is_drawn_once():
    slider, draws = ramp(line), []
    slider.canvas.figure.canvas.mpl_connect("draw_event", draws.append)
    slider.set(h=0.1).set(h=0.9)
    assert draws == []


def test_an_error_is_raised_and_the_next_frame_is_clean():
    def fragile(ax, h):
        line(ax, h)
        return f"{1 / h}"

    slider = ramp(fragile)
    first = slider.picture()
    with pytest.raises(ZeroDivisionError):
        slider.set(h=0)
    assert slider.set(h=0.5).picture() == first


def test_frames_from_several_threads_do_not_mix():
    slider, heights = ramp(line), np.linspace(0, 1, 12)
    with ThreadPoolExecutor(4) as pool:
        pictures = list(pool.map(lambda h: slider.picture(h=h), heights))
    assert pictures == [slider.picture(h=h) for h in heights]


@pytest.mark.parametrize("text", ["χ² = 1", "a very long readout " * 4])
def test_a_readout_is_centred_and_whole(text):
    picture = np.array(ramp(lambda ax, h: text).picture().convert("L"))
    inked = np.flatnonzero((picture[:55] < 200).any(axis=0))
    assert 0 < inked[0] == pytest.approx(picture.shape[1] - inked[-1], abs=10)


def test_readouts_must_match_the_panels():
    with pytest.raises(ValueError, match="each of 2 panels"):
        ramp(lambda ax, h: ["a", "b", "c"], panels=2)


def test_outside_a_notebook_sliders_import_neither_pyplot_nor_widgets():
    code = "import sys, helpers; helpers.explore.noisy_line(); "
    code += "sys.exit('matplotlib.pyplot' in sys.modules or 'ipywidgets' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@given(st.floats(-100, 100), st.floats(0.1, 100), st.floats(0, 1), st.integers(-15, 15))
def test_a_linear_control_starts_on_a_step_in_any_unit(low, width, share, power):
    low, start, high = (10.0**power * v for v in (low, low + share * width, low + width))
    control = Linear("x", low, high, start)
    stops = control.stops()
    assert control.initial in stops
    np.testing.assert_allclose(np.diff(stops), control.spacing, rtol=1e-5)
    for found, asked in ((stops[0], low), (control.initial, start), (stops[-1], high)):
        assert abs(found - asked) <= 1.001 * control.spacing
    assert 50 < len(stops) < 170


def test_a_given_step_keeps_the_start_and_shows_its_digits():
    control = Linear("x", -1, 1, start=0.25, step=0.25)
    assert control.stops() == [-1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1]
    assert (control.initial, control.text(0.5), control.text(-1e-17)) == (0.25, "0.50", "0.00")


def test_a_log_control_has_round_stops_and_its_start():
    control = Log("L", 0.1, 10, start=1.68)
    assert control.initial == 1.68
    assert {0.1, 0.5, 1, 2, 10} < set(control.stops())
    counts = Log("n", 3, 1000, 20, whole=True).stops()
    assert counts == sorted(set(counts))
    assert {type(count) for count in counts} == {int}


def test_a_choice_starts_on_its_first_option():
    assert Choice("kind", ["a", "b"]).initial == "a"
    assert Choice("kind", [True, False], start=False).initial is False


@pytest.mark.parametrize(
    ("kind", "numbers"), [(Linear, (0, 1, 2)), (Integer, (3, 3, 3)), (Log, (0, 1, 1))]
)
def test_an_impossible_range_is_refused(kind, numbers):
    with pytest.raises(ValueError, match="needs low"):
        kind("x", *numbers)


def test_an_end_at_zero_is_exactly_zero():
    assert Linear("error", 0, 2, start=0.6, step=0.05).stops()[0] == 0


def test_a_control_stops_at_its_end_and_refuses_an_option_that_it_lacks():
    slider = Slider("A test", size=(3, 2))
    slider.run(lambda h, kind: None, h=Linear("height", 0, 1, 0.5), kind=Choice("kind", "ab"))
    assert slider.set(h=7, kind="b").settings() == "height: 1.00; kind: b"
    with pytest.raises(ValueError, match="kind cannot be 'c'"):
        slider.set(kind="c")
