"""The result of every fit: parameters, errors, intervals and tests."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from .. import inputs
from .._numerics import profile
from .._numerics.arrays import Array, qr_triangle
from .._numerics.newton import Likelihood, Quadratic
from ..display import ShownAsTable, Table
from ..significance import Significance, critical_value, t_test
from . import resampling, summary
from .diagnostics import FittedData
from .estimate import Estimate, derived, likelihood_t
from .frozen import frozen, read_only
from .models import LinearModel, Quantity


@frozen
class Fit(FittedData, ShownAsTable):
    """A fitted model. It cannot be changed, and works out each figure when first asked.

    With known errors (`y_err`), parameter errors follow from them alone and intervals are normal.
    Otherwise the noise is estimated from the residuals, and intervals use t. For a curve they
    follow the likelihood itself, so they may be lopsided or open. A figure that has no meaning
    for a fit is NaN.
    """

    title: str
    names: tuple[str, ...]  #: Those of the fitted parameters.
    refit: Callable[..., Fit]  # the same method, to call on other rows
    # The covariance of the working parameters is root @ root.T. A costly root comes as a function.
    cov_root: Array | Callable[[], Array]
    interval_dof: float | None = None  # of t, if it is not the usual one
    likelihood: Likelihood | None = None  # if it is not a Gaussian with that covariance
    fixed: Mapping[str, float] | None = None  # parameters that were not fitted
    original: Fit | None = None  # after `sandwich`, the fit with the usual errors

    is_least_squares: ClassVar[bool] = True  # perhaps reweighted, as for counts
    is_linear: ClassVar[bool] = True  # whether a linear model gives y itself
    interval_name: ClassVar[str] = "95% interval"

    @property
    def params(self) -> Array:
        """The fitted parameters, (p,), in the order of `names`."""
        return read_only(self.model.params)

    @cached_property
    def errors(self) -> Array:
        """Their standard errors, (p,)."""
        return read_only(self._errors(self.model.reported()))

    @cached_property
    def cov(self) -> Array:
        """Their covariance matrix, (p, p)."""
        with np.errstate(over="ignore", invalid="ignore"):
            parts = self._error_parts(self.model.reported())
            return read_only(parts @ parts.T)

    def __getitem__(self, name: str) -> Estimate:
        """A parameter by name: `fit["slope"]` has `.value`, `.error` and `.confint(level)`."""
        if name not in self.names:
            raise KeyError(self._no_such_parameter(name))
        i = self.names.index(name)
        return self._estimate(self.model.reported().only(i), self.params[i])

    def __contains__(self, name: str) -> bool:
        return name in self.names

    __iter__ = None  # or `a, b = fit` would look for a parameter named 0

    def derive(self, function: Callable[..., float]) -> Estimate:
        """A quantity that follows from the parameters, which the function takes by name.

        Its error is propagated, with their correlations. Its interval holds every value that the
        allowed parameters give, so it stays right for a ratio too.

        Examples
        --------
        >>> from helpers import fit_line
        >>> fit = fit_line([1, 2, 3, 4, 5], [-3.1, -0.9, 1.2, 2.8, 5.1])
        >>> fit.derive(lambda intercept, slope: -intercept / slope)
        2.493 ± 0.045
        """
        working, reported = self.model.working, self.model.reported()
        usable = np.isfinite(self._root).all() and np.linalg.slogdet(self._root).sign
        steps = 1e-3 * self._root.T if usable else np.diag(1e-6 * abs(working) + 1e-100)
        quantity = derived(function, self.names, self.fixed or {}, reported, steps)
        with np.errstate(all="ignore"):
            value = quantity.values(working).item()
            if not math.isfinite(value):
                raise ValueError(f"The function gives {value} at the fitted parameters.")
            return self._estimate(quantity, value)

    def confint(self, level: float = 0.95) -> Array:
        """Confidence intervals, (p, 2): a row of (low, high) for each parameter."""
        t = critical_value(level, self._t_dof)
        return np.column_stack(self._limits(self.model.reported(), self.params, t))

    def to_frame(self, level: float = 0.95) -> Any:
        """A DataFrame with a row for each parameter, and the columns value, error, low and high."""
        return summary.frame(self.names, np.c_[self.params, self.errors, self.confint(level)])

    def test(self, name: str, value: float = 0.0) -> Significance:
        """Two-sided test that the named parameter equals `value`: `.statistic` and `.pvalue`."""
        if name not in self.names:
            raise ValueError(self._no_such_parameter(name))
        estimate, value = self[name], inputs.number(value, "value")
        difference, error = estimate.value - value, estimate.error
        if error == 0 and abs(difference) <= 1e-14 * abs(value):
            difference = 0.0  # rounding alone must not make a perfect fit reject its own value
        elif self._is_profiled and error > 0:
            difference, error = likelihood_t(estimate.limits, estimate.value, value), 1.0
        return t_test(f"{name} = {value:g}", difference, error, self._t_dof)

    def predict(self, x: ArrayLike) -> Any:
        """The fitted function at x: a number for one point, an (m,) array for m."""
        return self._shaped(x, self._function(self._points(x)))

    def confidence_band(self, x: ArrayLike, level: float = 0.95) -> tuple[Any, Any]:
        """(low, high) for the true *function* at each x. New points scatter more widely."""
        low, high = self._band(self._points(x), critical_value(level, self._t_dof))
        return self._shaped(x, low), self._shaped(x, high)

    def prediction_interval(
        self,
        x: ArrayLike,
        level: float = 0.95,
        *,
        y_err: ArrayLike | None = None,
        weight: ArrayLike | None = None,
    ) -> tuple[Any, Any]:
        """(low, high) for a *new measurement* at each x, whose error is independent of the others.

        If the fitted points had unequal errors or weights, give the new one's `y_err` or `weight`.
        """
        if self.original:
            raise ValueError("Sandwich errors do not say how widely a new measurement scatters.")
        known = self.y_err is not None
        name, given = ("y_err", y_err) if known else ("weight", weight)
        if (weight if known else y_err) is not None:
            had = "known errors" if known else "no known errors"
            raise ValueError(f"This fit had {had}, so describe the new measurement by {name}=.")
        given = self._of_new_points(x, name, given, self.y_err if known else self._weights)
        given = inputs.errors(given, name, len(given), allow_zero=known)
        points, t = self._points(x), critical_value(level, self._t_dof)
        sd = given if known else np.sqrt(self.noise_variance / given)
        scatter = critical_value(level, self._noise_dof) * sd
        middle, (low, high) = self._function(points), self._band(points, t)
        below, above = np.hypot(middle - low, scatter), np.hypot(high - middle, scatter)
        return self._shaped(x, middle - below), self._shaped(x, middle + above)

    def sandwich(self) -> Self:
        """The same fit with HC3 errors, for points whose scatter differs by unknown amounts.

        Each point's own residual, divided by 1 - leverage, stands in for its error. A curve's
        intervals still follow its likelihood, but t is multiplied by HC3 error / usual error.
        """
        if not self.is_least_squares or self.data.y_cov_root is not None:
            raise ValueError("Sandwich errors are for least squares with independent points.")
        if (self.leverage == 1).any():
            raise ValueError("A point has a leverage of 1, so its scatter cannot be measured.")
        q, r = np.linalg.qr(self._whiten(self._jacobian()))
        own_errors = self._whiten(self.residuals) / (1 - self.leverage)
        root = np.linalg.solve(r, qr_triangle(q * own_errors[:, None]).T)
        return replace(self, cov_root=root, interval_dof=self.dof, original=self.original or self)

    def bootstrap(self, n: int, rng: np.random.Generator | int | None = None) -> Array:
        """Parameters, (n, p), from n fits to rows drawn with replacement. `rng` may be a seed."""
        n = inputs.whole_number(n, "n", 1)
        inputs.within_memory(n, len(self.names), "This bootstrap")
        if self.dof <= 0:
            raise ValueError(
                "A bootstrap needs more points than parameters, or it shows no spread."
            )
        if self.data.y_cov_root is not None:
            raise ValueError("A bootstrap needs independent points, and y_cov says they are not.")
        return self._bootstrap(n, np.random.default_rng(rng))

    def cross_validate(
        self, folds: int | ArrayLike = 5, rng: np.random.Generator | int | None = 0
    ) -> float:
        """The (weighted) mean squared error in predicting points that were left out of the fit.

        `folds` is a number of random folds, or each point's fold, as a number or a name. The
        default seed gives every model of the same data the same folds.
        """
        predictions = resampling.held_out_predictions(
            lambda rows, new: self._refit(rows)._function(self.x[new]), folds, len(self.y), rng
        )
        residuals = self.y - predictions * (1 if self.exposure is None else self.exposure)
        known = self.y_err is not None or self.weights is not None
        return float(np.average(residuals**2, weights=self._weights if known else None))

    @cached_property
    def _root(self) -> Array:
        return self.cov_root() if callable(self.cov_root) else self.cov_root

    @property
    def _t_dof(self) -> float:
        if self.interval_dof is not None:
            return self.interval_dof
        return self.dof if self.y_err is None else math.inf

    @property
    def _noise_dof(self) -> float:
        return self._t_dof

    @property
    def _is_profiled(self) -> bool:
        return self.likelihood is not None

    def _error_parts(self, quantity: Quantity) -> Array:
        """How far each value moves with each of the independent errors of the fit."""
        gradient = quantity.gradients(self.model.working)
        if self._root.item(-1) == math.inf:  # the data set no limit
            return np.full(gradient.shape, math.inf)
        return gradient.dot(self._root)

    def _errors(self, quantity: Quantity) -> Array:
        return np.hypot.reduce(self._error_parts(quantity), axis=1, initial=0)

    def _limits(self, quantity: Quantity, values: Array, t: float) -> tuple[Array, Array]:
        """(low, high) among the fits that lie within t errors of the best."""
        margin, best = t * self._errors(quantity), self.model.working
        measured = np.isfinite(self._root).all() and self._root.any()
        if not measured or (quantity.is_linear and self.likelihood is None):
            return values - margin, values + margin
        if self.original and self.likelihood:
            with np.errstate(invalid="ignore"):  # a value may have no error
                scaled_ts = np.nan_to_num(margin / self.original._errors(quantity))
            rows = map(quantity.only, range(len(values)))
            intervals = list(map(self.original._interval, rows, values, scaled_ts))
            low, high = np.reshape(intervals, (-1, 2)).T
            return low, high
        likelihood = self.likelihood or Quadratic(best, np.linalg.inv(self._root))
        with np.errstate(all="ignore"):  # a trial step may leave the model's domain
            return profile.limits(likelihood, best, self._root, quantity, t)

    def _band(self, points: Array, t: float) -> tuple[Array, Array]:
        return self._limits(self.model.at(points), self._function(points), t)

    def _estimate(self, quantity: Quantity, value: float) -> Estimate:
        error, limits = self._errors(quantity).item(), partial(self._interval, quantity, value)
        return Estimate(value=float(value), error=error, limits=limits, t_dof=self._t_dof)

    def _interval(self, quantity: Quantity, value: float, t: float) -> tuple[float, float]:
        low, high = self._limits(quantity, np.array([value]), t)
        return low.item(), high.item()

    def _no_such_parameter(self, name: str) -> str:
        known = inputs.listing([repr(known) for known in self.names])
        return f"This fit has no parameter {name!r}; it has {known}."

    def _refit(self, rows: Any) -> Fit:
        return self.refit(self.x[rows], self.y[rows], **self.data.options(rows))

    def _bootstrap(self, n: int, rng: np.random.Generator) -> Array:
        # A linear fit fails only for want of different x, which does no harm. Others fail where a
        # parameter runs away, in the very tail that a bootstrap is to measure.
        may_fail = 0.5 if isinstance(self.model, LinearModel) and self.is_linear else 0.05
        return resampling.bootstrap(
            lambda rows: self._refit(rows).params, len(self.y), n, rng, may_fail
        )

    def _points(self, x: ArrayLike) -> Array:
        return inputs.new_points(x, self.x, self.data.columns)

    def _of_new_points(self, x: Any, name: str, given: Any, fitted: Array) -> Array:
        """An error or weight for each x: as given, or else the one that all fitted points share."""
        if given is None:
            if np.ptp(fitted) > 1e-12 * abs(fitted[0]):
                raise ValueError(
                    f"The fitted points differ in {name}, so give the new measurement's {name}=."
                )
            given = fitted[0]
        inputs.same_rows(**{"x": x, name: given} if self.x.ndim == 1 else {})
        return inputs.per_point(given, name, len(self._points(x)))

    def _shaped(self, x: ArrayLike, values: Array) -> Any:
        return float(values[0]) if np.ndim(x) < self.x.ndim else values

    def _notes(self) -> list[str]:
        figures = self.chi2, self.chi2_pvalue, self.residual_sd, self.r_squared
        held = [f"{name} fixed at {value:g}" for name, value in (self.fixed or {}).items()]
        hc3 = ["HC3 errors"] if self.original else []
        return summary.notes(len(self.y), self.dof, *figures) + held + hc3

    def _table(self) -> Table:
        rows = list(map(summary.row, self.names, self.params, self.errors, *self.confint().T))
        header = "parameter", "value ± error", self.interval_name
        return Table(self.title, header, rows, ", ".join(self._notes()))
