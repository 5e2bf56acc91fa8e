"""Finding the solution notebooks that a command means."""

from pathlib import Path

from regression_course.errors import CourseError
from regression_course.lessons.markers import is_marking
from regression_course.lessons.notebook_files import read_notebook

SETS_FOLDER = "homework"


def lesson_paths(solutions: Path) -> list[Path]:
    return sorted(solutions.glob("[!.]*.ipynb"))


def set_paths(solutions: Path) -> list[Path]:
    return lesson_paths(solutions / SETS_FOLDER)


def solution_paths(solutions: Path) -> list[Path]:
    paths = [*lesson_paths(solutions), *set_paths(solutions)]
    if twice := [path for path in set_paths(solutions) if (solutions / path.name).exists()]:
        raise CourseError(f"{twice[0].name} is in both {solutions} and {twice[0].parent}.")
    if not paths:
        raise CourseError(f"There are no notebooks in {solutions}. Name a folder with --solutions.")
    return paths


def choose_solutions(solutions: Path, wanted: list[str]) -> list[Path]:
    """The solutions meant by paths, names or first letters such as "02"; all, if none is given."""
    paths, chosen = solution_paths(solutions), []
    for name in wanted:
        stem = Path(name).name.removesuffix(".ipynb")
        matches = [path for path in paths if path.stem == stem]
        matches = matches or [path for path in paths if path.stem.startswith(stem)]
        if len(matches) != 1:
            names = ", ".join(path.stem for path in matches or paths)
            raise CourseError(f"{name!r} must name one notebook of {solutions}: {names}.")
        given = Path(name)
        if given.is_file() and not given.samefile(matches[0]) and _has_marking(given):
            raise CourseError(f"{name} is not in {solutions}. Add --solutions {given.parent}.")
        chosen += matches
    return list(dict.fromkeys(chosen)) or paths


def _has_marking(path: Path) -> bool:
    return any(map(is_marking, read_notebook(path).cells))
