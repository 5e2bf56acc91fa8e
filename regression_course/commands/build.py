"""`course build`."""

from pathlib import Path
from typing import Annotated

import typer

from regression_course.errors import CourseError


def build(
    notebooks: Annotated[
        list[str] | None, typer.Argument(help="Names or numbers, such as 02. By default, all.")
    ] = None,
    solutions: Annotated[Path, typer.Option(help="The folder of solutions.")] = Path("solutions"),
    out: Annotated[
        Path | None,
        typer.Option(help="By default notebooks/, beside solutions/ or inside any other folder."),
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Only report drift.")] = False,
    variants: Annotated[
        int, typer.Option(min=2, help="On how many variants to prove each problem set.")
    ] = 50,
) -> None:
    """Run the solutions, and write the students' copies with their practice checks."""
    from regression_course import building, lessons
    from regression_course.mutation.reviewing import advice
    from regression_course.publishing.script import refuse_broken_slides

    paths = lessons.choose_solutions(solutions, notebooks or [])
    building.refuse_shared_names(solutions)
    if out is None:  # a private folder's copies must not land among the public ones
        home = solutions.resolve()
        out = (home.parent if home.name == "solutions" else home) / "notebooks"
    if out.resolve() == solutions.resolve():
        raise CourseError("--out must differ from --solutions, or the answers would be lost.")

    if not check:
        for path in paths:
            lesson = building.build(path, out, variants)
            points = sum(key.points for key in lesson.keys)
            count = "1 exercise" if len(lesson.keys) == 1 else f"{len(lesson.keys)} exercises"
            typer.echo(f"{out / path.name}: {count}, {points:g} points")
            for line in lesson.proof.summary() if lesson.proof else []:
                typer.echo(f"  {line}")
            for name in lessons.held_back(lesson.solution, lessons.supporting_files(path.parent)):
                typer.echo(f"  {name} stays with you, because only a marking cell names it.")
            if any(key.is_function for key in lesson.keys):
                for line in advice(path):
                    typer.echo(f"  {line}")
        refuse_broken_slides(paths)
        return

    drifted = [f for path in paths for f in building.drift(building.run_solution(path), out)]
    for file in dict.fromkeys(drifted):
        typer.echo(f"{file} differs from its solution. Run `course build`.")
    names = {path.name for path in lessons.solution_paths(solutions)}
    orphans = [copy for copy in out.glob("*.ipynb") if copy.name not in names]
    for copy in orphans:
        typer.echo(f"{copy} has no solution.")
    if drifted or orphans:
        raise typer.Exit(1)
    refuse_broken_slides(paths)
    typer.echo("The student copies match the solutions.")
