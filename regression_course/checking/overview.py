"""A bare `course check`: progress through a whole folder, with each started notebook run afresh."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from helpers.exercises.verdicts import MARKS
from regression_course.checking.practice_run import Checked, check_notebooks
from regression_course.checking.progress import (
    STATES,
    Item,
    Progress,
    next_step,
    saved_progress,
    with_states,
)
from regression_course.errors import CourseError
from regression_course.running.launching import Spawner
from regression_course.running.messages import Limits

_SYMBOLS = {
    "done": ("✓", "green"),
    "ready": ("•", ""),
    "wrong": ("✗", "red"),
    "unchecked": ("?", "yellow"),
    "blank": ("○", ""),
}


def check_folder(folder: Path, launcher: Spawner, limits: Limits) -> list[Checked]:
    """Print the progress in `folder`, and return the results of the notebooks that were run."""
    notebooks, results = saved_progress(folder), []
    if not notebooks:
        raise CourseError(
            f"There are no notebooks with exercises in {folder.resolve()}. "
            "Run this in your own folder, or name a notebook."
        )
    console = Console()
    with console.status("Running the notebooks that you have started"):
        for index, notebook in enumerate(notebooks):
            if not any(item.state != "blank" and not item.is_written for item in notebook.items):
                continue
            try:
                (checked,) = check_notebooks([folder / notebook.file], launcher, limits)
            except CourseError as error:
                notebooks[index] = replace(notebook, problem=str(error))
                continue
            marks = {one.name: MARKS.get(one.status, "✗") for one in checked.run.verdicts}
            states = {name: STATES.get(mark, "blank") for name, mark in marks.items()}
            notebooks[index] = with_states(notebook, states)
            results.append(checked)
    _print(folder, notebooks, console)
    return results


def _print(folder: Path, notebooks: Sequence[Progress], console: Console) -> None:
    everything = [item for notebook in notebooks for item in notebook.items]
    table = Table(box=None, show_footer=True, pad_edge=False)
    table.add_column("Notebook", "Total", overflow="fold")
    table.add_column("Exercises")
    table.add_column("Written")
    table.add_column("Done", _count(everything), justify="right", no_wrap=True)
    for notebook in notebooks:
        exercises = _marks([item for item in notebook.items if not item.is_written])
        written = _marks([item for item in notebook.items if item.is_written])
        table.add_row(Text(notebook.file), exercises, written, _count(notebook.items))
    console.print(table)
    console.print("\n✓ right   • ready to be marked   ✗ not right yet   ○ not started")
    for notebook in notebooks:
        if notebook.problem:
            console.print(Text(f"{notebook.file}: {notebook.problem}", "yellow"))
    if step := next_step(notebooks):
        console.print(Text(f"Next: {step.item.name}, in {step.file}", "bold"))
        console.print(Text(f"For points and hints: course check {folder / step.file}"))
    elif not any(notebook.problem for notebook in notebooks):
        console.print(Text("Everything is done.", "bold"))


def _marks(items: Sequence[Item]) -> Text:
    return Text(" ").join(Text(*_SYMBOLS[item.state]) for item in items)


def _count(items: Sequence[Item]) -> str:
    return f"{sum(item.is_finished for item in items)} / {len(items)}"
