"""The ways to write a model for `fit_curve`, and to name its parameters."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import optimize

from helpers import fit_curve

X = np.linspace(0, 10, 30)


def peak(x, height, centre, width):
    return height * np.exp(-(((x - centre) / width) ** 2) / 2)


Y = peak(X, 3, 5, 1) + np.random.default_rng(0).normal(0, 0.1, len(X))
GUESS = {"height": 2, "width": 1.3}


@pytest.mark.parametrize(
    ("model", "guess", "fixed"),
    [
        (lambda x, *, height, width: peak(x, height, 5, width), GUESS, None),
        (lambda x, height, *, centre=5, width: peak(x, height, centre, width), [2, 1.3], None),
        (lambda x, *, height, centre, width: peak(x, height, centre, width), GUESS, {"centre": 5}),
        (lambda x, *, height=1, width=1: peak(x, height, 5, width), GUESS, None),
        (lambda x, height, centre=5, width=1: peak(x, height, centre, width), GUESS, None),
        (lambda x, **p: peak(x, **p), GUESS, {"centre": 5}),
        (partial(peak, centre=5), [2, 1.3], None),
        (peak, GUESS, pd.Series({"centre": 5})),
    ],
)
def test_every_way_to_write_a_model_gives_scipys_fit_and_refits_alike(model, guess, fixed):
    def peer(rows):
        plain = lambda x, height, width: peak(x, height, 5, width)  # noqa: E731
        return optimize.curve_fit(plain, X[rows], Y[rows], [3, 1], xtol=1e-13, ftol=1e-13)

    fit = fit_curve(model, X, Y, guess, fixed=fixed)
    params, cov = peer(slice(None))
    assert fit.names == ("height", "width")
    assert_allclose(fit.params, params, rtol=1e-6)
    assert_allclose(fit.cov, cov, rtol=1e-4)
    resample = np.random.default_rng(1).integers(len(X), size=len(X))
    assert_allclose(fit.bootstrap(1, 1)[0], peer(resample)[0], rtol=1e-6)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bounds": (0, np.inf)}, "bounds goes by parameter name"),
        ({"bounds": ([0, 0, 0], [9, 9, 9])}, "bounds goes by parameter name"),
        ({"bounds": {"width": 0}}, r"must be \(lowest, highest\)"),
        ({"fixed": ["centre"]}, "fixed goes by parameter name"),
    ],
)
def test_options_in_the_style_of_other_libraries_are_explained(options, cause):
    with pytest.raises(ValueError, match=cause):
        fit_curve(peak, X, Y, [2, 5, 1], **options)


def test_no_interval_or_test_passes_a_bound():
    fit = fit_curve(peak, X, Y, [2, 5, 1.3], bounds={"width": (1.2, None)})
    sandwich = fit.sandwich()
    assert fit.test("width", 1).statistic == sandwich.test("width", 1).statistic == np.inf
    assert sandwich["width"].confint()[0] == pytest.approx(1.2)
