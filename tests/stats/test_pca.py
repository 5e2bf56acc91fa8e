import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from helpers import load, pca, pca_from_covariance

pytestmark = pytest.mark.filterwarnings("error")


def cloud(n=40, d=4, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, d)) @ rng.normal(size=(d, d)) + rng.normal(size=d)


def exact_variances(data):
    with mpmath.workdps(120):
        n = len(data)
        centred = (mpmath.eye(n) - mpmath.ones(n) / n) * mpmath.matrix(data.tolist())
        values = mpmath.eigsy(centred.T * centred / (n - 1), eigvals_only=True)
        return sorted(map(float, values), reverse=True)


def test_the_worked_covariance_matrix():
    result = pca_from_covariance([[0.021, 0.013], [0.013, 0.026]])
    assert_allclose(result.variances, [0.036738, 0.010262], atol=5e-7)
    assert_allclose(result.components[0], [0.636849, 0.770989], atol=5e-7)


def test_one_component_holds_nine_tenths_of_the_galaxies():
    result = pca(load("sdss_galaxies").filter(like="_mag"))
    assert result.names == ("u_mag", "g_mag", "r_mag", "i_mag", "z_mag")
    assert_allclose(result.explained, [0.918, 0.080, 0.0017, 0.0003, 0.0002], atol=5e-4)
    assert result.components_for(0.9) == 1
    assert "u_mag" in repr(result)


def test_the_quasars_need_two_and_their_summary_stands_for_the_catalogue(reference_data):
    summary = load("sdss_quasars_summary")
    result = pca_from_covariance(summary.filter(like="cov_"), mean=summary.mean_mag)
    assert_allclose(result.explained, [0.849, 0.129, 0.016, 0.004, 0.002], atol=5e-4)
    assert result.components_for(0.9) == 2
    bands = pd.read_csv(reference_data / "sdss_quasars.csv.gz")[[f"{b}_mag" for b in "ugriz"]]
    assert pca(bands).explained[0] == pytest.approx(0.898, abs=5e-4)
    clean = bands[(bands > 0).all(axis=1)].to_numpy()
    assert_allclose(pca(clean).transform(clean[:9]), result.transform(clean[:9]), atol=1e-4)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(("n", "d"), [(200, 5), (6, 6), (8, 30), (2, 3), (9, 1)])
def test_agrees_with_scikit_learn(n, d, standardize):
    data = cloud(n, d)
    scaled = StandardScaler().fit_transform(data) * (1 - 1 / n) ** 0.5 if standardize else data
    ours, peer = pca(data, standardize=standardize), PCA(svd_solver="full").fit(scaled)
    k = min(n - 1, d)
    assert_allclose(ours.variances, peer.explained_variance_, rtol=1e-9, atol=1e-20)
    assert_allclose(ours.explained, peer.explained_variance_ratio_, rtol=1e-9, atol=1e-20)
    assert_allclose(abs(ours.transform(data)[:, :k]), abs(peer.transform(scaled)[:, :k]), atol=1e-8)
    assert_allclose(ours.components @ ours.components.T, np.eye(min(n, d)), atol=1e-9)
    assert_allclose(ours.components.max(axis=1), abs(ours.components).max(axis=1))
    assert_allclose(ours.reconstruct(data, k), data, atol=1e-9)


@pytest.mark.parametrize("shape", [(60, 4), (5, 12)])
@pytest.mark.parametrize("side", [1.02, 0.98])
def test_a_variance_of_a_millionth_keeps_its_digits(shape, side):
    left, _, right = np.linalg.svd(cloud(*shape) - cloud(*shape).mean(axis=0), full_matrices=False)
    values = np.array([1, 0.3, 0.1, (side * 1e-6) ** 0.5])
    result = pca(left[:, :4] * values @ right[:4])
    assert_allclose(result.variances[:4], values**2 / (shape[0] - 1), rtol=2e-9)
    assert_allclose(abs(result.components[:4]), abs(right[:4]), atol=1e-9)


