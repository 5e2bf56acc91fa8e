"""The questions that a person marks: answers in words, and figures."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from regression_course import lessons
from regression_course.lessons import HEADING, WRITE_HERE

if TYPE_CHECKING:
    from nbformat import NotebookNode

_RUBRIC = re.compile(r"^\W*Rubric\W*$", re.MULTILINE | re.IGNORECASE)
_RUBRIC_LINE = re.compile(r"[-*] +\((?P<points>[-+−]?\d*\.?\d+)\) +(?P<text>.+)", re.DOTALL)
_PROBLEM = re.compile(r"""\.problem\(\s*["'](\w+)["']""")


@dataclass(frozen=True)
class WrittenQuestion:
    name: str
    points: float
    text: str  # the nearest Markdown cell above the heading
    is_figure: bool = False
    model: str = ""  # the model answer as Markdown, with a figure question's figure
    rubric: tuple[tuple[float, str], ...] = ()  # each line's points and text
    attachments: dict[str, str] = field(default_factory=dict)  # pictures in `text` and `model`
    problem: str = ""  # the personal problem that it is about
    figure_variable: str = ""  # the name that the student gives to the figure


def written_questions(solution: NotebookNode) -> list[WrittenQuestion]:
    cells = [cell for cell in solution.cells if not lessons.is_marking(cell)]
    prose = [index for index, cell in enumerate(cells) if cell.cell_type == "markdown"]
    return [
        _question(heading, cells[:above], cells[above : index + 1])
        for above, index in zip(prose[:1] + prose, prose, strict=False)
        if (heading := HEADING.search(cells[index].source))
    ]


def _question(
    heading: re.Match[str], earlier: list[NotebookNode], cells: list[NotebookNode]
) -> WrittenQuestion:
    """`cells` run from the question to its heading."""
    asking, between, answering = cells[0], cells[1:-1], cells[-1]
    is_figure = heading["kind"] == "figure"
    model, rubric = _model_and_rubric(answering.source)
    attachments = {
        name: picture
        for cell in (asking, answering)
        for name, picture in picture_uris(getattr(cell, "attachments", {})).items()
    }
    outputs = [output for cell in between if is_figure for output in getattr(cell, "outputs", [])]
    figures = picture_uris({f"figure-{n}": out.get("data", {}) for n, out in enumerate(outputs)})
    drawn = "".join(f"![The model figure](attachment:{name})\n\n" for name in figures)
    problems = [name for cell in earlier + between for name in _PROBLEM.findall(cell.source)]
    checked = [name for cell in between for name in lessons.NAMED_EXERCISE.findall(cell.source)]
    return WrittenQuestion(
        name=heading["name"],
        points=float(heading["points"]),
        text="" if asking is answering else lessons.SOLUTION.sub(WRITE_HERE, asking.source).strip(),
        is_figure=is_figure,
        model=drawn + model,
        rubric=tuple(
            (float(line["points"].replace("−", "-")), " ".join(line["text"].split()))
            for line in map(_RUBRIC_LINE.fullmatch, rubric)
            if line
        ),
        attachments=attachments | figures,
        problem=problems[-1] if problems else "",
        figure_variable=checked[-1] if checked and is_figure else "",
    )


def _model_and_rubric(source: str) -> tuple[str, list[str]]:
    hidden = "\n".join(block["answer"] for block in lessons.SOLUTION.finditer(source))
    model, *rubric = _RUBRIC.split(hidden, maxsplit=1)
    lines = re.split(r"\n(?=\S)", "".join(rubric))  # an indented line continues the one above
    return model.strip(), [line.strip() for line in lines if line.strip()]


def picture_uris(bundles: Mapping[str, Mapping[str, str | list[str]]]) -> dict[str, str]:
    """A data URI for each picture among a cell's attachments or outputs, by name."""
    return {
        name: f"data:{kind};base64,{''.join(''.join(data).split())}"
        for name, bundle in bundles.items()
        for kind, data in bundle.items()
        if kind.startswith("image/")
    }


def faults_in_questions(solution: NotebookNode) -> Iterator[str]:
    """Slips that would hand out a model answer, or leave a question or a rubric line unmarked."""
    names = set()
    for cell in solution.cells:
        heading = HEADING.search(cell.source) if cell.cell_type == "markdown" else None
        if not heading:
            if re.match(r"(?i)\W*your (answer|figure)\W*\(", cell.source):
                yield (
                    f"{cell.source.splitlines()[0]}: write this heading in a Markdown cell, "
                    "as **Your answer** (`name`, 2 points)."
                )
            continue
        name, below = heading["name"], cell.source[heading.end() :]
        if below.strip() and not lessons.SOLUTION.search(below) and WRITE_HERE not in below:
            yield f"{name}: put the model answer between ### BEGIN SOLUTION and ### END SOLUTION."
        if name in names or len(HEADING.findall(cell.source)) > 1:
            yield f"{name}: each written question needs a name and a cell of its own."
        names.add(name)
        if _RUBRIC.search(lessons.SOLUTION.sub("", cell.source)):
            yield f"{name}: put the rubric above ### END SOLUTION."
        for line in _model_and_rubric(cell.source)[1]:
            if not _RUBRIC_LINE.fullmatch(line):
                yield f"{name}: write the rubric line {line!r} as: - (1) What earns the point."
    for question in written_questions(solution):
        total = sum(points for points, _ in question.rubric if points > 0)
        if question.rubric and not math.isclose(total, question.points):
            yield f"{question.name}: its rubric gives {total:g} points, not {question.points:g}."
