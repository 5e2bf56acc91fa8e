"""Read a notebook that may be huge, damaged or hostile, and tell which lesson it is."""

import json
import re
from collections.abc import Collection, Mapping, Sequence

import msgspec

from regression_course.errors import CourseError
from regression_course.lessons import MARKING, NAMED_EXERCISE
from regression_course.running.messages import MEGABYTE

MAX_NOTEBOOK = 500 * MEGABYTE
MAX_SOURCE = 10 * MEGABYTE
MAX_CELLS = 2_000
_DEFINITION = re.compile(r"^def +(\w+)", re.MULTILINE)


class Cell(msgspec.Struct, frozen=True):
    cell_type: str
    source: str


class _StoredCell(msgspec.Struct):
    cell_type: str
    source: msgspec.Raw = msgspec.Raw(b'""')


class _StoredNotebook(msgspec.Struct):
    cells: list[_StoredCell]


def read_cells(content: bytes) -> list[Cell]:
    """Only the cells' text is decoded, so outputs cost no memory and metadata cannot matter."""
    if len(content) > MAX_NOTEBOOK:
        raise CourseError(f"It is larger than {MAX_NOTEBOOK // MEGABYTE} MB.")
    try:
        if (encoding := json.detect_encoding(content)) != "utf-8":
            content = content.decode(encoding).encode()
        stored = msgspec.json.decode(content, type=_StoredNotebook).cells
        if len(stored) > MAX_CELLS or sum(len(cell.source) for cell in stored) > MAX_SOURCE:
            raise CourseError(
                f"It has more than {MAX_CELLS} cells, or {MAX_SOURCE // MEGABYTE} MB in them."
            )
        return [
            Cell(cell.cell_type, _text(msgspec.json.decode(cell.source, type=str | list[str])))
            for cell in stored
        ]
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise CourseError(f"It is damaged, or not a notebook: {error}.") from error


def _text(lines: str | list[str]) -> str:
    return "".join(lines).replace("\r\n", "\n")


def runnable(cells: Sequence[Cell]) -> list[str]:
    """Each cell's code. Prose, and the marking cells of a solution, count as empty."""
    return [
        cell.source if cell.cell_type == "code" and not MARKING.search(cell.source) else ""
        for cell in cells
    ]


def recognise(cells: Sequence[Cell], signs: Mapping[str, Collection[str]]) -> str | None:
    """The one lesson that has most in common with the cells.

    A lesson's `signs` are the names of its exercises and, if known, the text of its cells.
    """
    code = "\n".join(runnable(cells))
    names = {*NAMED_EXERCISE.findall(code), *_DEFINITION.findall(code)}
    texts = {cell.source.strip() for cell in cells}
    # One exercise is evidence enough; one cell, such as the usual imports, is not.
    evidence = {
        lesson: 3 * len(names.intersection(known)) + len(texts.intersection(known))
        for lesson, known in signs.items()
    }
    most = max(evidence.values(), default=0)
    best = [lesson for lesson in evidence if evidence[lesson] == most]
    return best[0] if most >= 3 and len(best) == 1 else None
