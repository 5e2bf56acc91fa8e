"""Line up a result with the expected one, whatever form it was given in."""

from collections.abc import Collection, Iterator

import numpy as np

from helpers.exercises.plain import Plain, as_numbers, show


class WrongFormError(Exception):
    """The result differs in its shape, its labels or its text. The message says what is wanted."""


def split_parts(parts: list[str], result: Plain) -> list[Plain] | None:
    """The result's parts in order, or None if it does not have the parts asked for."""
    if not parts:
        return [result]
    while len(parts) > 1 and len(inside := _items(result)) == 1:  # a matrix or table of one row
        result = inside[0]
    table = _by_column(result)
    if isinstance(table, dict) and (by_name := _in_order(table, parts)) is not None:
        return by_name
    if isinstance(result, dict):  # other names count by position, unless they contradict it
        names = [_spelling(part) for part in parts]
        given = zip(map(_spelling, result), names, strict=False)
        if any(label in names and label != name for label, name in given):
            return None
    return _items(result) if len(_items(result)) == len(parts) else None


def paired_numbers(result: Plain, reference: Plain) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each block of numbers in the result, with its match in the reference.

    Labels decide what matches where both have labels, and position decides otherwise.
    """
    wanted = as_numbers(reference)
    if wanted is not None:
        given = as_numbers(result)
        if given is None:
            given = as_numbers(without_labels(result))
        if given is None or given.shape != wanted.shape:
            form = f"be an array of shape {wanted.shape}" if wanted.ndim else "be one number"
            raise WrongFormError(form)
        yield given, wanted
    elif isinstance(reference, list | dict):
        for pair in _paired_items(result, reference):
            yield from paired_numbers(*pair)
    elif isinstance(reference, str) and isinstance(result, str):
        if result.casefold().split() != reference.casefold().split():
            raise WrongFormError
    elif result != reference:
        raise WrongFormError


def _paired_items(result: Plain, reference: Plain) -> Iterator[tuple[Plain, Plain]]:
    if _is_columns(result) and _by_column(reference) is not reference:
        result = _by_row(result)
    elif _is_columns(reference):
        result = _by_column(result)
    if isinstance(result, dict) and isinstance(reference, dict):
        given = _in_order(result, reference)
        if given is None:
            raise WrongFormError(f"have the labels {show(list(reference))}")
    else:
        given = _items(result)
    wanted = _items(reference)
    if len(given) == len(wanted):
        return zip(given, wanted, strict=True)
    if len(given) == 1:
        return iter([(given[0], reference)])
    if len(wanted) == 1:
        return iter([(result, wanted[0])])
    raise WrongFormError(f"have {len(wanted)} entries")


def _items(value: Plain) -> list[Plain]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else []


def without_labels(value: Plain) -> Plain:
    if isinstance(value, list | dict):
        return [without_labels(item) for item in _items(value)]
    return value


def _is_columns(value: Plain) -> bool:
    return isinstance(value, dict) and all(isinstance(item, list) for item in value.values())


def _by_column(rows: Plain) -> Plain:
    """A list of labelled rows as a dict of columns. Anything else is returned as it is."""
    if not (rows and isinstance(rows, list)):
        return rows
    if not all(isinstance(row, dict) and row.keys() == rows[0].keys() for row in rows):
        return rows
    return {label: [row[label] for row in rows] for label in rows[0]}


def _by_row(columns: dict[str, list[Plain]]) -> Plain:
    if len({len(column) for column in columns.values()}) != 1:
        return columns
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _in_order(labelled: dict[str, Plain], labels: Collection[str]) -> list[Plain] | None:
    """The values in the order of these labels, or None if the labels are other ones."""
    if set(labelled) == set(labels):
        return [labelled[label] for label in labels]
    values = {_spelling(label): value for label, value in labelled.items()}
    spellings = [_spelling(label) for label in labels]
    if len(values) == len(labelled) and sorted(values) == sorted(spellings):
        return [values[spelling] for spelling in spellings]
    return None


def _spelling(label: str) -> str:
    return " ".join(label.replace("_", " ").casefold().split())
