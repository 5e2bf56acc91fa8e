"""Folders held in memory: each file's content, by its path with forward slashes."""

from collections.abc import Mapping
from pathlib import Path

Files = dict[str, bytes]


def read_files(folder: Path, prefix: str = "") -> Files:
    """All under `folder`, apart from hidden files and caches."""
    return {
        prefix + file.relative_to(folder).as_posix(): file.read_bytes()
        for file in sorted(folder.rglob("[!.]*"))
        if file.is_file() and not {"__pycache__", ".ipynb_checkpoints"} & set(file.parts)
    }


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def write_whole(path: Path, content: bytes) -> None:
    """An interruption leaves the old file or the new one, and never half of either."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(content)
    draft.replace(path)
