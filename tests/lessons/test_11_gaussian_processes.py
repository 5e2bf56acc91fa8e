import re

import numpy as np
import pytest

from helpers import GaussianProcess, explore, kernels

X = np.array([1, 3, 5, 6, 7, 8])
Y = X * np.sin(X)


def decimals(readout):
    return [float(n) for n in re.findall(r"-?\d+\.\d{2,}", readout.replace("−", "-"))]


def test_the_six_points(lesson):
    lesson.prints(
        "exact: 0.985493 ± 0.587858",
        "noisy: 0.733440 ± 0.683071",
        "log likelihood -48.880210",
        "RBF(length=1.68, amplitude=4.71)",
    )


def test_the_textbook_band_fails_on_ten_points_and_the_default_holds(lesson):
    lesson.prints("textbook band: 84%, fit_gp's band: 95%")


def test_the_supernovae(lesson):
    lesson.prints("42.1332 ± 0.0104", "χ² = 685 for 1588", "1.5 times the scatter")


def test_scikit_learn_agrees_once_its_defaults_are_allowed_for(lesson):
    lesson.prints("helpers:                 0.73 ± 0.68", "optimizer=None: 0.73 ± 0.68")
    lesson.prints("by default:     1.55 ± 1.06")
    lesson.prints("sklearn: 2.1 ± 1.0", "helpers: 2.1, with sd 0.3 and sd_observed 1.0")


def test_numbers_in_the_prose_were_printed(lesson):
    # The true value from lesson 10, the 95% multiplier, and what questions and limits state.
    given = {"1.819", "1.96", "0.5", "0.15", "42.35", "0.02", "1,000", "10,000"}
    assert lesson.unprinted_numbers() == given | {"2671"}
    distance = 10 ** ((42.1332 - 25) / 5)  # not a cell of the lesson, since it is an exercise
    assert (round(distance), round(distance * np.log(10) / 5 * 0.0104)) == (2671, 13)


def test_the_tuned_band_holds_the_truth_between_the_points():
    between = np.linspace(1.01, 7.99, 100)
    new = GaussianProcess(kernels.RBF(1.68, 4.71), X, Y).predict(between)
    assert np.all(np.abs(new.mean - between * np.sin(between)) < 1.96 * new.sd)


def test_amplitude_only_stretches_a_draw_and_a_long_length_straightens_it():
    x = np.linspace(0, 10, 130)
    small, large = (kernels.RBF(1, amplitude).sample(x, 3, rng=3) for amplitude in (0.5, 1.5))
    assert large == pytest.approx(3 * small, abs=1e-5)
    for draw in kernels.RBF(20).sample(x, 3, rng=3):
        assert draw == pytest.approx(np.polyval(np.polyfit(x, draw, 1), x), abs=0.06)


def test_a_long_length_leaves_matern12_jagged():
    steps = np.diff(kernels.Matern12(20).sample(np.linspace(0, 10, 130), 3, rng=3))
    assert np.mean(steps[:, 1:] * steps[:, :-1] < 0) == pytest.approx(0.5, abs=0.1)


def test_amplitude_moves_only_the_band_and_the_likelihood_peaks_where_we_say():
    slider = explore.gp_settings()
    start, mean, sd = decimals(slider.readout)
    assert start == -48.88
    assert decimals(slider.set(amplitude=2).readout)[1:] == [mean, 2 * sd]
    top = decimals(slider.set(length=1.7, amplitude=4.7).readout)[0]
    assert top == pytest.approx(-14.5, abs=0.05)
    for length, noise in [(0.3, 0), (3, 0), (1.7, 0.3), (1.7, 2)]:
        assert decimals(slider.set(length=length, noise=noise).readout)[0] < top
    exact, noisy = (decimals(slider.set(length=3, noise=noise).readout)[0] for noise in (0, 1))
    assert noisy > exact


def test_the_error_of_the_distance_modulus_at_each_redshift():
    slider = explore.supernova_distance()
    redshifts = (0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 2, 5)
    errors = {z: decimals(slider.set(redshift=z).readout)[-1] for z in redshifts}
    assert min(errors, key=errors.get) == 0.3
    assert [errors[0.3], errors[2], errors[5]] == pytest.approx([0.008, 0.08, 0.24], rel=0.04)
    assert round(errors[2] / errors[0.5]) == 8
