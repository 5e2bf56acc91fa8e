"""Run a lecturer's own notebook in a real Jupyter kernel."""

import copy
import json
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from helpers.exercises.plain import Plain
from regression_course.errors import CourseError
from regression_course.files import write_files
from regression_course.lessons import KERNEL

CELL_SECONDS = 300
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
REPORT_CELL = """
import json as _json, pathlib as _pathlib, pkgutil as _pkgutil
_report = _pkgutil.resolve_name({function!r})
_pathlib.Path({path!r}).write_text(_json.dumps(_report(globals(), *{arguments})))
"""


def run_in_kernel(
    notebook: NotebookNode, title: str, files: Mapping[str, bytes], function: str, *arguments: Plain
) -> tuple[NotebookNode, Plain]:
    """Run in a fresh folder that holds only `files`, as a student's would.

    Returns the notebook with its outputs, and what `function` says when it is called in the
    kernel afterwards. It is named as ``module:function``, or by itself if it is one of the proofs.
    """
    notebook = copy.deepcopy(notebook)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        write_files(Path(folder), files)
        report = Path(folder, "report.json")
        unpacked = f"_json.loads({json.dumps(arguments)!r})"
        dotted = function if ":" in function else f"helpers.exercises.proofs:{function}"
        source = REPORT_CELL.format(path=str(report), function=dotted, arguments=unpacked)
        notebook.cells.append(nbformat.v4.new_code_cell(source))
        started: list[int] = []
        client = NotebookClient(
            notebook,
            kernel_name=KERNEL["name"],
            timeout=CELL_SECONDS,
            extra_arguments=["--log-level=ERROR"],
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            resources={"metadata": {"path": folder}},
            on_cell_start=lambda cell, cell_index: started.append(cell_index + 1),
        )
        try:
            client.execute()
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            place = "" if started[-1] == len(notebook.cells) else f", cell {started[-1]}"
            cause = f"{error.ename}: {error.evalue}" if hasattr(error, "ename") else error  # type: ignore[union-attr]
            raise CourseError(f"{title}{place}: {cause}") from error
        notebook.cells.pop()
        return _tidied(notebook), json.loads(report.read_bytes())


def _tidied(notebook: NotebookNode) -> NotebookNode:
    """Drop what differs from run to run. A stored widget would only show an error when reopened."""
    notebook.metadata.update(kernelspec=KERNEL, language_info={"name": "python"})
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_VIEW, None)
    return notebook
