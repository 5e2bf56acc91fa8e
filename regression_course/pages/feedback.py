"""The page that a student gets back. It is one file, and needs no network and no scripts."""

import json

from regression_course.gradebook.reading import Reader
from regression_course.gradebook.scoring import Row
from regression_course.pages.rendering import with_latex
from regression_course.pages.templating import templates


def feedback_page(book: Reader, row: Row) -> str:
    hand_in = row.hand_in.id if row.hand_in else 0
    answers = {name: book.answer(hand_in, name) for name in row.questions}
    return (
        templates()
        .get_template("feedback.html")
        .render(
            row=row,
            answers=answers,
            rubrics={name: book.rubric(row.assignment, name) for name in answers},
            tasks=book.variant(hand_in).tasks,
            cells=book.cells(hand_in),
            figures_above=[figure for answer in answers.values() for figure in answer.figures],
        )
    )


def as_notebook(page: str) -> str:
    """The page as one Markdown cell, which Jupyter shows without running or trusting anything."""
    body = page.partition("<body>")[2].rpartition("</body>")[0]
    # In Markdown a blank line would end the HTML, and a dollar sign would start a formula.
    html = with_latex(body.strip().replace("\n", "&#10;").replace("$", "&#36;"))
    cell = {"cell_type": "markdown", "metadata": {}, "source": f"<div>{html}</div>"}
    # Without a kernel's name, JupyterLab would first ask for one.
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    return json.dumps({"cells": [cell], "metadata": metadata, "nbformat": 4, "nbformat_minor": 4})
