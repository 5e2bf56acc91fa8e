"""Read a table as people really save it, or say what is unclear about it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import takewhile
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.data.bulk import Coded, parse_in_bulk
from helpers.data.columns import Column, dates, numbers, words
from helpers.data.layout import Layout, find_layout, is_total
from helpers.data.splitting import SPACES, WIDE_SPACES, FileRow, decode, find_separator, split
from helpers.data.workbooks import is_workbook, sheet_rows

MAX_BYTES = 100_000_000
_HEAD_LINES = 400  # a longer file is first tried in bulk


def read_table(
    path: str | PathLike[str],
    *,
    sheet: str | None = None,
    header: int | None = None,
    names: Sequence[str] | None = None,
    skip: Iterable[int] | None = None,
    missing: Iterable[str | float] = (),
    text: bool | Iterable[str] = False,
    decimal: str | None = None,
    day_first: bool | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, text or Excel file of up to 100 MB into a DataFrame.

    Start with no options. Where the file could mean two things, a ValueError names the place and
    the option that settles it. Lines are counted from 1, as in an editor or a spreadsheet.

    Parameters
    ----------
    sheet : str
        The name of the sheet, in a workbook with several.
    header : int
        The line with the column names. What is above it is ignored.
    names : list of str
        Names for the columns, where the file has none or to replace its own.
    skip : list of int
        Lines to leave out.
    missing : list
        Further spellings of a missing value, such as ["broken", -999].
    text : True or list of str
        Columns to keep exactly as written, with "" for an empty cell. True means all.
    decimal : "." or ","
        The decimal mark. The other one may then group thousands.
    day_first : bool
        Whether 03/04/2026 is in April.
    separator : str
        The character between cells, or " " for any run of spaces and tabs.
    encoding : str
        Needed for encodings other than UTF-8, UTF-16 and Western Windows (cp1252).

    Returns
    -------
    DataFrame
        Columns of numbers, dates or text. A row of units goes to ``table.attrs["units"]``.
    """
    _check_decimal(decimal)
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise ValueError(f'separator must be one character, such as ";", not {separator!r}.')
    reader = _Reader(
        header=header,
        names=None if names is None else _listed(names),
        skip=None if skip is None else set(_listed(skip)),
        missing={str(spelling) for spelling in _listed(missing)},
        text=text if isinstance(text, bool) else _listed(text),
        decimal=decimal,
        day_first=day_first,
    )
    file = Path(path).expanduser()
    try:
        content = _content(file)
        if is_workbook(content):
            return reader.read_rows(sheet_rows(content, sheet), separator=None)
        return reader.read_text(decode(content, encoding), separator)
    except ValueError as error:
        raise ValueError(f"Cannot read {file.name}: {error}") from None


def to_numbers(column: pd.Series, *, decimal: str | None = None) -> pd.Series:
    """Turn a column of text into floats, with NaN where a value is missing.

    Decimal commas are understood. A cell that is no number, or that could be two (1,234), raises
    a ValueError that names it by its label in the index.

    Examples
    --------
    >>> to_numbers(pd.Series(["7,5", "", "10"])).tolist()
    [7.5, nan, 10.0]
    """
    _check_decimal(decimal)
    cells = ["" if pd.isna(cell) else str(cell).strip() for cell in column]
    parsed = Column(str(column.name), cells, column.index, line_word="row")
    values = numbers(parsed, decimal, None if any("," in cell for cell in cells) else ".")
    return pd.Series(values, column.index, dtype=float, name=column.name)


