"""`course mark`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from typer import Option


def mark(
    folder: Annotated[
        Path,
        typer.Argument(exists=True, file_okay=False, metavar="DIR", help="The --out of grade."),
    ],
    port: Annotated[int | None, Option(min=1, max=65535, show_default="any free one")] = None,
    browser: Annotated[bool, Option(help="With --no-browser, only print the address.")] = True,
) -> None:
    """Open the gradebook in a browser, to mark, decide and export. It runs no student's code."""
    import asyncio
    import threading
    import webbrowser

    from regression_course.grading.opening import open_gradebook
    from regression_course.grading.reports import write_reports
    from regression_course.marking.server import serve

    def announce(address: str) -> None:
        typer.echo(f"The gradebook is open at {address}\nPress Ctrl+C here when you have finished.")
        if browser:  # on some systems, opening one waits until it is closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    with open_gradebook(folder) as book:
        with suppress(KeyboardInterrupt):
            asyncio.run(serve(book, port, announce))
        typer.echo("Updating the files to upload.")
        write_reports(book)
