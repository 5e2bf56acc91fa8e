"""The Cholesky factor in as many digits as it takes, for a few points with almost no noise.

With a long length scale or nearly repeated x, the answer lies in differences between entries of K
that floats round away. The usual cure, adding jitter to the diagonal, gives a different answer.
"""

from __future__ import annotations

from collections.abc import Callable
from decimal import Context, Decimal, localcontext
from typing import Any

import numpy as np

from ..arrays import Array
from .covariance import Covariance
from .dense import Dense, Products

_decimals: Callable[[Any], Array] = np.frompyfunc(Decimal, 1, 1)


class Precise(Dense):
    """Does what `Dense` does, apart from the derivatives, on arrays of Decimals."""

    def __init__(self, kernel: Covariance, x: Array, noise: Array) -> None:
        self.kernel = kernel.with_values(
            iter(_decimals([h.value for h in kernel.hyperparameters()]))
        )
        self.x, self.noise = _decimals(x), noise
        for digits in (60, 120, 240, 480):
            self.context = Context(prec=digits)
            with localcontext(self.context):
                if self._cholesky(digits):
                    return
        raise np.linalg.LinAlgError("The covariance matrix is singular.")

    def _cholesky(self, digits: int) -> bool:
        matrix = self.kernel.matrix(self.x, self.x) + np.diag(_decimals(self.noise))
        self.factor = factor = np.zeros_like(matrix)
        for j in range(len(matrix)):
            column = matrix[j:, j] - factor[j:, :j] @ factor[j, :j]
            if column[0] <= matrix[j, j].scaleb(-digits // 2):  # keep half of the digits in hand
                return False
            factor[j:, j] = column / column[0].sqrt()
        self.log_det = 2 * float(sum(pivot.ln() for pivot in factor.diagonal()))
        return True

    def _whiten(self, columns: Array) -> Array:
        white = _decimals(columns)
        for i, row in enumerate(self.factor):
            white[i] = (white[i] - row[:i] @ white[:i]) / row[i]
        return white

    def quadratic_form(self, columns: Array) -> Array:
        with localcontext(self.context):
            return super().quadratic_form(columns).astype(float)

    def products(self, r: Array, new: Array, joint: bool = False) -> Products:
        with localcontext(self.context):
            terms = super().products(r, _decimals(new), joint)
        return terms._replace(k_Cinv_r=terms.k_Cinv_r.astype(float))
