"""The one place where scores are worked out. Every sheet, upload and page shows these rows."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import timedelta

from msgspec import Struct
from msgspec.structs import replace

from regression_course.gradebook import older_handouts
from regression_course.gradebook.entries import Choice, Decision, Extension, Mark, Policy
from regression_course.gradebook.work import Assignment, HandIn, Place, Student, Verdict, digest

_NO_MARK = Mark()


class Scheme(Struct):
    """All that is the same for every student in an assignment."""

    assignment: Assignment
    policy: Policy
    is_set: bool  # those who have not handed it in are missing it
    line_points: Mapping[int, float]
    begun: Collection[str]  # the questions that count, since their marking has begun
    moodle_maximum: float | None = None

    @property
    def max_score(self) -> float:
        automatic = sum(exercise.points for exercise in self.assignment.exercises)
        return automatic + sum(q.points for q in self.assignment.questions if q.name in self.begun)


class History(Struct):
    """All that concerns one student in an assignment. What is in a dict is oldest first."""

    student: Student
    place: Place
    versions: list[HandIn]
    marks: Mapping[tuple[int, str], Mapping[str, Mark]]  # by sender and question, then fingerprint
    decisions: Mapping[int, Decision]  # by hand-in; 0 stands for none
    extension: Extension
    choice: Choice


class Item(Struct, gc=False):
    """One exercise or question of one hand-in."""

    name: str
    maximum: float
    points: float | None  # None until a question is marked
    fingerprint: str
    mark: Mark
    earlier: Mark | None  # given to another answer, while this one waits for review
    verdict: Verdict | None = None  # for an exercise

    @property
    def blank(self) -> bool:
        return self.verdict.status == "not attempted" if self.verdict else not self.fingerprint

    @property
    def is_absent(self) -> bool:
        """From the notebook, and with no points from the lecturer."""
        return bool(self.verdict and self.verdict.absent and not self.mark.is_given)


class Row(Struct):
    """One student's version of one assignment, or the lack of any."""

    student: Student
    scheme: Scheme
    place: Place
    hand_in: HandIn | None
    standing: str  # "counts", "undecided", "not chosen", or "replaced" by a later version
    exercises: dict[str, Item]
    questions: dict[str, Item]
    decision: Decision
    extension: Extension
    choice: Choice
    flags: dict[str, str]  # each status, with its explanation
    max_score: float
    days_late: int = 0

    @property
    def assignment(self) -> str:
        return self.scheme.assignment.name

    @property
    def key(self) -> str:
        """Ties a line of the marks sheet to this version, whatever happens to the names there."""
        content = self.hand_in.content if self.hand_in else ""
        return (
            content_key(self.assignment, content) + digest(self.student.id, self.student.name)[:8]
        )

    @property
    def is_confined(self) -> bool:
        return not (self.hand_in and self.hand_in.outcome) or self.hand_in.outcome.confined

    @property
    def is_graded(self) -> bool:
        return bool(self.hand_in and self.hand_in.outcome)

    @property
    def is_final(self) -> bool:
        """Whether the score may be uploaded. It is held back while the lecturer has to decide."""
        return self.standing == "counts" and (self.is_graded or self.decision.override is not None)

    @property
    def earned(self) -> float:
        if self.decision.override is not None:
            return self.decision.override
        return sum(item.points or 0 for item in (self.exercises | self.questions).values())

    @property
    def penalty_percent(self) -> float:
        if self.decision.penalty_percent is not None:
            return self.decision.penalty_percent
        policy = self.scheme.policy
        return min(self.days_late * policy.late_percent_per_day, policy.late_percent_at_most)

    @property
    def score(self) -> float:
        kept = self.earned * (1 - self.penalty_percent / 100)
        return round(max(0, kept - self.decision.penalty), 2)

    @property
    def deducted(self) -> float:
        return round(round(self.earned, 2) - self.score, 2)

    @property
    def status(self) -> str:
        return ", ".join(self.flags) or "ok"


def is_in_play(row: Row) -> bool:
    """Whether this version counts, or may yet be chosen."""
    return row.standing in ("counts", "undecided")


def points_text(points: float | None) -> str:
    return "–" if points is None else f"{round(points, 2):g}"


def content_key(assignment: str, content: str) -> str:
    """The start of a row's key, which is the same in any gradebook."""
    return "v" + digest(assignment, content)[:6]


def rows_for(scheme: Scheme, history: History) -> Iterator[Row]:
    """A row for each of a student's versions, oldest first."""
    if not history.versions:
        row = _row(scheme, history, None, "counts")
        if not history.extension.excused:
            row.flags["missing"] = "Nothing was handed in."
        yield row
        return
    standings = _standings(history.versions, history.choice)
    for hand_in in history.versions:
        row = _row(scheme, history, hand_in, standings[hand_in.id])
        if len(standings) > 1 and row.standing != "replaced":
            _flag_versions(row, history.versions, standings)
        yield row


def _standings(versions: Sequence[HandIn], choice: Choice) -> dict[int, str]:
    """The latest version counts, unless several came together or the lecturer chose another."""
    readable = [version for version in versions if not version.problem]
    newest = max(version.batch for version in readable or versions)
    latest = [version.id for version in readable or versions if version.batch == newest]
    standings = dict.fromkeys((version.id for version in versions), "replaced")
    if choice.hand_in in standings:
        return standings | dict.fromkeys(latest, "not chosen") | {choice.hand_in: "counts"}
    if len(latest) > 1 and readable:
        return standings | dict.fromkeys(latest, "undecided")
    return standings | dict.fromkeys(latest, "not chosen") | {latest[0]: "counts"}


