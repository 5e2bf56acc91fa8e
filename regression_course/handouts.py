"""The folders that a lecturer makes: homework, a private workshop, a Gradescope autograder."""

import io
import json
import secrets
import zipfile
from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path

import pandas as pd

import helpers
from helpers.exercises import personal
from helpers.exercises.stored import CHECKS_FOLDER
from helpers.locations import DATASETS, NOTEBOOKS
from regression_course import building, lessons
from regression_course.errors import CourseError
from regression_course.files import Files, read_files, write_files

TEMPLATES = Path(__file__).with_name("templates")
# It has answers in it, so it is in a checkout and never in the package.
EXAMPLE = Path("solutions/template/homework_1.ipynb")
IGNORED = b".venv/\n.ipynb_checkpoints/\n__pycache__/\n"


def homework(paths: Sequence[Path], ids: Sequence[str]) -> Files:
    """What students get: blank notebooks, their checks and data, the package and a workflow."""
    solutions = paths[0].parent
    _check_ids(ids)
    secret = _secret(solutions) if ids else ""
    spelt = {f.name.casefold(): f.name for f in (solutions / personal.PERSONAL_FOLDER).glob("*")}
    ids = [spelt.get(student.casefold(), student) for student in ids]  # as first released
    files = {
        "README.md": (TEMPLATES / "homework/README.md").read_bytes(),
        ".github/workflows/check.yml": (TEMPLATES / "homework/check.yml").read_bytes(),
        ".gitignore": IGNORED,
    }
    for path in paths:
        lesson = building.run_solution(path, secret, ids)
        building.prove_blank(lesson)
        _refuse_changed_data(lesson)
        building.keep_sample_data(lesson)
        files |= lesson.student_files
        for student, tables in lesson.tables.items():
            personal.store(solutions, student, tables)
            files |= personal.files_for(solutions, student, names=tables)
    return files | package()


def workshop() -> Files:
    """A private folder in which to write, release and grade assessed homework."""
    example = EXAMPLE if EXAMPLE.exists() else NOTEBOOKS.parent / EXAMPLE
    if not example.exists():
        raise CourseError(f"Run this in a clone of the course, which has the example, {EXAMPLE}.")
    workflow = (TEMPLATES / "private/grade.yml").read_bytes()
    return package() | {
        "README.md": (TEMPLATES / "private/README.md").read_bytes(),
        "solutions/homework_1.ipynb": example.read_bytes(),
        ".github/workflows/grade.yml": workflow.replace(b"SEED", b"%d" % secrets.randbits(48)),
        ".gitignore": IGNORED,
        "submissions/.gitkeep": b"",
    }


def autograder(path: Path, *, trust: bool) -> Files:
    """Gradescope's two scripts, with the solution and all that grading it needs."""
    files = read_files(TEMPLATES / "gradescope")
    if trust:
        files["run_autograder"] = files["run_autograder"].replace(b'"$@"', b"--trust")
    files[f"solutions/{path.name}"] = path.read_bytes()
    for folder in (personal.DATA_FOLDER, personal.PERSONAL_FOLDER):
        files |= read_files(path.parent / folder, f"solutions/{folder}/")
    return files | package()


def package() -> Files:
    """This package as installed, ready for pip, so that nobody needs the repository."""
    about = metadata.metadata("regression-course")
    needs = [line for line in about.get_all("Requires-Dist", []) if "extra ==" not in line]
    project = f"""\
[project]
name = "regression-course"
version = "{about["Version"]}"
license = "MIT"
requires-python = "{about["Requires-Python"]}"
dependencies = {json.dumps(needs, indent=4)}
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
    files |= read_files(Path(__file__).parent, "regression_course/")
    files |= read_files(DATASETS, "helpers/datasets/")
    files |= _public_lessons()
    return {f"course-package/{name}": content for name, content in files.items()}


def refuse_existing(out: Path) -> None:
    if out.is_file() or any(out.glob("*")):
        raise CourseError(f"{out} exists already. Choose another name, or delete it first.")


def save(files: Mapping[str, bytes], out: Path) -> None:
    """Write a folder or, for a name that ends in .zip, an archive."""
    refuse_existing(out)
    if out.suffix.lower() != ".zip":
        write_files(out, files)
        return
    out.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(out, "x") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def _public_lessons() -> Files:
    """The blank lessons. One that somebody has worked in stays out, as it may hold answers."""
    files: Files = {}
    for folder in (CHECKS_FOLDER, personal.DATA_FOLDER):
        files |= read_files(NOTEBOOKS / folder, f"helpers/notebooks/{folder}/")
    for path in NOTEBOOKS.glob("*.ipynb"):
        if not lessons.is_edited(lessons.read_notebook(path)):
            files[f"helpers/notebooks/{path.name}"] = path.read_bytes()
    return files


def _check_ids(ids: Sequence[str]) -> None:
    seen = {personal.SAMPLE_ID}
    for student in ids:
        if not personal.VALID_ID.fullmatch(student):
            raise CourseError(
                f"The roster's ID {student!r} cannot be part of a file name. Give every student "
                "an ID of letters, digits and . @ + - _"
            )
        if student.casefold() in seen:
            raise CourseError(f"The roster's ID {student!r} is already taken.")
        seen.add(student.casefold())


def _refuse_changed_data(lesson: building.Lesson) -> None:
    """A file that was handed out is never replaced, and an outdated one may not fit the task."""
    solutions = lesson.path.parent
    for student, tables in lesson.tables.items():
        for name, text in tables.items():
            for kept in personal.files_for(solutions, student, names=[name]).values():
                if not _same_table(kept, text.encode()):
                    raise CourseError(
                        f"The personal data {name!r} was released to {student} before, and "
                        f"{lesson.path.name} now draws other data. Give it a new name. Or, if no "
                        f"student has it yet, delete {solutions / personal.PERSONAL_FOLDER}."
                    )


def _same_table(*files: bytes) -> bool:
    """The last digits may differ from one machine to another."""
    try:
        pd.testing.assert_frame_equal(*(pd.read_csv(io.BytesIO(file)) for file in files))
    except AssertionError:
        return False
    return True


def _secret(solutions: Path) -> str:
    file = solutions / personal.PERSONAL_FOLDER / "seed.txt"
    if not file.exists():
        file.parent.mkdir(exist_ok=True)
        file.write_text(secrets.token_hex(16), encoding="utf-8")
    return file.read_text(encoding="utf-8").strip()
