"""Notice work on another version of an exercise than the one that it is graded against."""

import re
from collections.abc import Collection, Mapping, Sequence

from helpers.exercises.keys import UNKNOWN_VERSION
from helpers.exercises.verdicts import Verdict


def absent_exercises(
    verdicts: Sequence[Verdict], released: Collection[str], texts: Collection[str]
) -> list[str]:
    """Those that the notebook does not record or, if it records none, does not mention."""
    known = released or set(re.findall(r"\w+", "\n".join(texts)))
    return [v.name for v in verdicts if v.status == "not attempted" and v.name not in known]


def changed_by_version(
    verdicts: Sequence[Verdict], released: Mapping[str, str], current: Mapping[str, str]
) -> list[str]:
    """What differs from the versions that the notebook records. A right answer needs no look."""
    changes = [f"{name} has been renamed or removed." for name in released if name not in current]
    for verdict in verdicts:
        name = verdict.name
        is_changed = released.get(name) not in (current[name], UNKNOWN_VERSION)
        if name not in released and verdict.status != "right":
            changes.append(f"{name} was not in the student's notebook.")
        elif is_changed and verdict.status not in ("right", "not attempted"):
            changes.append(f"{name} was released in another version, and fails the present one.")
    return changes


def changed_by_wording(
    verdicts: Sequence[Verdict], statements: Mapping[str, str], texts: Collection[str]
) -> list[str]:
    """For a notebook whose editor dropped the versions: the tasks that it words differently."""
    return [
        f"{verdict.name} is not worded in the notebook as in the solution."
        for verdict in verdicts
        if verdict.status != "right"
        and not any(statements.get(verdict.name, "") in text for text in texts)
    ]
