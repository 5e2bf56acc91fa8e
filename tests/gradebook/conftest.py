"""A gradebook that is filled directly, with no notebook run."""

import pytest

from regression_course.gradebook import intake
from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.work import (
    Answer,
    Assignment,
    Exercise,
    HandIn,
    Outcome,
    Question,
    Student,
    Verdict,
    digest,
)

RUBRIC = [(1.5, "Names the cause"), (0.5, "Gives a number")]


class Class:
    """Each assignment has the exercise `fit`, out of 8, and the question `why`, out of 2."""

    def __init__(self, book):
        self.book, self.numbers = book, {}

    def set(self, name="hw", rubric=RUBRIC):
        asked = Assignment(name, [Exercise("fit", 8)], [Question("why", 2, rubric=rubric)])
        intake.save_assignment(self.book, asked, is_set=True)

    def student(self, name, **details):
        if name not in self.numbers:
            student = Student(name, **{"listed": True} | details)
            self.numbers[name] = intake.save_student(self.book, student).id
        return self.numbers[name]

    def hand_in(self, name, points=8, words="Because.", assignment="hw", code="", **details):
        if assignment not in self.book.assignments():
            self.set(assignment)
        work = HandIn(self.student(name), assignment, digest(points, words), "a.ipynb", **details)
        [number] = intake.add_hand_ins(self.book, [work])
        outcome = Outcome([Verdict("fit", "right", points, fingerprint=str(points))])
        answers = {"why": Answer(words, code_digest=code)}
        intake.save_outcome(self.book, number, outcome, answers, [], "It was graded.")
        return number

    def row(self, name, assignment="hw"):
        rows = self.book.rows(assignment, self.numbers[name])
        return next(row for row in rows if row.standing == "counts")


@pytest.fixture
def book(tmp_path):
    with Gradebook(tmp_path / "grades") as book:
        book.storage.run("PRAGMA synchronous = OFF")
        yield book


@pytest.fixture
def term(book):
    return Class(book)
