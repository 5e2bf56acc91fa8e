"""What the lecturer puts in the gradebook.

Each entry has a `revision`, which is 0 until it is first saved. To change one, read it, replace
some fields and save it. If somebody else has saved it in between, that raises `Conflict`.
"""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from regression_course.errors import CourseError

Amount = Annotated[float, Meta(ge=0, le=1e6)]
SignedAmount = Annotated[float, Meta(ge=-1e6, le=1e6)]
Percent = Annotated[float, Meta(ge=0, le=100)]
ClockTime = Annotated[datetime, Meta(tz=False)]  # as the class's own clocks show it


class Conflict(CourseError):
    """Somebody else changed an entry after it was read. Nothing was saved."""


class Entry(Struct, frozen=True, kw_only=True, omit_defaults=True):
    revision: int = 0


class Mark(Entry, frozen=True):
    """For one answer. On an exercise, `points` replaces the automatic points."""

    lines: tuple[int, ...] = ()  # the rubric lines that apply
    points: SignedAmount | None = None  # added to theirs
    comment: str = ""

    @property
    def is_given(self) -> bool:
        return bool(self.lines) or self.points is not None


class RubricLine(Entry, frozen=True):
    text: str
    points: SignedAmount
    id: int = 0


class Decision(Entry, frozen=True):
    """For one student's version. A later version keeps all but `override` and `handed_in`."""

    override: Amount | None = None  # the total, before penalties
    penalty_percent: Percent | None = None  # in place of the late rule's; 0 waives that
    penalty: Amount = 0  # points, taken off last
    handed_in: ClockTime | None = None  # where the download does not say
    reason: str = ""  # for the override or the penalty. The student sees it
    comment: str = ""


class Extension(Entry, frozen=True):
    """For one student in one assignment."""

    until: ClockTime | None = None
    excused: bool = False  # the assignment is left out of their term's total
    reason: str = ""


class Choice(Entry, frozen=True):
    """The version that counts for one student."""

    hand_in: int | None = None
    newest_batch: int = 0  # at the time of choosing


class Policy(Entry, frozen=True):
    """For one assignment."""

    deadline: ClockTime | None = None
    late_percent_per_day: Percent = 0  # for each day that has begun
    late_percent_at_most: Percent = 100
    weight: Amount = 1
    can_be_dropped: bool = True
    is_set: bool | None = None  # None leaves it to how many students handed it in
    show_model_answers: bool = False
    scale_older_handouts: bool = False  # see `older_handouts`


class TermPolicy(Entry, frozen=True):
    drop_lowest: Annotated[int, Meta(ge=0)] = 0
