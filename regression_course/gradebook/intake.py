"""Add to the gradebook what a run of the grader finds. Nothing here removes any work or mark."""

import secrets
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

import msgspec
from msgspec.structs import asdict, replace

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
    if place.moodle_id:
        taken = "UPDATE places SET moodle_id = '' WHERE assignment = ? AND moodle_id = ?"
        book.storage.run(taken, assignment, place.moodle_id)
    book.storage.run(
        "INSERT INTO places VALUES (?, ?, ?, ?) ON CONFLICT (assignment, student) DO UPDATE SET "
        "moodle_id = coalesce(nullif(excluded.moodle_id, ''), moodle_id), "
        "team = coalesce(excluded.team, team)",
        *(assignment, student, place.moodle_id, place.group),
    )


def save_members(book: Gradebook, assignment: str, group: int, members: Iterable[int]) -> None:
    work = assignment, group
    book.storage.run("UPDATE places SET team = NULL WHERE assignment = ? AND team = ?", *work)
    book.storage.run("DELETE FROM places WHERE assignment = ? AND student = ?", *work)
    for member in members:
        save_place(book, assignment, member, Place(group=group))


def save_moodle_maximum(book: Gradebook, assignment: str, points: float) -> None:
    book.storage.run("UPDATE assignments SET moodle_maximum = ? WHERE name = ?", points, assignment)


def note_homework(book: Gradebook, assignments: Collection[str]) -> None:
    """These are what a download was for, so the whole class should hand them in."""
    for name in assignments:
        book.storage.run("UPDATE assignments SET is_set = 1 WHERE name = ?", name)
    if assignments:
        book.storage.set_setting("latest homework", sorted(assignments))


def save_assignment(book: Gradebook, assignment: Assignment, *, is_set: bool = False) -> None:
    """Once it is set, it stays set."""
    with book.storage.transaction():
        if assignment.name in book.assignments():
            _allow_for_new_exercises(book, assignment)
        book.storage.run(
            "INSERT INTO assignments (name, body, is_set) VALUES (?, ?, ?) ON CONFLICT (name) "
            "DO UPDATE SET body = excluded.body, is_set = max(is_set, excluded.is_set)",
            *(assignment.name, to_json(assignment), is_set),
        )
        for question in assignment.questions:
            _update_rubric(book, assignment.name, question)
        book.settle(assignment.name, None, "The solution's points changed.", seen=False)


def _allow_for_new_exercises(book: Gradebook, assignment: Assignment) -> None:
    """Work that is already in must not lose by an exercise that is added after it."""
    scheme = book.scheme(assignment.name)
    known = {exercise.name for exercise in scheme.assignment.exercises}
    if known and any(one.points and one.name not in known for one in assignment.exercises):
        policy = replace(scheme.policy, scale_older_handouts=True)
        book.storage.save((assignment.name, 0, "", ""), policy)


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


def add_hand_ins(
    book: Gradebook, arrivals: Sequence[HandIn], *, are_old: bool = False
) -> list[int]:
    """Returns each one's number. Versions that come together with a new one are all the latest.

    If they `are_old`, none of them can be a student's return to an earlier version.
    """
    numbers, renewed, returned = [], set(), {}
    together: dict[tuple[str, int], list[int]] = defaultdict(list)
    with book.storage.transaction():
        batch = (book.storage.one("SELECT max(batch) FROM hand_ins") or 0) + 1
        for arrival in arrivals:
            work = arrival.assignment, arrival.sender
            versions = book.hand_ins("assignment = ? AND sender = ?", *work)
            if known := next((one for one in versions if one.content == arrival.content), None):
                number = known.id
                if number not in together[work]:
                    update_hand_in(book, _seen_again(known, arrival))
                if not (are_old or arrival.problem) and _takes_place_of(arrival, versions[-1]):
                    returned[work] = versions[-1].id
            else:
                if any(one.time == arrival.time and one.batch < batch for one in versions):
                    arrival = replace(arrival, time=None)  # an old worksheet has the old time
                number = _insert(book, arrival, batch)
                if not arrival.problem:
                    renewed.add(work)
            numbers.append(number)
            together[work].append(number)
        renewed |= {work for work, latest in returned.items() if latest not in together[work]}
        for work in renewed:
            for number in together[work]:
                book.storage.run("UPDATE hand_ins SET batch = ? WHERE id = ?", batch, number)
    return numbers


