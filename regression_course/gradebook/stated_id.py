"""Work with a mistyped ID is graded twice: on the roster's ID, and on the ID that it states.

The first counts until the lecturer chooses the second. That choice needs no run, and outlasts one.
"""

import msgspec

from regression_course.gradebook import intake
from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.work import Graded


def save_graded(book: Gradebook, number: int, graded: Graded, other: Graded | None) -> None:
    """`other` is the same work on the other ID, if it has two."""
    with book.storage.transaction():
        before = book.hand_in(number).outcome
        if before and other and before.is_on_stated_id == other.outcome.is_on_stated_id:
            graded, other = other, graded
        _save(book, number, graded, other)


def choose_id(book: Gradebook, number: int, *, stated: bool) -> None:
    with book.storage.transaction():
        other = book.on_other_id(number)
        if other and other.outcome.is_on_stated_id == stated:
            reason = f"It is now marked on the data of {other.outcome.data_id}."
            _save(book, number, other, book.graded(number), reason)


def _save(
    book: Gradebook, number: int, graded: Graded, other: Graded | None, reason: str = ""
) -> None:
    outcome, answers, cells = graded.outcome, graded.answers, graded.cells
    intake.save_outcome(book, number, outcome, answers, cells, reason, variant=graded.variant)
    intake.save_content(book, number, "other ID", msgspec.msgpack.encode(other))