def _flag_versions(row: Row, versions: Sequence[HandIn], standings: Mapping[int, str]) -> None:
    counting = next((v for v in versions if standings[v.id] == "counts"), None)
    if counting is None:
        count = list(standings.values()).count("undecided")
        row.flags["repeated"] = f"One of {count} versions. Choose the one that counts."
    elif row.standing == "not chosen" and not counting.problem:
        row.flags["repeated"] = f"The version that counts is {counting.file}."
    elif row.standing == "counts":
        seen = max(counting.batch, row.choice.newest_batch)
        if later := [version for version in versions if version.batch > seen]:
            why = "cannot be graded" if later[-1].problem else "arrived after you chose this one"
            _add_flag(row, "review", f"A later version, {later[-1].file}, {why}.")


def _row(scheme: Scheme, history: History, hand_in: HandIn | None, standing: str) -> Row:
    outcome = hand_in.outcome if hand_in else None
    flags = (outcome.flags if outcome else {}) | (hand_in.flags if hand_in else {})
    row = Row(
        *(history.student, scheme, history.place, hand_in, standing, {}, {}, Decision()),
        *(history.extension, history.choice, flags, scheme.max_score),
    )
    _apply_decision(row, history.decisions)
    if hand_in:
        _apply_deadline(row, hand_in)
        if outcome:
            _apply_marks(row, hand_in.sender, outcome.verdicts, outcome.answers, history)
        elif not hand_in.problem:
            flags["not graded"] = "Grading stopped before it. Run course grade again."
    return row


def _apply_decision(row: Row, decisions: Mapping[int, Decision]) -> None:
    if own := decisions.get(row.hand_in.id if row.hand_in else 0):
        row.decision = own
    elif decisions:
        earlier = list(decisions.values())[-1]
        row.decision = replace(earlier, override=None, handed_in=None, revision=0)
        if earlier.override is not None and is_in_play(row):
            note = f"The override of {earlier.override:g} was not given for this version"
            _add_flag(row, "review", f"{note}, so it is not used.")


def _apply_deadline(row: Row, hand_in: HandIn) -> None:
    time = row.decision.handed_in or hand_in.time
    due = row.extension.until or row.scheme.policy.deadline
    if time and due:
        row.days_late = max(0, math.ceil((time - due) / timedelta(days=1)))
        if row.days_late:
            days = "1 day" if row.days_late == 1 else f"{row.days_late} days"
            row.flags["late"] = f"It was handed in {days} late, on {time:%Y-%m-%d at %H:%M}."
    elif hand_in.late and row.extension.until:
        row.flags["late"] = "It is late, but has an extension. Enter its time to check that."
    elif hand_in.late:
        row.days_late = 1
        row.flags["late"] = "It was handed in late."
        if row.scheme.policy.late_percent_per_day and row.decision.penalty_percent is None:
            row.flags["late"] += " Without its time and a deadline, that counts as 1 day."


def _apply_marks(
    row: Row, sender: int, verdicts: Sequence[Verdict], answers: Mapping[str, str], history: History
) -> None:
    def item(name: str, maximum: float, fingerprint: str) -> Item:
        marks = history.marks.get((sender, name))
        if not marks:
            return Item(name, maximum, None, fingerprint, _NO_MARK, None)
        if (mark := marks.get(fingerprint)) is None:
            earlier = next((one for one in reversed(list(marks.values())) if one.is_given), None)
            return Item(name, maximum, None, fingerprint, _NO_MARK, earlier)
        points = sum(row.scheme.line_points[line] for line in mark.lines) + (mark.points or 0)
        within = min(max(points, 0), maximum) if mark.is_given else None
        return Item(name, maximum, within, fingerprint, mark, None)

    by_name = {verdict.name: verdict for verdict in verdicts}
    for asked in row.scheme.assignment.exercises:
        verdict = by_name.get(asked.name) or older_handouts.absent_verdict(asked.name)
        exercise = row.exercises[asked.name] = item(asked.name, asked.points, verdict.fingerprint)
        exercise.verdict = verdict
        exercise.points = verdict.points if exercise.points is None else exercise.points
    scale = row.scheme.policy.scale_older_handouts
    if note := older_handouts.allow_for_absent(row.exercises.values(), scale=scale):
        if row.decision.override is not None:
            note += f" Your override is used as it is: check that it is out of {row.max_score:g}."
        row.flags[older_handouts.STATUS] = note
    for question in row.scheme.assignment.questions:
        name = question.name
        row.questions[name] = item(name, question.points, answers.get(name, ""))

    if is_in_play(row) and row.decision.override is None:
        for name, one in (row.exercises | row.questions).items():
            if one.earlier:
                _add_flag(row, "review", f"The answer to {name} has changed since it was marked.")
            elif one.points is None and not one.blank and name in row.scheme.begun:
                _add_flag(row, "unmarked", f"The answer to {name} has no mark yet.")


def _add_flag(row: Row, status: str, explanation: str) -> None:
    row.flags[status] = f"{row.flags.get(status, '')} {explanation}".strip()
