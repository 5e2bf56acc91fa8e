"""An IPython shell that runs cells with nobody watching, and keeps what they print and draw."""

import ast
import contextlib
import copy
import io
import os
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from matplotlib.figure import Figure
from traitlets.config import Config

import helpers
from regression_course.running.alarm import OutOfTime
from regression_course.running.messages import MAX_FIGURE_SIZE, MAX_FIGURES, MAX_PRINTED

# These set up a student's own machine or session, and mean nothing here.
_SKIPPED_MAGICS = {
    *("pip", "conda", "mamba", "micromamba", "uv", "load_ext", "reload_ext", "autoreload"),
    *("matplotlib", "config", "pinfo", "pinfo2", "debug", "pdb", "autosave", "clear", "ls"),
}
_FIGURE_PIXELS = 900


class Printed(io.TextIOBase):
    """Keeps the start of what is written to it."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.text = ""

    def write(self, text: str) -> int:
        if len(self.text) <= MAX_PRINTED:
            self.text += text[: MAX_PRINTED + 1]
        return len(text)

    def take(self) -> str:
        text, self.text = self.text, ""
        return text if len(text) <= MAX_PRINTED else text[:MAX_PRINTED] + "\n[the rest is left out]"

    @contextlib.contextmanager
    def unseen(self) -> Iterator[None]:
        before = self.text
        try:
            yield
        finally:
            self.text = before


class _OneImportEach(ast.NodeTransformer):
    """In `import seaborn, numpy`, a missing library must not cost the other."""

    def visit_Module(self, cell: ast.Module) -> ast.Module:
        statements, cell.body = cell.body, []
        for statement in statements:
            if not isinstance(statement, ast.Import | ast.ImportFrom):
                cell.body.append(statement)
                continue
            for name in statement.names:
                single = copy.copy(statement)
                single.names = [name]
                cell.body.append(single)
        return cell


class UnattendedShell(InteractiveShell):
    on_check: Callable[[object, Any], None] | None = None
    figures: list[bytes]  # of the last cell, as PNG
    _errors: list[BaseException]
    _displayed: list[Figure]
    _drawing = False
    _figures_left = MAX_FIGURES

    def run_unattended(self, source: str, *, draw: bool) -> list[BaseException]:
        """Run every statement of a cell, and return the errors of those that failed."""
        self._drawing, self.figures, self._displayed, self._errors = draw, [], [], []
        self._run_statements(source)
        self.show_figures()
        errors, self._errors = self._errors, []  # their tracebacks hold on to memory
        return errors

    def _run_statements(self, source: str) -> None:
        hides_value = source.rstrip().endswith(";")  # IPython looks in a history, which is off
        result = self.run_cell(source, silent=hides_value or not self._drawing)
        if result.error_before_exec is not None:
            self._errors.append(result.error_before_exec)

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        """IPython calls this for each statement, and gives up on the cell if it returns True."""
        outcome = ExecutionResult(None)
        if await super().run_code(code_obj, outcome, async_=async_):
            self._errors.append(outcome.error_in_exec)  # type: ignore[arg-type]
        return any(isinstance(error, OutOfTime | MemoryError) for error in self._errors[-1:])

    def check(self, name: object = None, answer: Any = ..., *more: Any, **options: Any) -> None:
        if self.on_check:
            self.on_check(name, answer)

    @contextlib.contextmanager
    def unseen(self) -> Iterator[None]:
        """Drop the figures that are drawn inside the block."""
        drawing, before, self._drawing = self._drawing, set(plt.get_fignums()), False
        try:
            yield
        finally:
            self._drawing = drawing
            for number in set(plt.get_fignums()) - before:
                plt.close(number)

    def show_figures(self) -> None:
        for figure in map(plt.figure, plt.get_fignums() if self._drawing else []):
            if figure.stale or figure not in self._displayed:
                self.display_figure(figure)
        plt.close("all")

    def display_figure(self, figure: Any) -> None:
        if not self._drawing or self._figures_left <= 0:
            return
        self._figures_left -= 1
        with contextlib.suppress(Exception):  # a bad label spoils only its figure
            picture = io.BytesIO()
            dpi = min(100, _FIGURE_PIXELS / max(figure.get_size_inches()))
            figure.savefig(picture, format="png", dpi=dpi)
            if picture.tell() <= MAX_FIGURE_SIZE:
                self.figures.append(picture.getvalue())
        figure.stale = False  # until it is drawn on again
        self._displayed.append(figure)

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name == "cd":  # IPython's own keeps a history on disk
            return os.chdir(line.strip("'\" ") or os.curdir)
        if magic_name not in _SKIPPED_MAGICS:
            return super().run_line_magic(magic_name, line, _stack_depth + 1)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if magic_name == "time":  # IPython's own runs the cell as one statement
            return self._run_statements(cell)
        return super().run_cell_magic(magic_name, line, cell)

    def system(self, cmd: str) -> None:
        print(f"[shell command not run: {cmd}]")

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> list[str]:
        self.system(cmd)
        return []

    def ask_exit(self) -> None:
        raise SystemExit

    def showtraceback(self, *args: Any, **options: Any) -> None:
        """The error goes back in the reply, and formatting a traceback is slow."""

    showsyntaxerror = showindentationerror = showtraceback


def create_shell(profile: str) -> UnattendedShell:
    config = Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.cache_size = 0
    shell = UnattendedShell.instance(config=config, ipython_dir=profile)
    vars(shell.displayhook).update(write_output_prompt=_do_nothing)
    shell.ast_transformers.append(_OneImportEach())
    shell.user_ns["exit"] = shell.user_ns["quit"] = sys.exit
    shell.user_ns.pop("open", None)  # IPython's own would get past `own_paths`
    displays: Any = shell.display_formatter
    displays.ipython_display_formatter.for_type(Figure, shell.display_figure)
    plt.show = lambda *args, **options: shell.show_figures()
    sliders = sys.modules["helpers.explore"] = _NoSliders("helpers.explore")
    vars(helpers).update(check=shell.check, explore=sliders)
    return shell


def _do_nothing(*args: Any, **options: Any) -> None:
    pass


class _NoSliders(types.ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return _do_nothing
