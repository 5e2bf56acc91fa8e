"""The frames of a lesson's sliders, kept until something that they depend on changes."""

import copy
import hashlib
import json
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

import helpers
from helpers.locations import DATASETS
from regression_course import lessons
from regression_course.errors import CourseError
from regression_course.files import Files, read_files
from regression_course.kernel import run_in_kernel
from regression_course.publishing import drawing, grid
from regression_course.publishing.outputs import Output
from regression_course.publishing.script import NamedValues, Section, blocks_of

CACHE = Path(".frames_cache")
FRAMES = 200  # for each slider


@dataclass(frozen=True)
class Frames:
    folder: Path

    @property
    def index(self) -> dict[str, Any]:
        """The alt text, the controls, and each frame's readout."""
        return dict(json.loads((self.folder / drawing.INDEX).read_bytes()))

    @property
    def pictures(self) -> list[Path]:
        return [self.folder / f"{number}.webp" for number in range(len(self.index["readouts"]))]


def lesson_frames(
    path: Path,
    solution: NotebookNode,
    sliders: Sequence[Output],
    sections: list[Section],
    *,
    store: Path = CACHE,
    frames: int = FRAMES,
) -> dict[int, Frames]:
    """The frames of these sliders, by cell. The lesson is run only if some are not in `store`."""
    data = lessons.supporting_files(path.parent)
    home, found, requests = store.resolve() / path.stem, {}, []
    for slider in dict.fromkeys(sliders):
        code = [
            cell.source
            for cell in solution.cells[: slider.cell + 1]
            if cell.cell_type == "code" and cell.source.strip()
        ]
        wanted = {"values": _named_values(sections, slider), "frames": frames}
        folder = home / _digest([code, wanted, _digest_files(data), _drawing_code()])
        found[slider.cell] = Frames(folder)
        if not (folder / drawing.INDEX).exists():
            place = {"cell": slider.cell, "execution": len(code), "folder": str(folder)}
            requests.append(wanted | place)
    if requests:
        _draw(path, solution, data, requests)
        (store / ".gitignore").write_text("*\n")
        for outdated in set(home.iterdir()) - {kept.folder for kept in found.values()}:
            shutil.rmtree(outdated, ignore_errors=True)
    return found


def _draw(path: Path, solution: NotebookNode, data: Files, requests: list[Any]) -> None:
    print(f"Drawing the sliders of {path.name}", file=sys.stderr)
    needed = copy.deepcopy(solution)
    del needed.cells[max(request["cell"] for request in requests) + 1 :]
    function = f"{drawing.__name__}:draw_requested"
    _, faults = run_in_kernel(needed, str(path), data, function, requests)
    if faults:
        raise CourseError("\n  ".join([f"The sliders of {path} cannot be drawn:", *faults]))


def _named_values(sections: list[Section], slider: Output) -> NamedValues:
    values: NamedValues = {}
    for block in blocks_of(sections):
        for name, texts in block.values.items() if block.output == slider else []:
            values[name] = sorted({*values.get(name, []), *texts})
    return values


@cache
def _drawing_code() -> str:
    """Changes with the code, the data sets and the libraries that a frame is drawn by."""
    package = Path(helpers.__file__).parent
    sources = [*sorted(package.rglob("*.py")), Path(drawing.__file__), Path(grid.__file__)]
    files = {str(number): source.read_bytes() for number, source in enumerate(sources)}
    versions = [metadata.version(name) for name in ("matplotlib", "numpy", "scipy")]
    return _digest([_digest_files(files | read_files(DATASETS)), versions])


def _digest_files(files: Files) -> str:
    return _digest({name: hashlib.sha256(content).hexdigest() for name, content in files.items()})


def _digest(plain: object) -> str:
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:12]
