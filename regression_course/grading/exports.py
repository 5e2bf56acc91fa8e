"""The gradebook as files for the lecturer's own tools."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.scoring import Row
from regression_course.gradebook.term import term_totals
from regression_course.grading.spreadsheets import as_csv

RESULTS_FORMAT = 1


def grades_csv(rows: Sequence[Row], pages: Mapping[str, str]) -> bytes:
    """`pages` has the path of each row's feedback, by the row's key."""
    before = ["row", "student", "notebook", "score", "max_score", "status"]
    after = ["override", "deducted", "file", "feedback", "notes"]
    asked = {row.assignment: row.scheme.assignment for row in rows}.values()
    exercises = dict.fromkeys(e.name for one in asked for e in one.exercises if e.points)
    questions = dict.fromkeys(q.name for one in asked for q in one.questions)
    headings = [f"exercise_{name}" if name in before + after else name for name in exercises]
    lines = [
        [
            *(row.key, row.student.label, row.assignment, row.score, row.max_score, row.status),
            *(row.exercises[n].points if n in row.exercises else None for n in exercises),
            *(row.questions[n].points if n in row.questions else None for n in questions),
            *(row.decision.override, row.deducted or None),
            *(row.hand_in and row.hand_in.file, pages.get(row.key), " ".join(row.flags.values())),
        ]
        for row in rows
    ]
    return as_csv([[*before, *headings, *(f"written_{q}" for q in questions), *after], *lines])


def results_json(book: Gradebook, rows: Sequence[Row], pages: Mapping[str, str]) -> bytes:
    submissions = [
        {
            "student": row.student.label,
            "notebook": row.assignment,
            "file": row.hand_in.file if row.hand_in else "",
            "score": row.score,
            "max_score": row.max_score,
            "final": row.is_final,
            "status": row.flags,
            "exercises": exercise_results(row),
            "written": {n: q.points for n, q in row.questions.items() if q.points is not None},
            "feedback": pages.get(row.key, ""),
        }
        for row in rows
    ]
    run = msgspec.to_builtins(book.run_settings()) or {}
    confined = all(row.is_confined for row in rows)
    return as_json(
        {"format": RESULTS_FORMAT, **run, "confined": confined, "submissions": submissions}
    )


def exercise_results(row: Row) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "points": item.points,
            "max_points": item.maximum,
            "status": item.verdict.status,
            "mistake": item.verdict.mistake,
            "message": item.verdict.message,
        }
        for name, item in row.exercises.items()
        if item.verdict
    ]


def term_csv(book: Gradebook) -> bytes:
    schemes, totals = term_totals(book)
    lines: list[list[object]] = [["student", "student_id", *schemes, "dropped", "percent"]]
    for total in totals:
        scores = ["excused" if n in total.excused else total.scores.get(n) for n in schemes]
        dropped = " ".join(sorted(total.dropped))
        lines.append(
            [total.student.label, total.student.student_id, *scores, dropped, total.percent]
        )
    return as_csv(lines)


def changes_csv(book: Gradebook) -> bytes:
    lines = [
        [one.time.isoformat(), one.student.label, one.assignment, one.old, one.new, one.reason]
        for one in book.changes()
    ]
    return as_csv([["time", "student", "notebook", "old_score", "new_score", "reason"], *lines])


def as_json(content: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(content), indent=1)
