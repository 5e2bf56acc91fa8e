"""`course start`."""

import os
import sysconfig
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

import typer

from helpers.locations import NOTEBOOKS
from regression_course.errors import CourseError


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
    folder = Path(options.pop(0) if options and not options[0].startswith("-") else "my-course")
    if folder.resolve() in (NOTEBOOKS.resolve(), NOTEBOOKS.resolve().with_name("solutions")):
        raise CourseError(f"{folder} belongs to the course. Choose a folder of your own.")
    folder.mkdir(parents=True, exist_ok=True)
    for line in update_workspace(NOTEBOOKS, folder):
        typer.echo(line)
    typer.echo(f"Your lessons are in {folder.resolve()}")
    if lab:
        from jupyterlab.labapp import LabApp

        # So that `course check` works in JupyterLab's terminal, with no environment to activate.
        os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
        first = min(NOTEBOOKS.glob("*.ipynb")).name
        server = LabApp.initialize_server(
            [
                f"--ServerApp.root_dir={folder.resolve()}",
                f"--LabApp.default_url=/lab/tree/{quote(first)}",
                "--LabApp.news_url=None",
                "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
                "--LabApp.extension_manager=readonly",
                *options,
            ]
        )
        server.web_app.settings.setdefault("page_config_hook", _without_announcements)
        server.start()


def _without_announcements(handler: object, page: dict[str, Any]) -> dict[str, Any]:
    """JupyterLab offers its news even where there is no feed. This changes no stored setting."""
    disabled = [*page.get("disabledExtensions", []), "@jupyterlab/apputils-extension:announcements"]
    return page | {"disabledExtensions": disabled}
