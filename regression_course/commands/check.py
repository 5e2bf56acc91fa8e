"""`course check`."""

from pathlib import Path
from typing import Annotated

import typer

from regression_course.commands.start import own_folder


def check(
    notebooks: Annotated[
        list[Path] | None, typer.Argument(exists=True, dir_okay=False, metavar="[NOTEBOOK...]")
    ] = None,
    junit: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Also write the results as JUnit XML.")
    ] = None,
    timeout: Annotated[float, typer.Option(min=0.1, help="Seconds for each cell.")] = 30,
) -> None:
    """Run your notebooks afresh and show their points.

    Exits with 0 only on full marks, with no written answer left blank.
    With no notebook, show your progress through the whole folder, and exit with 0.
    """
    from regression_course.running.launching import Spawner, fastest_launcher

    # A fork server repays its start only from the second notebook on.
    is_one = len(notebooks or []) == 1
    with (Spawner if is_one else fastest_launcher)(keep_environment=True) as launcher:
        launcher.start_ahead()  # it loads its libraries while we load ours

        from rich.console import Console

        from regression_course.checking.junit import write_junit
        from regression_course.checking.overview import check_folder
        from regression_course.checking.practice_run import check_notebooks
        from regression_course.checking.report import print_points
        from regression_course.running.messages import Limits

        folder = own_folder() if own_folder().is_dir() else Path()
        results = [] if notebooks else check_folder(folder, launcher, Limits(timeout))
        for checked in check_notebooks(notebooks or [], launcher, Limits(timeout)):
            print_points(checked, Console())
            results.append(checked)
    if junit:
        write_junit(junit, results)
    if notebooks and not all(checked.is_complete for checked in results):
        raise typer.Exit(1)
