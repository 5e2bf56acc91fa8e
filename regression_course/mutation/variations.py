"""Inputs that an exercise's own cases may have forgotten: other signs, sizes, orders and ties."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

Inputs = dict[str, Any]


def variations(inputs: Inputs) -> Iterator[tuple[str, Inputs]]:
    """Each varied set of inputs, after words that end the sentence "It is wrong when …"."""
    for name, value in inputs.items():
        for words, varied in _other_values(value):
            yield f"{name} {words}", {**inputs, name: varied}
        for label, column in value.items() if isinstance(value, pd.DataFrame) else []:
            for words, varied in _other_values(column):
                table = value.copy()
                table[label] = varied
                yield f"{name}[{label!r}] {words}", {**inputs, name: table}

    # Arrays of equal length are taken to describe the same points, so they change together.
    lengths = {name: len(v) for name, v in inputs.items() if getattr(v, "ndim", 0)}
    for length in sorted(set(lengths.values())):
        names = [name for name in lengths if lengths[name] == length]
        listed = " and ".join(names)
        reversed_rows = {name: inputs[name][::-1] for name in names}
        yield f"the order of {listed} is reversed", inputs | reversed_rows
        if length > 2:
            fewer_rows = {name: inputs[name][:-1] for name in names}
            yield f"the length of {listed} is {length - 1}", inputs | fewer_rows


def _other_values(value: Any) -> Iterator[tuple[str, Any]]:
    is_array = (
        isinstance(value, np.ndarray | pd.Series) and value.dtype.kind == "f" and value.size > 1
    )
    if is_array or isinstance(value, float):
        yield "has the opposite sign", -value
    if is_array:
        yield "has both signs", value - np.mean(value)
        yield "holds whole numbers", np.round(value)
    if type(value) is int and value > 0:
        yield f"is {value - 1}", value - 1
        yield f"is {value + 1}", value + 1
