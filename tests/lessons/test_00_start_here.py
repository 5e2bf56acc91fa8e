import re
from pathlib import Path

import numpy as np

from helpers import explore, load


def test_the_warm_up_shows_a_tick_a_hint_and_an_unknown_slip(lesson):
    lesson.prints("✓ to_kelvin", "Which way should the shift go?", "Expected:")


def test_the_map_links_every_lesson_in_order(lesson):
    (cell,) = (cell for cell in lesson.cells if "## A map of the course" in cell.source)
    linked = re.findall(r"^\| \[.*?\]\((.*?)\)", cell.source, re.MULTILINE)
    solutions = Path(__file__).parents[2] / "solutions"
    assert linked == sorted(path.name for path in solutions.glob("*.ipynb"))


def test_numbers_in_the_prose_were_printed(lesson):
    assert lesson.unprinted_numbers() == set()


def test_the_error_follows_the_noise_and_not_the_slope():
    slider = explore.noisy_line()
    assert slider.set(slope=1, noise=0).readout.endswith("1.00 ± 0.00")
    assert slider.set(noise=2).readout.endswith("0.87 ± 0.11")
    assert slider.set(noise=4).readout.endswith("± 0.22")
    assert slider.set(slope=-1).readout.endswith("± 0.22")


def test_hubbles_slope_is_numpys_in_both_libraries(lesson):
    hubble = load("hubble1929")
    slope = np.polyfit(hubble.distance_mpc, hubble.velocity_km_s, 1)[0]
    lesson.prints(f"SciPy:    slope {slope:.1f}", f"helpers:  slope {slope:.1f}")
