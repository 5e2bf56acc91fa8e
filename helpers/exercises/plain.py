"""Results as plain data, which JSON can hold and which carries no code."""

from collections.abc import Iterator, Mapping, MappingView, Sequence
from dataclasses import fields, is_dataclass
from itertools import islice
from types import SimpleNamespace
from typing import Any, SupportsFloat

import numpy as np

Plain = Any  # None, a number, text, or lists and dicts of these
MAX_VALUES = 100_000


def plain_result(value: Any) -> Plain:
    """Reduce a result to its values and their labels, whatever kind of object holds them.

    Anything with labels becomes a dict, and anything else with several values becomes a list.
    A table is a list or a dict of its rows.
    """
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, complex | np.complexfloating):  # np.linalg.eig can return these
        if value.imag:
            raise TypeError("the result holds a complex number, where real ones are wanted")
        return float(value.real)
    if isinstance(value, int | float | np.floating):
        return float(value)
    if isinstance(value, Mapping):
        return {_label(name): plain_result(item) for name, item in value.items()}
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        _refuse_huge(array.size)
        values = array.tolist() if array.dtype == float else plain_result(array.tolist())
        return _labelled(values, getattr(value, "axes", []))
    if isinstance(value, Sequence | MappingView | Iterator):
        items = list(islice(value, MAX_VALUES + 1))  # type: ignore[arg-type]
        _refuse_huge(len(items))
        return [plain_result(item) for item in items]
    if hasattr(value, "value") and hasattr(value, "error"):  # an estimate, such as fit["slope"]
        return plain_result([value.value, value.error])
    if isinstance(value, SupportsFloat):
        return float(value)
    if is_dataclass(value):
        return plain_result({field.name: getattr(value, field.name) for field in fields(value)})
    if isinstance(value, SimpleNamespace):
        return plain_result(vars(value))
    raise TypeError(f"the result holds a {type(value).__name__}, where numbers are wanted")


def _labelled(values: Plain, axes: Sequence[Any]) -> Plain:
    """Attach the labels of a Series or a DataFrame. Mere row and column numbers are not labels."""
    if not axes:
        return values
    index, *inner = axes
    items = [_labelled(item, inner) for item in values]
    if not index.is_unique or (index.dtype.kind in "iu" and index.name is None):
        return items
    return dict(zip(map(_label, index), items, strict=True))


def _label(name: Any) -> str:
    return str(name).removesuffix(".0") if isinstance(name, float) else str(name)


def _refuse_huge(size: int) -> None:
    if size > MAX_VALUES:
        raise ValueError(f"the result has more than {MAX_VALUES:,} values")


def as_numbers(value: Plain) -> np.ndarray | None:
    """The value as an array with no axes of length 1, or None if it is not a block of numbers."""
    try:
        array = np.array(value)
    except ValueError:
        return None
    return array.astype(float).squeeze() if array.dtype.kind in "fiub" else None


def all_numbers(value: Plain) -> np.ndarray:
    """Every number in the value, in order, in one row."""
    if isinstance(value, list | dict):
        items = value.values() if isinstance(value, dict) else value
        return np.concatenate([[], *map(all_numbers, items)])
    return np.array([value] if isinstance(value, int | float) else [], dtype=float)


def show(value: Any, digits: int = 6) -> str:
    """A value on one line, short enough for a message."""
    if isinstance(value, list) and as_numbers(value) is not None:
        value = np.array(value)
    if isinstance(value, np.ndarray):
        formatter: Any = {"float_kind": lambda number: f"{number:.{digits}g}"}
        text = np.array2string(value, separator=", ", threshold=16, formatter=formatter)
    elif isinstance(value, list):
        text = "[" + ", ".join(show(item, digits) for item in value[:16]) + "]"
    elif isinstance(value, dict):
        items = islice(value.items(), 16)
        text = "{" + ", ".join(f"{name}: {show(item, digits)}" for name, item in items) + "}"
    else:
        text = f"{value:.{digits}g}" if isinstance(value, float) else repr(value)
    text = " ".join(text.split())
    return text if len(text) <= 240 else text[:240] + " …"
