"""Find the notebooks in files, folders and zip archives. Nothing is ever extracted to disk."""

import io
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from regression_course.errors import CourseError
from regression_course.grading.stripping import Stripped, without_outputs
from regression_course.running.messages import MEGABYTE, encodable
from regression_course.running.submitted import MAX_NOTEBOOK

# The most files, and bytes when unpacked, in a class's archive and in a student's inside it.
ARCHIVE_LIMITS = [(100_000, 50 * 1024 * MEGABYTE), (5_000, 1024 * MEGABYTE)]

_NOTEBOOK_START = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"(cells|metadata|nbformat)')
_UTF8_NAMES = 0x800
# A student who hands in the whole homework folder sends the package too, with its blank lessons.
_NOBODYS_WORK = "__MACOSX", "__pycache__", "site-packages", "course-package"
_READ_ERRORS = (
    *(CourseError, OSError, EOFError, RuntimeError, ValueError, OverflowError),
    *(zipfile.BadZipFile, zlib.error),
)

Parts = tuple[str, ...]


@dataclass(frozen=True)
class Found:
    """A notebook, or why it cannot be read. Any other file or folder has neither."""

    parts: Parts  # its path, with an archive counted as a folder
    notebook: Stripped | None = None
    problem: str = ""


def find(path: Path, skip: Collection[Path] = ()) -> Iterator[Found]:
    """The first part of each path found is the name of `path` itself."""
    parts = (_tidy(Path(os.path.abspath(path)).name),)  # noqa: PTH100  (a link keeps its name)
    if path.is_dir():
        yield from _in_folder(path.resolve(), parts, skip)
    else:
        yield from _in_file(partial(_open_file, path), path.stat().st_size, parts, 0)


def _in_folder(folder: Path, parts: Parts, skip: Collection[Path]) -> Iterator[Found]:
    pending = [(folder, parts)]
    while pending:
        path, parts = pending.pop()
        try:
            if path.is_symlink():  # it could point at a solution, or at a classmate's work
                problem = "It is a link, not a file." if _named_as_notebook(parts) else ""
                yield Found(parts, problem=problem)
            elif path.is_dir():
                inside = sorted(p for p in path.iterdir() if not _hidden(p.name) and p not in skip)
                pending += [(p, (*parts, _tidy(p.name))) for p in reversed(inside)]
                yield Found((*parts, ""))
            elif path.is_file():
                yield from _in_file(partial(_open_file, path), path.stat().st_size, parts, 0)
        except OSError as error:
            yield Found(parts, problem=f"It cannot be read: {error.strerror}.")


def _in_file(
    opener: Callable[[], IO[bytes]], size: int, parts: Parts, depth: int
) -> Iterator[Found]:
    is_archive = parts[-1].lower().endswith(".zip")
    try:
        with opener() as file:
            if is_archive and depth == 0:
                yield from _in_archive(file, parts, depth)
            elif not (is_archive or _named_as_notebook(parts) or _starts_as_notebook(file)):
                yield Found(parts)
            elif size > MAX_NOTEBOOK:
                raise CourseError(f"It is larger than {MAX_NOTEBOOK // MEGABYTE} MB.")
            elif is_archive:  # seeking inside a compressed file is slow
                yield from _in_archive(io.BytesIO(file.read(size)), parts, depth)
            else:
                yield Found(parts, without_outputs(file.read(size)))
    except _READ_ERRORS as error:
        ours = isinstance(error, CourseError)
        yield Found(parts, problem=encodable(f"{error}" if ours else f"It is damaged: {error}."))


def _in_archive(file: IO[bytes], parts: Parts, depth: int) -> Iterator[Found]:
    if depth == len(ARCHIVE_LIMITS):
        raise CourseError("It is an archive inside an archive inside an archive.")
    most_files, most_bytes = ARCHIVE_LIMITS[depth]
    with zipfile.ZipFile(file) as archive:
        members = [(_member_parts(member), member) for member in archive.infolist()]
        members = [(path, member) for path, member in members if not any(map(_hidden, path))]
        if len(members) > most_files or sum(m.file_size for _, m in members) > most_bytes:
            raise CourseError(
                f"It holds more than {most_files:,} files or {most_bytes // MEGABYTE:,} MB."
            )
        for path, member in sorted(members, key=lambda pair: pair[0]):
            opener = partial(_open_member, archive, member)
            yield from _in_file(opener, member.file_size, (*parts, *path), depth + 1)


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # Python unpacks the other methods with no bound on memory.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise CourseError("It is compressed in an unusual way. Zip it again as an ordinary zip.")
    return archive.open(member)


def _member_parts(member: zipfile.ZipInfo) -> Parts:
    name = member.filename
    # Many programs write UTF-8 without saying so, and zipfile then reads it as cp437.
    if not member.flag_bits & _UTF8_NAMES:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    *folders, last = re.split(r"[/\\]", _tidy(name))
    return (*(folder for folder in folders if folder not in ("", ".", "..")), last)


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", encodable(name))


def _hidden(name: str) -> bool:
    return name.startswith(".") or name in _NOBODYS_WORK


def _named_as_notebook(parts: Parts) -> bool:
    return parts[-1].lower().endswith(".ipynb")


def _starts_as_notebook(file: IO[bytes]) -> bool:
    start = file.read(200)
    file.seek(0)
    return bool(_NOTEBOOK_START.match(start))
