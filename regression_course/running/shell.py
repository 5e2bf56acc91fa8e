"""An IPython shell that runs cells with nobody watching, and keeps what they print and draw."""

import ast
import contextlib
import io
import sys
import types
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import helpers
from regression_course.running.messages import MAX_FIGURE_SIZE, MAX_FIGURES, MAX_PRINTED

# These set up a student's own machine or session. Failing on them would lose the rest of the cell.
_SKIPPED_MAGICS = {
    *("pip", "conda", "mamba", "micromamba", "uv", "load_ext", "reload_ext", "autoreload"),
    *("matplotlib", "config", "pinfo", "pinfo2", "debug", "pdb"),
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


class _CarryOnAfterImports(ast.NodeTransformer):
    """A library that only the student has must not take the rest of its cell with it."""

    def visit_Module(self, cell: ast.Module) -> ast.Module:
        for position, statement in enumerate(cell.body):
            if isinstance(statement, ast.Import | ast.ImportFrom):
                guard = ast.parse("try: pass\nexcept ImportError: get_ipython().note_missing()")
                guard.body[0].body = [statement]  # type: ignore[attr-defined]
                if getattr(statement, "module", "") != "__future__":
                    cell.body[position] = guard.body[0]
        return cell


class UnattendedShell(InteractiveShell):
    drawing = False
    figures: list[bytes]
    figures_left = MAX_FIGURES
    missing: BaseException | None = None

    def run_unattended(self, source: str, *, draw: bool) -> list[bytes]:
        """Run a cell and return its figures as PNG, or raise what the cell raised."""
        self.drawing, self.figures, self.missing = draw, [], None
        result = self.run_cell(source, silent=not draw)
        self.show_figures()
        if self.missing:
            raise self.missing
        result.raise_error()
        return self.figures

    def note_missing(self) -> None:
        self.missing = self.missing or sys.exception()

    def show_figures(self) -> None:
        for number in plt.get_fignums() if self.drawing else []:
            with contextlib.suppress(Exception):  # a bad label spoils only its figure
                self._keep(plt.figure(number))
        plt.close("all")

    def _keep(self, figure: Any) -> None:
        if self.figures_left > 0:
            self.figures_left -= 1
            picture = io.BytesIO()
            dpi = min(100, _FIGURE_PIXELS / max(figure.get_size_inches()))
            figure.savefig(picture, format="png", dpi=dpi)
            if picture.tell() <= MAX_FIGURE_SIZE:
                self.figures.append(picture.getvalue())

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name not in _SKIPPED_MAGICS:
            return super().run_line_magic(magic_name, line, _stack_depth + 1)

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
    shell.ast_transformers.append(_CarryOnAfterImports())
    shell.user_ns["exit"] = shell.user_ns["quit"] = sys.exit
    plt.show = lambda *args, **options: shell.show_figures()
    _silence_checks_and_sliders()
    return shell


def _do_nothing(*args: Any, **options: Any) -> None:
    pass


class _NoSliders(types.ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return _do_nothing


def _silence_checks_and_sliders() -> None:
    sliders = sys.modules["helpers.explore"] = _NoSliders("helpers.explore")
    vars(helpers).update(check=_do_nothing, explore=sliders)
