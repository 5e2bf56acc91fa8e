"""Find the stored practice checks that belong to a notebook."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from helpers.exercises.keys import Key, read_keys
from helpers.locations import NOTEBOOKS

CHECKS_FOLDER = "checks"
EARLIER_FOLDER = f"{CHECKS_FOLDER}/earlier"  # `course start` keeps the checks it replaces here
KEEP_TOGETHER = f"Keep the notebook beside the {CHECKS_FOLDER} folder that came with it."
#: The lessons' exercises whose cases have changed but whose task has not: old version to new.
SAME_TASKS = json.loads(Path(__file__).with_name("same_tasks.json").read_bytes())


def stated_versions(notebook: Path) -> dict[str, str]:
    """The version of each exercise that a student copy was built with, unless it has lost them."""
    try:
        return dict(json.loads(notebook.read_bytes())["metadata"]["course"]["exercises"])
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return {}


def belong_together(keys: Sequence[Key], versions: Mapping[str, str]) -> bool:
    stated = [(key.version, versions[key.name]) for key in keys if key.name in versions]
    return all(stored in (version, SAME_TASKS.get(str(version))) for stored, version in stated)


def stored_keys(folder: Path, versions: Mapping[str, str]) -> dict[str, list[Key]]:
    """The practice keys for a notebook in `folder`, by lesson.

    The nearest ``checks`` folder counts, and the last resort is that of the lessons as installed.
    A lesson is skipped if it has another version of one of the notebook's exercises.
    """
    folder = folder.resolve()
    built = [folder.with_name("notebooks")] if folder.name == "solutions" else []
    for home in (folder, folder.parent, *built, NOTEBOOKS):
        earlier = (home / EARLIER_FOLDER).glob("*/[!.]*.json") if versions else []
        files = [*sorted(earlier), *sorted((home / CHECKS_FOLDER).glob("[!.]*.json"))]
        found = {f.stem: keys for f in files if belong_together(keys := read_keys(f), versions)}
        if any(key.name in versions or not versions for keys in found.values() for key in keys):
            return found
    return {}
