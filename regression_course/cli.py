"""The `course` command."""

import io
import sys

import typer

from regression_course.commands.build import build
from regression_course.commands.check import check
from regression_course.commands.grade import grade, merge
from regression_course.commands.libraries import libraries
from regression_course.commands.mark import mark
from regression_course.commands.release import gradescope, new, release
from regression_course.commands.slides import slides
from regression_course.commands.start import start
from regression_course.errors import CourseError

commands = typer.Typer(
    help="Learn, set and mark the regression course.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
commands.command(context_settings={"ignore_unknown_options": True})(start)
for command in (check, build, slides, new, release, grade, mark, merge, gradescope, libraries):
    commands.command()(command)


def app() -> None:
    # jsonschema would spend over a second on this optional parser, for a format that Jupyter's
    # schemas do not use. None makes its import fail.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows pipe cannot hold ✓ or χ
    try:
        commands(prog_name="course")
    except (CourseError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(2)
