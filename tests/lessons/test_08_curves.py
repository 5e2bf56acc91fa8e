import re

import numpy as np
import pytest
from scipy import optimize

from helpers import explore, fit_line, fit_logistic, load
from helpers.exercises.attempts import attempt
from helpers.exercises.keys import read_keys
from helpers.exercises.verdicts import judge
from helpers.explore.lessons.curves import _direct_rates, _rates_from_logs
from helpers.locations import NOTEBOOKS


def numbers(slider):
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", slider.readout)]


def logistic(x, ceiling, midpoint, width):
    return ceiling / (1 + np.exp(-(x - midpoint) / width))


def gompertz(x, ceiling, midpoint, width):
    return ceiling * np.exp(-np.exp(-(x - midpoint) / width))


def test_the_capacitor_the_yeast_and_the_census(lesson):
    lesson.prints("slope of ln V: -2.059", "661.8", "663.0 ± 1.7", "ceiling 441 ± 35")
    ceiling = fit_logistic(*load("us_population").to_numpy().T).params[0]
    assert ceiling == pytest.approx(440.83, abs=0.005)


def test_the_offset_and_the_forecast_of_1940_match_scipy(lesson):
    t, volts = load("capacitor_decay").to_numpy().T
    params, cov = optimize.curve_fit(lambda t, a, r, c: a * np.exp(-r * t) + c, t, volts, [9, 2, 0])
    lesson.prints(f"{params[1]:.4f} ± {cov[1, 1] ** 0.5:.4f}")

    early = load("us_population").query("year <= 1940").to_numpy().T
    params, _ = optimize.curve_fit(logistic, *early, [200, 1900, 30])
    lesson.prints(f"ceiling {params[0]:.1f}", f"2000: {logistic(2000, *params):.0f} million")


def test_the_loop_by_hand_reaches_the_fit(lesson):
    lesson.prints("step 4: amplitude  9.9201, rate 0.4941", "9.92 ± 0.17", "0.494 ± 0.013")


def test_scipy_rescales_known_errors_unless_told_not_to(lesson):
    x = np.linspace(0, 6, 25)
    shape = np.exp(-0.4941 * x)
    jacobian = np.column_stack([shape, -9.9201 * x * shape])
    per_volt = np.linalg.inv(jacobian.T @ jacobian)[1, 1] ** 0.5
    known, rescaled = (f"rate 0.494 ± {sd * per_volt:.3f}" for sd in (0.3, (1.566 / 23) ** 0.5))
    lesson.prints(f"helpers:              {known}", f"True   {known}", f"False  {rescaled}")
    lesson.prints("without p0 1.01 s, with it 1.50 s")


def said_to(name, answer):
    (key,) = (k for k in read_keys(NOTEBOOKS / "checks" / "08_curves.json") if k.name == name)
    with np.errstate(all="ignore"):
        return judge(key, attempt(key.question, answer)).message


@pytest.mark.parametrize(
    "step",
    [
        lambda jacobian, e: np.linalg.lstsq(jacobian, e)[0],
        lambda jacobian, e: np.linalg.solve(jacobian.T @ jacobian, jacobian.T @ e),
    ],
)
@pytest.mark.parametrize(("k_sign", "e_sign", "words"), [(1, 1, "∂f/∂K"), (-1, -1, "uphill")])
def test_steps_that_run_away_get_a_hint(step, k_sign, e_sign, words):
    def enzyme_fit(x, y, guess):
        for _ in range(20):
            v, k = guess
            jacobian = np.column_stack([x / (k + x), k_sign * v * x / (k + x) ** 2])
            guess = guess + step(jacobian, e_sign * (y - v * x / (k + x)))
        return guess, [1, 1]

    assert words in said_to("enzyme_fit", enzyme_fit)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (lambda x, y: fit_line(x, y).params, "zero or below"),
        (lambda x, y: np.polyfit(x, y, 1)[::-1], "y ≤ 0"),
    ],
)
def test_keeping_a_negative_reading_gets_a_hint(line, words):
    def logistic_from_ceiling(x, y, ceiling):
        intercept, slope = line(x[y < ceiling], np.log(ceiling / y[y < ceiling] - 1))
        return -intercept / slope, -1 / slope

    assert words in said_to("logistic_from_ceiling", logistic_from_ceiling)


