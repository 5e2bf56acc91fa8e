"""Slow work, done in a process of its own so that no marker waits for it."""

import asyncio
import subprocess
import sys
from pathlib import Path
from typing import TypeVar

import msgspec

import regression_course
from regression_course.errors import CourseError
from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.scoring import is_in_play
from regression_course.gradebook.work import digest
from regression_course.grading.reports import write_reports
from regression_course.marking.similarity import AlikePair, alike_pairs
from regression_course.running.submitted import Cell, read_cells

Result = TypeVar("Result")
Alike = dict[str, list[AlikePair[int]]]  # by assignment; a pair is of hand-ins
_PAUSE = 30  # seconds without an entry, after which the exported files are updated


class Jobs:
    def __init__(self, book: Gradebook) -> None:
        self._book = book
        self._comparing, self._exporting = asyncio.Lock(), asyncio.Lock()
        self._alike: Alike = {}
        self._compared: dict[str, str] = {}  # a digest of the hand-ins that `_alike` is for
        self._export_timer: asyncio.TimerHandle | None = None

    async def alike(self) -> Alike:
        async with self._comparing:
            now = {name: digest(_compared(self._book, name)) for name in self._book.assignments()}
            if stale := [name for name in now if now[name] != self._compared.get(name)]:
                self._alike |= await self._run(Alike, "compare", *stale)
                self._compared = now
        return self._alike

    async def export(self) -> None:
        """Update the files to upload."""
        async with self._exporting:
            await self._run(list[str], "export")

    def export_after_a_pause(self) -> None:
        if self._export_timer:
            self._export_timer.cancel()
        loop = asyncio.get_running_loop()
        self._export_timer = loop.call_later(_PAUSE, lambda: loop.create_task(self._try_export()))

    async def _try_export(self) -> None:
        try:
            await self.export()
        except CourseError as error:
            print(f"The files to upload were not updated. {error}", file=sys.stderr)

    async def _run(self, kind: type[Result], *arguments: str) -> Result:
        folder = str(self._book.folder.resolve())
        command = [sys.executable, "-X", "utf8", "-m", __name__, folder, *arguments]
        # Python imports from the working folder, and the lecturer's may hold students' files.
        ours = Path(regression_course.__file__).parents[1]
        finished = await asyncio.to_thread(
            lambda: subprocess.run(command, capture_output=True, cwd=ours)
        )
        if finished.returncode:
            raise CourseError(finished.stderr.decode(errors="replace").strip() or "It was stopped.")
        return msgspec.msgpack.decode(finished.stdout, type=kind)


def _compared(book: Gradebook, assignment: str) -> list[int]:
    """One hand-in from each student or group."""
    rows = filter(is_in_play, book.rows(assignment))
    return sorted(
        {r.hand_in.sender: r.hand_in.id for r in rows if r.hand_in and r.is_graded}.values()
    )


def compare(book: Gradebook, assignment: str) -> list[AlikePair[int]]:
    asked = book.scheme(assignment).assignment

    def cells(hand_in: int) -> list[Cell]:
        if notebook := book.notebook(hand_in):
            return read_cells(notebook)
        # A folder from version 1 has the code, but not the notebook.
        return [Cell("code", cell.source) for cell in book.cells(hand_in)]

    notebooks = {hand_in: cells(hand_in) for hand_in in _compared(book, assignment)}
    # Two students who follow the same worked example have not copied from each other.
    models = [question.model for question in asked.questions]
    return alike_pairs(notebooks, {*asked.given, *asked.worked, *models})


def _main(folder: str, job: str, *assignments: str) -> None:
    try:
        with Gradebook(Path(folder)) as book:
            is_export = job == "export"
            found = write_reports(book) if is_export else {a: compare(book, a) for a in assignments}
    except (CourseError, OSError) as error:
        sys.exit(str(error))
    sys.stdout.buffer.write(msgspec.msgpack.encode(found))


if __name__ == "__main__":
    _main(*sys.argv[1:])
