"""`course grade`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option


def grade(
    paths: Annotated[
        list[Path],
        typer.Argument(
            exists=True, metavar="PATH...", help="Notebooks, folders, and Canvas or Moodle zips."
        ),
    ],
    out: Annotated[Path, Option(file_okay=False, help="The folder for the results.")],
    solutions: Annotated[Path, Option(help="The folder of solutions.")] = Path("solutions"),
    roster: Annotated[
        Path | None,
        Option(exists=True, dir_okay=False, help="The class list, to find who is missing."),
    ] = None,
    marks: Annotated[
        Path | None,
        Option(exists=True, dir_okay=False, help="Your marks sheet, if it is not in --out."),
    ] = None,
    timeout: Annotated[float, Option(min=0.1, max=86_400, help="Seconds for each cell.")] = 30,
    memory: Annotated[int, Option(min=64, max=2**24, help="Megabytes for each notebook.")] = 2048,
    jobs: Annotated[
        int | None, Option(min=1, help="Notebooks at once.", show_default="all cores")
    ] = None,
    seed: Annotated[
        int | None,
        Option(min=0, max=2**63 - 1, help="Draws the inputs.", show_default="random, then kept"),
    ] = None,
    trust: Annotated[
        bool, Option("--trust", help="Run submissions even where they cannot be confined.")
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
    """Grade a class. Run it again to resume, to add late work, or to merge your marks."""
    from rich.console import Console

    from regression_course.grading.whole_class import Options, grade_class
    from regression_course.running.messages import Limits

    limits = Limits(timeout, memory)
    options = Options(
        out, solutions, limits, seed, jobs, trust, roster, marks, scheduler, gradescope
    )
    grade_class(paths, options, Console())
