"""Change the gradebook. Each change is saved at once, and logs every score that it moves."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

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
from regression_course.gradebook.reading import Reader
from regression_course.gradebook.storage import FILE_NAME, Storage, checked, read_entry
from regression_course.gradebook.work import HandIn


class Gradebook(Reader):
    """The gradebook in a folder. Several programs may have it open; a thread needs its own."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        super().__init__(Storage(folder / FILE_NAME))
        self.folder = folder
        self.last_change_at_opening = self.storage.one("SELECT max(id) FROM changes") or 0
        self._touched: set[str] | None = None  # the assignments that `one_change` has to settle

    def close(self) -> None:
        self.storage.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def save_mark(self, hand_in: int, question: str, mark: Mark) -> Mark:
        """Mark an answer, or override an exercise. Returns the mark with its new revision."""
        with self.storage.transaction():
            work = self.hand_in(hand_in)
            fingerprint = self._check_mark(work, question, mark)
            mark = replace(mark, lines=tuple(sorted(set(mark.lines))))
            saved = self.storage.save((work.assignment, work.sender, question, fingerprint), mark)
            members = self.members(work.assignment, work.sender)
            self.settle(work.assignment, members, f"{question} was marked.")
        return saved

    def save_marks(self, marks: Iterable[tuple[int, str, Mark]]) -> list[Mark]:
        """All of them or, on a conflict, none."""
        with self.storage.transaction():
            return [self.save_mark(*one) for one in marks]

    def _check_mark(self, work: HandIn, question: str, mark: Mark) -> str:
        """Returns the fingerprint of the answer."""
        asked = self.scheme(work.assignment).assignment
        maxima = {one.name: one.points for one in asked.exercises}
        maxima |= {one.name: one.points for one in asked.questions}
        if work.outcome is None or question not in maxima:
            raise CourseError(f"{work.file} has no answer to {question!r} to mark.")
        if set(mark.lines) - {line.id for line in self.rubric(work.assignment, question)}:
            raise Conflict("Somebody has deleted that rubric line. Look again.")
        if mark.points is not None and mark.points > maxima[question]:
            raise CourseError(f"{mark.points:g} is more than the {maxima[question]:g} possible.")
        if mark.points is not None and mark.points < 0 and not mark.lines:
            raise CourseError("A mark cannot be less than zero.")
        return work.outcome.fingerprints().get(question, "")

    def save_rubric_line(self, assignment: str, question: str, line: RubricLine) -> RubricLine:
        """Add a line, if its `id` is 0, or change it for everyone who has it."""
        line = checked(line)
        with self.storage.transaction():
            if not line.id:
                cursor = self.storage.run(
                    "INSERT INTO rubric (assignment, question, text, points) VALUES (?, ?, ?, ?)",
                    *(assignment, question, line.text, line.points),
                )
                return replace(line, id=cursor.lastrowid, revision=1)
            self._change_line(assignment, question, line, deleted=False)
            self.settle(assignment, None, f"The rubric line {line.text!r} changed.")
        return replace(line, revision=line.revision + 1)

    def delete_rubric_line(self, assignment: str, question: str, line: RubricLine) -> None:
        """An answer that had only this line is unmarked again."""
        with self.storage.transaction():
            self._change_line(assignment, question, line, deleted=True)
            for student, fingerprint, body in self.storage.run(
                "SELECT student, subject, body FROM entries "
                "WHERE assignment = ? AND kind = 'Mark' AND question = ? ORDER BY revision",
                *(assignment, question),
            ).fetchall():
                if line.id in (mark := read_entry(Mark, 0, body)).lines:
                    rest = replace(mark, lines=tuple(n for n in mark.lines if n != line.id))
                    self.storage.overwrite((assignment, student, question, fingerprint), rest)
            self.settle(assignment, None, f"The rubric line {line.text!r} was deleted.")

    def _change_line(self, assignment: str, question: str, line: RubricLine, deleted: bool) -> None:
        cursor = self.storage.run(
            "UPDATE rubric SET text = ?, points = ?, deleted = ?, revision = revision + 1 "
            "WHERE id = ? AND revision = ? AND assignment = ? AND question = ?",
            *(line.text, line.points, deleted, line.id, line.revision, assignment, question),
        )
        if not cursor.rowcount:
            raise Conflict("Somebody else has changed this rubric line. Look again.")

    def save_decision(
        self, assignment: str, student: int, hand_in: int | None, decision: Decision
    ) -> Decision:
        """`hand_in` is None for a student who is missing. Saving ends the review of an override."""
        with self.storage.transaction():
            self._check_version(assignment, student, hand_in)
            saved = self.storage.save((assignment, student, "", str(hand_in or 0)), decision)
            self.settle(assignment, [student], decision.reason or "An override or penalty changed.")
        return saved

    def save_extension(self, assignment: str, student: int, extension: Extension) -> Extension:
        with self.storage.transaction():
            self._check_version(assignment, student, None)
            saved = self.storage.save((assignment, student, "", ""), extension)
            self.settle(assignment, [student], extension.reason or "An extension changed.")
        return saved

    def choose(self, assignment: str, student: int, choice: Choice) -> Choice:
        """Say which version counts. A group's version then counts for all its members."""
        with self.storage.transaction():
            versions = self._check_version(assignment, student, choice.hand_in)
            newest = max((version.batch for version in versions.values()), default=0)
            choice = replace(choice, newest_batch=newest)
            saved = self.storage.save((assignment, student, "", ""), choice)
            sender = versions[choice.hand_in].sender if choice.hand_in else student
            members = self.members(assignment, sender)
            for other in set(members) - {student}:
                self.storage.overwrite((assignment, other, "", ""), choice)
            self.settle(assignment, members, "A version was chosen.")
        return saved

    def _check_version(self, name: str, student: int, hand_in: int | None) -> Mapping[int, HandIn]:
        """Returns all of the student's versions."""
        rows = self.rows(name, student, replaced=True)
        versions = {row.hand_in.id: row.hand_in for row in rows if row.hand_in}
        if student not in self.students() or (hand_in and hand_in not in versions):
            raise Conflict("The gradebook no longer has this student or version. Look again.")
        return versions

    def save_policy(self, assignment: str, policy: Policy) -> Policy:
        with self.storage.transaction():
            reason = "The deadline or the late rule changed."
            if policy.scale_older_handouts != self.scheme(assignment).policy.scale_older_handouts:
                reason = "The rule for older handouts changed."
            saved = self.storage.save((assignment, 0, "", ""), policy)
            self.settle(assignment, None, reason)
        return saved

    def save_term_policy(self, policy: TermPolicy) -> TermPolicy:
        with self.storage.transaction():
            return self.storage.save(("", 0, "", ""), policy)

    def see_changes(self, changes: Iterable[int]) -> None:
        with self.storage.transaction():
            for number in changes:
                self.storage.run("UPDATE changes SET seen = 1 WHERE id = ?", number)

    def dismiss(self, notice: str, *, undo: bool = False) -> None:
        if undo:
            self.storage.run("DELETE FROM dismissed WHERE notice = ?", notice)
        else:
            self.storage.run("REPLACE INTO dismissed VALUES (?)", notice)

    @contextmanager
    def one_change(self, reason: str) -> Iterator[None]:
        """Save many entries together, and log only where each score ends up."""
        with self.storage.transaction():
            touched = self._touched = set()
            try:
                yield
            finally:
                self._touched = None
            for assignment in sorted(touched):
                self.settle(assignment, None, reason)

    def settle(
        self, assignment: str, students: Iterable[int] | None, reason: str, *, seen: bool = True
    ) -> None:
        """Work out these students' scores again (None means all), and log each that has moved.

        What the lecturer enters counts as `seen`. What a run of the grader changes does not.
        """
        if self._touched is not None:
            self._touched.add(assignment)
            return
        query = "SELECT student, score FROM scores WHERE assignment = ?"
        if students is None:
            rows, old = self.rows(assignment), dict(self.storage.run(query, assignment).fetchall())
        else:
            rows, old = [], {}
            for student in students:
                rows += self.rows(assignment, student)
                old.update(self.storage.run(f"{query} AND student = ?", assignment, student))
        new = {row.student.id: row.score for row in rows if row.is_final}
        # A version that is about to be graded changes the score once, when it has been.
        waiting = {r.student.id for r in rows if "not graded" in r.flags and r.standing == "counts"}
        now = datetime.now(UTC).isoformat(timespec="seconds")
        for student in sorted((old.keys() | new.keys()) - waiting):
            before, after = old.get(student), new.get(student)
            if before != after:
                self.storage.run("REPLACE INTO scores VALUES (?, ?, ?)", assignment, student, after)
                self.storage.run(
                    "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                    *(now, assignment, student, before, after, reason, seen),
                )
