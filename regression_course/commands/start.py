"""`course start`."""

from pathlib import Path
from typing import Annotated

import typer

from helpers.locations import NOTEBOOKS
from regression_course.errors import CourseError

OWN_FOLDER = "my-course"


def start(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[DIR] [JUPYTERLAB OPTIONS]", help="DIR is your own folder: my-course/."
        ),
    ] = None,
    lab: Annotated[bool, typer.Option(help="With --no-lab, only copy the lessons.")] = True,
) -> None:
    """Copy the lessons to a folder of your own, and open JupyterLab there. Your work is kept."""
    from regression_course.workspace import update_workspace

    # Typer would take JupyterLab's first option for DIR, so the two are told apart here.
    options = list(arguments or [])
    folder = Path(options.pop(0)) if options and not options[0].startswith("-") else own_folder()
    if folder.resolve() in (NOTEBOOKS.resolve(), NOTEBOOKS.resolve().with_name("solutions")):
        raise CourseError(f"{folder} belongs to the course. Choose a folder of your own.")
    if not (folder / "course-package").is_dir():  # a handout has its own notebooks
        folder.mkdir(parents=True, exist_ok=True)
        for line in update_workspace(NOTEBOOKS, folder):
            typer.echo(line)
    typer.echo(f"Your notebooks are in {folder.resolve()}")
    if lab:
        from regression_course.lab.server import serve

        serve(folder, options)


def own_folder() -> Path:
    """This folder if it is a handout or the student's own, and otherwise the one below it."""
    is_ours = Path("course-package").is_dir() or Path(".course.json").exists()
    return Path() if is_ours and Path("checks").is_dir() else Path(OWN_FOLDER)
