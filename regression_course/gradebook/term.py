"""Each student's total for the term."""

from collections import defaultdict

from msgspec import Struct

from regression_course.gradebook.entries import Extension
from regression_course.gradebook.reading import Reader
from regression_course.gradebook.scoring import Scheme
from regression_course.gradebook.storage import read_entry
from regression_course.gradebook.work import Student


class Total(Struct):
    student: Student
    scores: dict[str, float]  # one that is missing or held back is not here, and counts as 0
    excused: set[str]
    dropped: set[str]
    percent: float | None  # None if no assignment counts


def term_totals(book: Reader) -> tuple[dict[str, Scheme], list[Total]]:
    """The assignments that were set, and each student's weighted mean of their percentages."""
    scores: dict[int, dict[str, float]] = defaultdict(dict)
    excused = defaultdict(set)
    with book.storage.transaction(writes=False):
        schemes = {name: book.scheme(name) for name in book.assignments()}
        schemes = {name: scheme for name, scheme in schemes.items() if scheme.is_set}
        for name in schemes:
            query = "SELECT student, score FROM scores WHERE assignment = ? AND score NOT NULL"
            for student, score in book.storage.run(query, name):
                scores[student][name] = score
            query = "SELECT student, body FROM entries WHERE assignment = ? AND kind = 'Extension'"
            for student, body in book.storage.run(query, name):
                if read_entry(Extension, 0, body).excused:
                    excused[student].add(name)
        drop_lowest = book.term_policy().drop_lowest
        senders = {sender for (sender,) in book.storage.run("SELECT DISTINCT sender FROM hand_ins")}
        students = [
            student
            for student in book.students().values()
            if student.listed or student.id in (scores if student.is_group else senders)
        ]

    maxima = {name: scheme.max_score for name, scheme in schemes.items()}
    weights = {name: scheme.policy.weight for name, scheme in schemes.items() if maxima[name]}
    totals = []
    for student in students:
        theirs = scores.get(student.id, {})
        shares = {
            name: theirs.get(name, 0) / maxima[name]
            for name, weight in weights.items()
            if weight and name not in excused[student.id]
        }
        droppable = [name for name in shares if schemes[name].policy.can_be_dropped]
        droppable.sort(key=lambda name: (shares[name], -weights[name]))
        dropped = set(droppable[: min(drop_lowest, len(shares) - 1)])
        kept = [name for name in shares if name not in dropped]
        weight = sum(weights[name] for name in kept)
        earned = sum(weights[name] * shares[name] for name in kept)
        percent = round(100 * earned / weight, 2) if kept else None
        totals.append(Total(student, theirs, excused[student.id], dropped, percent))
    return schemes, totals
