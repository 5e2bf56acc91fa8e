import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from helpers import explore
from helpers.explore.controls import Choice, Integer, Linear
from regression_course import lessons
from regression_course.errors import CourseError
from regression_course.publishing import frames
from regression_course.publishing.drawing import draw_frames
from regression_course.publishing.grid import coarse_grid, named_stops
from regression_course.publishing.outputs import find_output, public_outputs


@given(st.integers(0, 60), st.lists(st.integers(0, 60), max_size=3), st.integers(1, 200))
def test_a_grid_holds_what_it_must_and_keeps_to_its_size(start, named, size):
    controls = {"a": Integer("a", 0, 60, start), "b": Integer("b", 0, 9, 4), "c": Choice("c", "xy")}
    grid = coarse_grid(controls, {"a": named}, size)
    needed = {start, *named}
    assert needed <= set(grid["a"]) and 4 in grid["b"] and grid["c"] == ["x", "y"]
    assert grid["a"] == sorted(set(grid["a"]))
    assert math.prod(map(len, grid.values())) <= max(size, 2 * len(needed))
    if size >= 40:
        assert {0, 60} <= set(grid["a"]) and {0, 9} <= set(grid["b"])


def test_a_single_control_gets_every_stop():
    assert coarse_grid({"a": Integer("a", 0, 60, 7)}, {}, 200) == {"a": list(range(61))}


def test_a_slide_names_stops_and_nothing_else():
    controls = {"a": Linear("a", -1, 1, 0, step=0.5), "c": Choice("c", ["wide", 20])}
    assert named_stops(controls, "a", ["−0.5", "0", "1e0"]) == [-0.5, 0, 1]
    assert named_stops(controls, "c", ["20", "wide"]) == [20, "wide"]
    with pytest.raises(CourseError, match=r"cannot be '0\.3'. It stops at -1\.0, -0\.5"):
        named_stops(controls, "a", ["0.3"])
    with pytest.raises(CourseError, match="no control 'b', only a, c"):
        named_stops(controls, "b", ["1"])


def test_a_frame_is_the_sliders_own_picture(tmp_path):
    slider = explore.noisy_line()
    draw_frames(slider, {"slope": ["-2"], "noise": ["5"]}, 1, tmp_path)
    settings = [(-2, 2), (-2, 5), (1, 2), (1, 5)]
    pictures = [slider.picture(slope=slope, noise=noise) for slope, noise in settings]
    for number, file in enumerate(frames.Frames(tmp_path).pictures):
        frame = Image.open(file)
        misses = [np.abs(np.subtract(p.resize(frame.size), frame, dtype=int)) for p in pictures]
        assert np.argmin([miss.mean() for miss in misses]) == number
    assert number == 3


def test_frames_are_drawn_again_only_when_the_code_changes(small_lesson, tmp_path, monkeypatch):
    path = small_lesson(tmp_path)
    solution = lessons.read_notebook(path)
    slider = find_output(public_outputs(solution), "Slider", "noisy_line")

    def draw():
        found = frames.lesson_frames(
            path, solution, [slider], [], store=tmp_path / "kept", frames=1
        )
        return found[slider.cell]

    first = draw()
    solution.cells[0].source = "# Other words"
    with monkeypatch.context() as patch:
        patch.setattr(frames, "run_in_kernel", None)
        assert draw() == first

    solution.cells[1].source += "\nexplore.noisy_line = explore.one_error_bar"
    assert [control["name"] for control in draw().index["controls"]] == ["error"]
    assert not first.folder.exists()
