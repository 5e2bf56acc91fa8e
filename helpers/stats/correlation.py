"""Pearson's correlation coefficient, with its interval and tests."""

from __future__ import annotations

import math
from dataclasses import dataclass

from numpy.typing import ArrayLike

from . import inputs
from ._numerics.sums import centred_sums
from .display import ShownAsTable, Table
from .measurements import measurements
from .rounding import format_pvalue
from .significance import Significance, critical_value, t_test


def correlation(x: ArrayLike, y: ArrayLike) -> Correlation:
    """How closely x and y follow a straight line: r = cov(x, y) / (sd(x) sd(y)).

    Parameters
    ----------
    x, y : (n,) arrays
        Neither may be constant.

    Examples
    --------
    >>> round(correlation([1, 2, 3, 4, 5], [2, 1, 4, 3, 5]).r, 3)
    0.8
    """
    data = measurements(x, y)
    inputs.varies(data.x, "x", "its correlation is undefined")
    inputs.varies(data.y, "y", "its correlation is undefined")
    sums = centred_sums(data.x, data.y)
    r = sums.xy / math.sqrt(sums.xx) / math.sqrt(sums.yy)
    return Correlation(r if abs(r) < 1 - 5e-16 else math.copysign(1, r), len(data.x))


@dataclass(frozen=True, repr=False)
class Correlation(ShownAsTable):
    """The correlation `r` of `n` pairs. Intervals and tests assume a Gaussian cloud."""

    r: float
    n: int

    def confint(self, level: float = 0.95) -> tuple[float, float]:
        """Fisher's interval (low, high) for the true correlation ρ; NaN below four points."""
        margin = critical_value(level, math.inf) * self._z_err
        return math.tanh(self._z - margin), math.tanh(self._z + margin)

    def test(self, rho: float = 0.0) -> Significance:
        """Two-sided test that ρ equals `rho`: the exact t test for 0, and otherwise Fisher's z."""
        rho = inputs.number(rho, "rho")
        if not -1 < rho < 1:
            raise ValueError(f"rho must lie between -1 and 1, not {rho:g}.")
        if rho != 0:
            return t_test(f"rho = {rho:g}", self._z - math.atanh(rho), self._z_err, math.inf)
        dof = self.n - 2
        error = math.sqrt((1 - self.r) * (1 + self.r) / dof) if dof else math.nan
        return t_test("rho = 0", self.r, error, dof)

    @property
    def _z(self) -> float:
        """Fisher's z, whose distribution is nearly normal."""
        return math.atanh(self.r) if abs(self.r) < 1 else self.r * math.inf

    @property
    def _z_err(self) -> float:
        return 1 / math.sqrt(self.n - 3) if self.n > 3 else math.nan

    def _table(self) -> Table:
        places = 3 if abs(self.r) < 0.99 else 4 if abs(self.r) < 0.999 else 6
        r, low, high = (f"{round(v, places) + 0.0:.{places}f}" for v in (self.r, *self.confint()))
        interval = f"{low} to {high}" if self.n > 3 else ""
        row = ("r", r, interval, format_pvalue(self.test().pvalue) if self.n > 2 else "")
        header = ("", "value", "95% interval", "p-value of rho = 0")
        return Table("Correlation", header, [row], f"{self.n} points")
