"""The checked arguments of a fit: the points, and what is known of their errors."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from ._numerics.arrays import Array

MAX_CORRELATED = 10_000  # points with a full covariance matrix


class Data(NamedTuple):
    """Checked measurements. x is (n,) or (n, d); the other arrays are (n,), or None."""

    x: Array
    y: Array
    y_err: Array | None = None  # with correlated errors, the root of their covariance's diagonal
    weights: Array | None = None
    y_cov_root: Array | None = None  # (n, n): the Cholesky factor of y_cov
    x_err: Array | None = None
    xy_corr: Array | None = None
    exposure: Array | None = None
    x_label: str = "x"
    y_label: str = "y"
    columns: tuple[str, ...] | None = None  # the names of x's columns, if it came with any

    def precision(self) -> Array | None:
        """Each point's weight in a sum of squares, or None if all count alike."""
        return self.weights if self.y_err is None else 1 / self.y_err**2

    def whiten(self, values: Array) -> Array:
        """Residuals, or rows of a design matrix, made independent and equally precise."""
        if self.y_cov_root is not None:
            from scipy.linalg import solve_triangular

            return solve_triangular(self.y_cov_root, values, lower=True, check_finite=False)
        if self.y_err is not None:
            return (values.T / self.y_err).T
        return values if self.weights is None else (values.T * np.sqrt(self.weights)).T

    def error_covariances(self) -> tuple[Array, Array, Array]:
        """σx², σy² and σxy, of points that have errors in both coordinates."""
        assert self.x_err is not None and self.y_err is not None and self.xy_corr is not None
        return self.x_err**2, self.y_err**2, self.xy_corr * self.x_err * self.y_err

    def noise_variance(self, rss: float, dof: float) -> float:
        """That of a point of weight 1: s² = RSS / dof, or 1 where the errors are known."""
        if self.y_err is not None:
            return 1.0
        return rss / dof if dof > 0 else np.nan

    def options(self, rows: Array) -> dict[str, Any]:
        """The keywords with which to fit these rows alone."""
        if self.y_cov_root is not None:
            return {"y_cov": self.y_cov_root[rows] @ self.y_cov_root[rows].T}
        names = "y_err", "weights", "x_err", "xy_corr", "exposure"
        return {name: value[rows] for name in names if (value := getattr(self, name)) is not None}


def measurements(
    x: ArrayLike,
    y: ArrayLike,
    y_err: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    y_cov: ArrayLike | None = None,
    *,
    x_name: str = "x",
    several: bool = False,
) -> Data:
    """Check the arguments of a fit. With `several`, x may have more than one column."""
    xs = inputs.points(x, x_name) if several else inputs.vector(x, x_name)
    ys, sigma, relative, root = inputs.vector(y, "y"), None, None, None
    if y_err is not None and weights is not None:
        raise ValueError("Give y_err (known errors) or weights (relative ones), not both.")
    if y_cov is not None:
        if y_err is not None or weights is not None:
            raise ValueError("y_cov holds the errors already, so give no y_err or weights.")
        root = _covariance_root(y_cov, len(ys))
        sigma = np.linalg.norm(root, axis=1)
    if y_err is not None:
        sigma = inputs.errors(y_err, "y_err", len(ys))
    if weights is not None:
        relative = inputs.errors(weights, "weights", len(ys))
    inputs.same_rows(**{x_name: x}, y=y, y_err=y_err, weights=weights, y_cov=y_cov)
    x_label, y_label, columns = inputs.label(x, "x"), inputs.label(y, "y"), inputs.column_names(x)
    return Data(xs, ys, sigma, relative, root, x_label=x_label, y_label=y_label, columns=columns)


def _covariance_root(y_cov: ArrayLike, n: int) -> Array:
    if n > MAX_CORRELATED:
        raise ValueError(f"y_cov is too large: the limit is {MAX_CORRELATED:,} points, not {n:,}.")
    cov = inputs.numbers(y_cov, "y_cov", copy=False)
    if cov.shape != (n, n):
        raise ValueError(f"y_cov must have shape ({n}, {n}), not {cov.shape}. For SDs, use y_err.")
    sd = np.sqrt(abs(cov.diagonal()))
    if (abs(cov - cov.T) > 1e-5 * np.outer(sd, sd)).any():
        raise ValueError("y_cov must be symmetric, as every covariance matrix is.")
    try:
        root = np.linalg.cholesky(cov)
        if (root.diagonal() > 1e-7 * sd).all():
            return root.astype(float, copy=False)
    except np.linalg.LinAlgError:
        pass
    raise ValueError(
        "y_cov is not positive definite: some combination of the points would have no error. "
        "Does its diagonal include each point's own variance?"
    )
