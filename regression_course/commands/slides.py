"""`course slides`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from regression_course.errors import CourseError


def slides(
    notebooks: Annotated[
        list[str] | None,
        typer.Argument(metavar="LESSON", help="Names or numbers, such as 02. By default, all."),
    ] = None,
    solutions: Annotated[
        Path | None,
        typer.Option(
            help="The folder of solutions.", show_default="solutions, or the course's own"
        ),
    ] = None,
    out: Annotated[Path, typer.Option(help="The folder for the decks.")] = Path("slides"),
    frames: Annotated[
        int | None, typer.Option(min=1, help="Frames for each slider. By default, 200.")
    ] = None,
) -> None:
    """Make a deck of slides for each lesson: one file, which needs no network and no Python."""
    from concurrent.futures import ThreadPoolExecutor

    from regression_course import lessons
    from regression_course.files import write_whole
    from regression_course.publishing.deck import deck_html, has_slides
    from regression_course.publishing.frames import FRAMES

    chosen = lessons.choose_solutions(solutions or _folder_with(notebooks or []), notebooks or [])
    paths = [path for path in chosen if has_slides(path)]
    if not paths or (notebooks and paths != chosen):
        names = ", ".join(path.name for path in chosen if path not in paths)
        raise CourseError(f"There are no slides in {names}. Add a cell headed ### SLIDES.")

    def make(path: Path) -> str:
        deck, content = out / f"{path.stem}.html", deck_html(path, frames=frames or FRAMES).encode()
        write_whole(deck, content)
        return f"{deck}: {len(content) / 1e6:.1f} MB"

    with ThreadPoolExecutor(os.cpu_count()) as pool:  # each waits for a kernel of its own
        for line in pool.map(make, paths):
            typer.echo(line)


def _folder_with(notebooks: list[str]) -> Path:
    """A term's folder has only the homework, so the lessons come from the installed course."""
    from regression_course import lessons
    from regression_course.publishing.deck import has_slides
    from regression_course.releasing.package import WITH_ANSWERS

    here, starts = Path("solutions"), tuple(Path(name).name for name in notebooks)
    paths = lessons.lesson_paths(here)
    is_here = any(path.name.startswith(starts) if starts else has_slides(path) for path in paths)
    return here if is_here or not WITH_ANSWERS.is_dir() else WITH_ANSWERS
