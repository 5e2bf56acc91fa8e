import re

import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.stats.diagnostic import het_breuschpagan

from helpers import explore, fit_line, fit_polynomial, load


def numbers(slider, **values):
    return [float(number) for number in re.findall(r"\d+\.\d+", slider.set(**values).readout)]


def test_the_fit_of_hogg_bovy_and_lang(lesson):
    lesson.prints("slope 2.24 ± 0.11", "intercept 34 ± 18", "χ² = 18.7 for ν = 14")


def test_polyfit_agrees_with_known_errors_and_with_relative_weights(lesson):
    lesson.prints(
        "y_err gives 2.24 ± 0.108,  weights give 2.24 ± 0.125",
        "y_err gives 2.24 ± 1.078,  weights give 2.24 ± 0.125",
        "w=1/σ,  cov='unscaled'  slope 2.240 ± 0.108",
        "w=1/σ,  cov=True        slope 2.240 ± 0.125",
    )


def test_scipy_and_statsmodels_rescale_unless_told_not_to(lesson):
    lesson.prints(
        "absolute_sigma=False: 2.240 ± 0.125",
        "absolute_sigma=True: 2.240 ± 0.108",
        "WLS, nonrobust    slope 2.240 ± 0.125",
        "WLS, fixed scale  slope 2.240 ± 0.108",
    )


def test_the_supernovae_scatter_unequally_and_the_galaxies_do_not():
    def p_value(x, y):
        X = sm.add_constant(x)
        return het_breuschpagan(sm.OLS(y, X).fit().resid, X)[1]

    supernovae = load("pantheon_plus").query("0.003 < redshift < 0.1")
    galaxies = load("fundamental_plane_6dfgs")[:300]
    assert p_value(np.log10(supernovae.redshift), supernovae.mu_mag) < 1e-6
    assert p_value(galaxies.log_ie_lsun_pc2, galaxies.log_re_kpc) > 0.05


def test_engels_slopes(lesson):
    lesson.prints("slope 0.485 ± 0.014", "slope 0.574 ± 0.015")


def test_engels_relation_bends_downwards():
    engel = load("engel")
    income, food = engel.income_francs, engel.food_expenditure_francs
    _, high = fit_polynomial(income, food, degree=2, weights=1 / income**2).confint()[2]
    assert high < 0


def test_the_ellipses_are_contours_of_chi_squared():
    data = load("hogg2010").query("id >= 5")
    fit = fit_line(data.x, data.y, y_err=data.sigma_y)
    step = np.array([25, -0.1])
    intercept, slope = fit.params + step
    chi2 = np.sum(((data.y - intercept - slope * data.x) / data.sigma_y) ** 2)
    assert chi2 - fit.chi2 == pytest.approx(step @ np.linalg.inv(fit.cov) @ step)


def test_numbers_in_the_prose_were_printed(lesson):
    given = {"1.96", "112", "170", "3000"}  # a constant, a question's χ², an x, the repeats
    assert lesson.unprinted_numbers() == given


def test_a_long_bar_is_ignored_and_a_short_one_pins_the_line():
    slider = explore.one_error_bar()
    _, slope, calm = numbers(slider, error=5)
    assert slope == pytest.approx(2.0, abs=0.05)  # the slope of the other eight
    share, slope, strained = numbers(slider, error=0.1)
    assert share > 90
    assert slope < 1
    assert strained > 10 * calm


def test_doubling_the_bars_doubles_the_error_and_quarters_chi_squared():
    slider = explore.error_bar_scale()
    slope, error, chi2, _ = numbers(slider, factor=1)
    assert numbers(slider, factor=2) == pytest.approx([slope, 2 * error, chi2 / 4, 0.99], rel=0.01)
    assert numbers(slider, factor=0.5)[:3] == pytest.approx([slope, error / 2, 4 * chi2], rel=0.02)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(([1, 2, 3], [2, 4, 7]), "y_err"), (([1, 2], [2, 4], 0.5), "at least 3 points")],
)
def test_scaling_the_bars_needs_bars_and_a_spare_point(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        explore.error_bar_scale(*arguments)
