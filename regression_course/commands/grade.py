"""`course grade`, and `course merge` for what was graded elsewhere."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option


def grade(
    out: Annotated[Path, Option(file_okay=False, help="The gradebook's folder.")],
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            exists=True,
            metavar="PATH",
            help="Notebooks, folders, and Canvas or Moodle zips. With none, it regrades.",
        ),
    ] = None,
    solutions: Annotated[Path, Option(help="The folder of solutions.")] = Path("solutions"),
    roster: Annotated[
        list[Path] | None,
        Option(exists=True, dir_okay=False, help="A class list, with IDs and groups. Repeatable."),
    ] = None,
    marks: Annotated[
        Path | None,
        Option(exists=True, dir_okay=False, help="Your marks sheet, if it is not in --out."),
    ] = None,
    timeout: Annotated[
        float | None,
        Option(min=0.1, max=86_400, help="Seconds for each cell.", show_default="30, then kept"),
    ] = None,
    memory: Annotated[
        int | None,
        Option(min=64, max=2**24, help="Megabytes a notebook.", show_default="2048, then kept"),
    ] = None,
    jobs: Annotated[
        int | None, Option(min=1, help="Notebooks at once.", show_default="all cores")
    ] = None,
    seed: Annotated[
        int | None,
        Option(min=0, max=2**63 - 1, help="Draws the inputs.", show_default="random, then kept"),
    ] = None,
    trust: Annotated[
        bool, Option("--trust", help="Run submissions even where there is no sandbox.")
    ] = False,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Grade on this Dask cluster.")
    ] = None,
    gradescope: Annotated[
        Path | None,
        Option(
            dir_okay=False, help="Take PATH as one student's, and write Gradescope's JSON here."
        ),
    ] = None,
) -> None:
    """Grade hand-ins, and add them to the term's gradebook. It never removes anything."""
    from rich.console import Console

    from regression_course.grading.whole_class import Options, grade_class

    options = Options(
        *(out, solutions, timeout, memory, seed, jobs, trust),
        *(roster or [], marks, scheduler, gradescope),
    )
    grade_class(paths or [], options, Console())


def merge(
    results: Annotated[
        list[Path],
        typer.Argument(exists=True, help="The workflow's download, or another gradebook's folder."),
    ],
    out: Annotated[Path, Option(file_okay=False, help="Your gradebook's folder.")],
) -> None:
    """Add work that was graded elsewhere to your gradebook. Your marks stay. It runs no code."""
    from rich.console import Console

    from regression_course.grading import merging
    from regression_course.grading.marks import take_in_marks
    from regression_course.grading.opening import open_gradebook
    from regression_course.grading.summary import finish_run

    with open_gradebook(out, create=True) as book:
        notes = [note for source in results for note in merging.merge(book, source)]
        take_in_marks(book)
        finish_run(book, notes, Console())
