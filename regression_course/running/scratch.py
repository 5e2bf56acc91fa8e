"""The one folder that a submission may write to."""

import contextlib
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from regression_course.running.messages import MEGABYTE

MAX_SAVED = 200 * MEGABYTE
MAX_FILES = 2_000


def is_overfull(folder: Path, given: Mapping[str, bytes]) -> bool:
    room, files_left = MAX_SAVED + sum(map(len, given.values())), MAX_FILES + len(given)
    pending = [str(folder)]
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    room -= entry.stat(follow_symlinks=False).st_size
                    files_left -= 1
                    if room < 0 or files_left < 0:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except FileNotFoundError:
            continue  # deleted while we looked
        except OSError:
            return True  # what cannot be measured could hold anything
    return False


def remove_folder(folder: Path) -> None:
    with contextlib.suppress(RecursionError):  # folders nested a thousand deep
        shutil.rmtree(folder, ignore_errors=True)
