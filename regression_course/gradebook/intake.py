"""Add to the gradebook what a run of the grader finds. Nothing here removes any work or mark."""

import secrets
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence

import msgspec
from msgspec.structs import replace

from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.entries import Mark
from regression_course.gradebook.storage import to_json
from regression_course.gradebook.work import (
    Answer,
    Assignment,
    HandIn,
    Outcome,
    Place,
    Question,
    ShownCell,
    Student,
    VariantText,
)


def save_student(book: Gradebook, student: Student) -> Student:
    """Add a student whose `id` is 0, or update another."""
    with book.storage.transaction():
        body = to_json(replace(student, id=0, label=""))
        cursor = book.storage.run("REPLACE INTO students VALUES (?, ?)", student.id or None, body)
        book.storage.set_setting("students version", secrets.token_hex(8))
    return replace(student, id=cursor.lastrowid)


def save_place(book: Gradebook, assignment: str, student: int, place: Place) -> None:
    """What `place` leaves empty stays as it was."""
    book.storage.run(
        "INSERT INTO places VALUES (?, ?, ?, ?) ON CONFLICT (assignment, student) DO UPDATE SET "
        "moodle_id = coalesce(nullif(excluded.moodle_id, ''), moodle_id), "
        "team = coalesce(excluded.team, team)",
        *(assignment, student, place.moodle_id, place.group),
    )


def save_assignment(book: Gradebook, assignment: Assignment, *, is_set: bool = False) -> None:
    """Once it is set, it stays set."""
    with book.storage.transaction():
        book.storage.run(
            "INSERT INTO assignments (name, body, is_set) VALUES (?, ?, ?) ON CONFLICT (name) "
            "DO UPDATE SET body = excluded.body, is_set = max(is_set, excluded.is_set)",
            *(assignment.name, to_json(assignment), is_set),
        )
        for question in assignment.questions:
            _update_rubric(book, assignment.name, question)
        book.settle(assignment.name, None, "The solution's points changed.", seen=False)


def _update_rubric(book: Gradebook, assignment: str, question: Question) -> None:
    """The lecturer's edits stay, until the solution itself changes that line's points."""
    where = "assignment = ? AND question = ? AND solution_text"
    for points, text in question.rubric:
        line = assignment, question.name, text
        before = book.storage.one(f"SELECT solution_points FROM rubric WHERE {where} = ?", *line)
        if before is None:
            book.storage.run(
                "INSERT INTO rubric (assignment, question, text, points, solution_text, "
                "solution_points) VALUES (?, ?, ?, ?, ?, ?)",
                *(*line, points, text, points),
            )
        elif before != points:
            book.storage.run(
                "UPDATE rubric SET points = ?, solution_points = ?, revision = revision + 1 "
                f"WHERE {where} = ?",
                *(points, points, *line),
            )


def add_hand_ins(book: Gradebook, arrivals: Sequence[HandIn]) -> list[int]:
    """Returns each one's number. Versions that come together with a new one are all the latest."""
    numbers, renewed = [], set()
    together: dict[tuple[str, int], list[int]] = defaultdict(list)
    with book.storage.transaction():
        batch = (book.storage.one("SELECT max(batch) FROM hand_ins") or 0) + 1
        for arrival in arrivals:
            identity = arrival.assignment, arrival.sender, arrival.content
            known = book.hand_ins("assignment = ? AND sender = ? AND content = ?", *identity)
            if known:
                number = known[0].id
                if number not in together[identity[:2]]:
                    update_hand_in(book, _seen_again(known[0], arrival))
            else:
                book.storage.run(
                    "INSERT INTO hand_ins (assignment, sender, content, batch, body) "
                    "VALUES (?, ?, ?, ?, ?)",
                    *(*identity, batch, to_json(replace(arrival, outcome=None))),
                )
                number = book.storage.one("SELECT last_insert_rowid()")
                if not arrival.problem:
                    renewed.add(identity[:2])
            numbers.append(number)
            together[identity[:2]].append(number)
        for work in renewed:
            for number in together[work]:
                book.storage.run("UPDATE hand_ins SET batch = ? WHERE id = ?", batch, number)
    return numbers


