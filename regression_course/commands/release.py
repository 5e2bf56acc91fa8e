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
        typer.Option(
            exists=True, dir_okay=False, help="The class list. Only PersonalData needs it."
        ),
    ] = None,
    name: Annotated[
        str | None,
        typer.Option("--as", help="Release a copy of a set under this name, with new variants."),
    ] = None,
    variants: Annotated[
        int, typer.Option(min=20, max=2000, help="How many to draw, at a set's first release.")
    ] = 200,
) -> None:
    """Make homework with no answers in it, which works without this repository."""
    from regression_course import building, handouts, lessons
    from regression_course.grading.rosters import read_roster
    from regression_course.releasing.own_variants import renamed
    from regression_course.releasing.personal_data import states_own_files
    from regression_course.variants.pools import store_of

    refuse_existing(out)
    paths = lessons.choose_solutions(solutions, notebooks)
    building.refuse_shared_names(solutions)
    if name and len(paths) > 1:
        raise CourseError("--as renames one set. Release the others on their own.")
    paths = [renamed(paths[0], name)] if name else paths
    sources = {path: lessons.read_notebook(path) for path in paths}
    if roster and not any(lessons.student_id(lessons.code_of(s)) for s in sources.values()):
        raise CourseError("None of these notebooks has personal data, so leave out --roster.")
    ids = read_roster(roster).ids() if roster else []
    released_before = [path for path in paths if store_of(path).exists()]
    save(handouts.homework(paths, ids, variants), out)

    typer.echo(f"The homework is in {out}.")
    for path, source in sources.items():
        store = store_of(path)
        if path in released_before:
            typer.echo(
                f"{path.stem} has the same variants as at its first release. To draw new ones, "
                f"release it with --as NAME or, if no student has it yet, delete {store}."
            )
        elif store.exists():
            typer.echo(
                f"Each student's ID picks their variant of {path.stem}: tell them which ID to use. "
                f"Grading needs {store}: keep it safe, and private."
            )
        elif states_own_files(path) and ids:
            typer.echo(
                f"{len(ids)} students have their own data, under IDs such as {ids[0]}. "
                f"Grading needs {store.parent}: keep it safe, and private."
            )
        elif states_own_files(path):
            typer.echo("All students get the sample data. Add --roster to give each their own.")
        for file in lessons.held_back(source, lessons.supporting_files(path.parent)):
            typer.echo(f"{file} is not in the handout, because only a marking cell names it.")
    if public := [p.stem for p in paths if p.stem[0].isdigit() and (NOTEBOOKS / p.name).exists()]:
        typer.echo(
            f"The course's own answers to {', '.join(public)} are public. For assessed homework, "
            "use the problem sets: see `course new`."
        )


def new(folder: Annotated[Path, typer.Argument(help="A new folder.")]) -> None:
    """Start a private folder for a term, with the problem sets and a grading workflow."""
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
            "--trust", help="Run submissions with no sandbox. They could read the answers."
        ),
    ] = False,
) -> None:
    """Make a Gradescope autograder. It holds the answers, so it is not for students."""
    from regression_course import handouts, lessons

    (path,) = lessons.choose_solutions(solutions, [notebook])
    save(handouts.autograder(path, trust=trust), out)
    typer.echo(f"Upload {out} to Gradescope as the assignment's autograder.")
