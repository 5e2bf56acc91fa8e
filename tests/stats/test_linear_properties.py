"""What must hold for every linear fit: invariance, and the handling of odd and bad input."""

import datetime
import pickle
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import helpers

FITS = {
    "line": helpers.fit_line,
    "weighted": lambda x, y, unit=1: helpers.fit_line(x, y, y_err=unit),
    "polynomial": lambda x, y: helpers.fit_polynomial(x, y, 3),
    "linear": helpers.fit_linear,
    "ridge": lambda x, y: helpers.fit_ridge(x, y, 2),
    "robust": helpers.fit_line_robust,
    "mixture": lambda x, y, unit=1: helpers.fit_line_mixture(x, y, y_err=unit),
    "yes_no": helpers.fit_yes_no,
    "counts": helpers.fit_counts,
}
every_fit = pytest.mark.parametrize("name", FITS)
seeds, powers = st.integers(0, 10**6), st.integers(-15, 15)


def sample(name, seed=0):
    """x is in 64ths, so that adding a huge offset to it is exact."""
    rng = np.random.default_rng(seed)
    x = rng.integers(640, size=40) / 64
    if name == "yes_no":
        return x, 1.0 * (rng.logistic(size=40) < (x - 5) / 4)
    return x, 1.0 * rng.poisson(1 + x) if name == "counts" else 2 * x + rng.standard_t(3, 40)


def band(fit, x):
    return np.array(fit.confidence_band(x))


@every_fit
@given(seed=seeds, x_power=powers, y_power=powers)
def test_a_change_of_units_only_rescales(name, seed, x_power, y_power):
    x, y = sample(name, seed)
    a, b = 10.0**x_power, 1 if name in ("yes_no", "counts") else 10.0**y_power
    scaled = FITS[name](a * x, b * y, *[b] * (name in ("weighted", "mixture")))
    plain = FITS[name](x, y)
    units = b / a ** np.arange(len(plain.names))
    assert_allclose(scaled.confint() / units[:, None], plain.confint(), rtol=1e-5)
    assert_allclose(band(scaled, a * x) / b, band(plain, x), rtol=1e-5, atol=1e-6)


@every_fit
@given(seed=seeds, offset=st.sampled_from([2000, 2460000.5, -1.7e9, 1.7e12]))
def test_the_origin_of_x_does_not_matter(name, seed, offset):
    x, y = sample(name, seed)
    moved, plain = FITS[name](x + offset, y), FITS[name](x, y)
    assert_allclose(moved.confint()[-1], plain.confint()[-1], rtol=1e-6)
    assert_allclose(band(moved, x + offset), band(plain, x), rtol=1e-6, atol=1e-6)
    assert_allclose(moved.leverage, plain.leverage, rtol=1e-6)


@every_fit
@given(seed=seeds)
def test_the_order_of_rows_does_not_matter(name, seed):
    x, y = sample(name, seed)
    order = np.random.default_rng(seed).permutation(40)
    assert_allclose(FITS[name](x[order], y[order]).confint(), FITS[name](x, y).confint(), rtol=1e-6)


@every_fit
@pytest.mark.parametrize(
    "form",
    [
        list,
        tuple,
        pd.Series,
        pd.DataFrame,
        np.ma.array,
        lambda v: v[:, None],
        lambda v: v.astype(np.int32),
        lambda v: v.astype(np.float32),
        lambda v: pd.Series(v, dtype="Int64"),
        lambda v: [Decimal(entry) for entry in v],
    ],
)
def test_any_container_gives_the_same_fit(name, form):
    x, y = sample(name)
    x, y = x * 64_000, y.round()
    assert_allclose(FITS[name](form(x), form(y)).confint(), FITS[name](x, y).confint())


@every_fit
@pytest.mark.parametrize("form", [np.asarray, lambda v: pd.Series(v, copy=False)])
def test_the_caller_s_arrays_are_neither_changed_nor_kept(name, form):
    x, y = sample(name)
    fit, expected = FITS[name](form(x), form(y)), FITS[name](*sample(name))
    assert_allclose([x, y], sample(name), rtol=0)
    x[:], y[:] = 0, 0
    assert_allclose(fit.residuals, expected.residuals)


