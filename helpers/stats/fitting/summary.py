"""The words and figures of a fit's table. A figure that is NaN is left out."""

import math
from collections.abc import Sequence
from typing import Any

from ..rounding import format_interval, format_measurement, format_pvalue


def row(name: str, value: float, error: float, low: float, high: float) -> tuple[str, str, str]:
    if math.isnan(error):
        return name, f"{value:.6g}", ""
    return name, format_measurement(value, error), format_interval(low, high, value, error)


def notes(
    n: int, dof: float, chi2: float, pvalue: float, residual_sd: float, r_squared: float
) -> list[str]:
    notes = [
        f"{n} point{'s' * (n > 1)}",
        f"{round(dof, 1):.10g} degree{'s' * (dof != 1)} of freedom",
    ]
    if not math.isnan(chi2):
        style = ".2f" if chi2 < 100 else ".1f" if chi2 < 1e7 else ".3g"
        notes.append(f"chi-squared {chi2:{style}}")
        if not math.isnan(pvalue):
            p = format_pvalue(pvalue)
            notes[-1] += f" (p {p})" if p.startswith("<") else f" (p = {p})"
    elif not math.isnan(residual_sd):
        notes.append(f"residual SD {residual_sd:.4g}")
    if not math.isnan(r_squared):
        notes.append(f"R² {round(r_squared, 4) + 0.0:.4f}")
    return notes


def frame(names: Sequence[str], rows: Any) -> Any:
    import pandas as pd

    return pd.DataFrame(rows, index=list(names), columns=["value", "error", "low", "high"])
