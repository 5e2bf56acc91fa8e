"""`course release`, and the two commands that make folders with answers in them."""

from pathlib import Path
from typing import Annotated

import typer

from helpers.locations import NOTEBOOKS
from regression_course.errors import CourseError
from regression_course.releasing.saving import refuse_existing, save

Solutions = Annotated[Path, typer.Option(help="The folder of solutions.")]


def release(
    notebooks: Annotated[list[str], typer.Argument(help="Paths, names or numbers, such as 02.")],
    out: Annotated[Path, typer.Option(help="A new folder, or a name that ends in .zip.")],
    solutions: Solutions = Path("solutions"),
    roster: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Give each student a data file."),
    ] = None,
) -> None:
    """Make homework with no answers in it, which works without this repository."""
    from regression_course import building, handouts, lessons
    from regression_course.grading.enrolment import read_roster

    refuse_existing(out)
    paths = lessons.choose_solutions(solutions, notebooks)
    building.refuse_shared_names(solutions)
    code = (lessons.code_of(lessons.read_notebook(path)) for path in paths)
    is_personal = any(map(lessons.student_id, code))
    if roster and not is_personal:
        raise CourseError("None of these notebooks has personal data, so leave out --roster.")
    students = read_roster(roster).students if roster else []
    if without := [student.name for student in students if not student.student_id]:
        raise CourseError(f"{roster} gives {without[0]} no ID. It needs a column student_id.")
    ids = [student.student_id for student in students]
    save(handouts.homework(paths, ids), out)
    typer.echo(f"The homework is in {out}.")
    if ids:
        typer.echo(
            f"{len(ids)} students have their own data, under IDs such as {ids[0]}. "
            f"Grading needs {solutions / 'personal'}: keep it safe, and private."
        )
    elif is_personal:
        typer.echo("All students get the sample data. Add --roster to give each their own.")
    if public := [path.stem for path in paths if (NOTEBOOKS / path.name).exists()]:
        typer.echo(
            f"The course's own answers to {', '.join(public)} are public. For assessed homework, "
            "write your own exercises in a private folder: see `course new`."
        )


def new(folder: Annotated[Path, typer.Argument(help="A new folder.")]) -> None:
    """Start a private folder for assessed homework, with an example and a grading workflow."""
    from regression_course import handouts

    save(handouts.workshop(), folder)
    typer.echo(f"Start with {folder / 'README.md'}. Keep the folder private: it holds answers.")


def gradescope(
    notebook: Annotated[str, typer.Argument(help="A path, name or number, such as 02.")],
    out: Annotated[Path, typer.Option(help="The zip to upload as the autograder.")],
    solutions: Solutions = Path("solutions"),
    trust: Annotated[
        bool,
        typer.Option(
            "--trust", help="Run submissions unconfined, where they could read the answers."
        ),
    ] = False,
) -> None:
    """Make a Gradescope autograder. It holds the answers, so it is not for students."""
    from regression_course import handouts, lessons

    (path,) = lessons.choose_solutions(solutions, [notebook])
    save(handouts.autograder(path, trust=trust), out)
    typer.echo(f"Upload {out} to Gradescope as the assignment's autograder.")
