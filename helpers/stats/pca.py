"""Principal components: the rotation that makes the covariance matrix diagonal, C = V D Vᵀ."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from ._numerics.arrays import Array
from ._numerics.principal_axes import SMALLEST_TRUSTED, centred, centred_products, singular_axes
from .display import ShownAsTable, Table
from .fitting.frozen import read_only


def pca(data: ArrayLike, *, standardize: bool = False) -> PrincipalComponents:
    """Find the perpendicular axes along which the data vary most.

    Parameters
    ----------
    data : (n, d) array or DataFrame
        One row per object. A DataFrame's column names are kept as `.names`.
    standardize : bool
        Divide each column by its standard deviation first. Do so when their units differ.

    Examples
    --------
    >>> result = pca([[0, 0], [3, 4], [6, 8]])
    >>> result.variances.round(6), result.components[0]
    (array([25.,  0.]), array([0.6, 0.8]))
    """
    table = inputs.matrix(data, "data")
    n, d = table.shape
    if n < 2:
        raise ValueError("data needs at least 2 rows to have a variance.")
    names = _names(data, d)

    if n > d:
        mean, XtX = centred_products(table)  # X is the table less its column means
        C = XtX / (n - 1)
        scale = _standard_deviations(C.diagonal(), names) if standardize else np.ones(d)
        variances, axes = np.linalg.eigh(C / np.outer(scale, scale))  # smallest first, in columns
        if variances[0] > SMALLEST_TRUSTED * variances[-1]:
            return _result(variances[::-1], axes.T[::-1], mean, scale, names, table)

    # Some variances are tiny or zero, and squaring X would lose their digits. The singular value
    # decomposition X = U S Vᵀ finds the same axes V without squaring, since C = V S² Vᵀ / (n − 1).
    mean, X = centred(table)
    scale = _standard_deviations(X.var(axis=0, ddof=1), names) if standardize else np.ones(d)
    singular_values, axes = singular_axes(X / scale)
    return _result(singular_values**2 / (n - 1), axes, mean, scale, names, table)


def pca_from_covariance(cov: ArrayLike, *, mean: ArrayLike | None = None) -> PrincipalComponents:
    """Find the principal components of a covariance (or correlation) matrix.

    Parameters
    ----------
    cov : (d, d) array or DataFrame
    mean : (d,) array, optional
        The centre for `transform` and `reconstruct`; zero by default.

    Examples
    --------
    >>> pca_from_covariance([[0.021, 0.013], [0.013, 0.026]]).variances.round(6)
    array([0.036738, 0.010262])
    """
    matrix = inputs.matrix(cov, "cov")
    d = matrix.shape[1]
    if len(matrix) != d:
        raise ValueError(f"cov must be square, but has shape {matrix.shape}. For data, use pca.")
    # Judge it as a correlation matrix, so that a column in small units is checked too.
    sd = np.sqrt(np.abs(matrix.diagonal()))
    unitless = matrix / np.outer(*[np.where(sd > 0, sd, 1.0)] * 2)
    if np.abs(unitless - unitless.T).max() > 1e-6:
        raise ValueError("cov is not symmetric, so it is not a covariance matrix.")
    variances, axes = np.linalg.eigh(unitless)
    if variances[0] < -1e-6 * d:
        raise ValueError("cov is not a covariance matrix: it gives a negative variance.")
    values, axes = singular_axes((axes * np.sqrt(variances.clip(0))).T * sd)
    centre = np.zeros(d) if mean is None else inputs.per_point(mean, "mean", d)
    names = _names(cov, d)
    labels = list(map(str, getattr(mean, "keys", tuple)()))
    if sorted(labels) == sorted(set(names)):  # a Series goes by name, in whatever order
        centre = centre[[labels.index(name) for name in names]]
    return _result(values**2, axes, centre, np.ones(d), names, None)


@dataclass(frozen=True, repr=False, eq=False)
class PrincipalComponents(ShownAsTable):
    """The result of a PCA: k = min(n, d) components, the one with most variance first."""

    variances: Array  # (k,), with divisor n - 1
    explained: Array  # (k,), each component's share of the total variance
    components: Array  # (k, d), a unit vector per row, with its largest entry positive
    mean: Array  # (d,)
    scale: Array  # (d,), what each column was divided by: 1 unless standardised
    names: tuple[str, ...]  # of the columns; x1, x2, … if they came without any
    data: Array | None  # (n, d) as given; None from a covariance matrix

    def transform(self, data: ArrayLike) -> Array:
        """Each row's coordinates along the components, (m, k). Named columns go by name."""
        named = self.names if self.names != _names(None, len(self.names)) else None
        rows = inputs.new_points(data, self.components, named)
        scores = (rows - self.mean) / self.scale @ self.components.T
        return scores[0] if np.ndim(data) == 1 and len(self.mean) > 1 else scores

    def reconstruct(self, data: ArrayLike, k: int) -> Array:
        """The rows rebuilt from their first k components, (m, d), in the original units."""
        k = inputs.whole_number(k, "k", 0, len(self.variances))
        return self.transform(data)[..., :k] @ self.components[:k] * self.scale + self.mean

    def components_for(self, share: float) -> int:
        """The fewest components that together hold this share of the variance, such as 0.9."""
        share = inputs.number(share, "share")
        if not 0 < share <= 1:
            raise ValueError(f"share must lie between 0 and 1, such as 0.9, not {share:g}.")
        return int(np.searchsorted(self.explained.cumsum()[:-1], share - 1e-12)) + 1

    def _table(self) -> Table:
        shown = self.names if len(self.names) <= 8 else ()
        totals = self.explained.cumsum()
        rows = []
        for i, variance in enumerate(self.variances[:10]):
            shares = f"{self.explained[i]:.4f}", f"{totals[i]:.4f}"
            loadings = [f"{entry:z.3f}" for entry in self.components[i, : len(shown)]]
            rows.append((f"PC{i + 1}", f"{variance:.4g}", *shares, *loadings))
        note = f"The first 10 of {len(totals)} components" if len(totals) > 10 else ""
        header = ("component", "variance", "share", "running total", *shown)
        return Table("Principal components", header, rows, note)


def _names(table: object, d: int) -> tuple[str, ...]:
    return inputs.column_names(table) or tuple([f"x{j}" for j in range(1, d + 1)])


def _standard_deviations(variances: Array, names: tuple[str, ...]) -> Array:
    if not variances.all():
        constant = names[variances.argmin()]
        raise ValueError(f"Column {constant} is constant, so it cannot be standardised.")
    return np.sqrt(variances)


def _result(
    variances: Array,
    axes: Array,
    mean: Array,
    scale: Array,
    names: tuple[str, ...],
    data: Array | None,
) -> PrincipalComponents:
    if not variances.any():
        raise ValueError("Every column is constant, so there is no variance to share out.")
    # An axis and its reverse are equally right. Of entries that tie, the first is made positive.
    sizes = np.abs(axes)
    largest = (sizes >= (1 - 1e-12) * sizes.max(axis=1, keepdims=True)).argmax(axis=1)
    axes = axes * np.sign(axes[np.arange(len(axes)), largest])[:, None] + 0.0
    explained = variances / variances.sum()
    for array in variances, explained, axes, mean, scale, data:
        read_only(array)
    return PrincipalComponents(variances, explained, axes, mean, scale, names, data)
