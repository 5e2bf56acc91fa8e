"""What a solution's cells show, apart from the exercises, and how a slide names a piece of it."""

import base64
import io
import re
from dataclasses import dataclass

from nbformat import NotebookNode
from PIL import Image

from regression_course import lessons
from regression_course.errors import CourseError

_PICTURE = re.compile(r"<(?P<kind>Figure|Slider): (?P<alt>.*)>", re.DOTALL)
_EXERCISE_HEADING = re.compile(r"^#+ +(.+?)(?: \([^()]*\))? *$", re.MULTILINE)


@dataclass(frozen=True)
class Output:
    kind: str  # Figure, Slider or Printed
    text: str  # what was printed, or a picture's alt text
    cell: int  # its index in the solution
    code: str
    png: str = ""  # in base64

    @property
    def aspect(self) -> float:
        """A picture's width over its height."""
        width, height = Image.open(io.BytesIO(base64.b64decode(self.png))).size
        return width / height


def is_public(cell: NotebookNode) -> bool:
    """Whether this is code whose outputs give away no answer."""
    if cell.cell_type != "code" or lessons.is_marking(cell):
        return False
    return not (lessons.SOLUTION.search(cell.source) or "check(" in cell.source)


def public_outputs(solution: NotebookNode) -> list[Output]:
    found = []
    for index, cell in enumerate(solution.cells):
        for output in cell.outputs if is_public(cell) else []:
            data = output.get("data", {})
            text = output.get("text") or data.get("text/plain", "")
            if "image/png" in data:
                picture = _PICTURE.fullmatch(text)
                kind, alt = picture.groups() if picture else ("Figure", "")
                found.append(Output(kind, alt, index, cell.source, data["image/png"]))
            elif text:
                found.append(Output("Printed", text.strip("\n"), index, cell.source))
    return found


def find_output(outputs: list[Output], kind: str, words: str) -> Output:
    """The one output with these words in its text or, if none has them, in its cell's code."""
    candidates = [output for output in outputs if output.kind == kind]
    matches = [output for output in candidates if _holds(output.text, words)]
    matches = matches or [output for output in candidates if _holds(output.code, words)]
    if len(matches) == 1:
        return matches[0]
    name = "printed output" if kind == "Printed" else kind.lower()
    if matches:
        cells = ", ".join(str(output.cell + 1) for output in matches)
        raise CourseError(f"{words!r} fits more than one {name} (cells {cells}). Give more words.")
    raise CourseError(
        f"no {name} outside the exercises has {words!r} in its text or its code. "
        "Name another, or remove the line."
    )


def exercise_heading(solution: NotebookNode, name: str) -> str:
    """The nearest heading above the exercise's check, without its points."""
    heading = name
    for cell in solution.cells:
        if cell.cell_type == "markdown":
            heading = [heading, *_EXERCISE_HEADING.findall(cell.source)][-1]
        elif name in lessons.NAMED_EXERCISE.findall(cell.source):
            return heading
    raise CourseError(f"the lesson has no exercise called {name!r}.")


def _holds(text: str, words: str) -> bool:
    return " ".join(words.split()) in " ".join(text.split())
