"""How far a student has got in a folder of notebooks, read from the saved files alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Literal

import msgspec

from regression_course import lessons
from regression_course.checking.advice import advice_on_id
from regression_course.checking.own_work import BLANK, unchanged_cells, written_answers_in
from regression_course.errors import CourseError
from regression_course.running.names import gives_answer
from regression_course.running.submitted import Submitted, parse_notebook, read_submitted, runnable

State = Literal["done", "ready", "wrong", "unchecked", "blank"]
# By the mark that a check prints. "•" is an answer of the right form, which only grading can judge.
STATES: dict[str, State] = {"✓": "done", "•": "ready", "✗": "wrong"}
_TITLE = re.compile(r"^# +(.+)", re.MULTILINE)
_LAST_NEEDED = re.compile(r"\*\*You need\*\*(?:(?!\*\*).)*\b(\d\d)\b")


@dataclass(frozen=True)
class Item:
    """An exercise, or a question that is answered in words."""

    name: str
    state: State
    cell: int  # where the answer goes, counted from 0
    is_written: bool = False

    @property
    def is_finished(self) -> bool:
        return self.state in ("done", "ready")


@dataclass(frozen=True)
class Progress:
    file: str
    title: str
    items: list[Item] = field(default_factory=list)
    saved_at: int = 0
    follows: str = ""  # the number of the last lesson that a problem set says it needs
    problem: str = ""  # why the file could not be read or run, or would lose marks

    @property
    def is_started(self) -> bool:
        return any(item.state != "blank" for item in self.items)


@dataclass(frozen=True)
class Step:
    file: str
    title: str
    item: Item
    is_started: bool


class _Output(msgspec.Struct):
    text: str | list[str] = ""


class _CellOutputs(msgspec.Struct):
    outputs: list[_Output] = []


class _NotebookOutputs(msgspec.Struct):
    cells: list[_CellOutputs]


def saved_progress(folder: Path) -> list[Progress]:
    """Each notebook that asks for something, in the course's order, as its checks last found it."""
    files = [path for path in folder.glob("[!.]*.ipynb") if path.is_file()]
    notebooks = [_read(path, path.stat().st_mtime_ns) for path in files]
    return sorted((one for one in notebooks if one.items or one.problem), key=_place_in_course)


def next_step(notebooks: Sequence[Progress]) -> Step | None:
    """The first thing left to do, from the notebook that was last worked on."""
    started = [index for index, notebook in enumerate(notebooks) if notebook.is_started]
    latest = max(started, key=lambda index: notebooks[index].saved_at, default=0)
    for notebook in [*notebooks[latest:], *notebooks[:latest]]:
        for item in notebook.items:
            if not item.is_finished:
                return Step(notebook.file, notebook.title, item, notebook.is_started)
    return None


def with_states(notebook: Progress, states: dict[str, State]) -> Progress:
    items = [replace(item, state=states.get(item.name, item.state)) for item in notebook.items]
    return replace(notebook, items=items)


def _place_in_course(notebook: Progress) -> tuple[bool, str, str]:
    """A problem set comes straight after the lessons that it needs, and the exam comes last."""
    file = notebook.file
    return file.startswith("exam"), notebook.follows or file[:2], file


@lru_cache(maxsize=256)  # JupyterLab asks after every save, and only one file has changed
def _read(path: Path, saved_at: int) -> Progress:
    try:
        content = path.read_bytes()
        notebook = read_submitted(content)
    except (CourseError, OSError) as error:
        return Progress(path.name, path.stem, problem=str(error))
    given = unchanged_cells(notebook, [path.stem])
    items = _exercises(notebook, given, _printed(content))
    not_attempted = {item.name for item in items if item.state == "blank"}
    problems = advice_on_id(path.parent, runnable(notebook.cells))
    for answer in written_answers_in(notebook, given, not_attempted):
        cell = _first_cell([cell.source for cell in notebook.cells], rf"\*\* \(`{answer.name}`,")
        items.append(Item(answer.name, "blank" if answer.advice else "ready", cell, True))
        if answer.advice not in ("", BLANK):
            problems.append(f"{answer.name}: {answer.advice}")

    opening = next((cell.source for cell in notebook.cells if cell.cell_type == "markdown"), "")
    title = _TITLE.search(opening)
    needed = None if path.name[0].isdigit() else _LAST_NEEDED.search(opening)
    items.sort(key=lambda item: item.cell)
    follows = needed[1] if needed else ""
    name = title[1] if title else path.stem
    return Progress(path.name, name, items, saved_at, follows, "\n".join(problems))


def _exercises(notebook: Submitted, given: set[str], printed: dict[int, str]) -> list[Item]:
    code = runnable(notebook.cells)
    own = [source for source in code if source.strip() not in given]
    names = notebook.origin.exercises or lessons.NAMED_EXERCISE.findall("\n".join(code))
    items = []
    for name in dict.fromkeys(names):
        word = re.escape(name)
        # A lesson may also check someone else's attempt, as an example.
        checks = [i for i, text in enumerate(code) if re.search(rf"{word}[\"'], *{word}\b", text)]
        said = "\n".join(printed.get(index, "") for index in checks)
        marks = re.findall(rf"^(\S) {word}:", said, re.MULTILINE)
        state: State = "blank"
        if any(name in source and gives_answer(source, name) for source in own):
            state = STATES.get(marks[-1] if marks else "", "unchecked")
        cell = _first_cell(code, rf"^(def +{word}\b|{word} *=)|check\([\"']{word}[\"']")
        items.append(Item(name, state, cell))
    return items


def _first_cell(sources: Sequence[str], pattern: str) -> int:
    return next((i for i, text in enumerate(sources) if re.search(pattern, text, re.MULTILINE)), 0)


def _printed(content: bytes) -> dict[int, str]:
    try:
        cells = parse_notebook(content, _NotebookOutputs).cells
    except (ValueError, msgspec.DecodeError):
        return {}  # the answers then count as not checked
    return {i: "".join("".join(out.text) for out in cell.outputs) for i, cell in enumerate(cells)}
