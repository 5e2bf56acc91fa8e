import io

import numpy as np
import pytest
import statsmodels.api as sm

import helpers
from helpers import load, plots

pytestmark = pytest.mark.filterwarnings("error")

X = np.arange(1.0, 9)
Y = np.array([1.2, 2.1, 4.4, 8.3, 12.1, 14.8, 15.5, 16.2])


def drawn(figure):
    figure.savefig(io.BytesIO(), dpi=30)
    return figure.axes


def band_limits(ax, at):
    x, y = ax.collections[0].get_paths()[0].vertices.T
    return y[x == at].min(), y[x == at].max()


def test_a_fit_shows_the_band_and_residuals_that_statsmodels_finds():
    hubble = load("hubble1929")
    x, y = hubble.distance_mpc, hubble.velocity_km_s
    peer = sm.OLS(y, sm.add_constant(x)).fit()
    top, bottom = drawn(plots.fit(helpers.fit_line(x, y), level=0.9))
    np.testing.assert_allclose(
        band_limits(top, 2), peer.get_prediction([1, 2]).conf_int(alpha=0.1)[0]
    )
    np.testing.assert_allclose(bottom.lines[-1].get_ydata(), peer.resid)
    assert (bottom.get_xlabel(), top.get_ylabel()) == ("distance (Mpc)", "velocity (km/s)")
    assert "90% confidence band" in top.get_legend_handles_labels()[1]


FITS = {
    "weights": lambda: helpers.fit_line(X, Y, weights=X),
    "origin": lambda: helpers.fit_line(X, Y, intercept=False),
    "two points": lambda: helpers.fit_line(X[:2], Y[:2]),
    "exact": lambda: helpers.fit_line(X, 2 * X),
    "polynomial": lambda: helpers.fit_polynomial(X, Y, 3, y_err=0.3),
    "curve": lambda: helpers.fit_logistic(X, Y),
    "errors in both": lambda: helpers.fit_line_xy(X, Y, x_err=0.2, y_err=0.3),
    "orthogonal": lambda: helpers.fit_line_orthogonal(X, Y),
    "robust": lambda: helpers.fit_line_robust(X, Y),
    "mixture": lambda: helpers.fit_line_mixture(X, Y, y_err=1),
    "counts": lambda: helpers.fit_counts(X, Y.round()),
    "yes or no": lambda: helpers.fit_yes_no(X, [0, 0, 1, 0, 1, 0, 1, 1]),
    "several": lambda: helpers.fit_linear(np.column_stack([X, np.sin(X)]), Y),
}


@pytest.mark.parametrize("kind", FITS)
def test_every_kind_of_fit_can_be_drawn(kind):
    fit = FITS[kind]()
    top, bottom = drawn(plots.fit(fit, xlabel="across", ylabel="up"))
    np.testing.assert_array_equal(top.lines[0].get_ydata(), fit.y)
    assert (bottom.get_xlabel(), top.get_ylabel()) == ("across", "up")
    assert len(drawn(plots.diagnostics(fit))) == 4


def test_error_bars_of_a_huge_table_are_thinned_but_its_dots_are_not(ax):
    dots, bars = plots.data(ax, np.arange(10**6), np.zeros(10**6), y_err=1).lines
    assert (len(dots.get_xdata()), len(bars.get_xdata())) == (10**6, 3 * 10**4)


@pytest.mark.parametrize(("name", "row"), [("III", 2), ("IV", 7)])
def test_diagnostics_mark_the_odd_point_in_anscombes_sets(name, row):
    table = load("anscombe").query("dataset == @name")
    leverage = drawn(plots.diagnostics(helpers.fit_line(table.x, table.y)))[2]
    assert list(leverage.lines[-1].get_xdata()) == [row]


def test_far_from_the_data_the_band_of_a_process_is_that_of_its_prior():
    process = helpers.GaussianProcess(helpers.kernels.RBF(1, 3), X, Y, y_err=0.1, mean=5)
    (ax,) = drawn(plots.gp(process, [50, 0, 4]))
    np.testing.assert_allclose(band_limits(ax, 50), 5 + 3 * np.array([-1.959964, 1.959964]), 1e-6)


@pytest.mark.parametrize(("x", "mean"), [(X**3, np.log), (np.column_stack([X, X % 3]), 0)])
def test_a_process_with_a_logarithmic_mean_or_two_inputs_can_be_drawn(x, mean):
    process = helpers.GaussianProcess(helpers.kernels.RBF(), x, Y, mean=mean)
    np.testing.assert_array_equal(drawn(plots.gp(process))[0].lines[0].get_ydata(), Y)


@pytest.mark.parametrize("standardize", [False, True])
def test_principal_axes_look_perpendicular_and_as_long_as_their_sds(standardize):
    result = helpers.pca(np.column_stack([X, Y]), standardize=standardize)
    ax = drawn(plots.pca(result))[1]
    first, second = (
        np.diff(ax.transData.transform(a.get_xydata()), axis=0)[0] for a in ax.lines[1:]
    )
    lengths = np.hypot(*first), np.hypot(*second)
    assert first @ second / np.prod(lengths) == pytest.approx(0, abs=0.01)
    variances = np.linalg.eigvalsh((np.corrcoef if standardize else np.cov)(X, Y))
    assert lengths[1] / lengths[0] == pytest.approx(np.sqrt(variances[0] / variances[1]), rel=0.01)


def test_the_scree_and_loadings_of_the_galaxies():
    magnitudes = load("sdss_galaxies").iloc[:, :5]
    scree, loadings = drawn(plots.pca(helpers.pca(magnitudes)))
    assert scree.patches[0].get_height() == pytest.approx(0.918, abs=5e-4)
    assert [label.get_text() for label in loadings.get_xticklabels()] == list(magnitudes)
    with pytest.raises(ValueError, match="2 variables, not 5"):
        plots.principal_axes(scree, helpers.pca(magnitudes))


def test_a_fitted_trend_is_drawn_beyond_the_data():
    x = np.linspace(0, 10, 12)
    figure = plots.gp(helpers.fit_gp(x, x + np.sin(x), y_err=0.1, mean="linear"))
    drawn = figure.axes[0].lines[-1].get_xdata()
    assert drawn.min() < 0 and drawn.max() > 10
