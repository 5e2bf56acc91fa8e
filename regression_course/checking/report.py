"""What `course check` prints."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from regression_course.checking.own_work import BLANK
from regression_course.checking.practice_run import Checked

COLOURS = {"right": "green", "well formed": "", "not attempted": ""}


def print_points(checked: Checked, console: Console) -> None:
    table = Table(box=None, show_footer=True, pad_edge=False)
    score = sum(verdict.points for verdict in checked.run.verdicts)
    is_open = any(verdict.status == "well formed" for verdict in checked.run.verdicts)
    earned = "?" if is_open else f"{round(score, 2):g}"
    total = f"{earned} / {sum(key.points for key in checked.keys):g}"
    table.add_column("Exercise", "Total", no_wrap=True)
    table.add_column("Points", total, justify="right", no_wrap=True)
    table.add_column("Result", overflow="fold")
    for key, verdict in zip(checked.keys, checked.run.verdicts, strict=True):
        earned = "?" if verdict.status == "well formed" else f"{round(verdict.points, 2):g}"
        points = f"{earned} / {key.points:g}" if key.points else "practice"
        colour = COLOURS.get(verdict.status, "red")
        table.add_row(Text(key.name, style=colour), points, Text(verdict.message))
    console.print(Text(str(checked.path), style="bold"), table)
    if checked.written:
        console.print("", _written_table(checked))
    for index, output in checked.run.outputs.items():
        if output.error:
            console.print(Text(f"Cell {index + 1} had an error. {output.error}", "yellow"))
    for line in checked.advice:
        console.print(Text(line, "yellow"))
    console.print()


def _written_table(checked: Checked) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column("Marked by your lecturer", no_wrap=True)
    table.add_column("Points", justify="right", no_wrap=True)
    table.add_column("Your answer", overflow="fold")
    for answer in checked.written:
        points = f"{0 if answer.advice == BLANK else '?'} / {answer.points:g}"
        name = Text(answer.name, style="red" if answer.advice else "")
        table.add_row(name, points, Text(answer.advice or "filled in."))
    return table
