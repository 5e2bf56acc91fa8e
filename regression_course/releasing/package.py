"""This package and the blank lessons, as files to put in a handout."""

import json
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

import helpers
from helpers.exercises import personal
from helpers.exercises.stored import CHECKS_FOLDER
from helpers.locations import DATASETS, NOTEBOOKS
from regression_course import lessons
from regression_course.files import Files, read_files

_PACKAGE = Path(__file__).parents[1]
# A wheel has the solutions in the package, for `course new` and `slides`. No handout may.
_IN_WHEEL = _PACKAGE / "with_answers"
WITH_ANSWERS = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parent / "solutions"


def package(libraries: Sequence[str] = (), *, for_slides: bool = False) -> Files:
    """This package as installed, ready for pip, so that nobody needs the repository."""
    about = metadata.metadata("regression-course")
    needs = [line for line in about.get_all("Requires-Dist", []) if "extra ==" not in line]
    project = f"""\
[project]
name = "regression-course"
version = "{about["Version"]}"
license = "MIT"
requires-python = "{about["Requires-Python"]}"
dependencies = {json.dumps([*needs, *libraries], indent=4)}
scripts = {{ course = "regression_course.cli:app" }}

[build-system]
requires = ["hatchling>=1.27"]
build-backend = "hatchling.build"

[tool.hatch.build.targets.wheel]
packages = ["helpers", "regression_course"]
"""
    installed = metadata.files("regression-course") or []
    files = {file.name: file.read_binary() for file in installed if file.name == "LICENSE"}
    files["pyproject.toml"] = project.encode()
    files |= read_files(Path(helpers.__file__).parent, "helpers/")
    left_out = (f"{_IN_WHEEL.name}/", *([] if for_slides else ["publishing/static/"]))
    for name, content in read_files(_PACKAGE).items():
        if not name.startswith(left_out):
            files[f"regression_course/{name}"] = content
    files |= read_files(DATASETS, "helpers/datasets/")
    files |= _public_lessons()
    return {f"course-package/{name}": content for name, content in files.items()}


def _public_lessons() -> Files:
    """The blank lessons. One that somebody has worked in stays out, as it may hold answers."""
    files: Files = {}
    for folder in (CHECKS_FOLDER, personal.DATA_FOLDER):
        files |= read_files(NOTEBOOKS / folder, f"helpers/notebooks/{folder}/")
    for path in NOTEBOOKS.glob("*.ipynb"):
        if not lessons.is_edited(lessons.read_notebook(path)):
            files[f"helpers/notebooks/{path.name}"] = path.read_bytes()
    return files
