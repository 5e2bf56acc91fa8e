"""The folders that a lecturer makes: homework, a private workshop, a Gradescope autograder."""

import secrets
from collections.abc import Sequence
from pathlib import Path

from helpers.exercises import personal
from regression_course import building, lessons
from regression_course.errors import CourseError
from regression_course.files import Files, read_files
from regression_course.kernel import unattended
from regression_course.releasing.own_variants import with_variants
from regression_course.releasing.package import WITH_ANSWERS, package
from regression_course.releasing.personal_data import (
    SECRET_FILE,
    new_secret,
    states_own_files,
    with_own_files,
)
from regression_course.variants.proving import POOL_SIZE

TEMPLATES = Path(__file__).with_name("templates")
IGNORED = b".uv/\n.venv/\n.ipynb_checkpoints/\n__pycache__/\n"


def homework(paths: Sequence[Path], ids: Sequence[str], variants: int = POOL_SIZE) -> Files:
    """What students get: blank notebooks, their checks and data, the package and a workflow."""
    files = {
        "README.md": (TEMPLATES / "homework/README.md").read_bytes(),
        "run.py": (TEMPLATES / "homework/run.py").read_bytes(),
        ".github/workflows/check.yml": (TEMPLATES / "homework/check.yml").read_bytes(),
        ".gitignore": IGNORED,
    }
    with unattended() as run:
        for path in paths:
            if states_own_files(path):
                lesson = with_own_files(path, run, ids)
            else:
                lesson = building.run_solution(path, run=run)
            building.prove_blank(lesson, run)
            if lesson.is_problem_set:
                lesson = with_variants(lesson, run, variants)
            building.keep_sample_data(lesson)
            files |= lesson.student_files
    return files | package(lessons.libraries_of(paths))


def workshop() -> Files:
    """A private folder in which to write, release and grade assessed homework."""
    sets = lessons.set_paths(WITH_ANSWERS)
    if not sets:
        raise CourseError(
            "This copy of the package came in a handout, so it has no problem sets. "
            "Install the course itself, or run this in a clone of it."
        )
    solutions = [*sets, *lessons.lesson_paths(WITH_ANSWERS / "template")]
    workflow = (TEMPLATES / "private/grade.yml").read_bytes()
    return package(lessons.libraries_of(solutions), for_slides=True) | {
        "README.md": (TEMPLATES / "private/README.md").read_bytes(),
        **{f"solutions/{path.name}": path.read_bytes() for path in solutions},
        **read_files(sets[0].parent / personal.DATA_FOLDER, f"solutions/{personal.DATA_FOLDER}/"),
        # It is there from the first commit, so that every clone of the folder draws alike.
        f"solutions/{SECRET_FILE}": new_secret().encode(),
        ".github/workflows/grade.yml": workflow.replace(b"SEED", b"%d" % secrets.randbits(48)),
        ".gitignore": IGNORED + b"/grades/*\n!/grades/marks.csv\n/graded-*\n",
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
    return files | package(lessons.libraries_of([path]))
