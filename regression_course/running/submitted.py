"""Read a notebook that may be huge, damaged or hostile, and tell which lesson it is."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from typing import TypeVar

import msgspec

from regression_course.errors import CourseError
from regression_course.lessons import COLAB_CELL, MARKING, NAMED_EXERCISE, problem_set
from regression_course.running.messages import MEGABYTE

MAX_NOTEBOOK = 500 * MEGABYTE
MAX_SOURCE = 10 * MEGABYTE
MAX_CELLS = 2_000
_DEFINITION = re.compile(r"^def +(\w+)", re.MULTILINE)

Parts = TypeVar("Parts", bound=msgspec.Struct)


class Cell(msgspec.Struct, frozen=True):
    cell_type: str
    source: str


class _StoredCell(msgspec.Struct):
    cell_type: str
    source: msgspec.Raw = msgspec.Raw(b'""')


class _StoredNotebook(msgspec.Struct):
    cells: list[_StoredCell]
    metadata: msgspec.Raw = msgspec.Raw(b"{}")


class Origin(msgspec.Struct):
    """What a student copy records of how it was built. An editor may have dropped it."""

    exercises: dict[str, str] = {}  # the version of each
    cells: str = ""  # a digest of each, with spaces between
    files: list[str] | None = None  # the data that came with it
    questions: list[str] = []  # the heading of each written answer


class _StoredMetadata(msgspec.Struct):
    course: Origin


class Submitted(msgspec.Struct):
    cells: list[Cell]
    origin: Origin


def parse_notebook(content: bytes, parts: type[Parts]) -> Parts:
    """Only the `parts` that are asked for. UTF-8 is parsed in place, since it may be huge."""
    encoding = json.detect_encoding(content)
    source = content if encoding == "utf-8" else content.decode(encoding)
    return msgspec.json.decode(source, type=parts)


def read_cells(content: bytes) -> list[Cell]:
    return read_submitted(content).cells


def read_submitted(content: bytes) -> Submitted:
    """Outputs are not decoded, so they cost no memory."""
    if len(content) > MAX_NOTEBOOK:
        raise CourseError(f"It is larger than {MAX_NOTEBOOK // MEGABYTE} MB.")
    try:
        notebook = parse_notebook(content, _StoredNotebook)
        stored = notebook.cells
        if len(stored) > MAX_CELLS or sum(len(cell.source) for cell in stored) > MAX_SOURCE:
            raise CourseError(
                f"It has more than {MAX_CELLS} cells, or {MAX_SOURCE // MEGABYTE} MB in them."
            )
        cells = [
            Cell(cell.cell_type, _text(msgspec.json.decode(cell.source, type=str | list[str])))
            for cell in stored
        ]
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise CourseError(f"It is damaged, or not a notebook: {error}.") from error
    return Submitted(cells, _origin(notebook.metadata))


def _origin(metadata: msgspec.Raw) -> Origin:
    try:
        origin = msgspec.json.decode(metadata, type=_StoredMetadata).course
    except (ValueError, RecursionError, msgspec.DecodeError):
        return Origin()
    return origin if len(msgspec.json.encode(origin)) < MEGABYTE else Origin()


def _text(lines: str | list[str]) -> str:
    """Colab's set-up cell is no part of the lesson or of the student's work, so it is emptied."""
    text = "".join(lines).replace("\r\n", "\n")
    return "" if text.strip() == COLAB_CELL else text


def runnable(cells: Sequence[Cell]) -> list[str]:
    """Each cell's code. Prose, and the marking cells of a solution, count as empty."""
    return [
        cell.source if cell.cell_type == "code" and not MARKING.search(cell.source) else ""
        for cell in cells
    ]


def asked_for(code: str) -> set[str]:
    """The exercises that code names, and its problem set: a resit differs in nothing else."""
    name = problem_set(code)
    return set(NAMED_EXERCISE.findall(code)) | ({set_sign(name)} if name else set())


def set_sign(name: str) -> str:
    return f"the problem set {name}"


def recognise_all(cells: Sequence[Cell], signs: Mapping[str, Collection[str]]) -> list[str]:
    """The lessons that the cells hold, starting with the one that has most in common with them.

    A lesson's `signs` are the names of its exercises and, if known, the text of its cells.
    """
    code = "\n".join(runnable(cells))
    checked, defined = asked_for(code), set(_DEFINITION.findall(code))
    texts = {cell.source.strip() for cell in cells}
    lessons: list[str] = []
    while True:
        shared = {name: (checked | defined | texts) & set(known) for name, known in signs.items()}
        # One exercise is evidence enough; one cell, such as the usual imports, is not.
        evidence = {name: len(found) + 2 * len(found - texts) for name, found in shared.items()}
        if lessons:  # a function that was copied from another lesson is only a tool
            evidence = {name: n for name, n in evidence.items() if checked & shared[name] or n > 5}
        most = max(evidence.values(), default=0)
        best = [name for name in evidence if evidence[name] == most]
        if most < 3 or any(shared[name] == shared[best[0]] for name in best[1:]):
            return lessons
        lessons.append(best[0])
        checked, defined, texts = (found - shared[best[0]] for found in (checked, defined, texts))
