"""Make the paths of a student's own computer work in the scratch folder.

This is a convenience, and no part of the sandbox, which holds whatever a notebook does to it.
"""

import builtins
import functools
import hashlib
import io
import os
from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from typing import Any

import pandas.io.common
from numpy.lib import _datasource

from helpers.locations import DATASETS
from regression_course.running.confinement import readable_paths

_stat, _mkdir = os.stat, os.mkdir


class OwnPaths:
    """A released file is found by its name, and a file can be saved under any path."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch.resolve()
        self._real = tuple(f"{path}{os.sep}" for path in [self._scratch, *readable_paths()])
        self._released: dict[str, list[Path]] = {}
        for file in [*sorted(self._scratch.rglob("*.*")), *DATASETS.glob("*.*")]:
            self._released.setdefault(file.name.casefold(), []).append(file)
        self._saved: dict[str, str] = {}  # where each path outside the folder was really written

    def install(self) -> None:
        """NumPy keeps its own copy of `open`, and pandas looks for a folder before it saves."""
        builtins.open = io.open = self._redirected(io.open, self._to_open)
        _datasource._file_openers._file_openers[None] = open  # type: ignore[attr-defined]
        os.stat = self._redirected(os.stat, self._to_read)
        os.path.exists = self._redirected(os.path.exists, self._to_read)  # on Windows, no os.stat
        os.mkdir = self._redirected(os.mkdir, self._to_write)
        os.chdir = self._redirected(os.chdir, self._to_enter)
        pandas.io.common.check_parent_directory = lambda path: None

    @staticmethod
    def _redirected(function: Callable, choose: Callable[..., str]) -> Any:
        @functools.wraps(function)
        def call(*arguments: Any, **options: Any) -> Any:
            if arguments and isinstance(arguments[0], str | Path) and "dir_fd" not in options:
                given, *rest = arguments
                if (chosen := choose(str(given), *rest, **options)) != str(given):
                    return function(chosen, *rest, **options)
            return function(*arguments, **options)

        return call

    def _to_open(self, path: str, mode: str = "r", *arguments: Any, **options: Any) -> str:
        return self._to_read(path) if "r" in mode else self._to_write(path)

    def _to_read(self, path: str, *arguments: Any, **options: Any) -> str:
        if self._saved and (saved := self._saved.get(_absolute(path))):
            return saved
        name = path.replace("\\", "/").rpartition("/")[2]
        released = self._released.get(name.casefold())
        if not released or (_absolute(path).startswith(self._real) and _exists(path)):
            return path
        parts = set(PureWindowsPath(path).parts)
        return str(max(released, key=lambda file: file.parent.name in parts))

    def _to_write(self, path: str, *arguments: Any, **options: Any) -> str:
        if path == os.devnull:
            return path
        target = Path(_absolute(path))
        if not target.is_relative_to(self._scratch):
            stand_in = hashlib.sha256(os.fsencode(target)).hexdigest()[:16] + target.suffix
            return self._saved.setdefault(str(target), str(self._scratch / stand_in))
        for folder in reversed(target.parents):
            if not _exists(folder):
                _mkdir(folder)
        return path

    def _to_enter(self, path: str) -> str:
        is_here = Path(_absolute(path)).is_relative_to(self._scratch) and _exists(path)
        return path if is_here else os.curdir


def _absolute(path: str) -> str:
    return os.path.abspath(path)  # noqa: PTH100  (Path.resolve would call the patched os.stat)


def _exists(path: str | Path) -> bool:
    try:
        _stat(path)
    except (OSError, ValueError):
        return False
    return True
