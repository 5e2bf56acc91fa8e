"""The fork server: imports the libraries once, then forks a process for each notebook.

It starts with a bare environment and is handed only pipes, never a notebook or a result. So a
child inherits no secret, solution or classmate's work. The server of `multiprocessing` would
pass on the lecturer's whole environment.
"""

import contextlib
import ctypes
import gc
import importlib
import io
import os
import signal
import socket
import struct
import sys
from pathlib import Path

import matplotlib.pyplot as plt

import helpers
from regression_course.running import child, confinement
from regression_course.running.launching import NUMBER, PRELOAD, START
from regression_course.running.scratch import remove_folder
from regression_course.running.shell import UnattendedShell, create_shell

_SET_PARENT_DEATH_SIGNAL = 1
_LIBRARIES = "pandas scipy.stats scipy.optimize scipy.interpolate scipy.linalg".split()  # noqa: SIM905
# Importing these two loads almost nothing: the time goes in their parts.
_USUAL_PARTS = {
    "statsmodels": "api formula.api",
    "sklearn": "decomposition gaussian_process linear_model metrics model_selection pipeline",
}


def main(control: socket.socket, root: Path) -> None:
    """Answer START with a new child's id, and a child's id by ending it and giving its status.

    PRELOAD comes with a file that names modules, which later children then find imported.
    """
    children = set()
    try:
        shell = _warm_up(root)
        while (message := socket.recv_fds(control, NUMBER.size, 2))[0]:
            (request,), pipes = NUMBER.unpack(message[0]), message[1]
            if request == START:
                children.add(answer := _fork(shell, control, *pipes))
            elif request == PRELOAD:
                with os.fdopen(pipes[0], encoding="utf-8") as names:
                    _preload(names.read().split())
                answer = 0
            else:
                children.remove(request)
                answer = _end(request)
            control.sendall(NUMBER.pack(answer))
    except (ConnectionError, struct.error):
        pass  # the grader was killed
    finally:
        for pid in children:
            _end(pid)
        remove_folder(root)


def _warm_up(root: Path) -> UnattendedShell:
    shell = create_shell(str(root))
    confinement.obstacle()  # loads Landlock and seccomp, where they exist
    for library in _LIBRARIES:
        importlib.import_module(library)
    for name in dir(helpers):
        with contextlib.suppress(Exception):  # the cell that needs it will report the error
            getattr(helpers, name)
    plt.subplots()[0].savefig(io.BytesIO())
    shell.run_unattended("0", draw=False)
    gc.freeze()  # or the collector would touch, and so copy, every inherited page
    return shell


def _preload(modules: list[str]) -> None:
    for module in modules:
        for name in [module, *(f"{module}.{p}" for p in _USUAL_PARTS.get(module, "").split())]:
            with contextlib.suppress(Exception):  # the cell that needs it will report the error
                importlib.import_module(name)
    gc.freeze()


def _fork(shell: UnattendedShell, control: socket.socket, requests: int, replies: int) -> int:
    if (pid := os.fork()) == 0:
        try:
            os.setsid()
            ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
            control.close()
            child.serve(shell, requests, replies)
        finally:
            os._exit(1)
    os.close(requests)
    os.close(replies)
    return pid


def _end(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    with contextlib.suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])), Path(sys.argv[2]))
    os._exit(0)  # unloading the libraries would only keep the grader waiting
