"""The parent's end of one notebook process. It trusts nothing that the process says or does."""

import contextlib
import signal
import tempfile
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from regression_course.errors import CourseError
from regression_course.files import write_files
from regression_course.running import scratch
from regression_course.running.launching import Spawner
from regression_course.running.messages import MAX_REPLY, MEGABYTE, Limits, Reply, Request, Setup

MAX_THREADS = 64
_GRACE = 2.0  # seconds for a process to report its own timeout, before it is killed
_START_UP = 120.0
_WATCH_EVERY = 0.1


@dataclass(frozen=True)
class Workplace:
    """Where a notebook runs: in `folder`, or else in a scratch folder that holds `files`."""

    launcher: Spawner
    limits: Limits
    confined: bool = False
    folder: Path | None = None
    files: Mapping[str, bytes] = field(default_factory=dict)
    rehearsal: bool = False  # with no sandbox, refuse what it would


class Session:
    def __init__(self, place: Workplace) -> None:
        self._place = place
        self._folder = place.folder or Path(tempfile.mkdtemp(dir=place.launcher.root)).resolve()
        write_files(self._folder, place.files)
        self._process = place.launcher.start()
        self._deadline = time.monotonic() + _START_UP
        self._stopped_for: Reply | None = None
        self._status: int | None = None
        self._done = threading.Event()
        self._watchdog = threading.Thread(target=self._watch, daemon=True)
        self._watchdog.start()
        setup = Setup(
            str(self._folder), place.limits, place.confined, not place.folder, place.rehearsal
        )
        ready = self.ask(setup, _START_UP)
        if ready.error:
            self.close()
            raise CourseError(f"A process to run notebooks in could not be set up: {ready.error}")

    def ask(self, request: Request, seconds: float | None = None) -> Reply:
        self._deadline = time.monotonic() + (seconds or self._place.limits.timeout + _GRACE)
        try:
            self._process.requests.write(msgspec.json.encode(request) + b"\n")
            self._process.requests.flush()
            reply = msgspec.json.decode(self._process.replies.readline(MAX_REPLY), type=Reply)
        except (OSError, ValueError, RecursionError, msgspec.DecodeError):
            self._end()
            return self._stopped_for or Reply(_cause_of_death(self._status), fatal=True)
        self._deadline = float("inf")
        return self._breach() or reply

    def close(self) -> None:
        try:
            self._end()
        finally:
            for pipe in self._process.requests, self._process.replies:
                with contextlib.suppress(OSError):
                    pipe.close()
            if not self._place.folder:
                scratch.remove_folder(self._folder)

    def _end(self) -> None:
        self._done.set()
        self._watchdog.join()
        if self._status is None:
            self._status = self._process.end()

    def _watch(self) -> None:
        while not self._done.wait(_WATCH_EVERY):
            if breach := self._breach():
                self._stopped_for = breach
                with contextlib.suppress(CourseError):  # `_end` meets the same error, and raises it
                    self._status = self._process.end()
                return

    def _breach(self) -> Reply | None:
        """The limits that the kernel cannot hold for us."""
        if time.monotonic() > self._deadline:
            return Reply(self._place.limits.overrun, fatal=True)
        if not (self._place.confined or self._place.rehearsal):
            return None
        if scratch.is_overfull(self._folder, self._place.files):
            size, count = scratch.MAX_SAVED // MEGABYTE, scratch.MAX_FILES
            return Reply(f"It wrote more than {size} MB or {count} files.", fatal=True)
        with contextlib.suppress(OSError):
            # Linux counts a process's threads in the links of this folder.
            if Path(f"/proc/{self._process.pid}/task").stat().st_nlink - 2 > MAX_THREADS:
                return Reply(f"It started more than {MAX_THREADS} threads.", fatal=True)
        return None


def _cause_of_death(status: int | None) -> str:
    if status is not None and status < 0:
        return f"It killed Python ({signal.strsignal(-status)})."
    return f"It killed Python (exit status {status})."
