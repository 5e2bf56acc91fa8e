"""Every solution in a real kernel, from its first cell."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from benchmarks.timing import duration
from regression_course import lessons

SOLUTIONS = Path(__file__).parents[1] / "solutions"
PEAK_MEMORY = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"


def seconds(cell: nbformat.NotebookNode) -> float:
    stamps = cell.metadata.execution
    start, end = stamps["iopub.status.busy"], stamps["iopub.status.idle"]
    return (datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds()


def table() -> Iterator[Sequence[str]]:
    yield "Lesson", "Run All", "Imports", "Slowest other cell", "Peak memory"
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(SOLUTIONS / "data", Path(folder, "data"))
        for path in lessons.solution_paths(SOLUTIONS):
            notebook = lessons.read_notebook(path)
            notebook.cells.append(nbformat.v4.new_code_cell(PEAK_MEMORY))
            NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
            *cells, last = (cell for cell in notebook.cells if cell.cell_type == "code")
            imports, *rest = map(seconds, cells)
            times = map(duration, (imports + sum(rest), imports, max(rest)))
            yield path.stem, *times, f"{int(last.outputs[0].text) / 1000:.0f} MB"
