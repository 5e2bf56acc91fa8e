"""The answers to one question, in the order in which they are marked."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from regression_course.errors import CourseError
from regression_course.gradebook.scoring import Item, Row, Scheme, is_in_play
from regression_course.gradebook.work import Question, digest


@dataclass
class Script:
    """One hand-in's answer. A group's members share it."""

    hand_in: int
    item: Item
    rows: list[Row]

    @property
    def is_marked(self) -> bool:
        return self.item.points is not None

    @property
    def is_waiting(self) -> bool:
        """Blank answers do not wait in line: they are marked together."""
        is_overridden = all(row.decision.override is not None for row in self.rows)
        return not (self.is_marked or self.item.blank or is_overridden)


class Queue:
    def __init__(self, rows: Sequence[Row], question: str, *, shuffled: bool = False) -> None:
        scripts: dict[int, Script] = {}
        for row in rows:
            if row.hand_in and question in row.questions and is_in_play(row):
                script = Script(row.hand_in.id, row.questions[question], [])
                scripts.setdefault(script.hand_in, script).rows.append(row)
        self.scripts = list(scripts.values())
        if shuffled:  # the order of the names would give them away
            self.scripts.sort(key=lambda script: digest(script.hand_in))
        self.waiting = [script for script in self.scripts if script.is_waiting]
        self.blanks = [one for one in self.scripts if one.item.blank and not one.is_marked]
        self.done = len(self.scripts) - len(self.waiting) - len(self.blanks)

    def position(self, hand_in: int | None) -> int | None:
        return next((n for n, one in enumerate(self.scripts) if one.hand_in == hand_in), None)

    def next_waiting(self, after: int | None, open_elsewhere: Collection[int]) -> int | None:
        """The position of the next answer to mark. One that another marker has open comes last."""
        here = self.position(after)
        start = 0 if here is None else here + 1
        order = [*range(start, len(self.scripts)), *range(start)]
        waiting = [position for position in order if self.scripts[position].is_waiting]
        return min(waiting, key=lambda n: self.scripts[n].hand_in in open_elsewhere, default=None)


def question_named(scheme: Scheme, name: str) -> Question:
    for question in scheme.assignment.questions:
        if question.name == name:
            return question
    raise CourseError(f"{scheme.assignment.name} has no question called {name!r}.")
