"""The folders that a lecturer makes: homework, a private workshop, a Gradescope autograder."""

import secrets
from collections.abc import Sequence
from pathlib import Path

from helpers.exercises import personal
from helpers.locations import NOTEBOOKS
from regression_course import building
from regression_course.errors import CourseError
from regression_course.files import Files, read_files
from regression_course.releasing.package import package
from regression_course.releasing.personal_data import check_ids, class_secret, refuse_changed_data

TEMPLATES = Path(__file__).with_name("templates")
# It has answers in it, so it is in a checkout and never in the package.
EXAMPLE = Path("solutions/template/homework_1.ipynb")
IGNORED = b".venv/\n.ipynb_checkpoints/\n__pycache__/\n"


def homework(paths: Sequence[Path], ids: Sequence[str]) -> Files:
    """What students get: blank notebooks, their checks and data, the package and a workflow."""
    solutions = paths[0].parent
    check_ids(ids)
    secret = class_secret(solutions) if ids else ""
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
        refuse_changed_data(lesson)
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
