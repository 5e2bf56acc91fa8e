"""The lecturer's sheet of written marks, overrides and penalties. It is never written twice."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from regression_course.errors import CourseError
from regression_course.grading.gradebook import GradeRow
from regression_course.grading.spreadsheets import as_number, column_key, read_rows, write_rows

SHEET = "marks.csv"
NEW_ROWS = "marks-new-rows.csv"
_LABELS = ["row", "student", "notebook", "file"]
_DECISIONS = ["override", "penalty", "penalty_percent", "use", "comment"]


def find_sheet(out: Path) -> Path:
    """A lecturer may have saved the sheet in the spreadsheet's own format."""
    workbooks = [out / f"marks.{kind}" for kind in ("xlsx", "ods", "xls")]
    found = [path for path in workbooks if path.exists()]
    if (out / SHEET).exists() and (not found or any(map(_entries, read_rows(out / SHEET)))):
        found.append(out / SHEET)
    if len(found) > 1:
        names = " and ".join(path.name for path in found)
        raise CourseError(f"{out} has marks in {names}. Say which counts with --marks.")
    return found[0] if found else out / SHEET


def merge_marks(sheet: Path, rows: Sequence[GradeRow], out: Path) -> list[str]:
    """Apply the sheet to the rows, or start it if there is none. Returns notes for the lecturer."""
    (out / NEW_ROWS).unlink(missing_ok=True)
    if not sheet.exists():
        _write_blank(sheet, rows)
        return []
    by_key, by_name = {row.key: row for row in rows}, defaultdict(list)
    for row in rows:
        by_name[_plain(row.student), row.notebook].append(row)
        if row.notebook:
            by_name[_plain(row.student), ""].append(row)

    notes, listed, filled = [], set(), set()
    for line in read_rows(sheet):
        if "student" not in line and "row" not in line:
            raise CourseError(f"{sheet} has lost its columns 'row' and 'student'.")
        who, entries = line.get("student", ""), _entries(line)
        fitting = by_name[_plain(who), line.get("notebook", "")]
        keyed = by_key.get(line.get("row", ""))
        if keyed and (not fitting or keyed in fitting):  # a copied row keeps another's key
            fitting = [keyed]
        elif len(fitting) > 1:
            fitting = [row for row in fitting if row.submission.file == line.get("file")]
        if len(fitting) != 1:
            if entries:
                notes.append(
                    f"The marks for {who!r} in {sheet.name} fit no one submission: not used."
                )
            continue
        row = fitting[0]
        listed.add(row.key)
        if entries:
            if row.key in filled:
                raise CourseError(f"{sheet} has two rows of marks for {row.student}. Keep one.")
            filled.add(row.key)
            notes += _apply(entries, row, f"{sheet}, {row.student}")
            if line.get("row") not in (row.key, "", None):
                notes.append(f"The marks for {row.student} were entered for another file.")

    _settle_repeats(rows, sheet)
    _count_written(rows)
    if new := [row for row in rows if row.key not in listed]:
        _write_blank(out / NEW_ROWS, new, rows)
        notes.append(f"{len(new)} rows are not in {sheet.name}. Copy them from {NEW_ROWS}.")
    return list(dict.fromkeys(notes))


def _write_blank(path: Path, rows: Sequence[GradeRow], everyone: Sequence[GradeRow] = ()) -> None:
    lessons = [row.lesson for row in everyone or rows if row.lesson]
    questions = dict.fromkeys(f"written_{q.name}" for lesson in lessons for q in lesson.questions)
    blanks = [None] * (len(questions) + len(_DECISIONS))
    lines = [[row.key, row.student, row.notebook, row.submission.file, *blanks] for row in rows]
    write_rows(path, [[*_LABELS, *questions, *_DECISIONS], *lines])


def _entries(line: dict[str, str]) -> dict[str, str]:
    return {column: text for column, text in line.items() if text and column not in _LABELS}


def _plain(name: str) -> str:
    return name.lstrip("'").casefold()


def _apply(entries: dict[str, str], row: GradeRow, place: str) -> list[str]:
    def number(column: str, most: float = float("inf")) -> float:
        text = entries[column].removesuffix("%") if column == "penalty_percent" else entries[column]
        value = as_number(text, f"{place}, {column}")
        if value > most:
            raise CourseError(f"{place}, {column}: {value:g} is more than the {most:g} possible.")
        return value

    keys, questions = (row.lesson.keys, row.lesson.questions) if row.lesson else ([], [])
    exercises = {column_key(f"override_{key.name}"): key for key in keys}
    written = {column_key(f"written_{question.name}"): question for question in questions}
    notes = []
    for column, text in entries.items():
        if column in written:
            row.written[written[column].name] = number(column, written[column].points)
        elif column in exercises:
            row.points[exercises[column].name] = number(column, exercises[column].points)
        elif column in ("override", "penalty"):
            setattr(row, column, number(column))
        elif column == "penalty_percent":
            row.penalty_percent = number(column, 100)
            if 0 < row.penalty_percent < 1:  # as a workbook stores a cell that shows 10%
                raise CourseError(f"{place}, {column}: for ten percent write 10, with no % sign.")
        elif column == "use":
            if text.casefold() not in ("yes", "y", "x", "1", "true", "no", "n", "0", "false"):
                raise CourseError(f"{place}, use: write yes or no, and not {text!r}.")
            row.chosen = text.casefold() in ("yes", "y", "x", "1", "true")
        elif column == "comment":
            row.comment = text
        elif column.startswith(("written_", "override_")):
            raise CourseError(f"{place}, {column}: {row.notebook} has no question of that name.")
        else:
            notes.append(f"The column {column!r} of the marks sheet is not used.")
    return notes


def _settle_repeats(rows: Sequence[GradeRow], sheet: Path) -> None:
    chosen: dict[tuple[str, str], GradeRow] = {}
    repeated = [row for row in rows if "repeated" in row.flags]
    for row in repeated:
        if row.chosen and chosen.setdefault((row.student, row.notebook), row) is not row:
            raise CourseError(f"{sheet} says to use two versions by {row.student}. Keep one.")
    for row in repeated:
        if counts := chosen.get((row.student, row.notebook)):
            row.superseded = counts is not row
            row.flags["repeated"] = f"The version that counts is {counts.submission.file}."


def _count_written(rows: Sequence[GradeRow]) -> None:
    begun = {(row.notebook, name) for row in rows for name in row.written}
    for row in rows:
        for question in row.lesson.questions if row.lesson else []:
            if (row.notebook, question.name) in begun:
                row.written_maximum += question.points
                waiting = question.name not in row.written and row.answers.get(question.name)
                if waiting and row.override is None and not row.superseded:
                    row.flags["unmarked"] = f"The answer to {question.name} has no mark yet."
