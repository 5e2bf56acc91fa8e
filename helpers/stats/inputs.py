"""All checking of input: each function returns a clean float64 copy, or says what is wrong."""

import datetime
import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._numerics.arrays import Array

MAX_ENTRIES = 250_000_000  # in any one array that a routine builds: 2 GB


def numbers(value: ArrayLike, name: str, copy: bool = True) -> Array:
    """Finite real numbers, in any shape. A caller that keeps nothing can do without the copy."""
    if type(value) is np.ndarray and value.dtype.kind in "fiub":
        array = value.astype(float, copy=copy)
    else:
        array = _convert(value, name)
    flat = array.ravel("K")
    if not math.isfinite(np.vdot(flat, flat)):  # one quick pass finds NaN, infinity and overflow
        advice = 'Drop those rows first, for example with table.dropna(subset=["x", "y"]).'
        refuse(np.isnan(array), value, name, "missing value", advice)
        refuse(np.isinf(array), value, name, "infinite value", "Correct or drop those rows.")
        raise ValueError(f"{name} has values too large to square. Use a larger unit.")
    return array


def number(value: ArrayLike, name: str, *, positive: bool = False) -> float:
    """One finite real number."""
    array = numbers(value, name)
    if array.size != 1:
        raise ValueError(f"{name} must be one number, but has shape {array.shape}.")
    if positive and array.item() <= 0:
        raise ValueError(f"{name} must be positive, not {array.item():g}.")
    return array.item()


def vector(value: ArrayLike, name: str) -> Array:
    """An (n,) array; an (n, 1) column is flattened."""
    array = points(value, name)
    if array.ndim != 1:
        raise ValueError(f"{name} must be one column of numbers, but has shape {array.shape}.")
    return array


def points(value: ArrayLike, name: str) -> Array:
    """An (n,) array for one variable, or an (n, d) array for several."""
    array = numbers(value, name)
    if not array.size:
        raise ValueError(f"{name} is empty.")
    if array.ndim not in (1, 2):
        raise ValueError(f"{name} must have one row per point, but has shape {array.shape}.")
    return array[:, 0] if array.shape[1:] == (1,) else array


def matrix(value: ArrayLike, name: str) -> Array:
    """An (n, d) array; a flat one becomes a single column."""
    array = points(value, name)
    return array.reshape(len(array), -1)


def per_point(value: ArrayLike, name: str, n: int) -> Array:
    """An (n,) array, from n numbers or from one that holds for every point."""
    array = numbers(value, name)
    if array.shape == (n,):
        return array
    if array.ndim == 0:
        return np.full(n, array)
    if array.shape != (n, 1):
        raise ValueError(
            f"{name} must be one number, or have the same length as the data ({n}), "
            f"but has shape {array.shape}."
        )
    return array[:, 0]


def errors(value: ArrayLike, name: str, n: int, *, allow_zero: bool = False) -> Array:
    """Standard deviations or weights for n points."""
    array = per_point(value, name, n)
    if n and array[array.argmin()] <= 0:
        refuse(array < 0, value, name, "negative value", "Errors and weights cannot be negative.")
        if not allow_zero:
            refuse(array == 0, value, name, "zero", "Give a positive value, or drop those rows.")
    return array


def correlations(value: ArrayLike, name: str, n: int) -> Array:
    """Correlation coefficients for n points."""
    array = per_point(value, name, n)
    advice = "A correlation must lie strictly between -1 and 1."
    refuse(abs(array) >= 1, value, name, "impossible value", advice)
    return array


def counts(array: Array, given: ArrayLike) -> None:
    advice = "Counts must be whole numbers, 0 or more."
    refuse((array < 0) | (array != np.floor(array)), given, "y", "impossible value", advice)
    if not array.any():
        raise ValueError("Every count is zero, so nothing can be fitted.")


def new_points(value: ArrayLike, like: Array, columns: Sequence[str] | None = None) -> Array:
    """Places to predict at, laid out as `like` is: (m,) or (m, d). Named columns go by name."""
    width = 1 if like.ndim == 1 else like.shape[1]
    if columns and hasattr(value, "iloc"):
        value = _by_name(value, columns)
    array = numbers(value, "x")
    if array.ndim > 2 or ((array.ndim == 2 or width > 1) and array.shape[-1:] != (width,)):
        raise ValueError(f"x must have {width} column(s), as in the fit, not shape {array.shape}.")
    return array.reshape(-1, *like.shape[1:])


def same_rows(**arguments: Any) -> None:
    """Refuse arguments of unequal length or pandas index. None and single numbers pass."""
    sized: tuple[str, int] | None = None  # the first argument that has rows
    indexed: tuple[str, Any] | None = None  # the first that has an index
    for name, value in arguments.items():
        if not hasattr(value, "__len__") or getattr(value, "ndim", 1) == 0:
            continue
        sized = sized or (name, len(value))
        if len(value) != sized[1]:
            raise ValueError(
                f"{sized[0]} and {name} differ in length: {sized[1]} and {len(value)}."
            )
        if hasattr(value, "iloc"):
            indexed = indexed or (name, value.index)
            if not value.index.equals(indexed[1]):
                raise ValueError(
                    f"{indexed[0]} and {name} have different indexes, so their rows may not match. "
                    "Take both from one table, or use .to_numpy() to pair them by position."
                )


def enough_points(n: int, parameters: int) -> None:
    if n < parameters:
        raise ValueError(f"Fitting {parameters} parameters needs at least as many points, not {n}.")