@dataclass(frozen=True, kw_only=True)
class _Reader:
    header: int | None
    names: Sequence[str] | None
    skip: Collection[int] | None
    missing: Collection[str]
    text: bool | Collection[str]
    decimal: str | None
    day_first: bool | None

    def read_text(self, content: str, separator: str | None) -> pd.DataFrame:
        head = content[:2_000_000].split("\n", _HEAD_LINES)[:_HEAD_LINES]
        if separator is None:
            left_out = {*range(min(self.header or 0, _HEAD_LINES)), *(self.skip or ())}
            separator = find_separator([s for n, s in enumerate(head, 1) if n not in left_out])
        if len(head) == _HEAD_LINES and max(self.skip or [0]) < _HEAD_LINES:
            try:
                if (table := self._read_in_bulk(content, head[:-1], separator)) is not None:
                    return table
            except ValueError:
                pass  # the whole file may settle it; if not, the reading below names the line
        return self.read_rows(split(content.split("\n"), separator), separator)

    def read_rows(self, rows: Iterable[FileRow], separator: str | None) -> pd.DataFrame:
        layout = self._layout(rows, separator)
        if layout.body and self.skip is None and self.text is not True:
            line, cells = layout.body[-1]
            label = next(filter(None, cells))
            if is_total(label) and not any(label in row.cells for row in layout.body[:-1]):
                raise ValueError(
                    f"line {line} ({label}) seems to sum up the others. Leave it out with "
                    f"skip=[{line}], or keep it with skip=[]."
                )
        columns = self._columns(layout)
        shown = self._shown_marks(columns)
        table = {c.name: self._convert(c, shown, separator) for c in columns}
        return _frame(table, layout)

    def _read_in_bulk(self, content: str, head: list[str], separator: str) -> pd.DataFrame | None:
        layout = self._layout(split(head, separator), separator)
        if not layout.body or any(line >= layout.body[0].line for line in self.skip or ()):
            return None
        columns = self._columns(layout)
        shown = self._shown_marks(columns)
        numeric = [c.name for c in columns if self._kind(c) == "numbers"]
        decimal = self.decimal or min(shown, default=".")
        table = parse_in_bulk(
            content, layout, separator, numeric=numeric, decimal=decimal, missing=self.missing
        )
        if table is None or len(shown) > 1:
            return None
        converted = {}
        for name, parsed in table.items():
            if not isinstance(parsed, Coded):
                if separator == ";" and parsed.dtype.kind == "f" and not (shown or self.decimal):
                    return None  # 1.234 may be a thousand here
                converted[name] = self._without_stand_ins(parsed)
                continue
            cells, codes = parsed
            column = Column(name, cells, range(len(cells)), self.missing)
            sample = [cells[code] for code in codes[:: len(codes) // 500 + 1]]
            kinds = {self._kind(column), self._kind(replace(column, cells=sample))}
            if kinds not in ({"text"}, {"dates"}, {"verbatim"}):
                return None
            converted[name] = self._convert(column, shown, separator).take(codes)
        return _frame(converted, layout)

    def _layout(self, rows: Iterable[FileRow], separator: str | None) -> Layout:
        kept = [row for row in rows if row.line not in self.skip] if self.skip else list(rows)
        if separator in (SPACES, WIDE_SPACES):  # in "# x y" the sign is no cell of its own
            for _, cells in takewhile(lambda row: row.cells[0].startswith("#"), kept):
                if cells[0] == "#":
                    cells[:2] = [" ".join(cells[:2])]
        layout = find_layout(
            kept, header=self.header, names=self.names, units=self.text is not True
        )
        found = list(layout.names.values())
        for name in () if isinstance(self.text, bool) else self.text:
            if name not in found:
                raise ValueError(f"text= names {name!r}, but its columns are {found}.")
        return layout

    def _columns(self, layout: Layout) -> list[Column]:
        lines = [row.line for row in layout.body]
        return [
            Column(name, [row.cells[i] for row in layout.body], lines, self.missing)
            for i, name in layout.names.items()
        ]

    def _kind(self, column: Column) -> str:
        verbatim = self.text if isinstance(self.text, bool) else column.name in self.text
        return "verbatim" if verbatim else column.kind

    def _shown_marks(self, columns: list[Column]) -> set[str]:
        """The decimal marks that some column leaves in no doubt."""
        numeric = (c for c in columns if self._kind(c) == "numbers")
        return {mark for c in numeric if len(c.marks) == 1 for mark in c.marks}

    def _convert(self, column: Column, shown: set[str], separator: str | None) -> Any:
        kind = self._kind(column)
        if kind == "verbatim":
            return pd.Index(list(map(str, column.cells)), dtype=str)
        if kind == "text":
            return pd.Index(words(column))
        if kind == "dates":
            return dates(column, self.day_first)
        likely = min(shown) if len(shown) == 1 else None
        if not shown and separator != ";" and not any("," in cell for cell in column.written):
            likely = "."
        return self._without_stand_ins(numbers(column, self.decimal, likely))

    def _without_stand_ins(self, values: np.ndarray) -> np.ndarray:
        """missing=[-999] also covers -999.0 and -9.99e2."""
        if not self.missing:
            return values
        stand_ins = pd.to_numeric(list(self.missing), errors="coerce")
        found = np.isin(values, stand_ins)
        return np.where(found, np.nan, values) if found.any() else values


def _frame(columns: dict[str, Any], layout: Layout) -> pd.DataFrame:
    table = pd.DataFrame(columns)
    if layout.units:
        table.attrs["units"] = layout.units
    return table


def _content(file: Path) -> bytes:
    if file.is_dir():
        raise ValueError("it is a folder. Name a file in it.")
    if not file.exists():
        beside = [other.name for other in file.parent.glob("*")]
        close = get_close_matches(file.name, beside, n=1)
        guess = f" Did you mean {close[0]!r}?" if close else ""
        raise FileNotFoundError(f"There is no {file.name!r} in {file.parent.resolve()}.{guess}")
    if file.stat().st_size > MAX_BYTES:
        raise ValueError(
            f"it is over {MAX_BYTES // 10**6} MB. Use pandas.read_csv for such a file."
        )
    return file.read_bytes()


def _check_decimal(decimal: str | None) -> None:
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')


def _listed(option: object) -> list:
    """Take "ID" for ["ID"], rather than for its letters."""
    return (
        list(option) if isinstance(option, Iterable) and not isinstance(option, str) else [option]
    )
