"""On a student's own computer, refuse what the grader's sandbox will refuse.

So `course check` shows the loss first, on any system. This protects nothing.
"""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from regression_course.running.confinement import readable_paths

_NO_NETWORK = "the grader has no network"
_NO_PROGRAMS = "the grader cannot start another program"
_REFUSED = {
    **dict.fromkeys(["socket.getaddrinfo", "socket.gethostbyname"], _NO_NETWORK),
    **dict.fromkeys(["subprocess.Popen", "os.system", "os.fork", "os.posix_spawn"], _NO_PROGRAMS),
}


def refuse_as_the_grader_does(scratch: Path, is_in_the_code: Callable[[str], bool]) -> None:
    there = [scratch.resolve(), *readable_paths()]

    def watch(event: str, details: tuple[Any, ...]) -> None:
        if event in _REFUSED:
            raise PermissionError(_REFUSED[event])
        if event == "open" and isinstance(details[0], str | Path) and details[0] != os.devnull:
            # A file that the notebook does not name is a library's, such as a font.
            file = Path(details[0])
            is_named = file.suffix and is_in_the_code(file.name)
            if is_named and not any(map(file.resolve().is_relative_to, there)):
                raise PermissionError(f"the grader does not have your file {file.name}")

    sys.addaudithook(watch)
