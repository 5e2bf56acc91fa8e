"""The process that runs one notebook, a request at a time. It never holds an expected result."""

import _thread
import contextlib
import json
import os
import random
import signal
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterator

import msgspec
import numpy as np

from helpers.exercises.attempts import attempt
from helpers.exercises.authoring import defined_keys
from regression_course.running import confinement
from regression_course.running.messages import (
    Attempt,
    DrawKeys,
    Limits,
    Reply,
    Request,
    RunCell,
    Setup,
    encodable,
)
from regression_course.running.shell import Printed, UnattendedShell, create_shell


class OutOfTime(BaseException):
    """Not an Exception, so that `except Exception` in a looping cell does not swallow it."""


def serve(shell: UnattendedShell, requests_fd: int, replies_fd: int) -> None:
    with open(os.devnull, "r+b") as nothing:  # noqa: PTH123
        for standard_stream in range(3):
            os.dup2(nothing.fileno(), standard_stream)
    sys.stdout = sys.stderr = printed = Printed()
    limits = Limits()
    with os.fdopen(requests_fd, "rb") as requests, os.fdopen(replies_fd, "wb") as replies:
        for line in requests:
            request = msgspec.json.decode(line, type=Request)
            try:
                if isinstance(request, Setup):
                    limits, reply = request.limits, _set_up(request)
                else:
                    with _alarm(limits.timeout):
                        reply = _carry_out(request, shell)
            except BaseException as error:
                reply = _failure(error, limits)
            reply.printed = encodable(printed.take())
            replies.write(msgspec.json.encode(reply) + b"\n")
            replies.flush()


def _set_up(setup: Setup) -> Reply:
    os.chdir(setup.folder)
    sys.path.append(setup.folder)
    np.random.seed(0)  # noqa: NPY002  (so that every run of a notebook is the same)
    random.seed(0)
    warnings.filterwarnings("ignore", message=".* is non-interactive")
    confinement.limit_memory(setup.limits.memory)
    if setup.confined:
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = setup.folder
        sys.dont_write_bytecode = True
        confinement.confine(setup.folder)
    return Reply()


def _carry_out(request: RunCell | Attempt | DrawKeys, shell: UnattendedShell) -> Reply:
    if isinstance(request, RunCell):
        return Reply(figures=shell.run_unattended(request.source, draw=request.draw))
    if isinstance(request, Attempt):
        outcome = attempt(json.loads(request.question), shell.user_ns.get(request.name, ...))
        return Reply(value=json.dumps(outcome))
    return Reply(value=json.dumps([key.to_json() for key in defined_keys(request.seed)]))


@contextlib.contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    """Interrupt a loop, keeping what its cell has defined. Failing that, the parent kills us."""

    def ring(*details: object) -> None:
        raise OutOfTime

    with contextlib.ExitStack() as afterwards:
        if sys.platform == "win32":  # it has no timer signal
            afterwards.callback(signal.signal, signal.SIGINT, signal.SIG_IGN)
            signal.signal(signal.SIGINT, ring)
            timer = threading.Timer(seconds, _thread.interrupt_main)
            afterwards.callback(timer.cancel)
            timer.start()
        else:
            afterwards.callback(signal.setitimer, signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, ring)
            signal.setitimer(signal.ITIMER_REAL, seconds)
        yield


def _failure(error: BaseException, limits: Limits) -> Reply:
    if isinstance(error, OutOfTime):
        return Reply(limits.overrun)
    if isinstance(error, MemoryError):  # what it took may still be held, and starve later cells
        return Reply(f"It needed more than {limits.memory} MB of memory.", fatal=True)
    if isinstance(error, SystemExit):
        return Reply("It called exit().")
    if isinstance(error, EOFError) and "reading a line" in str(error):
        return Reply("It called input(), but nobody is there to type.")
    return Reply(encodable(f"{type(error).__name__}: {error}"[:500]))


if __name__ == "__main__":
    pipes = os.dup(0), os.dup(1)
    os.dup2(2, 1)  # nothing but replies may reach the parent's pipe
    serve(create_shell(sys.argv[1]), *pipes)
