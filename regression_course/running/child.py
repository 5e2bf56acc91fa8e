"""The process that runs one notebook, a request at a time. It never holds an expected result."""

import json
import os
import random
import sys
import tempfile
import threading
import warnings
from pathlib import Path
from typing import IO, Any

import msgspec
import numpy as np

from helpers.exercises.attempts import attempt
from helpers.exercises.authoring import defined_keys
from regression_course.running import confinement
from regression_course.running.alarm import Alarm, OutOfTime
from regression_course.running.messages import (
    MAX_ERRORS,
    Attempt,
    Check,
    Limits,
    Reply,
    Request,
    Resume,
    RunCell,
    Setup,
    encodable,
)
from regression_course.running.own_paths import OwnPaths
from regression_course.running.pools import run_pools_in_threads
from regression_course.running.rehearsal import refuse_as_the_grader_does
from regression_course.running.shell import Printed, UnattendedShell, create_shell


def serve(shell: UnattendedShell, requests_fd: int, replies_fd: int) -> None:
    with open(os.devnull, "r+b") as nothing:  # noqa: PTH123
        for standard_stream in range(3):
            os.dup2(nothing.fileno(), standard_stream)
    with os.fdopen(requests_fd, "rb") as requests, os.fdopen(replies_fd, "wb") as replies:
        _Child(shell, requests, replies).serve(shell.user_ns)


class _Child:
    def __init__(self, shell: UnattendedShell, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._shell, self._requests, self._replies = shell, requests, replies
        self._limits, self._alarm = Limits(), Alarm()
        self._stop_at: list[str] = []  # the exercises whose checks the parent waits for
        self._code = ""  # of the cells so far
        sys.stdout = sys.stderr = self._printed = Printed()
        shell.on_check = self._stop_at_check

    def serve(self, answers: dict[str, Any]) -> list[str]:
        """Reply to each request, until one says to resume a cell."""
        for line in self._requests:
            request = msgspec.json.decode(line, type=Request)
            if isinstance(request, Resume):
                return request.stop_at
            try:
                try:
                    reply = self._carry_out(request, answers)
                finally:
                    self._alarm.clear()
            except BaseException as error:
                reply = self._failure([error])
            self._send(reply)
        os._exit(0)  # the parent has gone, perhaps in the middle of a cell

    def _send(self, reply: Reply) -> None:
        self._replies.write(msgspec.json.encode(reply) + b"\n")
        self._replies.flush()

    def _stop_at_check(self, name: object, answer: Any) -> None:
        """Let the parent try the answer now, with every name as it would be in Jupyter."""
        is_wanted = isinstance(name, str) and name in self._stop_at
        if is_wanted and threading.current_thread() is threading.main_thread():
            self._alarm.clear()
            self._stop_at = []  # an answer may call `check` too
            self._send(Reply(check=Check(str(name), answer is self._shell.user_ns.get(name))))
            self._stop_at = self.serve({str(name): answer})
            self._alarm.set(self._limits.timeout)

    def _carry_out(self, request: Request, answers: dict[str, Any]) -> Reply:
        if isinstance(request, Setup):
            return self._set_up(request)
        self._alarm.set(self._limits.timeout)
        if isinstance(request, RunCell):
            return self._run_cell(request)
        with self._shell.unseen(), self._printed.unseen():
            if isinstance(request, Attempt):
                outcome = attempt(json.loads(request.question), answers.get(request.name, ...))
                return Reply(value=json.dumps(outcome))
            assert not isinstance(request, Resume)
            return Reply(value=json.dumps([key.to_json() for key in defined_keys(request.seed)]))

    def _set_up(self, setup: Setup) -> Reply:
        self._limits = setup.limits
        os.chdir(setup.folder)
        sys.path.append(setup.folder)
        np.random.seed(0)  # noqa: NPY002  (so that every run of a notebook is the same)
        random.seed(0)
        warnings.filterwarnings("ignore", message=".* is non-interactive")
        confinement.limit_memory(setup.limits.memory)
        own_paths = OwnPaths(Path(setup.folder))
        if setup.confined:
            os.environ["HOME"] = os.environ["TMPDIR"] = setup.folder
            sys.dont_write_bytecode = True
            confinement.confine(setup.folder)
        if setup.rehearsal:
            refuse_as_the_grader_does(Path(setup.folder), lambda name: name in self._code)
        if setup.is_scratch:
            tempfile.tempdir = setup.folder
            own_paths.install()
        run_pools_in_threads()
        return Reply()

    def _run_cell(self, request: RunCell) -> Reply:
        self._code += request.source
        self._stop_at = request.stop_at
        try:
            errors = self._shell.run_unattended(request.source, draw=request.draw)
        finally:
            self._stop_at = []
        reply = self._failure(errors) if errors else Reply()
        reply.printed, reply.figures = encodable(self._printed.take()), self._shell.figures
        return reply

    def _failure(self, errors: list[BaseException]) -> Reply:
        # What a MemoryError took may still be held, and starve later cells.
        if any(isinstance(error, MemoryError) for error in errors):
            return Reply(f"It needed more than {self._limits.memory} MB of memory.", fatal=True)
        first, *later = map(self._describe, errors[:MAX_ERRORS])
        return Reply(first, later_errors=later)

    def _describe(self, error: BaseException) -> str:
        if isinstance(error, OutOfTime):
            return self._limits.overrun
        if isinstance(error, SystemExit):
            return "It called exit()."
        if isinstance(error, EOFError) and "reading a line" in str(error):
            return "It called input(), but nobody is there to type."
        return encodable(f"{type(error).__name__}: {error}"[:500])


if __name__ == "__main__":
    pipes = os.dup(0), os.dup(1)
    os.dup2(2, 1)  # nothing but replies may reach the parent's pipe
    serve(create_shell(sys.argv[1]), *pipes)
