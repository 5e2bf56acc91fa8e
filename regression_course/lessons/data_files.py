"""The data files that go with a lesson."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from helpers.exercises.personal import DATA_FOLDER
from regression_course.files import Files, read_files
from regression_course.lessons.markers import is_marking

if TYPE_CHECKING:
    from nbformat import NotebookNode


def supporting_files(folder: Path) -> Files:
    """The data beside the notebooks of `folder`, by path from a notebook."""
    return read_files(folder / DATA_FOLDER, f"{DATA_FOLDER}/")


def handed_out(solution: NotebookNode, data: Files) -> Files:
    """The files that a student's cells name, whole or by a path's start.

    The rest may be next week's. A file that a marking cell names more exactly may hold answers.
    """
    public = _public_text(solution)
    marking = "\n".join(cell.source for cell in solution.cells if is_marking(cell))
    return {
        name: content
        for name, content in data.items()
        if _how_exactly(name, public) >= max(_how_exactly(name, marking), 1)
    }


def held_back(solution: NotebookNode, data: Files) -> list[str]:
    """The files that a student's cell might read, but that are not handed out."""
    public, given = _public_text(solution), handed_out(solution, data)
    return [name for name in data if name not in given and _how_exactly(name, public)]


def _public_text(solution: NotebookNode) -> str:
    from regression_course.lessons.blanking import student_copy  # nbformat takes a second to load

    return "\n".join(cell.source for cell in student_copy(solution).cells)


def _how_exactly(name: str, text: str) -> int:
    """How many characters of a file's path the text names."""
    if re.search(rf"(?<![\w-]){re.escape(Path(name).name)}", text):
        return len(name)
    starts = re.findall(rf"\b{DATA_FOLDER}/[\w./-]+", text)
    return max((len(start) for start in starts if name.startswith(start)), default=0)
