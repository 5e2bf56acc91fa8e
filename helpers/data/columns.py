"""From a column of cells to numbers, dates or text."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from helpers.data import cells as spelling
from helpers.data.cells import MISSING, MONTHS, NUMBER, StoredNumber, is_number

_SIGNS = str.maketrans("−–⁻dD⁰¹²³⁴⁵⁶⁷⁸⁹x·*", "---ee0123456789×××", " '’^\u202f\u2009")
_TO_PYTHON = {".": _SIGNS | str.maketrans("", "", ","), ",": _SIGNS | str.maketrans(",", ".", ".")}
_NUMBER_LIKE = is_number, spelling.is_dressed_number, spelling.with_error, spelling.in_percent


@dataclass
class Column:
    name: str
    cells: Sequence[str]
    lines: Sequence[object]  # where each cell is, for messages
    missing: Collection[str] = ()  # beside the usual spellings
    unit: str = ""
    verbatim: bool = False
    line_word: str = "line"

    @cached_property
    def distinct(self) -> list[str]:
        """The different cells that are not missing, in the order of the file."""
        absent = MISSING.union(self.missing)
        return [cell for cell in dict.fromkeys(self.cells) if cell not in absent]

    @cached_property
    def kind(self) -> str:
        """What at least half of the cells are: "numbers", "dates", or else "text"."""
        if self.verbatim:
            return "text"
        if self.marks:
            return "numbers"
        present = set(self.distinct)
        cells = [cell for cell in self.cells if cell in present]
        sample = cells[:: len(cells) // 2000 + 1]
        if 2 * sum(1 for cell in sample if spelling.date_parts(cell)) >= len(sample):
            return "dates"
        numbers = sum(1 for cell in sample if any(fits(cell) for fits in _NUMBER_LIKE))
        return "numbers" if 2 * numbers >= len(sample) else "text"

    @cached_property
    def written(self) -> list[str]:
        """The cells whose meaning depends on how they are written."""
        written = {cell for cell in self.cells if not isinstance(cell, StoredNumber)}
        return [cell for cell in self.distinct if cell in written]

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks with which every cell is a number."""
        return {mark for mark, shape in NUMBER.items() if all(map(shape.fullmatch, self.written))}

    def parts(self) -> list["Column"]:
        """Make two columns of "1.2 ± 0.1", and a number with a unit of "12%"."""
        if self.verbatim or not self.distinct:
            return [self]
        if all(map(spelling.in_percent, self.distinct)):
            return [replace(self, cells=[cell.rstrip(" %") for cell in self.cells], unit="%")]
        if not all(map(spelling.with_error, self.distinct)):
            return [self]
        pairs = [m.groups() if m else ("", "") for m in map(spelling.with_error, self.cells)]
        values, errors = zip(*pairs, strict=True)
        return [replace(self, cells=values), replace(self, name=f"{self.name}_err", cells=errors)]

    def place(self, cell: str) -> str:
        line = self.lines[self.cells.index(cell)]
        return f"{self.line_word} {line}, column {self.name!r}, holds {cell[:40]!r}"

    def stray(self, cell: str, what: str) -> ValueError:
        message = f"{self.place(cell)}, which is not {what}."
        if self.line_word != "line":
            return ValueError(message)
        line = self.lines[index := self.cells.index(cell)]
        if what == "a number" and not any(map(is_number, self.cells)):
            return ValueError(
                f"{message} No cell of the column is. If each has a unit, move that to the "
                f"column's name; or pass text=[{self.name!r}] to keep the column as text."
            )
        message += (
            f" Correct it, or pass missing=[{cell[:40]!r}] to read it as missing, skip=[{line}] to "
            f"leave the line out, or text=[{self.name!r}] to keep the column as text."
        )
        if index < len(self.cells) / 2 and not any(map(is_number, self.cells[:index])):
            message += f" Skip a line of units. If the line names the columns, pass header={line}."
        return ValueError(message)