def _insert(book: Gradebook, hand_in: HandIn, batch: int) -> int:
    book.storage.run(
        "INSERT INTO hand_ins (assignment, sender, content, batch, body) VALUES (?, ?, ?, ?, ?)",
        *(hand_in.assignment, hand_in.sender, hand_in.content, batch),
        to_json(replace(hand_in, outcome=None)),
    )
    return book.storage.one("SELECT last_insert_rowid()")


def _takes_place_of(arrival: HandIn, latest: HandIn) -> bool:
    """Whether known work has been sent anew, and is not just part of an old download."""
    if arrival.canvas_prefix and latest.canvas_prefix:
        return arrival.attachment > latest.attachment
    if arrival.time and latest.time:
        return arrival.time > latest.time
    return arrival.file == latest.file


def _seen_again(known: HandIn, arrival: HandIn) -> HandIn:
    """Work that was on time does not become late by being sent again."""
    times = [time for time in (known.time, arrival.time) if time]
    is_resent = known.attachment != arrival.attachment or len(set(times)) > 1
    return replace(
        known,
        flags=arrival.flags,
        late=known.late and arrival.late if is_resent else known.late or arrival.late,
        time=min(times, default=None),
        canvas_prefix=max(arrival, known, key=lambda one: one.attachment).canvas_prefix,
        moodle_prefix=arrival.moodle_prefix,
    )


def update_hand_in(book: Gradebook, hand_in: HandIn) -> None:
    book.storage.run(
        "UPDATE hand_ins SET content = ?, body = ? WHERE id = ?",
        *(hand_in.content, to_json(replace(hand_in, outcome=None)), hand_in.id),
    )


def save_notebook(book: Gradebook, hand_in: int, notebook: bytes) -> None:
    """Kept so that a mended solution can regrade the class without the downloads."""
    save_content(book, hand_in, "notebook", zlib.compress(notebook))


def save_outcome(
    book: Gradebook,
    number: int,
    outcome: Outcome,
    answers: Mapping[str, Answer],
    cells: Sequence[ShownCell],
    reason: str = "",
    *,
    variant: VariantText | None = None,
) -> None:
    with book.storage.transaction():
        hand_in = book.hand_in(number)
        outcome = replace(outcome, answers={name: a.fingerprint for name, a in answers.items()})
        _keep_marks(book, hand_in, outcome, answers)
        book.storage.run(
            "UPDATE hand_ins SET outcome = ?, data_id = ? WHERE id = ?",
            *(to_json(outcome), outcome.data_id, number),
        )
        save_content(book, number, "cells", msgspec.msgpack.encode(cells))
        save_content(book, number, "variant", msgspec.msgpack.encode(variant or VariantText()))
        for name, answer in answers.items():
            save_content(book, number, f"answer {name}", msgspec.msgpack.encode(answer))
        members = book.members(hand_in.assignment, hand_in.sender)
        reason = reason or _why_graded(book, hand_in, outcome)
        book.settle(hand_in.assignment, members, reason, seen=reason == _FIRST_GRADED)


_FIRST_GRADED = "It was graded."
_CAUSES = {
    "solution": "the solution changed",
    "data": "its personal data changed",
    "settings": "the seed or a limit changed",
    "package": "regression-course was updated",
}


def _why_graded(book: Gradebook, hand_in: HandIn, outcome: Outcome) -> str:
    if hand_in.outcome:
        old, new = asdict(hand_in.outcome.version), asdict(outcome.version)
        cause = next((part for part in _CAUSES if old[part] not in ("", new[part])), "package")
        return f"It was graded again because {_CAUSES[cause]}."
    versions = book.hand_ins("assignment = ? AND sender = ?", hand_in.assignment, hand_in.sender)
    if versions[0].batch < hand_in.batch:
        return "A new version was handed in."
    first = "SELECT min(batch) FROM hand_ins WHERE assignment = ?"
    is_first = book.storage.one(first, hand_in.assignment) == hand_in.batch
    return _FIRST_GRADED if is_first else "It arrived after the others."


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


def save_content(book: Gradebook, hand_in: int, part: str, content: bytes) -> None:
    book.storage.run("REPLACE INTO contents VALUES (?, ?, ?)", hand_in, part, content)
