"""Inputs and facts as plain data, from which they come back with their types."""

from collections.abc import Mapping
from pkgutil import resolve_name
from types import FunctionType
from typing import Any

import numpy as np

from helpers.exercises import functions
from helpers.exercises.plain import Plain, show


def pack_input(value: Any) -> Plain:
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, int | float | str):
        return value
    if isinstance(value, np.ndarray):
        items = value.astype(str) if value.dtype.kind in "mM" else value
        return {"array": items.tolist(), "dtype": value.dtype.str}
    if isinstance(value, list | tuple | range):
        return [pack_input(item) for item in value]
    if isinstance(value, Mapping):
        return {"dict": [pack_input(item) for item in value.items()]}
    if hasattr(value, "to_numpy") and hasattr(value, "index"):
        return _pack_pandas(value)
    if path := functions.import_path(value):
        return {"import": path}
    if isinstance(value, FunctionType):
        return _pack_function(value)
    raise TypeError(
        "An input or a fact must be a number, text, an array, a DataFrame, a Series, a function, "
        f"or a list or dict of these, not {type(value).__name__}."
    )


def _pack_pandas(value: Any) -> Plain:
    labels = value.index.to_numpy()
    is_numbered = np.array_equal(labels, np.arange(len(value)))
    index = None if is_numbered else pack_input(labels)
    if value.ndim == 1:
        return {"series": pack_input(value.to_numpy()), "index": index, "name": value.name}
    columns = [pack_input([name, column.to_numpy()]) for name, column in value.items()]
    return {"table": columns, "index": index}


def _pack_function(function: FunctionType) -> Plain:
    used = functions.values_used(function)
    for name, value in used.items():
        if isinstance(value, FunctionType) and not functions.import_path(value):
            raise TypeError(
                f"The input {function.__name__} calls {name}. Students see an input's source, "
                "so it may use libraries and values, but no other function of the notebook."
            )
    defaults = [function.__defaults__ or (), function.__kwdefaults__]
    return {"function": functions.source_of(function), "uses": pack_input([used, *defaults])}


def unpack_input(value: Plain) -> Any:
    match value:
        case list():
            return [unpack_input(item) for item in value]
        case {"array": items, "dtype": dtype}:
            return np.array(items, dtype=dtype)
        case {"dict": items}:
            return dict(unpack_input(items))
        case {"index": index}:
            import pandas as pd

            if "series" in value:
                values = unpack_input(value["series"])
                return pd.Series(values, unpack_input(index), name=value["name"])
            return pd.DataFrame(dict(unpack_input(value["table"])), unpack_input(index))
        case {"import": path}:
            return resolve_name(path)
        case {"function": source, "uses": uses}:
            used, defaults, named_defaults = unpack_input(uses)
            function = functions.rebuild(source, used)
            function.__defaults__, function.__kwdefaults__ = tuple(defaults), named_defaults
            return function
    return value


def show_input(value: Plain) -> str:
    """An input on one line. A function is shown as its source, and is not run."""
    match value:
        case list() if any(isinstance(item, dict | list) for item in value):
            return f"[{', '.join(map(show_input, value[:16]))}]"
        case {"dict": items}:
            pairs = (f"{name}: {show_input(item)}" for name, item in items[:16])
            return "{" + ", ".join(pairs) + "}"
        case {"function": source}:
            return " ".join(source.split())[:240]
        case {"import": path}:
            return path.replace(":", ".")
        case {"table": columns}:
            return show(dict(unpack_input(columns)))
        case {"series": values}:
            return show_input(values)
    return show(unpack_input(value))
