"""The student's copy of a solution."""

import ast
import hashlib
import json
import re

import nbformat
from nbformat import NotebookNode

from regression_course.errors import CourseError
from regression_course.lessons.markers import (
    ANY_MARKER,
    COLAB_CELL,
    HEADING,
    SOLUTION,
    WRITE_HERE,
    cell_digest,
    exercise_names,
    is_marking,
)

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def fingerprint(notebook: NotebookNode) -> str:
    """Changes when a cell is edited, and not when the notebook is only run or saved."""
    cells = [(cell.cell_type, cell.source) for cell in notebook.cells if cell.source.strip()]
    return hashlib.sha256(json.dumps(cells).encode()).hexdigest()[:16]


def is_edited(copy: NotebookNode) -> bool:
    """Whether a student copy differs from what was built."""
    return bool(copy.metadata.get("course", {}).get("fingerprint") != fingerprint(copy))


def student_copy(solution: NotebookNode) -> NotebookNode:
    """The notebook with no answers, marking cells, outputs or metadata of the solution."""
    names = exercise_names(solution)
    new_cell = {
        "code": nbformat.v4.new_code_cell,
        "markdown": nbformat.v4.new_markdown_cell,
        "raw": nbformat.v4.new_raw_cell,
    }
    copy = nbformat.v4.new_notebook()
    for number, cell in enumerate(solution.cells, 1):
        if is_marking(cell):
            continue
        blank = new_cell[cell.cell_type](_without_answers(cell, number, names), id=f"cell-{number}")
        pictures = cell.get("attachments", {}).items()
        if shown := {name: data for name, data in pictures if f"attachment:{name}" in blank.source}:
            blank.attachments = shown
        copy.cells.append(blank)
    digests = " ".join(cell_digest(cell.source) for cell in copy.cells)
    prose = "\n".join(cell.source for cell in copy.cells if cell.cell_type == "markdown")
    questions = [heading[0] for heading in HEADING.finditer(prose)]
    origin = {"fingerprint": fingerprint(copy), "cells": digests, "questions": questions}
    copy.metadata = {"kernelspec": KERNEL, "course": origin}
    return copy


def with_colab_cell(copy: NotebookNode) -> NotebookNode:
    """A student copy as it is handed out. JupyterLab folds the new first cell to one line."""
    folded = {"jupyter": {"source_hidden": True}}
    copy.cells.insert(0, nbformat.v4.new_code_cell(COLAB_CELL, id="colab", metadata=folded))
    copy.metadata.course.fingerprint = fingerprint(copy)
    return copy


def _without_answers(cell: NotebookNode, number: int, names: list[str]) -> str:
    def blank(block: re.Match[str]) -> str:
        indent, answer = block["indent"], block["answer"]
        if ANY_MARKER.search(answer):
            return block[0]
        if cell.cell_type != "code":
            return WRITE_HERE
        if indent:
            return f"{indent}raise NotImplementedError  # replace this line with your code"
        asked = [name for name in names if _sets(name, answer)]
        lines = [f"{name} = ...  # replace the dots with your answer" for name in asked]
        return "\n".join(lines) or "# Your code here"

    source = SOLUTION.sub(blank, cell.source)
    if ANY_MARKER.search(source):
        raise CourseError(
            f"Cell {number} has a solution marker with no partner. Put ### BEGIN SOLUTION above "
            "each answer and ### END SOLUTION below it, each on a line of its own."
        )
    return source


def _sets(name: str, code: str) -> bool:
    """A block that only uses an earlier answer must not blank it again."""
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except SyntaxError:  # it has magics
        return bool(re.search(rf"\b{name}\b", code))
    stored = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    return name in stored + [n.name for n in nodes if isinstance(n, ast.FunctionDef)]