@every_fit
def test_every_fit_has_the_whole_interface(name):
    x, y = sample(name)
    fit = pickle.loads(pickle.dumps(FITS[name](x, y)))
    assert_allclose(fit.residuals, y - fit.predict(x))
    assert_allclose(fit.errors**2, fit.cov.diagonal())
    assert isinstance(fit.predict(3), float) and fit.predict(x[:, None]).shape == (40,)
    assert fit.bootstrap(5, rng=0).shape == (5, len(fit.names))
    assert fit.cross_validate() > 0 and np.isfinite(fit.cooks_distance).all()
    assert "nan" not in repr(fit) + fit._repr_html_()
    with pytest.raises(ValueError, match=r"Did you mean 0\.95"):
        fit.confint(95)
    with pytest.raises(ValueError, match="it has 'intercept'"):
        fit.test("gradient")


X, Y = np.arange(6.0), np.array([0.0, 1, 0, 1, 1, 0])


@pytest.mark.parametrize("fit", [*FITS.values(), helpers.correlation])
@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (X, [0, np.nan, 0, 1, None, 0], r"y has 2 missing values \(rows 1 and 4\)"),
        (X, pd.Series([0, 1, pd.NA, 1, 1, 0], list("abcdef")), r"1 missing value \(row c\)"),
        ([0, 1, 2, np.inf, 4, 5], Y, r"[xX] has 1 infinite value \(row 3\)"),
        (np.ma.masked_equal(X, 2), Y, r"1 masked value \(row 2\)"),
        (list("123456"), Y, "holds text"),
        (pd.Series(list("abcdef")), Y, "holds text"),
        (X + 1j, Y, "complex"),
        (pd.date_range("2020", periods=6), Y, "dates.*timedelta64"),
        (pd.Series(pd.date_range("2020", periods=6, tz="UTC")), Y, "dates"),
        ([datetime.date(2020, 1, day) for day in range(1, 7)], Y, "dates"),
        (X, Y[:5], "differ in length: 6 and 5"),
        (pd.Series(X), pd.Series(Y)[::-1], "different indexes"),
        (np.full(6, 0.1), Y, "constant"),
        ([], [], "empty"),
        ([1], [1], "at least as many points|constant"),
        (X, np.ones((6, 2)), "one column"),
        (X * 1e200, Y, "too large"),
        (set(X), Y, "must hold numbers"),
    ],
)
def test_bad_data_are_refused_with_the_cause(fit, x, y, message):
    with pytest.raises(ValueError, match=message):
        fit(x, y)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"y_err": -1}, "y_err has 6 negative"),
        ({"y_err": X}, r"y_err has 1 zero \(row 0\)"),
        ({"weights": X - 1}, "weights has 1 negative"),
        ({"y_err": [1, 2]}, "same length"),
        ({"y_err": 1, "weights": 1}, "not both"),
        ({"y_err": pd.Series(X + 1)[::-1]}, "x and y_err have different indexes"),
    ],
)
def test_bad_errors_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        helpers.fit_line(pd.Series(X), Y, **options)


def test_huge_or_impossible_requests_are_refused_at_once():
    x = np.arange(100_000.0)
    with pytest.raises(ValueError, match="limit is 250,000,000"):
        helpers.fit_polynomial(x, x, 4000)
    with pytest.raises(ValueError, match="limit is 250,000,000"):
        helpers.fit_line(X, Y).bootstrap(10**9)
    with pytest.raises(ValueError, match="whole number"):
        helpers.fit_polynomial(X, Y, 1.5)


def test_a_first_fit_loads_no_heavy_library():
    code = "import sys, helpers; helpers.fit_line([1, 2, 3], [2, 4, 6]).errors; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert "helpers.stats.line" in loaded
    assert not {"scipy", "pandas", "matplotlib"} & set(loaded)
