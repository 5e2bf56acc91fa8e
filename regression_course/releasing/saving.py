"""Writing a handout, as a new folder or archive."""

import zipfile
from collections.abc import Mapping
from pathlib import Path

from regression_course.errors import CourseError
from regression_course.files import write_files


def refuse_existing(out: Path) -> None:
    if out.is_file() or any(out.glob("*")):
        raise CourseError(f"{out} exists already. Choose another name, or delete it first.")


def save(files: Mapping[str, bytes], out: Path) -> None:
    """Write a folder or, for a name that ends in .zip, an archive."""
    refuse_existing(out)
    if out.suffix.lower() != ".zip":
        write_files(out, files)
        return
    out.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(out, "x") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
