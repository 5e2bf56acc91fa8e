"""Run a lecturer's own notebook: in a real Jupyter kernel, or quickly and unattended."""

import copy
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode

from helpers.exercises.plain import Plain
from regression_course.errors import CourseError
from regression_course.files import write_files
from regression_course.lessons import KERNEL
from regression_course.running.launching import fastest_launcher
from regression_course.running.messages import Limits, RunCell
from regression_course.running.session import Session, Workplace

CELL_SECONDS = 300
REPORT_SECONDS = 3600  # it may draw hundreds of variants
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
REPORT_CELL = """
import json as _json, pathlib as _pathlib, pkgutil as _pkgutil
_report, _file = _pkgutil.resolve_name({function!r}), _pathlib.Path({path!r})
_file.write_text(_json.dumps(_report(globals(), *_json.loads(_file.read_bytes()))))
"""

#: `run_in_kernel`, or what `unattended` gives.
Run = Callable[..., tuple[NotebookNode, Plain]]


@contextmanager
def _workplace(
    files: Mapping[str, bytes], function: str, arguments: Plain
) -> Iterator[tuple[Path, str, Path]]:
    """A folder with the files, the code that calls `function`, and the file for its report."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        report = Path(folder, "report.json")
        write_files(Path(folder), {**files, report.name: json.dumps(arguments).encode()})
        dotted = function if ":" in function else f"helpers.exercises.proofs:{function}"
        yield Path(folder), REPORT_CELL.format(path=str(report), function=dotted), report


@contextmanager
def unattended() -> Iterator[Run]:
    """Like `run_in_kernel` but far quicker, as it draws no figures and keeps no outputs."""

    def run(
        notebook: NotebookNode,
        title: str,
        files: Mapping[str, bytes],
        function: str,
        *arguments: Plain,
    ) -> tuple[NotebookNode, Plain]:
        cells = enumerate(notebook.cells, 1)
        code = {f", cell {n}": cell.source for n, cell in cells if cell.cell_type == "code"}
        with _workplace(files, function, arguments) as (folder, reporting, report):
            place = Workplace(launcher, Limits(REPORT_SECONDS, 2**16), folder=folder)
            with closing(Session(place)) as session:
                for where, source in [*code.items(), ("", reporting)]:
                    seconds = CELL_SECONDS if where else None
                    if error := session.ask(RunCell(source), seconds).error:
                        raise CourseError(f"{title}{where}: {error}")
            return notebook, json.loads(report.read_bytes())

    with fastest_launcher(keep_environment=True) as launcher:
        yield run


def run_in_kernel(
    notebook: NotebookNode, title: str, files: Mapping[str, bytes], function: str, *arguments: Plain
) -> tuple[NotebookNode, Plain]:
    """Run in a fresh folder that holds only `files`, as a student's would.

    Returns the notebook with its outputs, and what `function` says when it is called in the
    kernel afterwards. It is named as ``module:function``, or by itself if it is one of the proofs.
    """
    from nbclient import NotebookClient  # slow to import, and only `course build` needs it
    from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

    notebook = copy.deepcopy(notebook)
    with _workplace(files, function, arguments) as (folder, reporting, report):
        notebook.cells.append(nbformat.v4.new_code_cell(reporting))
        started: list[int] = []
        client = NotebookClient(
            notebook,
            kernel_name=KERNEL["name"],
            timeout=CELL_SECONDS,
            extra_arguments=["--log-level=ERROR"],
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            resources={"metadata": {"path": str(folder)}},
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
