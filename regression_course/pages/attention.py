"""What needs the lecturer, over the whole term. Each thing leaves the list once it is done."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from regression_course.gradebook import older_handouts
from regression_course.gradebook.reading import Change, Reader
from regression_course.gradebook.scoring import Row, is_in_play
from regression_course.gradebook.work import digest
from regression_course.pages.marking_queue import Queue

# Other statuses are listed elsewhere, or ask nothing of the lecturer.
_ROUTINE = {"missing", "unmarked", "cell errors"}
_HEADINGS = {
    "repeated": "Choose the version that counts",
    "review": "Changed since you marked it",
    "late": "Late, with no penalty decided",
    older_handouts.STATUS: "Exercises that the notebook lacks",
    "other variant": "Numbers from someone else's variant",
    "sample ID": 'The ID was left as "sample"',
    "classmate's ID": "The notebook has a classmate's ID",
    "shared ID": "Using the same personal data",
    "not on roster": "Not on the roster",
    "name differs": "The name does not fit the number",
    "group": "Groups whose members are not known",
    "anonymous": "Anonymous work",
    "unknown lesson": "Notebooks that fit no assignment",
    "unreadable": "Files that could not be read",
}


@dataclass
class Notice:
    row: Row
    text: str
    key: str  # by which it is dismissed. A new text or a new version brings it back

    @property
    def can_be_dismissed(self) -> bool:
        """Not while it keeps a grade out of the upload files."""
        return self.row.standing == "counts" and "not graded" not in self.row.flags


@dataclass
class ToDo:
    unmarked: list[tuple[str, str, Queue]]  # by assignment and question
    notices: dict[str, list[Notice]]  # by heading
    changes: list[Change]  # that the grader made, and the lecturer has not seen
    notes: list[str]

    def __bool__(self) -> bool:
        return any(vars(self).values())


def to_do(book: Reader, rows: Mapping[str, Sequence[Row]]) -> ToDo:
    dismissed = book.dismissed()
    notices: dict[str, dict[str, Notice]] = defaultdict(dict)
    for row in (row for theirs in rows.values() for row in theirs if is_in_play(row)):
        for status, notice in _notices(row):
            if notice.key not in dismissed:
                heading = _HEADINGS.get(status, status[0].upper() + status[1:])
                notices[heading][f"{row.assignment} {row.student.id} {notice.text}"] = notice
    return ToDo(
        unmarked=[
            (name, question.name, queue)
            for name, theirs in rows.items()
            if (scheme := book.scheme(name)).is_set
            for question in scheme.assignment.questions
            if (queue := Queue(theirs, question.name)).waiting or queue.blanks
        ],
        notices={heading: list(found.values()) for heading, found in sorted(notices.items())},
        changes=book.changes(unseen=True),
        notes=[note for note in book.notes() if note not in dismissed],
    )


def _notices(row: Row) -> Iterator[tuple[str, Notice]]:
    for status, text in row.flags.items():
        if status not in _ROUTINE and not _is_settled(row, status):
            yield status, Notice(row, text, digest(row.key, status, text))


def _is_settled(row: Row, status: str) -> bool:
    if status == "late":
        has_rule = row.scheme.policy.late_percent_per_day and row.days_late
        return bool(has_rule or row.decision.penalty or row.decision.penalty_percent is not None)
    if status == older_handouts.STATUS:
        return row.scheme.policy.scale_older_handouts and row.decision.override is None
    if status == "wrong ID" and row.hand_in and row.hand_in.outcome:
        return row.hand_in.outcome.is_on_stated_id
    is_about_the_file = row.hand_in is not None and status == row.hand_in.problem
    return is_about_the_file and row.decision.override is not None
