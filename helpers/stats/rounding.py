"""Write a number with the digits that its error justifies."""

import math
from decimal import Context, Decimal


def format_measurement(value: float, error: float, digits: int = 2) -> str:
    """Round the error to `digits` significant figures, and the value to the same place.

    Examples
    --------
    >>> format_measurement(454.158, 75.237)
    '454 ± 75'
    >>> format_measurement(3.1072e-15, 2.73e-17)
    '(3.107 ± 0.027)e-15'
    >>> format_measurement(2.0, 0.0)
    '2 ± 0'
    """
    if error < 0:
        raise ValueError(f"error cannot be negative, but is {error:g}.")
    (shown, shown_error), power = _rounded((value, error), error, digits)
    return f"({shown} ± {shown_error}){power}" if power else f"{shown} ± {shown_error}"


def format_interval(low: float, high: float, value: float, error: float) -> str:
    """Write both limits to the place of the error's second figure, or each to its own if lopsided.

    >>> format_interval(298.126, 610.191, 454.158, 75.237)
    '298 to 610'
    >>> format_interval(0.31415, math.inf, 2.0, 12.0)
    '0.314 to inf'
    """
    nearer, further = sorted([value - low, high - value])
    if math.isinf(further) or further > 3 * nearer > 0:
        figures = 3 + max(0, int(math.log10(1 + abs(value) / nearer))) if nearer else 3
        return f"{low:.{figures}g} to {high:.{figures}g}"
    (start, end), power = _rounded((low, high), error, 2)
    return f"{start}{power} to {end}{power}"


def format_pvalue(pvalue: float) -> str:
    """Two figures, and no false precision far out in the tail.

    >>> format_pvalue(0.04321), format_pvalue(1e-40)
    ('0.043', '< 1e-15')
    """
    return "< 1e-15" if pvalue < 1e-15 else f"{pvalue:.2g}"


def _rounded(values: tuple[float, float], error: float, digits: int) -> tuple[list[str], str]:
    """The values as text, and the power of ten that they share, if they need one."""
    if error == math.inf:
        return [f"{value:.3g}" for value in values], ""
    if error == 0 or not all(map(math.isfinite, (*values, error))):
        return [f"{value + 0.0:.10g}" for value in values], ""
    # Dropping the last bits first makes a tie fall the same way on every machine.
    place = Context(digits).create_decimal(f"{error:.{digits + 5}e}").adjusted() - digits + 1
    steps = [round(round(Decimal(float(value)).scaleb(-place), 6)) for value in values]
    leading = len(str(max(map(abs, steps)))) - 1 + place
    power = leading if leading < -4 or place > 3 else 0
    shown = [f"{Decimal(step).scaleb(place - power):f}" for step in steps]
    return shown, f"e{power}" if power else ""
