"""What `course check` prints."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from helpers.exercises.personal import DATA_FOLDER
from regression_course.checking.practice_run import Checked


def print_points(checked: Checked, console: Console) -> None:
    table = Table(box=None, show_footer=True, pad_edge=False)
    score = sum(verdict.points for verdict in checked.run.verdicts)
    total = f"{round(score, 2):g} / {sum(key.points for key in checked.keys):g}"
    table.add_column("Exercise", "Total", no_wrap=True)
    table.add_column("Points", total, justify="right", no_wrap=True)
    table.add_column("Result", overflow="fold")
    for key, verdict in zip(checked.keys, checked.run.verdicts, strict=True):
        points = f"{round(verdict.points, 2):g} / {key.points:g}" if key.points else "practice"
        colour = {"right": "green", "not attempted": ""}.get(verdict.status, "red")
        table.add_row(Text(key.name, style=colour), points, Text(verdict.message))
    console.print(Text(str(checked.path), style="bold"), table)
    for index, output in checked.run.outputs.items():
        if output.error:
            console.print(Text(f"Cell {index + 1} was passed over. {output.error}", "yellow"))
    if checked.lacks_id:
        advice = f"Before you hand in, set student_id to your own ID: see {DATA_FOLDER}/."
        console.print(Text(advice, "yellow"))
    console.print()
