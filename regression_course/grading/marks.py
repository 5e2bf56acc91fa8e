"""The marks sheet: a second way to enter marks. Once it is started, nothing writes to it."""

from collections.abc import Sequence
from pathlib import Path

from regression_course.errors import CourseError
from regression_course.files import write_whole
from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.scoring import Row
from regression_course.gradebook.work import digest
from regression_course.grading.sheet_lines import LABELS, Line, SheetLines, entries_of
from regression_course.grading.spreadsheets import as_csv, column_key, read_cells

SHEET = "marks.csv"
NEW_ROWS = "marks-new-rows.csv"
_DECISIONS = ["override", "penalty", "penalty_percent", "use", "comment"]


def take_in_marks(book: Gradebook, marks: Path | None = None, *, offer_rows: bool = True) -> None:
    """Enter the cells that have changed since the last time, and offer lines for new work."""
    state = _state(book.folder, marks)
    extra = book.storage.setting("extra columns", list[str]) or []
    sheet, new_rows = marks or find_sheet(book.folder, extra), book.folder / NEW_ROWS
    columns, lines = read_sheet(sheet, extra)
    typed = [line for line in read_sheet(new_rows, extra)[1] if entries_of(line)]
    with book.storage.transaction():
        reader = SheetLines(book)
        typed_rows = reader.enter(NEW_ROWS, typed)
        listed = {row.key for row in reader.enter(sheet.name, lines) if row}
        if not offer_rows:
            return
        rows = [row for row in reader.rows if row.standing != "replaced" and row.key not in listed]
        questions = (q.name for row in rows for q in row.scheme.assignment.questions)
        wanted = list(dict.fromkeys(f"written_{name}" for name in questions))
        if not columns:
            reader.start(sheet.name, rows)
            _offer(sheet, [*LABELS, *wanted, *_DECISIONS], list(map(_blank_line, rows)))
            columns, listed, rows = [*LABELS, *wanted, *_DECISIONS], {row.key for row in rows}, []

        # What was typed here stays here, until the sheet itself has a line for it.
        pairs = [
            pair for pair in zip(typed, typed_rows, strict=True) if not _is_in(pair[1], listed)
        ]
        filled = {row.key for _, row in pairs if row}
        blank = [row for row in rows if row.key not in filled]
        reader.start(NEW_ROWS, blank, keep=True)
        offered = [line for line, _ in pairs] + list(map(_blank_line, blank))
        # The sheet's own columns come first, so that these lines can be pasted under its last.
        extra = _joined(extra, [*wanted, *(column for line in typed for column in line)], columns)
        book.storage.set_setting("extra columns", extra)
        try:
            _offer(new_rows, _joined(columns, extra), offered)
        except PermissionError:
            reader.notes.append(f"{NEW_ROWS} is open in another program, so it lacks new rows.")
        book.storage.set_setting("sheet notes", list(dict.fromkeys(reader.notes)))
        # Taken before they were read, so that what is saved meanwhile is news the next time.
        book.storage.set_setting("sheets read", state)


def has_news(book: Gradebook, marks: Path | None) -> bool:
    return book.storage.setting("sheets read", str) != _state(book.folder, marks)


def _state(folder: Path, marks: Path | None) -> str:
    sheets = [*sorted(folder.glob("marks*")), *filter(None, [marks])]
    return digest([(path.name, path.read_bytes()) for path in sheets if path.is_file()])


def find_sheet(out: Path, extra: Sequence[str] = ()) -> Path:
    """A lecturer may have saved the sheet in the spreadsheet's own format."""
    found = [path for kind in ("xlsx", "ods", "xls") if (path := out / f"marks.{kind}").exists()]
    if not found or any(map(entries_of, read_sheet(out / SHEET, extra)[1])):
        found.append(out / SHEET)
    if len(found) > 1:
        names = " and ".join(path.name for path in found)
        raise CourseError(f"{out} has marks in {names}. Say which counts with --marks.")
    return found[0]


def read_sheet(path: Path, extra: Sequence[str] = ()) -> tuple[list[str], list[Line]]:
    """Its headings and its lines. Cells past the last heading were pasted from the new rows."""
    first: list[str] = []
    columns, lines = [], []
    for cells in read_cells(path) if path.exists() else []:
        if len({"row", "student", "notebook"}.intersection(map(column_key, cells))) > 1 or (
            not first and {"row", "student"}.intersection(map(column_key, cells))
        ):
            headings = cells[: max(index for index, cell in enumerate(cells) if cell) + 1]
            first, columns = first or headings, list(map(column_key, _joined(headings, extra)))
            if len(set(columns) - {""}) < len(list(filter(None, columns))):
                raise CourseError(f"{path} has two columns with the same heading. Keep one.")
        elif first:
            line = dict(zip(columns, cells + [""] * len(columns), strict=False))
            if line.pop("", "") or any(cells[len(columns) :]):
                raise CourseError(f"{path}: {line.get('student')} has a cell with no heading.")
            lines.append(line)
    if not first and path.exists() and path.stat().st_size:
        raise CourseError(f"{path} has lost its columns 'row' and 'student'.")
    return first, lines


def _joined(first: Sequence[str], more: Sequence[str], apart_from: Sequence[str] = ()) -> list[str]:
    known = set(map(column_key, [*first, *apart_from]))
    added = {column_key(name): name for name in more if column_key(name) not in known}
    return [*first, *added.values()]


def _is_in(row: Row | None, keys: set[str]) -> bool:
    return row is not None and row.key in keys


def _blank_line(row: Row) -> Line:
    file = row.hand_in.file if row.hand_in else ""
    return dict(zip(LABELS, [row.key, row.student.label, row.assignment, file], strict=True))


def _offer(path: Path, columns: Sequence[str], lines: Sequence[Line]) -> None:
    content = as_csv([columns, *([line.get(column_key(c)) for c in columns] for line in lines)])
    if not lines:
        path.unlink(missing_ok=True)
    elif not path.exists() or path.read_bytes() != content:
        write_whole(path, content)
