"""Questions that are answered in words, and what a student wrote for each."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from nbformat import NotebookNode

from regression_course.lessons import WRITE_HERE
from regression_course.running.submitted import Cell

HEADING = re.compile(r"\*\*Your answer\*\* \(`(?P<name>\w+)`, (?P<points>\d+(\.\d+)?) points?\)")
ELSEWHERE = "[Nothing is under the question. This is from elsewhere in the notebook.]"


@dataclass(frozen=True)
class WrittenQuestion:
    name: str
    points: float
    text: str  # the cell above the one for the answer


def written_questions(notebook: NotebookNode) -> list[WrittenQuestion]:
    return [
        WrittenQuestion(heading["name"], float(heading["points"]), above.source.strip())
        for above, cell in zip(notebook.cells, notebook.cells[1:], strict=False)
        if cell.cell_type == "markdown" and (heading := HEADING.search(cell.source))
    ]


def faults_in_questions(student: NotebookNode) -> Iterator[str]:
    """Slips that would hand out a model answer, or leave a question out of the marks sheet."""
    names = set()
    for cell in student.cells:
        heading = HEADING.search(cell.source) if cell.cell_type == "markdown" else None
        if not heading:
            if re.match(r"(?i)\W*your answer\W*\(", cell.source):
                yield (
                    f"{cell.source.splitlines()[0]}: write this heading in a Markdown cell, "
                    "as **Your answer** (`name`, 2 points)."
                )
            continue
        name = heading["name"]
        if WRITE_HERE not in cell.source and cell.source[heading.end() :].strip():
            yield f"{name}: put the model answer between ### BEGIN SOLUTION and ### END SOLUTION."
        if name in names or len(HEADING.findall(cell.source)) > 1:
            yield f"{name}: each written question needs a name and a cell of its own."
        names.add(name)


def written_answers(
    questions: Sequence[WrittenQuestion], given: Collection[str], cells: Sequence[Cell]
) -> dict[str, str]:
    """What a student wrote for each question. `given` has the text of the blank copy's cells.

    Students write under the heading, over it, in new cells and in the question's own cell. So an
    answer is whatever is new, from the question or its heading to the next cell of the lesson.
    """
    openings = set(map(_opening, given)) - {""}
    found: dict[str, list[str]] = {question.name: [] for question in questions}
    elsewhere: list[str] = []
    current = None
    for cell in cells:
        source = cell.source.strip()
        is_code = cell.cell_type == "code"
        asked = [q for q in questions if q.text and source.startswith(q.text)]
        if heading := HEADING.search(source):
            current = next((q for q in questions if q.name == heading["name"]), None)
        elif asked:
            current = max(asked, key=lambda question: len(question.text))
        elif source and (source in given or (is_code and _opening(source) in openings)):
            current = None
        text = HEADING.sub("", source.removeprefix(current.text if current else ""))
        if text := text.replace(WRITE_HERE, "").strip():
            if current:
                found[current.name].append(text)
            elif not is_code and source not in given:
                elsewhere.append(text)
    fallback = [ELSEWHERE, *elsewhere] if elsewhere else []
    return {name: "\n\n".join(dict.fromkeys(texts or fallback)) for name, texts in found.items()}


def _opening(source: str) -> str:
    """What a code cell of the lesson still starts with once it has been filled in."""
    return re.split(r"[\n(=]", source, maxsplit=1)[0].strip()
