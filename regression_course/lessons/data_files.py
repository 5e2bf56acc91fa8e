"""The data files that go with a lesson."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from helpers.exercises.personal import DATA_FOLDER
from regression_course.files import Files, read_files

if TYPE_CHECKING:
    from nbformat import NotebookNode


def supporting_files(folder: Path) -> Files:
    """The data beside the notebooks of `folder`, by path from a notebook."""
    return read_files(folder / DATA_FOLDER, f"{DATA_FOLDER}/")


def named_in(notebook: NotebookNode, data: Files) -> Files:
    """The files that a notebook names, whole or by a path's start: the rest may be next week's."""
    text = "\n".join(cell.source for cell in notebook.cells)
    starts = tuple(re.findall(rf"\b{DATA_FOLDER}/[\w./-]+", text))
    return {
        name: content
        for name, content in data.items()
        if name.startswith(starts) or re.search(rf"(?<![\w-]){re.escape(Path(name).name)}", text)
    }
