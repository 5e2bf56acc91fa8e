"""How the class did in one assignment: the spread, who is behind, and what to go over."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from regression_course.gradebook.scoring import Row
from regression_course.gradebook.work import Student

_STRUGGLING = 0.5  # of the points that have been marked
_MISTAKES_SHOWN = 5
_WITHOUT_A_HINT = {
    "wrong": "Wrong, but not one of the named mistakes.",
    "error": "The answer raised an error, or did not finish.",
    "forbidden": "The answer used a forbidden shortcut.",
}


@dataclass
class Mistake:
    exercise: str
    text: str
    students: list[Student]


@dataclass
class Progress:
    graded: int
    median: float | None
    tenths: list[int]  # how many students have each tenth of the points
    missing: list[Row]
    struggling: list[Row]  # the lowest first
    also_behind: dict[int, list[str]]  # the other assignments where a student is low or missing
    mistakes: list[Mistake]


def progress(assignment: str, rows: Mapping[str, Sequence[Row]]) -> Progress:
    """`rows` has those of every assignment."""
    graded = [row for row in rows[assignment] if row.is_graded and row.is_final]
    tenths = Counter(min(9, int(10 * row.score / (row.max_score or 1) + 1e-9)) for row in graded)
    also_behind = defaultdict(list)
    for name in sorted(rows.keys() - {assignment, ""}):
        for row in rows[name]:
            if row.scheme.is_set and (_is_missing(row) or _share(row) < _STRUGGLING):
                also_behind[row.student.id].append(name)
    return Progress(
        graded=len(graded),
        median=statistics.median(row.score for row in graded) if graded else None,
        tenths=[tenths[tenth] for tenth in range(10)],
        missing=list(filter(_is_missing, rows[assignment])),
        struggling=sorted((row for row in graded if _share(row) < _STRUGGLING), key=_share),
        also_behind=dict(also_behind),
        mistakes=_commonest_mistakes(graded),
    )


def newest_first(rows: Mapping[str, Sequence[Row]]) -> list[str]:
    """The assignments, by when each began. Late work for an earlier one does not change that."""

    def began(name: str) -> tuple[bool, int, str]:
        batches = [row.hand_in.batch for row in rows[name] if row.hand_in]
        return any(row.scheme.is_set for row in rows[name]), min(batches, default=0), name

    return sorted(rows.keys() - {""}, key=began, reverse=True)


def _is_missing(row: Row) -> bool:
    return "missing" in row.flags and row.decision.override is None


def _share(row: Row) -> float:
    """Of the points that could have been earned so far. A late penalty is not a struggle."""
    if not (row.is_graded and row.is_final):
        return 1
    possible = row.max_score
    if row.decision.override is None:
        items = (row.exercises | row.questions).values()
        possible = sum(item.maximum for item in items if item.points is not None)
    return row.earned / possible if possible else 1


def _commonest_mistakes(rows: Sequence[Row]) -> list[Mistake]:
    """Those that have a name come first, since they say what to explain."""
    made = defaultdict(list)
    for row in rows:
        for exercise in row.scheme.assignment.exercises:
            item = row.exercises.get(exercise.name)
            if not (item and item.verdict):
                continue
            if item.verdict.mistake in range(len(exercise.hints)):
                made[exercise.name, exercise.hints[item.verdict.mistake or 0]].append(row.student)
            elif text := _WITHOUT_A_HINT.get(item.verdict.status):
                made[exercise.name, text].append(row.student)
    mistakes = [Mistake(*mistake, students) for mistake, students in made.items()]
    mistakes.sort(key=lambda one: (one.text in _WITHOUT_A_HINT.values(), -len(one.students)))
    return mistakes[:_MISTAKES_SHOWN]
