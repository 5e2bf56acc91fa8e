"""Keep a student's own folder of lessons up to date, without ever overwriting their work."""

import hashlib
import json
from pathlib import Path

from helpers.exercises.stored import CHECKS_FOLDER, EARLIER_FOLDER
from regression_course.errors import CourseError
from regression_course.files import write_whole
from regression_course.lessons import supporting_files

RECORD = ".course.json"  # the digest of each file as it was handed out
FORMAT_VERSION = 1


def update_workspace(shipped: Path, folder: Path) -> list[str]:
    """Copy what is missing, update what is untouched, and say which lessons have changed."""
    notebooks = sorted(shipped.glob("*.ipynb"))
    data = list(supporting_files(shipped))
    handed_out = _read_record(folder / RECORD)
    news = []

    def is_untouched(name: str) -> bool:
        mine = folder / name
        if not mine.exists() or _digest(mine) == handed_out.get(name):
            return True
        return (shipped / name).read_bytes().startswith(mine.read_bytes())  # whole, or cut short

    def hand_out(names: list[str]) -> None:
        for name in names:
            _copy(shipped / name, folder / name)
            handed_out[name] = _digest(shipped / name)

    # Checks hold results from the data, so a file that the student's work reads stays as it is.
    work = [
        file
        for file in folder.glob("*.ipynb")
        if not ((shipped / file.name).exists() and is_untouched(file.name))
    ]
    new_data = [
        name for name in data if handed_out.get(name) not in (None, _digest(shipped / name))
    ]
    kept = [name for name in new_data if (folder / name).exists() and _is_named(name, work)]
    hand_out([name for name in data if is_untouched(name) and name not in kept])
    for notebook in notebooks:
        # A notebook and its checks belong together: neither is updated without the other.
        names = [notebook.name, f"{CHECKS_FOLDER}/{notebook.stem}.json"]
        changed = any(handed_out.get(name) != _digest(shipped / name) for name in names)
        has_old_data = any(_is_named(name, [notebook]) for name in kept)
        if is_untouched(notebook.name) and not has_old_data:
            if changed and notebook.name in handed_out:
                news.append(f"{notebook.stem} has changed, and you now have the new version.")
            _keep_earlier_checks(shipped, folder, names[1])
            hand_out(names[::-1])
            continue
        hand_out([name for name in names[1:] if not (folder / name).exists()])
        if changed or has_old_data:
            aside = folder / "updated" / f"{notebook.stem}-{_digest(*(shipped / n for n in names))}"
            for name in names + data:
                if not (aside / name).exists():
                    _copy(shipped / name, aside / name)
            news.append(
                f"{notebook.stem} has changed. Your copy is as you left it; "
                f"the new version is in {aside}."
            )

    record = json.dumps({"format": FORMAT_VERSION, "files": handed_out}, indent=1)
    write_whole(folder / RECORD, record.encode())
    return news


def _is_named(data_file: str, notebooks: list[Path]) -> bool:
    return any(data_file.encode() in notebook.read_bytes() for notebook in notebooks)


def _keep_earlier_checks(shipped: Path, folder: Path, name: str) -> None:
    """A renamed or copied notebook still needs the checks of its own version."""
    checks = folder / name
    if checks.exists() and not (shipped / name).read_bytes().startswith(checks.read_bytes()):
        _copy(checks, folder / EARLIER_FOLDER / _digest(checks) / checks.name)


def _read_record(path: Path) -> dict[str, str]:
    try:
        return dict(json.loads(path.read_bytes())["files"]) if path.exists() else {}
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{path} is damaged. Delete it: your notebooks will be kept.") from error


def _digest(*files: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


def _copy(source: Path, target: Path) -> None:
    if not target.exists() or _digest(source) != _digest(target):
        write_whole(target, source.read_bytes())
