"""Read a table as people really save it, or say what is unclear about it."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.data.bulk import parse_in_bulk
from helpers.data.cells import MISSING_TEXT, is_total
from helpers.data.columns import Column, dates, numbers
from helpers.data.layout import Layout, find_layout
from helpers.data.splitting import HEAD, FileRow, decode, find_separator, split
from helpers.data.workbooks import is_workbook, sheet_rows

MAX_BYTES = 100_000_000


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
    Columns hold numbers, dates or text, and ``table.attrs`` holds any "units" and "notes".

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
    """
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
    cells = ["" if pd.isna(cell) else str(cell).strip() for cell in column]
    parsed = Column(str(column.name), cells, column.index, line_word="row")
    return pd.Series(numbers(parsed, decimal, set()), column.index, dtype=float, name=column.name)


@dataclass(frozen=True, kw_only=True)
class _Reader:
    header: int | None
    names: Sequence[str] | None
    skip: set[int] | None
    missing: set[str]
    text: bool | list[str]
    decimal: str | None
    day_first: bool | None

    def read_text(self, content: str, separator: str | None) -> pd.DataFrame:
        above = range(min(self.header or 0, len(content)))
        first_lines = rf"(?:(?:#.*\n)*+.*\n?){{{len(above) + HEAD}}}"  # comments do not count
        head = next(re.finditer(first_lines, content))[0].split("\n")
        if separator is None:
            left_out = {*above, *(self.skip or ())}
            separator = find_separator([s for n, s in enumerate(head, 1) if n not in left_out])
        if len(head) > HEAD:
            with suppress(ValueError):  # the whole file may settle it, or else show the line
                if (table := self._read_in_bulk(content, head[:-1], separator)) is not None:
                    return table
        return self.read_rows(split(content.split("\n"), separator), separator)

    def read_rows(self, rows: Iterable[FileRow], separator: str | None) -> pd.DataFrame:
        layout, columns, marks = self._survey(rows, separator)
        return _frame([self._convert(column, marks) for column in columns], columns, layout)

    def _read_in_bulk(self, content: str, head: list[str], separator: str) -> pd.DataFrame | None:
        layout, columns, marks = self._survey(split(head, separator), separator)
        if not layout.body or max(self.skip or [0]) >= layout.body[0].line:
            return None
        places = dict(zip(layout.names, columns, strict=True))
        numeric = {i for i, column in places.items() if column.kind == "numbers"}
        decimal = self.decimal or max(marks, default=".")
        table = parse_in_bulk(content, layout, separator, numeric, decimal, self.missing)
        if table is None or any(is_total(str(cell).strip()) for cell in table.iloc[-1]):
            return None
        if len(marks) > 1 and not self.decimal and "float64" in map(str, table.dtypes):
            return None
        for i in places.keys() - numeric:
            cells = [cell.strip() for cell in table[i].cat.categories]
            column = replace(places[i], cells=cells, lines=cells)
            if column.kind != places[i].kind:
                return None
            table[i] = self._convert(column, marks).take(table[i].cat.codes)
        return _frame([table[i] for i in places], columns, layout)

    def _survey(
        self, rows: Iterable[FileRow], separator: str | None
    ) -> tuple[Layout, list[Column], set[str]]:
        """The layout, the columns, and the decimal marks that the file may use."""
        kept = [row for row in rows if row.line not in (self.skip or ())]
        layout = find_layout(kept, header=self.header, names=self.names, verbatim=self.text is True)
        found, lines = list(layout.names.values()), [row.line for row in layout.body]
        verbatim = found * self.text if isinstance(self.text, bool) else self.text
        if unknown := set(verbatim).difference(found):
            raise ValueError(f"text= names {min(unknown)!r}, but its columns are {found}.")
        if lines and self.skip != set() and self.text is not True:
            self._refuse_totals(layout.body)
        columns = []
        for i, name in layout.names.items():
            cells = [row.cells[i] for row in layout.body]
            column = Column(name, cells, lines, self.missing, layout.units[name], name in verbatim)
            columns += [column] if f"{name}_err" in found else column.parts()
        marks = {min(c.marks) for c in columns if c.kind == "numbers" and len(c.marks) == 1}
        return layout, columns, marks or set(".," if separator == ";" else "")

    def _refuse_totals(self, body: list[FileRow]) -> None:
        totals = {row.line: row.summary for row in body if row.summary}
        label = next(filter(None, body[-1].cells))
        if not self.skip and is_total(label) and not any(label in row.cells for row in body[:-1]):
            totals[body[-1].line] = label
        for line, label in totals.items():
            raise ValueError(
                f"line {line} ({label}) seems to sum up the others. Leave it out with "
                f"skip={sorted([*(self.skip or ()), *totals])}, or keep it with skip=[]."
            )

    def _convert(self, column: Column, marks: set[str]) -> Any:
        if column.kind == "numbers":
            return numbers(column, self.decimal, marks)
        if column.kind == "dates":
            return dates(column, self.day_first)
        absent = () if column.verbatim else MISSING_TEXT | self.missing
        cells = [None if cell in absent else str(cell) for cell in column.cells]
        return pd.Index(cells, dtype=None if cells else str)


def _frame(converted: list[Any], columns: list[Column], layout: Layout) -> pd.DataFrame:
    table = pd.DataFrame({c.name: values for c, values in zip(columns, converted, strict=True)})
    found = {"units": {c.name: c.unit for c in columns if c.unit}, "notes": layout.notes}
    table.attrs = {key: value for key, value in found.items() if value}
    return table


def _content(file: Path) -> bytes:
    if not file.is_file():
        close = get_close_matches(file.name, [other.name for other in file.parent.glob("*")], n=1)
        guess = f" Did you mean {close[0]!r}?" if close else ""
        raise FileNotFoundError(f"No file {file.name!r} is in {file.parent.resolve()}.{guess}")
    if file.stat().st_size > MAX_BYTES:
        raise ValueError(f"it is over {MAX_BYTES // 10**6} MB. Use pandas.read_csv for it.")
    return file.read_bytes()


def _listed(option: Any) -> list:
    """Take "ID" for ["ID"], rather than for its letters."""
    return list(option) if pd.api.types.is_list_like(option) else [option]
