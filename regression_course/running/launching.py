"""Start and end the processes that run notebooks: by forking on Linux, or by spawning anywhere."""

import contextlib
import os
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Self

from regression_course.errors import CourseError
from regression_course.lessons import modules_of
from regression_course.running.scratch import remove_folder

NUMBER = struct.Struct("q")
START, PRELOAD = 0, -1

# What Python and its libraries need in order to load. Any other variable may hold a secret.
_HARMLESS_VARIABLES = {
    *("HOME", "PATH", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPATH", "PYTHONUSERBASE"),
    *("MPLCONFIGDIR", "XDG_CACHE_HOME"),
    *("SYSTEMROOT", "WINDIR", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP"),
}
_FIXED_VARIABLES = {
    "MPLBACKEND": "agg",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MALLOC_ARENA_MAX": "1",  # or each thread would reserve 64 MB of the memory limit
    **dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
    "JOBLIB_MULTIPROCESSING": "0",  # scikit-learn's n_jobs then starts no process
}


@dataclass
class Process:
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    end: Callable[[], int]  # kills it, if need be, and gives its exit status; call it once


class Spawner:
    """Starts a new Python for each process, which works on every platform."""

    def __init__(self, *, keep_environment: bool = False) -> None:
        self.root = Path(tempfile.mkdtemp(prefix="course-"))
        kept = os.environ if keep_environment else _HARMLESS_VARIABLES & set(os.environ)
        self._environment = {name: os.environ[name] for name in kept} | _FIXED_VARIABLES
        self._libraries: set[str] = set()
        self._ahead: list[Process] = []

    def _python(self, module: str, *arguments: object, **options: object) -> subprocess.Popen:
        command = [sys.executable, "-P", "-m", f"{__package__}.{module}", *map(str, arguments)]
        return subprocess.Popen(command, env=self._environment, start_new_session=True, **options)  # type: ignore[call-overload]

    def provide(self, libraries: Sequence[str]) -> None:
        """Get ready for notebooks that use these libraries, or raise if one is not installed."""
        if not self._libraries.issuperset(libraries):
            self._preload(modules_of(libraries))
            self._libraries.update(libraries)

    def _preload(self, modules: list[str]) -> None:
        """A new Python imports them for itself."""

    def start_ahead(self) -> None:
        """Start the next process now."""
        self._ahead.append(self.start())

    def start(self) -> Process:
        if self._ahead:
            return self._ahead.pop()
        python = self._python("child", self.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert python.stdin and python.stdout

        def end() -> int:
            if sys.platform != "win32":
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(python.pid, signal.SIGKILL)
            python.kill()
            return python.wait()

        return Process(python.pid, python.stdin, python.stdout, end)

    def close(self) -> None:
        for unused in self._ahead:
            with unused.requests, unused.replies:
                unused.end()
        remove_folder(self.root)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class Forker(Spawner):
    """Asks one fork server for each process. Threads may share it.

    The server ends its children and removes their folders when this process closes or dies.
    """

    def __init__(self, *, keep_environment: bool = False) -> None:
        super().__init__(keep_environment=keep_environment)
        self._lock = threading.Lock()
        self._control, theirs = socket.socketpair()
        with theirs:
            self._server = self._python(
                "server",
                theirs.fileno(),
                self.root,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
            )

    def _ask(self, number: int, *pipes: int) -> int:
        try:
            with self._lock:
                socket.send_fds(self._control, [NUMBER.pack(number)], pipes)
                return NUMBER.unpack(self._control.recv(NUMBER.size, socket.MSG_WAITALL))[0]
        except (OSError, struct.error) as error:
            raise CourseError("The process that starts notebooks has stopped.") from error

    def _preload(self, modules: list[str]) -> None:
        with tempfile.TemporaryFile("w+", encoding="utf-8") as names:
            names.write(" ".join(modules))
            names.seek(0)
            self._ask(PRELOAD, names.fileno())

    def start_ahead(self) -> None:
        """The server is on its way already."""

    def start(self) -> Process:
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        ours = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
        try:
            pid = self._ask(START, their_requests, their_replies)
        finally:
            os.close(their_requests)
            os.close(their_replies)
        return Process(pid, *ours, end=lambda: self._ask(pid))

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
        self._server.wait()
        self._control.close()
        super().close()


def fastest_launcher(*, keep_environment: bool = False) -> Spawner:
    """Fork only on Linux: macOS has fork, but its system libraries do not survive it."""
    return (Forker if sys.platform == "linux" else Spawner)(keep_environment=keep_environment)