def numbers(column: Column, decimal: str | None, marks: set[str]) -> np.ndarray:
    """Convert with the `decimal` mark, or the one that the cells or the file's `marks` show."""
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    if decimal is None and len(column.marks) == 2:
        unclear = next((cell for cell in column.written if {",", *marks} & set(cell)), None)
        if unclear and len(marks) != 1:
            raise ValueError(
                f"{column.place(unclear)}, which could be {unclear.replace(',', '.')} or "
                f'{unclear.replace(",", "").replace(".", "")}. Pass decimal="," if decimals follow '
                'a comma in this file, or decimal="." if they follow a point.'
            )
        decimal = max(marks, default=".")
    if decimal is None:
        decimal = max(NUMBER, key=lambda m: len([*filter(NUMBER[m].fullmatch, column.written)]))
    if decimal not in column.marks:
        cell = next(cell for cell in column.written if not NUMBER[decimal].fullmatch(cell))
        mark = {".": " with a decimal point", ",": " with a decimal comma"}[decimal]
        raise column.stray(cell, "a number" + (mark if is_number(cell) else ""))

    spelt = {c: c.translate(_TO_PYTHON[decimal]).replace("×10", "e") for c in column.written}
    spelt |= dict.fromkeys(MISSING.union(column.missing), "nan")
    plain = [cell if type(cell) is StoredNumber else spelt[cell] for cell in column.cells]
    try:
        values = np.array(plain, dtype=np.int64)
    except (ValueError, OverflowError):
        values = np.array(plain, dtype=float)
    stand_ins = np.isin(values, pd.to_numeric(list(column.missing), errors="coerce"))  # -999.0
    return np.where(stand_ins, np.nan, values) if stand_ins.any() else values


def dates(column: Column, day_first: bool | None) -> pd.DatetimeIndex:
    parts = {}
    for cell in column.distinct:
        if not (match := spelling.date_parts(cell)):
            raise column.stray(cell, "a date")
        parts[cell] = match.groupdict()

    either = {cell: (int(p["a"]), int(p["b"])) for cell, p in parts.items() if "a" in p}
    if day_first is None:
        day_first = any(a > 12 for a, _ in either.values())
        unclear = next((cell for cell, (a, b) in either.items() if a != b), None)
        if unclear and not day_first and not any(b > 12 for _, b in either.values()):
            raise ValueError(
                f"{column.place(unclear)}, and no date there shows whether the day or the month "
                "comes first. Pass day_first=True or day_first=False."
            )
    zoned = [cell for cell, p in parts.items() if p["zone"]]
    if 0 < len(zoned) < len(parts):
        cell = next(cell for cell, p in parts.items() if not p["zone"])
        raise column.stray(cell, f"a time with a time zone, as {zoned[0]!r} is")

    iso = {cell: _iso(p, day_first) for cell, p in parts.items()}
    spelt = [iso.get(cell) for cell in column.cells]
    result = pd.to_datetime(spelt, format="ISO8601", errors="coerce", utc=bool(zoned))
    for i in np.flatnonzero(result.isna()).tolist():
        if spelt[i]:
            order = f" with the {'day' if day_first else 'month'} first" if either else ""
            raise column.stray(column.cells[i], f"a date of the calendar{order}")
    return result


def _iso(parts: dict[str, str], day_first: bool) -> str:
    day = parts.get("d") or parts["a" if day_first else "b"]
    month = parts.get("m") or parts["b" if day_first else "a"]
    if not month.isdigit():
        month = str(MONTHS.index(month[:3].lower()) + 1)
    if len(year := parts["y"]) == 2:
        year = ("19" if year >= "69" else "20") + year  # as strptime does
    date = f"{year}-{month:0>2}-{day:0>2}"
    if not parts["hour"]:
        return date + "T00:00"
    hour = int(parts["hour"])
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"].upper() == "PM" else 0)
    zone = (parts["zone"] or "").upper().replace("UTC", "Z")
    return f"{date}T{hour:02}{parts['rest'].replace(',', '.')}{zone}"