@pytest.mark.parametrize(
    "data",
    [
        cloud() + 1.7e12,
        cloud() * [1e-15, 1e15, 1, 1e-7],
        cloud()[:, :1] + 1e-6 * cloud(seed=1),
        (cloud() * 1e8).astype(np.int32),
        (cloud() + 1e4).astype(np.float32),
    ],
    ids=["far from the origin", "mixed units", "thin", "int32", "float32"],
)
def test_small_variances_agree_with_high_precision(data):
    assert_allclose(pca(data).variances, exact_variances(data), rtol=1e-8)


def test_a_covariance_matrix_in_mixed_units_keeps_its_small_variances():
    data = cloud() * [1e-15, 1e15, 1, 1e-7]
    assert_allclose(pca_from_covariance(np.cov(data.T)).variances, exact_variances(data), rtol=1e-8)


def test_dependent_and_constant_columns_have_no_variance_of_their_own():
    a, b = cloud(d=2).T
    data = np.column_stack([a, b, a - b, np.full(len(a), 0.1)])
    for result in pca(data), pca_from_covariance(np.cov(data.T)):
        assert (result.variances >= 0).all()
        assert result.explained[2:].sum() < 1e-14
        assert result.components_for(1.0) == 2


@given(st.integers(0, 999), st.integers(-15, 15), st.floats(-1e4, 1e4))
def test_units_origin_and_row_order_change_only_what_they_should(seed, power, origin):
    data, unit = cloud(seed=seed), 10.0**power
    before, after = pca(data), pca((data[::-1] + origin) * unit)
    assert_allclose(after.variances, before.variances * unit**2, rtol=1e-6)
    assert_allclose(after.components, before.components, atol=1e-7)
    mixed = pca(data * [unit, 1, 1 / unit, 3], standardize=True)
    assert_allclose(mixed.variances, np.linalg.eigvalsh(np.corrcoef(data.T))[::-1], atol=1e-12)


def test_what_reconstruction_loses_is_the_variance_left_out():
    data = cloud()
    result = pca(data)
    for k in range(4):
        lost = np.sum((data - result.reconstruct(data, k)) ** 2) / (len(data) - 1)
        assert lost == pytest.approx(result.variances[k:].sum())
    assert_allclose(result.reconstruct(data[3], 2), result.reconstruct(data, 2)[3])


def test_named_columns_go_by_name():
    table = pd.DataFrame(cloud(), columns=list("abcd"))
    scores = pca(table).transform(table.to_numpy())
    assert_allclose(pca(table).transform(table[list("dbca")]), scores)
    summary = pca_from_covariance(table.cov(), mean=table.mean()[::-1])
    assert summary.names == tuple("abcd")
    assert_allclose(summary.transform(table), scores, atol=1e-10)


def test_the_result_and_the_callers_array_are_independent():
    data = cloud()
    result = pca(data, standardize=True)
    assert_allclose(data, cloud())
    data[:] = 0
    assert_allclose(result.data, cloud())
    with pytest.raises(ValueError, match="read-only"):
        result.components[0, 0] = 1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: pca([[1, 2], [np.nan, 3]]), "data has 1 missing value .row 1"),
        (lambda: pca([[1, 2]]), "at least 2 rows"),
        (lambda: pca([[0.1, 2]] * 3), "Every column is constant"),
        (lambda: pca(pd.DataFrame({"a": [1, 2, 4], "b": 0.1}), standardize=True), "b is constant"),
        (lambda: pca(pd.DataFrame({"a": [1, 2], "b": ["u", "g"]})), "text"),
        (lambda: pca(cloud()).components_for(90), "such as 0.9"),
        (lambda: pca(cloud()).reconstruct(cloud(), 5), "from 0 to 4"),
        (lambda: pca(cloud()).transform(cloud(d=3)), "4 column"),
        (lambda: pca_from_covariance(cloud()), "square"),
        (lambda: pca_from_covariance([[1, 0.5], [0.2, 1]]), "not symmetric"),
        (lambda: pca_from_covariance([[1, 2], [2, 1]]), "negative variance"),
        (lambda: pca_from_covariance([[1, 0], [0, -1e-20]]), "negative variance"),
        (lambda: pca_from_covariance(np.eye(2), mean=[1, 2, 3]), "mean"),
    ],
)
def test_refusals_name_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
