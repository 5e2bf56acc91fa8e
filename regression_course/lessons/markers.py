"""What the text of a cell says about it. Editors lose metadata, so all is found by content."""

from __future__ import annotations

import hashlib
import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nbformat import NotebookNode

MARKING = re.compile(r"^#+ *MARKING[ \r]*$", re.MULTILINE)
SLIDES = re.compile(r"^#+ *SLIDES\b:?(.*)", re.MULTILINE)
STATES_EXERCISE = re.compile(
    r"^[^#\"'\n]*(\b(Exercise|PersonalData|Problem)\(|\.mistake\(|\.also_right\b)"
    r"|^ *#+ *(MARKING\b|(?i:marking)[:. \r]*$)",
    re.MULTILINE,
)
SOLUTION = re.compile(
    r"^(?P<indent>[ \t]*)#+ *BEGIN SOLUTION[ \t\r]*$(?P<answer>.*?)"
    r"^[ \t]*#+ *END SOLUTION[ \t\r]*$",
    re.MULTILINE | re.DOTALL | re.IGNORECASE,
)
ANY_MARKER = re.compile(r"(BEGIN|END)[ _-]*SOLUTION", re.IGNORECASE)
NAMED_EXERCISE = re.compile(r"""\b(?:check|Exercise)\(\s*(?:name=)?["'](\w+)["']""")
STUDENT_ID = re.compile(r"""^student_id\s*=\s*(["']?)([^"'#;\n]*)\1[^#;\n]*""", re.MULTILINE)
PROBLEM_SET = re.compile(r"""^([^#\n]*\bVariant\(\s*["'])([^"'\n]+)""", re.MULTILINE)
HEADING = re.compile(
    r"\*\*Your (?P<kind>answer|figure)\*\* \(`(?P<name>\w+)`, (?P<points>\d+(\.\d+)?) points?\)"
)
WRITE_HERE = "*Double-click here, and write your answer in place of this line.*"
COLAB_CELL = """\
# In Google Colab, run this cell first. Anywhere else it does nothing.
import sys

if "google.colab" in sys.modules:
    import runpy
    import shutil
    from pathlib import Path

    from google.colab import files

    unpacked = Path.home() / "regression-course"
    while not (scripts := sorted(unpacked.rglob("colab_set_up.py"))):
        print("Choose the ZIP file of the course, or of your homework.")
        shutil.unpack_archive(min(files.upload()), unpacked)
    runpy.run_path(str(scripts[0]), run_name="__main__")"""


def is_marking(cell: NotebookNode) -> bool:
    """Whether students must not get this cell: it states an exercise, or holds slides.

    An exercise with a missing or mistyped heading is no leak.
    """
    if MARKING.search(cell.source) or SLIDES.search(cell.source):
        return True
    return cell.cell_type == "code" and bool(STATES_EXERCISE.search(cell.source))


def code_of(notebook: NotebookNode) -> str:
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")


def exercise_names(notebook: NotebookNode) -> list[str]:
    """The exercises that a notebook states or checks, in order."""
    return list(dict.fromkeys(NAMED_EXERCISE.findall(code_of(notebook))))


def cell_digest(source: str) -> str:
    """A student copy lists these, so that `course check` can tell its cells from the student's."""
    return hashlib.sha256(source.strip().encode()).hexdigest()[:8]


def problem_set(code: str) -> str | None:
    """The name of the set whose variant the code asks for, if it does."""
    found = PROBLEM_SET.search(code)
    return found[2] if found else None


def student_id(code: str) -> str | None:
    """The ID that picks the personal data file, if the code sets one."""
    found = STUDENT_ID.findall(code)
    return found[-1][1].strip() if found else None


def with_student_id(source: str, identity: str) -> str:
    """A cell's source, set to read the data file of another student."""
    return STUDENT_ID.sub(lambda _: f"student_id = {identity!r}", source)
