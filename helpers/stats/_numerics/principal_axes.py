"""A covariance matrix in one pass, and its eigenvectors without squaring the data."""

from __future__ import annotations

import numpy as np

from .arrays import Array, qr_triangle

# An eigenvalue of XᵀX that is this share of the largest still has about ten correct digits.
SMALLEST_TRUSTED = 1e-6


def centred(table: Array) -> tuple[Array, Array]:
    """The column means, and the table less those means."""
    # Subtracting one row first is exact far from the origin, and leaves a constant column at 0.
    moved = table - table[0]
    shift = moved.mean(axis=0)
    moved -= shift
    return table[0] + shift, moved


def centred_products(table: Array) -> tuple[Array, Array]:
    """The column means, and XᵀX for the centred table X, which is never built whole."""
    n, d = table.shape
    origin = centred(table[:: n // 64 + 1])[0]  # near enough to the mean to lose no digits
    rows = min(n, max(32_768 // d, 4 * d))  # a block that stays in the processor's cache
    origins, ones = np.empty_like(table[:rows]), np.ones(rows)
    origins[:] = origin  # subtracting a short row from each of many is slow
    sums, products = np.zeros(d), np.zeros((d, d))
    for start in range(0, n, rows):
        block = table[start : start + rows] - origins[: n - start]
        sums += ones[: n - start] @ block
        products += block.T @ block
    return origin + sums / n, products - np.outer(sums, sums / n)


def singular_axes(matrix: Array) -> tuple[Array, Array]:
    """s and Vᵀ of matrix = U diag(s) Vᵀ, largest first. Small values keep their digits."""
    # With the largest columns first, a column in tiny units keeps its digits.
    order = np.argsort(-np.einsum("ij,ij->j", matrix, matrix))
    ordered = matrix[:, order]
    if len(ordered) > ordered.shape[1]:
        ordered = qr_triangle(ordered)
    axes, values, _ = np.linalg.svd(ordered.T, full_matrices=False)
    return np.abs(values), axes.T[:, np.argsort(order)]
