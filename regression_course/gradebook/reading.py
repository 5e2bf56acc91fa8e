"""Read the gradebook."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from regression_course.errors import CourseError
from regression_course.gradebook.entries import (
    Choice,
    Decision,
    Extension,
    Mark,
    Policy,
    RubricLine,
    TermPolicy,
)
from regression_course.gradebook.scoring import History, Row, Scheme, rows_for
from regression_course.gradebook.storage import Storage, Value, read_entry
from regression_course.gradebook.work import (
    Answer,
    Assignment,
    Graded,
    HandIn,
    Outcome,
    Place,
    RunSettings,
    ShownCell,
    Student,
    VariantText,
    without_accents,
)

_HAND_IN, _OUTCOME = msgspec.json.Decoder(HandIn), msgspec.json.Decoder(Outcome)


class Change(Struct):
    """A line of the log. A score of None is one that is missing or held back."""

    id: int
    time: datetime
    assignment: str
    student: Student
    old: float | None
    new: float | None
    reason: str
    seen: bool


class Reader:
    def __init__(self, storage: Storage) -> None:
        self.storage = storage
        self._students: dict[int, Student] = {}
        self._students_version: str | None = None

    def students(self) -> dict[int, Student]:
        """Students and groups by their number, in the order of their names."""
        version = self.storage.setting("students version", str)
        if version != self._students_version:
            found = self.storage.run("SELECT id, body FROM students").fetchall()
            students = [replace(msgspec.json.decode(b, type=Student), id=n) for n, b in found]
            self._students, self._students_version = _labelled(students), version
        return self._students

    def assignments(self) -> list[str]:
        return [name for (name,) in self.storage.run("SELECT name FROM assignments ORDER BY name")]

    def scheme(self, assignment: str) -> Scheme:
        """An assignment with its policy. The name "" holds the files that fit no assignment."""
        if not assignment:
            return Scheme(Assignment(""), Policy(), False, {}, ())
        query = "SELECT body, is_set, moodle_maximum FROM assignments WHERE name = ?"
        if not (found := self.storage.run(query, assignment).fetchone()):
            raise CourseError(f"The gradebook has no assignment called {assignment!r}.")
        asked = msgspec.json.decode(found[0], type=Assignment)
        policy = self.storage.entry(Policy, (assignment, 0, "", ""))
        is_set = bool(found[1]) if policy.is_set is None else policy.is_set
        lines = self.storage.run("SELECT id, points FROM rubric WHERE assignment = ?", assignment)
        begun = {q.name for q in asked.questions if self._has_marks(assignment, q.name)}
        return Scheme(asked, policy, is_set, dict(lines.fetchall()), begun, found[2])

    def _has_marks(self, assignment: str, question: str) -> bool:
        query = "SELECT body FROM entries WHERE assignment = ? AND kind = 'Mark' AND question = ?"
        found = self.storage.run(query, assignment, question)
        return any(read_entry(Mark, 0, body).is_given for (body,) in found)

    def term_policy(self) -> TermPolicy:
        return self.storage.entry(TermPolicy, ("", 0, "", ""))

    def rubric(self, assignment: str, question: str) -> list[RubricLine]:
        found = self.storage.run(
            "SELECT text, points, id, revision FROM rubric "
            "WHERE assignment = ? AND question = ? AND NOT deleted ORDER BY id",
            *(assignment, question),
        )
        return [RubricLine(*line, revision=revision) for *line, revision in found]

    def members(self, assignment: str, sender: int) -> list[int]:
        """Those who get the grade for a sender's work: a group's members, or else the sender."""
        query = "SELECT student FROM places WHERE assignment = ? AND team = ?"
        return [student for (student,) in self.storage.run(query, assignment, sender)] or [sender]

    def hand_in(self, number: int) -> HandIn:
        for found in self.hand_ins("id = ?", number):
            return found
        raise CourseError(f"The gradebook has no hand-in number {number}.")

    def hand_ins(self, condition: str = "1", *values: object) -> list[HandIn]:
        """Oldest first."""
        found = self.storage.run(
            "SELECT id, assignment, sender, content, batch, body, outcome FROM hand_ins "
            f"WHERE {condition} ORDER BY +batch, id",  # + keeps SQLite off the batch index
            *values,
        )
        return [
            replace(
                _HAND_IN.decode(body),
                **{"id": number, "assignment": name, "sender": sender, "content": content},
                batch=batch,
                outcome=outcome and _OUTCOME.decode(outcome),
            )
            for number, name, sender, content, batch, body, outcome in found
        ]

    def answer(self, hand_in: int, question: str) -> Answer:
        return self._decoded(hand_in, f"answer {question}", Answer, Answer())

    def cells(self, hand_in: int) -> list[ShownCell]:
        """The code that the student wrote, with what it printed and drew."""
        return self._decoded(hand_in, "cells", list[ShownCell], [])

    def variant(self, hand_in: int) -> VariantText:
        return self._decoded(hand_in, "variant", VariantText, VariantText())

    def graded(self, hand_in: int) -> Graded:
        outcome = self.hand_in(hand_in).outcome or Outcome([])
        answers = {question: self.answer(hand_in, question) for question in outcome.answers}
        return Graded(outcome, answers, self.cells(hand_in), self.variant(hand_in))

    def on_other_id(self, hand_in: int) -> Graded | None:
        """For work with a wrong ID, its grading on the ID that does not count."""
        return self._decoded(hand_in, "other ID", Graded | None, None)

    def notebook(self, hand_in: int) -> bytes | None:
        """The notebook without its outputs. Version 1 of the course kept none."""
        stored = self._content(hand_in, "notebook")
        return zlib.decompress(stored) if stored else None

    def _decoded(self, hand_in: int, part: str, kind: object, default: Value) -> Value:
        stored = self._content(hand_in, part)
        return msgspec.msgpack.decode(stored, type=kind) if stored else default

    def _content(self, hand_in: int, part: str) -> bytes | None:
        query = "SELECT bytes FROM contents WHERE hand_in = ? AND part = ?"
        return self.storage.one(query, hand_in, part)

    def rows(
        self, assignment: str, student: int | None = None, *, replaced: bool = False
    ) -> list[Row]:
        """In the order of the names. `replaced` adds the versions that later ones replaced."""
        with self.storage.transaction(writes=False):
            scheme = self.scheme(assignment)
            histories = self._histories(scheme, student)
            rows = [row for history in histories for row in rows_for(scheme, history)]
            self._flag_identities(assignment, rows)
        return [row for row in rows if replaced or row.standing != "replaced"]

    def all_rows(self, *, replaced: bool = False) -> list[Row]:
        """Of every assignment, after those of the files that fit none."""
        names = ["", *self.assignments()]
        return [row for name in names for row in self.rows(name, replaced=replaced)]

    def _histories(self, scheme: Scheme, only: int | None) -> Iterator[History]:
        name, students = scheme.assignment.name, self.students()
        found = self.storage.run(
            "SELECT student, moodle_id, team FROM places WHERE assignment = ? AND "
            + _among("student", None if only is None else [only]),
            name,
        )
        places = {student: Place(*place) for student, *place in found}
        senders = None if only is None else [only, places.get(only, Place()).group or only]
        versions = defaultdict(list)
        for hand_in in self.hand_ins(f"assignment = ? AND {_among('sender', senders)}", name):
            if name or not self._has_sent_since(hand_in):
                versions[hand_in.sender].append(hand_in)

        marks: dict[tuple[int, str], dict[str, Mark]] = defaultdict(dict)
        decisions: dict[int, dict[int, Decision]] = defaultdict(dict)
        extensions, choices = {}, {}
        for revision, kind, who, question, subject, body in self.storage.run(
            "SELECT revision, kind, student, question, subject, body FROM entries "
            f"WHERE assignment = ? AND {_among('student', senders)} ORDER BY +revision",
            name,
        ):
            if kind == "Mark":
                marks[who, question][subject] = read_entry(Mark, revision, body)
            elif kind == "Decision":
                decisions[who][int(subject)] = read_entry(Decision, revision, body)
            elif kind == "Extension":
                extensions[who] = read_entry(Extension, revision, body)
            elif kind == "Choice":
                choices[who] = read_entry(Choice, revision, body)

        for student in students.values() if only is None else filter(None, [students.get(only)]):
            if student.is_group and self.members(name, student.id) != [student.id]:
                continue  # its members have the rows
            place, theirs = places.get(student.id, Place()), versions.get(student.id, [])
            if place.group:
                theirs = sorted(theirs + versions[place.group], key=lambda v: (v.batch, v.id))
            is_expected = student.listed or (student.anonymous and place.moodle_id)
            if theirs or (name and student.id in decisions) or (is_expected and scheme.is_set):
                yield History(
                    *(student, place, theirs, marks, decisions.get(student.id, {})),
                    extensions.get(student.id, Extension()),
                    choices.get(student.id, Choice()),
                )

    def _has_sent_since(self, hand_in: HandIn) -> bool:
        """A file that fits no assignment needs no attention once its sender has sent a good one."""
        later = self.hand_ins("sender = ? AND batch > ?", hand_in.sender, hand_in.batch)
        return any(not one.problem for one in later)

    def _flag_identities(self, assignment: str, rows: list[Row]) -> None:
        students = self.students()
        has_roster = any(student.listed for student in students.values())
        query = "SELECT DISTINCT sender FROM hand_ins WHERE assignment = ? AND data_id = ? LIMIT 10"
        for row in rows:
            if row.hand_in and row.hand_in.outcome and (used := row.hand_in.outcome.data_id):
                users = [students[s].label for (s,) in self.storage.run(query, assignment, used)]
                if len(users) > 1:
                    row.flags["shared ID"] = f"{' and '.join(users)} use the data of {used}."
            if row.student.is_group:
                row.flags["group"] = "Its members are not known. Give a roster that has the groups."
            elif row.student.anonymous and has_roster:
                row.flags["anonymous"] = (
                    "Give the download or the worksheet again once it has names."
                )
            elif has_roster and not row.student.listed:
                row.flags["not on roster"] = "The name fits nobody on the roster, or more than one."

    def changes(self, *, unseen: bool = False, after: int = 0) -> list[Change]:
        """The log of whose score changed and why, oldest first."""
        students = self.students()
        found = self.storage.run(
            f"SELECT * FROM changes WHERE id > ? {'AND seen = 0' if unseen else ''} ORDER BY id",
            after,
        )
        return [
            Change(n, datetime.fromisoformat(time), name, students[who], old, new, why, bool(seen))
            for n, time, name, who, old, new, why, seen in found
        ]

    def notes(self) -> list[str]:
        """What the last run had to say that concerns no one row."""
        both = (self.storage.setting(name, list[str]) or [] for name in ("notes", "sheet notes"))
        return [note for notes in both for note in notes]

    def run_settings(self) -> RunSettings | None:
        return self.storage.setting("run", RunSettings)

    def latest_homework(self) -> list[str]:
        """The assignments that the last download was for."""
        return self.storage.setting("latest homework", list[str]) or []

    def dismissed(self) -> set[str]:
        return {notice for (notice,) in self.storage.run("SELECT notice FROM dismissed")}


def _among(column: str, numbers: Collection[int] | None) -> str:
    return "1" if numbers is None else f"{column} IN ({', '.join(f'{n:d}' for n in numbers)})"


def _labelled(students: list[Student]) -> dict[int, Student]:
    sharing, used = Counter(student.name for student in students), Counter[str]()
    labelled = {}
    for student in sorted(students, key=lambda s: (without_accents(s.name), s.name, s.id)):
        label = student.name
        if sharing[label] > 1:
            ids = student.student_id, student.canvas_id, student.first_moodle_id, student.email
            label += f" ({next(filter(None, ids), 'no ID')})"
        used[label] += 1
        label += f" {used[label]}" if used[label] > 1 else ""
        labelled[student.id] = replace(student, label=label)
    return labelled
