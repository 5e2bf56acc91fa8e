"""What a solution notebook holds, and the student's copy of it. All is found by content."""

import hashlib
import json
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from helpers.exercises.personal import DATA_FOLDER
from regression_course.errors import CourseError
from regression_course.files import Files, read_files, write_whole

MARKING = re.compile(r"^#+ *MARKING[ \r]*$", re.MULTILINE)
STATES_EXERCISE = re.compile(
    r"^[^#\"'\n]*(\b(Exercise|PersonalData)\(|\.mistake\(|\.also_right\b)"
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

WRITE_HERE = "*Double-click here, and write your answer in place of this line.*"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except Exception as error:  # nbformat raises many kinds for a damaged file
        raise CourseError(f"{path} cannot be read as a notebook: {error}") from error


def notebook_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def write_notebook(path: Path, notebook: NotebookNode) -> None:
    write_whole(path, notebook_bytes(notebook))


def solution_paths(solutions: Path) -> list[Path]:
    paths = sorted(solutions.glob("[!.]*.ipynb"))
    if not paths:
        raise CourseError(f"There are no notebooks in {solutions}. Name a folder with --solutions.")
    return paths


def choose_solutions(solutions: Path, wanted: list[str]) -> list[Path]:
    """The solutions meant by paths, names or first letters such as "02"; all, if none is given."""
    paths, chosen = solution_paths(solutions), []
    for name in wanted:
        stem = Path(name).name.removesuffix(".ipynb")
        matches = [path for path in paths if path.stem == stem]
        matches = matches or [path for path in paths if path.stem.startswith(stem)]
        if len(matches) != 1:
            names = ", ".join(path.stem for path in matches or paths)
            raise CourseError(f"{name!r} must name one notebook of {solutions}: {names}.")
        given = Path(name)
        if given.is_file() and not given.samefile(matches[0]) and _has_marking(given):
            raise CourseError(f"{name} is not in {solutions}. Add --solutions {given.parent}.")
        chosen += matches
    return list(dict.fromkeys(chosen)) or paths


def _has_marking(path: Path) -> bool:
    return any(map(is_marking, read_notebook(path).cells))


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


def is_marking(cell: NotebookNode) -> bool:
    """Whether students must not get this cell. A missing or mistyped heading is no leak."""
    if MARKING.search(cell.source):
        return True
    return cell.cell_type == "code" and bool(STATES_EXERCISE.search(cell.source))


def code_of(notebook: NotebookNode) -> str:
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")


def exercise_names(notebook: NotebookNode) -> list[str]:
    """The exercises that a notebook states or checks, in order."""
    return list(dict.fromkeys(NAMED_EXERCISE.findall(code_of(notebook))))


def student_id(code: str) -> str | None:
    """The ID that picks the personal data file, if the code sets one."""
    found = STUDENT_ID.findall(code)
    return found[-1][1].strip() if found else None


def with_student_id(source: str, identity: str) -> str:
    """A cell's source, set to read the data file of another student."""
    return STUDENT_ID.sub(lambda _: f"student_id = {identity!r}", source)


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
    copy.metadata = {"kernelspec": KERNEL, "course": {"fingerprint": fingerprint(copy)}}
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
        asked = [name for name in names if re.search(rf"\b{name}\b", answer)]
        lines = [f"{name} = ...  # replace the dots with your answer" for name in asked]
        return "\n".join(lines) or "# Your code here"

    source = SOLUTION.sub(blank, cell.source)
    if ANY_MARKER.search(source):
        raise CourseError(
            f"Cell {number} has a solution marker with no partner. Put ### BEGIN SOLUTION above "
            "each answer and ### END SOLUTION below it, each on a line of its own."
        )
    return source
