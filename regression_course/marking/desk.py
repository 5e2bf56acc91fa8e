"""What all the browser's tabs share."""

from collections import defaultdict

from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.entries import Mark
from regression_course.gradebook.scoring import Row
from regression_course.marking.jobs import Jobs


class Desk:
    def __init__(self, book: Gradebook) -> None:
        self.book, self.jobs = book, Jobs(book)
        # The hand-ins that some tab has open, by assignment and question.
        self.open_answers: dict[tuple[str, str], set[int]] = defaultdict(set)
        self._rows: list[Row] = []
        self._rows_are_for: tuple[str, tuple[int, int]] | None = None

    def rows_to_mark(self, assignment: str) -> list[Row]:
        """Kept from one answer to the next, so that a large class is as quick as a small one."""
        if self._rows_are_for != (state := (assignment, self._version())):
            self._rows, self._rows_are_for = self.book.rows(assignment), state
        return self._rows

    def save_mark(self, hand_in: int, question: str, mark: Mark) -> tuple[Mark, float | None]:
        """Returns the saved mark and its points. Only the rows that it touches are read again."""
        book = self.book
        with book.storage.transaction():
            work = book.hand_in(hand_in)
            kept = self.rows_to_mark(work.assignment)
            saved = book.save_mark(hand_in, question, mark)
            members = book.members(work.assignment, work.sender)
            theirs = [row for s in members for row in book.rows(work.assignment, s, replaced=True)]
            version = self._version()
        fresh = {_identity(row): row for row in theirs}
        self._rows = [fresh.get(_identity(row), row) for row in kept]
        self._rows_are_for = work.assignment, version
        marked = (row for row in theirs if row.hand_in and row.hand_in.id == hand_in)
        item = next((row.questions.get(question) for row in marked), None)
        return saved, item.points if item else None

    def _version(self) -> tuple[int, int]:
        """Moves when another program changes the gradebook, and when this one does."""
        storage = self.book.storage
        return storage.one("PRAGMA data_version"), storage.one("SELECT total_changes()")


def _identity(row: Row) -> tuple[int, int]:
    return row.student.id, row.hand_in.id if row.hand_in else 0
