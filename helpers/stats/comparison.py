"""Do two independent samples share a line?"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ._numerics.arrays import Array
from .display import ShownAsTable, Table
from .fitting.lines import LineFit
from .significance import Significance, critical_value, t_test


@dataclass(frozen=True, repr=False)
class LineComparison(ShownAsTable):
    """Three tests, each with `.statistic` and `.pvalue`. Differences are first minus second."""

    slope: Significance
    intercept: Significance
    same_line: Significance

    def _table(self) -> Table:
        tests = (self.slope, self.intercept, self.same_line)
        rows = [test._row() for test in tests if not math.isnan(test.statistic)]
        return Table("Comparison of two lines", ("hypothesis", "statistic", "p-value"), rows)


def compare_lines(
    first: LineFit, second: LineFit, *, equal_scatter: bool = False
) -> LineComparison:
    """Test whether lines fitted to independent samples have the same slope, intercept, or both.

    Parameters
    ----------
    first, second : results of `fit_line`, or of another line fit
    equal_scatter : bool
        By default each sample keeps its own scatter, as in Welch's t test. True pools the two,
        as in the analysis of covariance and Chow's test; that misleads if the scatters differ.

    Examples
    --------
    >>> from helpers import fit_line
    >>> x = [1, 2, 3, 4]
    >>> tests = compare_lines(fit_line(x, [1, 2, 3, 5]), fit_line(x, [2, 6, 9, 12]))
    >>> round(tests.slope.statistic, 2), round(tests.slope.pvalue, 4)
    (-8.16, 0.0012)
    """
    from scipy.special import chdtrc, fdtrc

    fits = (first, second)
    if not all(isinstance(fit, LineFit) for fit in fits):
        raise ValueError("compare_lines takes two fitted lines, such as fit_line(x, y) returns.")
    free = "intercept" in first.names
    if free != ("intercept" in second.names):
        raise ValueError("Only one line has an intercept. Fit both with one, or both without.")
    if equal_scatter:
        rescale = _pooling(first, second)
    else:
        rescale = _widening(first, second), _widening(second, first)

    def combine(parts: list[Array]) -> tuple[Array, float]:
        """The covariance of a difference, and its degrees of freedom by Satterthwaite's rule."""
        cov = parts[0] + parts[1]
        if equal_scatter or not 0 < np.linalg.det(cov) < math.inf:
            return cov, first._t_dof + second._t_dof
        shares = [np.trace(np.linalg.solve(cov, part)) / len(cov) for part in parts]
        inverse = sum(share**2 / fit._t_dof for share, fit in zip(shares, fits, strict=True))
        return cov, 1 / inverse if inverse else math.inf

    def equal(name: str) -> Significance:
        errors = [getattr(fit, f"{name}_err") for fit in fits]
        cov, dof = combine([np.array([[k * e**2]]) for k, e in zip(rescale, errors, strict=True)])
        difference = getattr(first, name) - getattr(second, name)
        return t_test(f"same {name}", difference, math.sqrt(cov.item()), dof)

    # Two lines are the same if they agree at both ends of the data; through the origin, at one.
    x = np.concatenate([first.x, second.x])
    ends = np.array([x.min(), x.max()] if free else [abs(x).max()])
    gap = first.predict(ends) - second.predict(ends)
    with np.errstate(invalid="ignore"):  # an error may be NaN
        slope, intercept = equal("slope"), equal("intercept")
        roots = [fit._error_parts(fit.model.at(ends)) for fit in fits]
        cov, dof = combine([k * s @ s.T for k, s in zip(rescale, roots, strict=True)])
        if np.linalg.det(cov) > 0:
            f = float(gap @ np.linalg.solve(cov, gap)) / len(gap)
        else:
            f = math.inf if gap.any() and not cov.any() else math.nan
    pvalue = chdtrc(len(gap), f * len(gap)) if dof == math.inf else fdtrc(len(gap), dof, f)
    return LineComparison(slope, intercept, Significance("same line", "F", f, float(pvalue)))


def _widening(fit: LineFit, other: LineFit) -> float:
    """What a mixture's covariance is multiplied by, to match its intervals on the other's side."""
    if not fit._is_profiled:
        return 1.0
    low, high = fit.confint().T
    margins = np.where(other.params[:2] > fit.params, high - fit.params, fit.params - low)
    return float(np.max(margins / fit.errors) / critical_value(0.95, fit._t_dof)) ** 2


def _pooling(first: LineFit, second: LineFit) -> tuple[float, float]:
    """What each covariance is multiplied by, when the pooled scatter replaces its own."""
    for fit in first, second:
        if fit.y_err is not None or fit.original or not fit.is_least_squares:
            raise ValueError("equal_scatter needs least-squares lines, without y_err or sandwich.")
    if not (first.noise_variance > 0 and second.noise_variance > 0):
        raise ValueError("equal_scatter needs some scatter about each line.")
    pooled = (first.rss + second.rss) / (first.dof + second.dof)
    return pooled / first.noise_variance, pooled / second.noise_variance
