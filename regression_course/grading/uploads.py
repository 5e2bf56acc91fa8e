"""Grades in the forms that Canvas and Moodle import."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime

from regression_course.gradebook.scoring import Row
from regression_course.grading.spreadsheets import as_csv


def canvas_csv(rows: Sequence[Row]) -> tuple[bytes, int]:
    """A column for each assignment, and how many students had to be left out.

    Canvas (lib/gradebook_importer.rb) takes an empty cell as an order to clear the grade. So a
    student has a line only if every cell of it can be filled.
    """
    maximum = {row.assignment: row.max_score for row in rows}
    lines: list[list[object]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *maximum],
        ["Points Possible", None, None, None, None, *maximum.values()],
    ]
    left_out = 0
    for theirs in _by_student(rows):
        student = theirs[0].student
        grades: dict[str, object] = {row.assignment: row.score for row in theirs if row.is_final}
        grades |= {row.assignment: "EX" for row in theirs if row.extension.excused}
        if student.anonymous or (student.is_group and not student.canvas_id):
            continue
        if len(grades) == len(maximum):
            ids = [student.name, student.canvas_id, student.student_id, None, None]
            lines.append([*ids, *map(grades.get, maximum)])
        elif grades:
            left_out += 1
    return as_csv(lines, for_excel=False), left_out


def moodle_csv(homework: Iterable[Sequence[Row]], now: datetime) -> bytes:
    """A grading worksheet. Each Moodle assignment has one grade, for all of its notebooks.

    Moodle (mod/assign/feedback/offline) skips a line if its own record is newer than the line's
    time, and it makes such records before any grade is given. So the time is the present.
    """
    lines: list[list[object]] = [
        [
            *("Identifier", "Full name", "ID number", "Email address"),
            *("Grade", "Maximum Grade", "Last modified (grade)"),
        ]
    ]
    for rows in homework:
        possible = sum({row.assignment: row.max_score for row in rows}.values())
        out_of = next((row.scheme.moodle_maximum for row in rows if row.scheme.moodle_maximum), 0)
        scale = out_of / possible if out_of and possible else 1
        for theirs in _by_student(rows):
            student = theirs[0].student
            number = max(row.place.moodle_id for row in theirs)
            scores = {row.assignment: row.score for row in theirs if row.is_final}
            is_decided = all(row.assignment in scores for row in theirs if row.is_graded)
            # With no worksheet to check it against, a stranger's number may be a group's.
            is_person = not student.is_group and (out_of or "not on roster" not in theirs[0].flags)
            if scores and is_decided and is_person:
                ids = [number and f"Participant {number}", student.name, student.student_id]
                grade = [scale * sum(scores.values()), scale * possible]
                lines.append([*ids, student.email, *grade, now.isoformat(timespec="seconds")])
    return as_csv(lines, for_excel=False)


def _by_student(rows: Sequence[Row]) -> list[list[Row]]:
    students = defaultdict(list)
    for row in rows:
        students[row.student.id].append(row)
    return list(students.values())


def moodle_assignments(rows: Sequence[Row]) -> dict[str, list[Row]]:
    """The rows of each Moodle assignment, under the names of its notebooks joined by +.

    A participant number belongs to one assignment, so notebooks that share one were set together.
    """
    together = {row.assignment: {row.assignment} for row in rows}
    first_seen: dict[tuple[str, int], str] = {}
    for row in rows:
        if row.place.moodle_id and row.scheme.is_set:
            other = first_seen.setdefault((row.place.moodle_id, row.student.id), row.assignment)
            if other not in together[row.assignment]:
                joined = together[other] | together[row.assignment]
                together |= dict.fromkeys(joined, joined)
    names = {name: "+".join(sorted(group)) for name, group in together.items()}
    homework = defaultdict(list)
    for row in rows:
        homework[names[row.assignment]].append(row)
    return homework
