"""Tell when the package itself has changed."""

from functools import cache
from pathlib import Path

import helpers
import regression_course
from regression_course.gradebook.work import digest


@cache
def package_version() -> str:
    """A mended package regrades the class, whatever its version number says."""
    folders = map(Path, [*helpers.__path__, *regression_course.__path__])
    return digest([file.read_bytes() for top in folders for file in sorted(top.rglob("*.py"))])
