"""What each form saves. A form sends its fields, and the revision that it was opened with."""

from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from regression_course.errors import CourseError
from regression_course.gradebook.entries import (
    Choice,
    Conflict,
    Decision,
    Extension,
    Mark,
    Policy,
    RubricLine,
    TermPolicy,
)
from regression_course.gradebook.joining import same_students
from regression_course.gradebook.scoring import points_text
from regression_course.gradebook.stated_id import choose_id
from regression_course.gradebook.storage import SomeEntry
from regression_course.marking.desk import Desk
from regression_course.pages.marking_queue import Queue, question_named

Fields = dict[str, Any]


class Subject(Struct):
    """What a screen or a form is about, as its address says."""

    assignment: str = ""
    question: str = ""
    student: int = 0
    hand_in: int | None = None
    after: int | None = None  # the hand-in that the marker has just left
    line: int | None = None  # of the rubric


def _entry(kind: type[SomeEntry], fields: Fields) -> SomeEntry:
    """A field that was left empty has its default."""
    filled = {name: value for name, value in fields.items() if value != ""}
    return msgspec.convert(filled, kind, strict=False)


def _mark(desk: Desk, about: Subject, fields: Fields) -> Fields:
    saved, earned = desk.save_mark(about.hand_in or 0, about.question, _entry(Mark, fields))
    queue = Queue(desk.rows_to_mark(about.assignment), about.question)
    return {"revision": saved.revision, "points": points_text(earned), "done": queue.done}


def _blanks(desk: Desk, about: Subject, fields: Fields) -> None:
    with desk.book.storage.transaction():
        blanks = Queue(desk.book.rows(about.assignment), about.question).blanks
        desk.book.save_marks(
            (b.hand_in, about.question, replace(b.item.mark, points=0)) for b in blanks
        )


def _rubric_line(desk: Desk, about: Subject, fields: Fields) -> None:
    question = question_named(desk.book.scheme(about.assignment), about.question)
    line = _entry(RubricLine, fields)
    if fields.get("delete"):
        desk.book.delete_rubric_line(about.assignment, question.name, line)
    elif abs(line.points) > question.points:
        raise CourseError(f"The whole question has only {question.points:g} points.")
    else:
        desk.book.save_rubric_line(about.assignment, question.name, line)


def _decision(desk: Desk, about: Subject, fields: Fields) -> None:
    decision = _entry(Decision, fields)
    moves_the_score = decision.override is not None or decision.penalty_percent or decision.penalty
    if moves_the_score and not decision.reason:
        raise CourseError("Give a reason for the override or the penalty. The student will see it.")
    desk.book.save_decision(about.assignment, about.student, about.hand_in, decision)


def _extension(desk: Desk, about: Subject, fields: Fields) -> None:
    desk.book.save_extension(about.assignment, about.student, _entry(Extension, fields))


def _choice(desk: Desk, about: Subject, fields: Fields) -> None:
    desk.book.choose(about.assignment, about.student, _entry(Choice, fields))


def _data_id(desk: Desk, about: Subject, fields: Fields) -> None:
    choose_id(desk.book, about.hand_in or 0, stated=fields.get("stated") == "True")


def _same_student(desk: Desk, about: Subject, fields: Fields) -> None:
    student = msgspec.convert(fields.get("student"), int, strict=False)
    if not {about.student, student} <= desk.book.students().keys():
        raise Conflict("The gradebook no longer has this student. Look again.")
    same_students(desk.book, {about.student: student})


def _policy(desk: Desk, about: Subject, fields: Fields) -> None:
    """The term's form and the assignment's each have only some of the fields."""
    scheme = desk.book.scheme(about.assignment)
    new = _entry(Policy, msgspec.to_builtins(scheme.policy) | fields)
    if new.is_set == scheme.is_set:  # left alone, it still follows how many hand it in
        new = replace(new, is_set=scheme.policy.is_set)
    if new != scheme.policy:
        desk.book.save_policy(about.assignment, new)


def _term(desk: Desk, about: Subject, fields: Fields) -> None:
    with desk.book.storage.transaction():
        for name in desk.book.assignments():
            prefix = f"{name}/"
            if own := {
                f.removeprefix(prefix): v for f, v in fields.items() if f.startswith(prefix)
            }:
                _policy(desk, Subject(name), own)
        desk.book.save_term_policy(_entry(TermPolicy, fields))


def _seen(desk: Desk, about: Subject, fields: Fields) -> None:
    """Changes that came after the screen was drawn stay unseen."""
    newest = msgspec.convert(fields.get("newest"), int, strict=False)
    desk.book.see_changes(one.id for one in desk.book.changes(unseen=True) if one.id <= newest)


def _dismiss(desk: Desk, about: Subject, fields: Fields) -> None:
    desk.book.dismiss(msgspec.convert(fields.get("notice"), str), undo=bool(fields.get("undo")))


FORMS: dict[str, Callable[[Desk, Subject, Fields], Fields | None]] = {
    "mark": _mark,
    "blanks": _blanks,
    "rubric-line": _rubric_line,
    "decision": _decision,
    "extension": _extension,
    "choice": _choice,
    "data-id": _data_id,
    "same-student": _same_student,
    "policy": _policy,
    "term": _term,
    "seen": _seen,
    "dismiss": _dismiss,
}
