"""The results as files for people's own tools, and for Canvas, Moodle and Gradescope."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from regression_course.files import write_whole
from regression_course.grading.batch import FORMAT_VERSION, Lesson
from regression_course.grading.gradebook import GradeRow
from regression_course.grading.spreadsheets import write_rows
from regression_course.grading.tasks import Settings


def write_grades(path: Path, rows: Sequence[GradeRow], course: Mapping[str, Lesson]) -> None:
    before = ["row", "student", "notebook", "score", "max_score", "status"]
    after = ["override", "deducted", "file", "feedback", "notes"]
    exercises = dict.fromkeys(k.name for lesson in course.values() for k in lesson.keys if k.points)
    questions = dict.fromkeys(q.name for lesson in course.values() for q in lesson.questions)
    headings = [f"exercise_{name}" if name in before + after else name for name in exercises]
    lines = [
        [
            *(row.key, row.student, row.notebook, row.score, row.max_score, row.status),
            *map(row.points.get, exercises),
            *map(row.written.get, questions),
            row.override,
            round(row.earned - row.score, 2) if row.penalty or row.penalty_percent else None,
            *(row.submission.file, row.feedback, " ".join(row.flags.values())),
        ]
        for row in rows
    ]
    write_rows(path, [[*before, *headings, *(f"written_{q}" for q in questions), *after], *lines])


def write_results(path: Path, rows: Sequence[GradeRow], settings: Settings) -> None:
    submissions = [
        {
            "student": row.student,
            "notebook": row.notebook,
            "file": row.submission.file,
            "score": row.score,
            "max_score": row.max_score,
            "final": row.is_final,
            "status": row.flags,
            "exercises": _exercises(row),
            "written": row.written,
            "feedback": row.feedback,
        }
        for row in rows
    ]
    _write_json(
        path,
        format=FORMAT_VERSION,
        seed=settings.seed,
        timeout=settings.limits.timeout,
        memory=settings.limits.memory,
        confined=all(row.confined for row in rows),
        submissions=submissions,
    )


def _exercises(row: GradeRow) -> list[dict]:
    maximum = {key.name: key.points for key in row.lesson.keys} if row.lesson else {}
    return [
        {
            "name": verdict.name,
            "points": row.points[verdict.name],
            "max_points": maximum[verdict.name],
            "status": verdict.status,
            "mistake": verdict.mistake,
            "message": verdict.message,
        }
        for verdict in row.verdicts
    ]


def write_canvas(path: Path, rows: Sequence[GradeRow]) -> None:
    """A column for each lesson. Canvas finds a student by ID, then by SIS ID, then by name."""
    maximum = {row.notebook: row.max_score for row in rows if row.lesson}
    lines: list[list[object]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *maximum],
        ["Points Possible", None, None, None, None, *maximum.values()],
    ]
    for theirs in _by_student(rows):
        student, sender = theirs[0].submission.student, theirs[0].submission.sender
        number = student.canvas_id or (sender and sender.canvas_id)
        if scores := {row.notebook: row.score for row in theirs if row.is_final and row.lesson}:
            ids = [student.name, number, student.student_id, None, None]
            lines.append([*ids, *map(scores.get, maximum)])
    write_rows(path, lines, for_excel=False)


def write_moodle(path: Path, rows: Sequence[GradeRow], out_of: float | None) -> None:
    """A grading worksheet, which has one grade for all the notebooks of an assignment."""
    rows = [row for row in rows if row.is_set]
    possible = sum({row.notebook: row.max_score for row in rows}.values())
    scale = out_of / possible if out_of and possible else 1
    lines: list[list[object]] = [
        [
            *("Identifier", "Full name", "ID number", "Email address"),
            *("Grade", "Maximum Grade", "Last modified (grade)"),
        ]
    ]
    for theirs in _by_student(rows):
        student, sender = theirs[0].submission.student, theirs[0].submission.sender
        number = student.moodle_id or (sender and sender.moodle_id)
        scores = {row.notebook: row.score for row in theirs if row.is_final}
        if scores and all(row.notebook in scores for row in theirs if row.graded):
            ids = [number and f"Participant {number}", student.name, student.student_id]
            lines.append([*ids, student.email, scale * sum(scores.values()), scale * possible, "-"])
    write_rows(path, lines, for_excel=False)


def _by_student(rows: Sequence[GradeRow]) -> list[list[GradeRow]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.student].append(row)
    return [sorted(group, key=lambda row: not row.graded) for group in groups.values()]


def write_gradescope(path: Path, rows: Sequence[GradeRow]) -> None:
    """One student's result. They can hand in again at once, so a repeat is theirs to settle."""
    remarks, tests = [], []
    for row in rows:
        if "repeated" in row.flags:
            remarks.append(f"{row.submission.file}: hand in only one copy of {row.notebook}.")
            continue
        remarks += [f"{row.submission.file}: {note}" for note in row.flags.values()]
        tests += [
            {
                "name": f"{row.notebook}: {exercise['name']}",
                "score": round(exercise["points"], 2),
                "max_score": exercise["max_points"],
                "status": "passed" if exercise["status"] == "right" else "failed",
                "output": exercise["message"],
            }
            for exercise in _exercises(row)
        ]
    _write_json(
        path,
        score=sum(row.score for row in rows if row.is_final),
        output="\n".join(remarks) if rows else "No notebook was handed in.",
        output_format="text",  # the default would read students' text as HTML
        test_output_format="text",
        tests=tests,
    )


def _write_json(path: Path, **content: object) -> None:
    write_whole(path, json.dumps(content, ensure_ascii=False, indent=1).encode())