def test_a_poor_guess_gives_a_wrong_period_with_a_small_error(lesson):
    (near, _), (far, error) = np.array(re.findall(r"period (\S+) ± (\S+)", lesson.printed), float)
    assert near == pytest.approx(1.5, abs=0.01)
    assert error < 0.05 and abs(far - 1.5) > 4 * error


def test_gompertz_fits_better_with_nearly_three_times_the_ceiling():
    year, people = load("us_population").to_numpy().T
    ceilings, rss = [], []
    for model in logistic, gompertz:
        params, _ = optimize.curve_fit(model, year, people, [440, 1980, 46])
        ceilings.append(params[0])
        rss.append(np.sum((people - model(year, *params)) ** 2))
    assert 2.7 < ceilings[1] / ceilings[0] < 3
    assert rss[1] < rss[0]


def test_numbers_in_the_prose_were_printed(lesson):
    # The simulations' settings, Pearl and Reed's ceiling, and a bound on R².
    assert lesson.unprinted_numbers() == {"0.3", "0.5", "1.5", "400", "0.999"}


def test_the_sliders_quick_fits_match_scipy_and_numpy():
    x = np.linspace(0, 6, 25)
    rows = 10 * np.exp(-0.5 * x) + np.random.default_rng(0).normal(0, 0.5, (20, 25))
    assert (rows <= 0).any()
    for y, direct, logged in zip(
        rows, _direct_rates(x, rows), _rates_from_logs(x, rows), strict=True
    ):
        params, _ = optimize.curve_fit(lambda x, a, r: a * np.exp(-r * x), x, y, [10, 0.5])
        assert direct == pytest.approx(params[1], abs=6e-4)
        assert logged == pytest.approx(-np.polyfit(x[y > 0], np.log(y[y > 0]), 1)[0])


@pytest.mark.parametrize("noise", [0.1, 0.3, 0.5])
def test_the_better_method_depends_on_the_kind_of_noise(noise):
    slider = explore.decay_noise()
    direct, direct_sd, logged, logged_sd = numbers(slider.set(noise=noise))[-4:]
    assert logged_sd > 2 * direct_sd
    assert direct == pytest.approx(0.5, abs=0.003)
    assert logged == pytest.approx(0.52 if noise >= 0.3 else 0.5, abs=0.005)

    _, direct_sd, logged, logged_sd = numbers(slider.set(kind="proportional to y"))[-4:]
    assert direct_sd > 2 * logged_sd
    assert logged == pytest.approx(0.5, abs=0.003)


def test_the_ceiling_must_lie_a_little_above_the_last_reading():
    slider = explore.logistic_ceiling()
    shown = {a: numbers(slider.set(ceiling=a)) for a in [620, *range(659, 670), 720]}
    assert sorted(shown, key=lambda a: -shown[a][1])[:2] == [665, 664]
    assert shown[662][0] > 3 * max(shown[664][0], shown[665][0])
    assert (shown[662][2], shown[661][2]) == (0, 1)

    t, y = load("yeast_carlson1913").to_numpy().T
    z = np.log(720 / y - 1)
    assert np.all((z - np.polyval(np.polyfit(t, z, 1), t))[-3:] > 0)


def test_the_ceiling_seems_settled_and_then_climbs():
    slider = explore.forecast_from_year()
    shown = {last: numbers(slider.set(last=last)) for last in range(1870, 2001, 10)}
    assert all(180 <= shown[last][0] <= 202 for last in range(1890, 1951, 10))
    assert np.all(np.diff([shown[last][0] for last in range(1950, 2001, 10)]) > 0)
    assert min(r_squared for *_, r_squared in shown.values()) > 0.99
    counted = load("us_population").set_index("year").population_millions
    assert counted[1960] < shown[1940][0] < counted[1970]
