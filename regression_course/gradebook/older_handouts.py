"""Be fair to work on a handout from before an exercise was added.

If the policy says so, an absent exercise earns the same share of its points as the others did.
A notebook can be edited to look older, so that is not the default.
"""

from collections.abc import Collection
from typing import Protocol

from regression_course.gradebook.work import Verdict

STATUS = "older handout"
REMEDY = "To make up for that, tick “Older handouts” on the assignment's screen in course mark."


class Scored(Protocol):
    name: str
    maximum: float
    points: float | None

    @property
    def is_absent(self) -> bool: ...


def absent_verdict(name: str) -> Verdict:
    return Verdict(name, "not attempted", 0, "this exercise was not in the notebook.", absent=True)


def allow_for_absent(exercises: Collection[Scored], *, scale: bool) -> str:
    """Returns what to tell the lecturer, which is nothing if no points are at stake."""
    absent = [one for one in exercises if one.is_absent and one.maximum]
    if not absent:
        return ""
    names, points = ", ".join(one.name for one in absent), sum(one.maximum for one in absent)
    lack = f"The notebook lacks {names}, worth {points:g} in all."
    if not scale:
        return f"{lack} Those points are lost. {REMEDY}"
    present = [one for one in exercises if not one.is_absent]
    possible = sum(one.maximum for one in present)
    share = sum(one.points or 0 for one in present) / possible if possible else 0
    for one in absent:
        one.points = share * one.maximum
    return f"{lack} It gets {share:.0%} of those points, as it earned in the other exercises."