def varies(array: Array, name: str, consequence: str = "no slope can be fitted") -> None:
    if array.item(0) == array.item(-1) and array.min() == array.max():
        raise ValueError(f"{name} is constant (always {array[0]:g}), so {consequence}.")


def confidence_level(level: float) -> float:
    level = number(level, "level")
    if not 0 < level < 1:
        meant = f" Did you mean {level / 100:g}?" if 1 < level < 100 else ""
        raise ValueError(f"level must lie between 0 and 1, not {level:g}.{meant}")
    return level


def whole_number(value: Any, name: str, least: int = 0, most: float = math.inf) -> int:
    whole = operator.index(value) if hasattr(value, "__index__") else number(value, name)
    if whole != int(whole) or not least <= whole <= most:
        span = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
        raise ValueError(f"{name} must be a whole number {span}, not {value}.")
    return int(whole)


def within_memory(rows: int, columns: int, what: str) -> None:
    """Refuse, before it is built, an array that would exhaust a laptop's memory."""
    if rows * columns > MAX_ENTRIES:
        raise ValueError(
            f"{what} is too large for memory: it needs {rows:,} by {columns:,} numbers, "
            f"and the limit is {MAX_ENTRIES:,} ({MAX_ENTRIES * 8e-9:g} GB)."
        )


def column_names(value: Any) -> tuple[str, ...] | None:
    """A DataFrame's column names, or a named Series' name; otherwise None."""
    if not hasattr(value, "iloc"):
        return None
    if value.ndim == 1:
        return None if value.name is None else (str(value.name),)
    return tuple(map(str, value.columns))


def label(value: Any, default: str) -> str:
    """What to call a single column on an axis: its name, and any unit that `read_table` found."""
    names = column_names(value)
    if not names or len(names) > 1:
        return default
    name, units = names[0], value.attrs.get("units")
    return f"{name} ({units[name]})" if isinstance(units, dict) and name in units else name


def refuse(bad: NDArray[np.bool_], value: Any, name: str, fault: str, advice: str) -> None:
    """Raise if any entry is bad, naming the first rows as the caller's table shows them."""
    if count := int(np.count_nonzero(bad)):
        rows = np.flatnonzero(bad.reshape(len(np.atleast_1d(bad)), -1).any(axis=1))
        index = value.index if hasattr(value, "iloc") else range(bad.size)
        shown = [str(index[row]) for row in rows[:5]] + ["more"] * (len(rows) > 5)
        where = f" (row{'s' * (len(rows) > 1)} {listing(shown)})" if bad.ndim else ""
        raise ValueError(f"{name} has {count} {fault}{'s' * (count > 1)}{where}. {advice}")


def listing(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _by_name(table: Any, columns: Sequence[str]) -> Any:
    """The wanted columns of a DataFrame, or of one row of it. A lone column needs no name."""
    if len(columns) == 1 and (table.ndim == 1 or table.shape[1] == 1):
        return table
    given = list(map(str, table.axes[-1]))
    if missing := [column for column in columns if column not in given]:
        raise ValueError(f"x lacks the columns {listing(missing)}.")
    return table.take([given.index(column) for column in columns], axis=table.ndim - 1)


def _refuse_categories(table: Any, name: str) -> None:
    kinds = (
        table.dtypes.items() if table.ndim == 2 else [(getattr(table, "name", None), table.dtype)]
    )
    for column, kind in kinds:
        if type(kind).__name__ == "CategoricalDtype":
            raise ValueError(
                f"{name if column is None else repr(column)} holds categories, which are not "
                "amounts. Expand them with pd.get_dummies(table, drop_first=True), or use "
                ".astype(float) if they really are numbers."
            )


def _convert(value: Any, name: str) -> Array:
    if value is None:
        raise ValueError(f"{name} is missing: it is None, where numbers belong.")
    if hasattr(value, "iloc") or hasattr(value, "categories"):
        _refuse_categories(value, name)
    try:
        array = np.asarray(value.to_numpy() if hasattr(value, "iloc") else value)
    except ValueError:
        raise ValueError(f"{name} has rows of different lengths.") from None
    if isinstance(value, np.ndarray) and hasattr(value, "mask"):
        refuse(np.ma.getmaskarray(value), value, name, "masked value", "Drop those rows first.")
    if array.dtype.kind in "fiub":
        return array.astype(float)
    kinds = set(map(type, array.flat)) if array.dtype == object else {array.dtype.type}
    if any(issubclass(kind, _TIMES) or kind.__name__ == "Period" for kind in kinds):
        raise ValueError(
            f"{name} holds dates or times. Convert them to numbers first, for example to days "
            "with (dates - dates.min()) / np.timedelta64(1, 'D')."
        )
    if any(issubclass(kind, complex | np.complexfloating) for kind in kinds):
        raise ValueError(f"{name} holds complex numbers. Take np.real or np.abs of them first.")
    if any(issubclass(kind, str | bytes) for kind in kinds):
        example = next((str(v) for v in array.flat if isinstance(v, str | bytes)), "")
        raise ValueError(
            f"{name} holds text, such as {example[:30]!r}, where numbers belong. Convert it with "
            "pd.to_numeric, clock times with pd.to_timedelta(column).dt.total_seconds(), "
            "or a category with pd.get_dummies(column, drop_first=True)."
        )
    try:
        if any(kind.__name__ == "NAType" for kind in kinds):
            gaps = [type(entry).__name__ == "NAType" for entry in array.flat]
            array = np.where(np.reshape(gaps, array.shape), np.nan, array)
        return array.astype(float)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must hold numbers, not a {type(value).__name__}.") from None


_TIMES = (datetime.date, datetime.time, datetime.timedelta, np.datetime64, np.timedelta64)
