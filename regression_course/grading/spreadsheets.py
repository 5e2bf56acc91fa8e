"""Read and write the tables that a lecturer opens in a spreadsheet."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

import helpers
from regression_course.errors import CourseError
from regression_course.gradebook.scoring import points_text

_UNAMBIGUOUS_DATE = re.compile(
    r"\d{4}-\d\d-\d\d|(?i:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)"
)
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[=+\-@])')


def column_key(heading: str) -> str:
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", heading).strip().casefold())


def read_rows(path: Path) -> list[dict[str, str]]:
    """Every cell as text, under its `column_key`."""
    try:
        table = helpers.read_table(path, text=True).fillna("")
    except ValueError as error:
        raise CourseError(str(error)) from error
    columns = [column_key(str(heading)) for heading in table.columns]
    return [
        dict(zip(columns, map(_tidy, row), strict=True)) for row in table.itertuples(index=False)
    ]


def read_cells(path: Path) -> list[list[str]]:
    """The cells of a sheet whose lines may be longer than its first, or have headings again."""
    from helpers.data.splitting import decode, find_separator, split
    from helpers.data.workbooks import is_workbook, sheet_rows

    content = path.read_bytes()
    try:
        if is_workbook(content):
            rows = sheet_rows(content, None)
        else:
            lines = decode(content, None).split("\n")
            headings = [line for line in lines if "student" in line.casefold()]
            rows = list(split(lines, find_separator(headings[:1] or lines[:1])))
    except ValueError as error:
        raise CourseError(f"Cannot read {path}: {error}") from error
    return [list(map(_tidy, row.cells)) for row in rows]


def _tidy(text: str) -> str:
    """Some programs save the ID 101 as 101.0."""
    return re.sub(r"^(\d+)[.,]0$", r"\1", unicodedata.normalize("NFC", text.strip()))


def as_number(text: str, place: str) -> float:
    """No mark is in the thousands, so a comma is a decimal comma."""
    plain = unicodedata.normalize("NFKC", text).replace(",", ".")  # full-width digits, too
    try:
        if math.isfinite(number := float(plain)) and number >= 0:
            return number
    except ValueError:
        pass
    raise CourseError(f"{place}: {text!r} is not a number of zero or more.")


def as_time(text: str, place: str) -> datetime:
    """01/02/2030 could be in January or February, so it is refused."""
    import pandas as pd

    try:
        if _UNAMBIGUOUS_DATE.search(text):
            return pd.Timestamp(text).tz_localize(None).to_pydatetime()
    except ValueError:
        pass
    raise CourseError(f"{place}: write the time {text!r} in the form 2030-01-31 17:00.")


def as_csv(rows: Iterable[Sequence[object]], *, for_excel: bool = True) -> bytes:
    """Excel needs a byte-order mark to show accents."""
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue().encode("utf-8-sig" if for_excel else "utf-8")


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, int | float):
        return points_text(value)
    if not (text := str(value)).isprintable():  # Persian needs its zero-width joiners
        text = "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in text)
    # A spreadsheet that splits at semicolons starts a new cell after each of them, too.
    return text if text == "-" else _FORMULA.sub(r"\1'", text)