def _seen_again(known: HandIn, arrival: HandIn) -> HandIn:
    """Work that was on time does not become late by being sent again."""
    times = [time for time in (known.time, arrival.time) if time]
    is_resent = known.canvas_name != arrival.canvas_name or len(set(times)) > 1
    return replace(
        known,
        flags=arrival.flags,
        late=known.late and arrival.late if is_resent else known.late or arrival.late,
        time=min(times, default=None),
        canvas_name=arrival.canvas_name or known.canvas_name,
        moodle_id=arrival.moodle_id or known.moodle_id,
    )


def update_hand_in(book: Gradebook, hand_in: HandIn) -> None:
    book.storage.run(
        "UPDATE hand_ins SET content = ?, body = ? WHERE id = ?",
        *(hand_in.content, to_json(replace(hand_in, outcome=None)), hand_in.id),
    )


def save_notebook(book: Gradebook, hand_in: int, notebook: bytes) -> None:
    """Kept so that a mended solution can regrade the class without the downloads."""
    _save_content(book, hand_in, "notebook", zlib.compress(notebook))


def save_outcome(
    book: Gradebook,
    number: int,
    outcome: Outcome,
    answers: Mapping[str, Answer],
    cells: Sequence[ShownCell],
    reason: str,
    *,
    variant: VariantText | None = None,
    seen: bool = False,
) -> None:
    with book.storage.transaction():
        hand_in = book.hand_in(number)
        outcome = replace(outcome, answers={name: a.fingerprint for name, a in answers.items()})
        _keep_marks(book, hand_in, outcome, answers)
        book.storage.run(
            "UPDATE hand_ins SET outcome = ?, data_id = ? WHERE id = ?",
            *(to_json(outcome), outcome.data_id, number),
        )
        _save_content(book, number, "cells", msgspec.msgpack.encode(cells))
        _save_content(book, number, "variant", msgspec.msgpack.encode(variant or VariantText()))
        for name, answer in answers.items():
            _save_content(book, number, f"answer {name}", msgspec.msgpack.encode(answer))
        members = book.members(hand_in.assignment, hand_in.sender)
        book.settle(hand_in.assignment, members, reason, seen=seen)


def _keep_marks(
    book: Gradebook, hand_in: HandIn, outcome: Outcome, answers: Mapping[str, Answer]
) -> None:
    """A regrade reads the same notebook, so its marks stay, unless an answer appears or goes."""
    before = hand_in.outcome.fingerprints() if hand_in.outcome else {}
    for name, fingerprint in outcome.fingerprints().items():
        if before.get(name, fingerprint) == fingerprint:
            continue
        if name in answers:
            old, new = book.answer(hand_in.id, name), answers[name]
            if old.blank != new.blank or len(old.figures) != len(new.figures):
                continue
        question = hand_in.assignment, hand_in.sender, name
        mark = book.storage.entry(Mark, (*question, before[name]))
        if mark.revision > book.storage.entry(Mark, (*question, fingerprint)).revision:
            book.storage.overwrite((*question, fingerprint), mark)


def _save_content(book: Gradebook, hand_in: int, part: str, content: bytes) -> None:
    book.storage.run("REPLACE INTO contents VALUES (?, ?, ?)", hand_in, part, content)


def same_student(book: Gradebook, stranger: int, student: int) -> None:
    """Give `student` all the work and marks of `stranger`, who was the same person."""
    with book.storage.transaction():
        old, new = book.students()[stranger], book.students()[student]
        if stranger == student:
            return
        # Where both have one for the same thing, the student's own stays.
        for table, column in _MENTIONS:
            move = f"UPDATE OR IGNORE {table} SET {column} = ? WHERE {column} = ?"
            book.storage.run(move, student, stranger)
            book.storage.run(f"DELETE FROM {table} WHERE {column} = ?", stranger)
        book.storage.run("DELETE FROM students WHERE id = ?", stranger)
        aliases = (*new.aliases, old.name, *old.aliases)
        save_student(book, replace(new, canvas_id=new.canvas_id or old.canvas_id, aliases=aliases))
        for name in book.assignments():
            reason = f"The work of {old.label} is that of {new.label}."
            book.settle(name, [student, *book.members(name, student)], reason)


_MENTIONS = [
    *[("hand_ins", "sender"), ("entries", "student"), ("places", "student")],
    *[("scores", "student"), ("changes", "student")],
]
