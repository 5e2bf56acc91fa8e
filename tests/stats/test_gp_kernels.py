import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.gaussian_process import kernels as sk

from helpers.stats._numerics.gp.covariance import gaps_between
from helpers.stats.gp.kernels import RBF, Matern12, Matern32, Matern52, Periodic

SEASON, SK_SEASON = Periodic(0.8, 2, period=1.3), 4 * sk.ExpSineSquared(0.8, 1.3)
PAIRS = [  # ours, scikit-learn's, columns of x
    (RBF(0.7, 3), 9 * sk.RBF(0.7), 1),
    (RBF(0.7, 3), 9 * sk.RBF(0.7), 3),
    (RBF((0.7, 4), 3), 9 * sk.RBF([0.7, 4]), 2),
    (Matern12((2, 0.5), 3), 9 * sk.Matern([2, 0.5], nu=0.5), 2),
    (Matern32(2, 3), 9 * sk.Matern(2, nu=1.5), 2),
    (Matern52((2, 1), 3), 9 * sk.Matern([2, 1], nu=2.5), 2),
    (SEASON, SK_SEASON, 1),
    (RBF(5) + Matern32(2, 3) * SEASON, sk.RBF(5) + 9 * sk.Matern(2, nu=1.5) * SK_SEASON, 1),
]


@pytest.mark.parametrize(("ours", "theirs", "d"), PAIRS, ids=str)
def test_matrix_agrees_with_scikit_learn(ours, theirs, d):
    first, second = np.split(np.random.default_rng(1).uniform(0, 4, (12, d)), [5])
    np.testing.assert_allclose(ours(first, second), theirs(first, second), rtol=1e-12)
    np.testing.assert_allclose(ours(first), theirs(first), rtol=1e-12)
    assert ours.variance == pytest.approx(theirs(first)[0, 0])


@pytest.mark.parametrize(
    ("kernel", "d"), [*((k, d) for k, _, d in PAIRS), (Periodic((1, 2), period=3), 2)], ids=str
)
def test_derivatives_agree_with_differences(kernel, d):
    x = np.random.default_rng(2).uniform(0, 4, (6, d))
    values = np.array([h.value for h in kernel.hyperparameters()])
    derivatives = kernel.evaluate(gaps_between(x, x), derivatives=True)[1:]
    for step, derivative in zip(1e-6 * np.eye(len(values)), derivatives, strict=True):
        up, down = (kernel.with_values(iter(values * np.exp(s)))(x) for s in (step, -step))
        np.testing.assert_allclose(derivative, (up - down) / 2e-6, atol=1e-6)


@given(st.integers(0, 1000), st.integers(1, 4))
def test_matrices_are_covariances_in_any_dimension(seed, d):
    x = np.random.default_rng(seed).uniform(0, 5, (25, d))
    for kernel in (SEASON, Matern32() * SEASON + RBF(3)):
        assert np.linalg.eigvalsh(kernel(x)).min() > -1e-12


def test_prior_draws_have_the_kernel_as_covariance():
    kernel, x = RBF(2, 3), np.linspace(0, 5, 40)
    draws = kernel.sample(x, 20_000, rng=0)
    assert draws.shape == (20_000, 40)
    np.testing.assert_allclose(draws.T @ draws / len(draws), kernel(x), atol=0.3)
    np.testing.assert_allclose(kernel.sample(x, 2, rng=0), draws[:2], atol=1e-9)


def test_repr_can_be_pasted_back():
    kernel = (RBF((1, 2)) + Matern52(3, 4)) * Periodic(period=2)
    assert eval(repr(kernel)) == kernel


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: RBF(length=0), "length must be positive"),
        (lambda: RBF(length=(1, -2)), "length must be positive"),
        (lambda: RBF(amplitude=np.nan), "amplitude has 1 missing"),
        (lambda: RBF(amplitude=(1, 2)), "amplitude must be one number"),
        (lambda: Periodic(period=-1), "period must be positive"),
        (lambda: RBF((1, 2))([1, 2, 3]), "2 lengths for 1 columns"),
        (lambda: RBF()(np.ones((3, 2)), [1, 2]), "differ in columns"),
        (lambda: RBF()(np.arange(100_000)), "too large for memory"),
        (lambda: RBF().sample(np.arange(100_000), 1), "limit for a draw is 5,000"),
        (lambda: RBF().sample([1, 2], 0), "n must be a whole number"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_a_number_times_a_kernel_points_to_the_amplitude():
    for call in (lambda: 2 * RBF(), lambda: RBF() * 2, lambda: RBF() + 0.1):
        with pytest.raises(TypeError, match="amplitude"):
            call()
