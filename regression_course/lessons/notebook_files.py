"""Reading and writing a notebook's file."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from regression_course.errors import CourseError
from regression_course.files import write_whole


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except Exception as error:  # nbformat raises many kinds for a damaged file
        raise CourseError(f"{path} cannot be read as a notebook: {error}") from error


def notebook_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def write_notebook(path: Path, notebook: NotebookNode) -> None:
    write_whole(path, notebook_bytes(notebook))
