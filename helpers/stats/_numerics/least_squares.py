"""X = QR for a design matrix X, found a block of rows at a time, so that X is never held whole."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from .arrays import EPSILON, Array, qr_triangle, row_blocks, row_products
from .bases import Basis, design_matrix, near_mean
from .refinement import refine, tolerance

# Cholesky's error grows with the variance inflation factor itself, and Householder's only with its
# square root. Up to here Cholesky's R still has 13 digits.
MAX_INFLATION = 300.0


class QR(NamedTuple):
    r_inverse: Array
    qty: Array  # Qᵀy
    y_length: float
    inflation: float  # the most that the columns' collinearity multiplies a variance by


class DependentColumns(ValueError):
    """Its argument lists columns that follow from each other. One alone is constant."""


class Design:
    """The columns of a basis, and y less a `level` near its mean, each weighted by its errors.

    `cov_root` is the Cholesky factor of y's covariance matrix, where its errors are correlated.
    """

    def __init__(
        self,
        basis: Basis,
        x: Array,
        y: Array,
        weights: Array | None = None,
        cov_root: Array | None = None,
        level: float | None = None,
    ) -> None:
        self.basis, self.x, self.y, self.weights, self.cov_root = basis, x, y, weights, cov_root
        self.level = float(near_mean(y, weights)) * basis.intercept if level is None else level

    def qr(self, penalties: Array | float = 0.0) -> QR:
        """By the quickest accurate method. `penalties` adds to the diagonal of XᵀX."""
        ridge = np.zeros(self.basis.size + 1)
        ridge[:-1] = penalties
        if self.basis.size > 2 or len(self.y) > 1000:  # a first small line need not load SciPy
            gram = sum(map(row_products, self._blocks()), np.diag(ridge))
            if qr := by_cholesky(gram):
                return qr
        triangle: Any = np.diag(np.sqrt(ridge))
        for block in self._blocks():
            triangle = qr_triangle(np.hstack([block, triangle.T]).T)
        lengths = np.linalg.norm(triangle, axis=0)
        _refuse_dependent(self.basis, triangle[:-1, :-1], lengths[:-1])
        inverse: Any = np.linalg.inv(triangle[:-1, :-1])
        inflation = float(np.max(np.vecdot(inverse, inverse) * lengths[:-1] ** 2))
        return QR(inverse, triangle[:-1, -1], float(lengths[-1]), inflation)

    def refined(self, qr: QR, solution: Array) -> tuple[Array, Array, float]:
        """The coefficients of the basis, those of 1, x, …, and the residuals' sum of squares."""
        n, length, rss = len(self.y), qr.y_length, self.residual_squares(solution, qr)
        coefficients, conversion = solution.copy(), self.basis.conversion()
        coefficients[0] += self.level
        params = conversion.dot(coefficients)

        # Rounding acts like a little noise in y. If that costs too many digits, win them back.
        offset = abs(self.level) * math.sqrt(n if self.weights is None else self.weights.sum())
        noise = EPSILON * (math.sqrt(qr.inflation) * length + offset) / tolerance(n)
        sensitivity = abs(conversion).dot(np.sqrt(np.vecdot(qr.r_inverse, qr.r_inverse)))
        loses_digits = noise**2 > n * rss or (noise * sensitivity > abs(params)).any()
        if loses_digits and self.cov_root is None:
            coefficients, params, rss = refine(
                self.basis, self.x, self.y, self.weights, qr.r_inverse, coefficients
            )
        if math.sqrt(rss) <= EPSILON * (offset / 2 + 2 * length):
            rss = 0.0  # residuals no larger than the rounding of y itself: a perfect fit
        return coefficients, params, rss

    def residual_squares(self, solution: Array, qr: QR | None, penalty: float = 0.0) -> float:
        """`penalty` is what the solution paid, if `qr` had penalties."""
        if qr:  # Pythagoras gives the sum, unless the subtraction loses too many digits
            rss = qr.y_length**2 - float(qr.qty.dot(qr.qty)) - penalty
            if rss > 1e-3 * qr.inflation * qr.y_length**2:
                return rss
        residuals = (block[-1] - solution.dot(block[:-1]) for block in self._blocks())
        return float(sum(part.dot(part) for part in residuals))

    def _blocks(self) -> Iterator[Array]:
        """Weighted rows of [X | y], transposed."""
        if self.cov_root is not None:
            from scipy.linalg import solve_triangular

            whole = np.column_stack([design_matrix(self.basis, self.x), self.y - self.level])
            yield solve_triangular(self.cov_root, whole, lower=True).T
            return
        for rows in row_blocks(len(self.y)):
            block = np.empty((self.basis.size + 1, len(self.y[rows])))
            self.basis.fill(block[:-1], self.x[rows])
            np.subtract(self.y[rows], self.level, block[-1])
            if self.weights is not None:
                block *= np.sqrt(self.weights[rows])
            yield block


def ridge_by_rows(design: Design, penalty: float, scales: Array) -> tuple[Array, float] | None:
    """The ridge solution as Zᵀ(ZZᵀ + λI)⁻¹y, and the hat matrix's trace; None if inaccurate.

    This is quicker when Z, the centred and scaled columns, has more columns than rows.
    """
    z, y = design.x - design.basis.centre, design.y - design.level
    z -= (offset := z.mean(axis=0))
    z /= scales
    products = z @ z.T
    root = _inverse_root(products + penalty * np.eye(len(y)))
    if root is None or penalty < 1e-7 * products.trace():
        return None
    slopes = root @ ((y - y.mean()) @ root) @ z / scales
    trace = 1 + len(y) - penalty * float(np.vdot(root.T, root.T))
    return np.append(y.mean() - offset @ slopes, slopes), trace


def _inverse_root(matrix: Array) -> Array | None:
    """R⁻¹, where matrix = RᵀR; None if it is not positive definite."""
    from scipy.linalg.lapack import dpotrf, dtrtri

    r, failed = dpotrf(matrix)
    return None if failed else dtrtri(r)[0]


def by_cholesky(gram: Array) -> QR | None:
    """From XᵀX = RᵀR; None if the columns are too much alike for that to be accurate."""
    inverse = _inverse_root(gram[:-1, :-1])
    if inverse is None:
        return None
    inflation = float((np.vecdot(inverse, inverse) * gram.diagonal()[:-1]).max())
    if not inflation <= MAX_INFLATION:
        return None
    return QR(inverse, gram[-1, :-1].dot(inverse), math.sqrt(gram[-1, -1]), inflation)


def _refuse_dependent(basis: Basis, r: Array, lengths: Array) -> None:
    """Refuse if some combination of the columns is no larger than their rounding errors."""
    rounding = 1e-13 * lengths
    if basis.intercept and np.ndim(basis.centre):  # each was rounded before it was centred
        rounding[1:] += 1e-15 * lengths[0] * abs(basis.centre)
    rounding[lengths == 0] = 1
    _, sizes, directions = np.linalg.svd(r / rounding)
    if sizes[-1] > 1:
        return
    first = int(basis.intercept)
    spread = np.linalg.norm(r[first:], axis=0)
    for k in range(first, len(r)):
        if spread[k] <= rounding[k]:
            raise DependentColumns([k])
    part = abs(directions[-1]) * spread / rounding
    raise DependentColumns(np.flatnonzero(part > 1e-4 * part.max()).tolist())
