"""Correct digits on NIST's certified problems.

Each cell holds the fewest correct digits of any coefficient, then of any standard error. Every
library runs with its default settings.
"""

import os
import warnings
from collections.abc import Iterator, Sequence

import numpy as np
import statsmodels.api as sm
from scipy import linalg, optimize
from sklearn.linear_model import LinearRegression

import helpers
from benchmarks import nist
from benchmarks.nist_models import MODELS

ENOUGH = 6  # digits in every parameter, for a nonlinear fit to count as solved


def linear_fit(problem: nist.CertifiedProblem):
    """Our fit of a linear problem, by the function that a user would choose."""
    x, y, p = problem.x, problem.y, len(problem.params)
    if x.ndim == 2:
        return helpers.fit_linear(x, y)
    return (
        helpers.fit_line(x, y, intercept=p == 2) if p < 3 else helpers.fit_polynomial(x, y, p - 1)
    )


def linear_cells(problem: nist.CertifiedProblem) -> list[str]:
    def cell(params, errors=None):
        digits = f"{nist.correct_digits(params, problem.params):.1f}"
        if errors is None:
            return digits
        return f"{digits} / {nist.correct_digits(errors, problem.errors):.1f}"

    x, y, p = problem.x, problem.y, len(problem.params)
    polyfit = "–"
    if p == 1:
        design = x[:, None]
        learnt = LinearRegression(fit_intercept=False).fit(design, y).coef_
    else:
        design = sm.add_constant(x) if x.ndim == 2 else np.vander(x, p, increasing=True)
        model = LinearRegression().fit(design[:, 1:], y)
        learnt = np.append(model.intercept_, model.coef_)
        if x.ndim == 1:
            params, cov = np.polyfit(x, y, p - 1, cov=True)
            polyfit = cell(params[::-1], np.sqrt(abs(cov.diagonal()))[::-1])
    ours, ols = linear_fit(problem), sm.OLS(y, design).fit()
    scipy = cell(linalg.lstsq(design, y)[0])
    return [cell(ours.params, ours.errors), cell(ols.params, ols.bse), polyfit, scipy, cell(learnt)]


def nonlinear_digits(problems: dict[str, nist.CertifiedProblem], solver) -> list[float]:
    digits = []
    for name, problem in problems.items():
        for start in problem.starts:
            try:
                params = solver(MODELS[name], problem.x, problem.y, start)
                digits.append(nist.correct_digits(params, problem.params))
            except (ValueError, RuntimeError):
                digits.append(0.0)
    return digits


def table() -> Iterator[Sequence[str]]:
    folder = os.environ.get("REFERENCE_DATA")
    if not folder:
        yield ["Not measured: set REFERENCE_DATA to a folder that holds NIST's files under nist/"]
        return
    yield (
        "Coefficients / errors",
        "helpers",
        "statsmodels",
        "numpy.polyfit",
        "SciPy",
        "scikit-learn",
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the peers warn of overflow and poor conditioning
        linear = [[name, *linear_cells(p)] for name, p in nist.problems(folder, "linear").items()]
        problems = nist.problems(folder, "nonlinear")
        ours = nonlinear_digits(problems, lambda *given: helpers.fit_curve(*given).params)
        scipy = nonlinear_digits(problems, lambda *given: optimize.curve_fit(*given)[0])
    yield from linear
    for title, summary in {
        f"Nonlinear: of {len(ours)} starts, those with {ENOUGH} digits or more": (
            lambda digits: str(sum(d >= ENOUGH for d in digits))
        ),
        "Nonlinear: median digits": lambda digits: f"{np.median(digits):.1f}",
        "Nonlinear: fewest digits": lambda digits: f"{min(digits):.1f}",
    }.items():
        yield title, summary(ours), "–", "–", summary(scipy), "–"
