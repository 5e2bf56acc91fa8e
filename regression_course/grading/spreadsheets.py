"""Read and write the tables that a lecturer opens in a spreadsheet."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

import helpers
from regression_course.errors import CourseError
from regression_course.files import write_whole


def column_key(heading: str) -> str:
    return re.sub(r"[\s_-]+", "_", heading.strip().casefold())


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


def _tidy(text: str) -> str:
    """Some programs save the ID 101 as 101.0."""
    return re.sub(r"^(\d+)[.,]0$", r"\1", unicodedata.normalize("NFC", text.strip()))


def as_number(text: str, place: str) -> float:
    """No mark is in the thousands, so a comma is a decimal comma."""
    try:
        if math.isfinite(number := float(text.replace(",", "."))) and number >= 0:
            return number
    except ValueError:
        pass
    raise CourseError(f"{place}: {text!r} is not a number of zero or more.")


def points_text(points: float) -> str:
    return f"{round(points, 2):g}"


def write_rows(path: Path, rows: Iterable[Sequence[object]], *, for_excel: bool = True) -> None:
    """Excel needs a byte-order mark to show accents."""
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in rows)
    write_whole(path, text.getvalue().encode("utf-8-sig" if for_excel else "utf-8"))


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, int | float):
        return points_text(value)
    text = "".join(c if c.isprintable() else " " for c in str(value))
    # A spreadsheet that splits at semicolons starts a new cell after each of them, too.
    return text if text == "-" else re.sub(r'(^|;)(?=[\s"]*[=+\-@])', r"\1'", text)
