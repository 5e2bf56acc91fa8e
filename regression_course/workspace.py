"""Keep a student's own folder of lessons up to date, without ever overwriting their work."""

import hashlib
import json
import shutil
from pathlib import Path

from helpers.exercises.stored import CHECKS_FOLDER
from regression_course.errors import CourseError
from regression_course.lessons import supporting_files

RECORD = ".course.json"  # the digest of each file as it was handed out
FORMAT_VERSION = 1


def update_workspace(shipped: Path, folder: Path) -> list[str]:
    """Copy what is missing, renew what is untouched, and say which lessons have changed."""
    notebooks = sorted(shipped.glob("*.ipynb"))
    data = list(supporting_files(shipped))
    handed_out = _read_record(folder / RECORD)
    news = []

    def is_untouched(name: str) -> bool:
        mine = folder / name
        return not mine.exists() or _digest(mine) in (handed_out.get(name), _digest(shipped / name))

    def hand_out(names: list[str]) -> None:
        for name in names:
            _copy(shipped / name, folder / name)
            handed_out[name] = _digest(shipped / name)

    hand_out([name for name in data if is_untouched(name)])
    for notebook in notebooks:
        # A notebook and its checks belong together: neither is renewed without the other.
        names = [notebook.name, f"{CHECKS_FOLDER}/{notebook.stem}.json"]
        changed = any(handed_out.get(name) != _digest(shipped / name) for name in names)
        if is_untouched(notebook.name):
            if changed and notebook.name in handed_out:
                news.append(f"{notebook.stem} has changed, and you now have the new version.")
            hand_out(names)
            continue
        hand_out([name for name in names if not (folder / name).exists()])
        if changed:
            aside = folder / "updated" / f"{notebook.stem}-{_digest(*(shipped / n for n in names))}"
            for name in names + data:
                if not (aside / name).exists():
                    _copy(shipped / name, aside / name)
            news.append(
                f"{notebook.stem} has changed. Your copy is as you left it; "
                f"the new version is in {aside}."
            )

    record = json.dumps({"format": FORMAT_VERSION, "files": handed_out}, indent=1)
    (folder / RECORD).write_text(record, encoding="utf-8")
    return news


def _read_record(path: Path) -> dict[str, str]:
    try:
        return dict(json.loads(path.read_bytes())["files"]) if path.exists() else {}
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{path} is damaged. Delete it: your notebooks will be kept.") from error


def _digest(*files: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


def _copy(source: Path, target: Path) -> None:
    if not target.exists() or _digest(source) != _digest(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
