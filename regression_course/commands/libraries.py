"""`course libraries`."""

from pathlib import Path
from typing import Annotated

import typer


def libraries(
    solutions: Annotated[Path, typer.Option(help="The folder of solutions.")] = Path("solutions"),
) -> None:
    """List the extra libraries that the solutions declare, one on each line, for pip."""
    from regression_course import lessons

    for name in lessons.libraries_of(lessons.solution_paths(solutions)):
        typer.echo(name)
