"""Write every view of the gradebook: uploads, sheets and feedback."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial

from regression_course.errors import CourseError
from regression_course.files import write_whole
from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.scoring import Row
from regression_course.gradebook.work import digest
from regression_course.grading import exports, feedback
from regression_course.grading.uploads import canvas_csv, moodle_assignments, moodle_csv
from regression_course.pages.class_page import class_page

UPLOADS = "uploads"


# A file's content, with a digest of all that it depends on if it is slow to make.
View = tuple[Callable[[], bytes], str]


def write_reports(book: Gradebook) -> list[str]:
    """Returns notes for the lecturer. If a file is locked, the others are written first."""
    with book.storage.transaction(writes=False):
        rows = book.all_rows()
        stamps = feedback.stamps(book, rows)
    pages = feedback.page_paths(rows)
    assigned = [row for row in rows if row.assignment]
    homework = moodle_assignments(assigned)

    sheets, notes = _uploads(assigned, homework, book.latest_homework())
    sheets["grades.csv"] = exports.grades_csv(rows, pages)
    sheets["term.csv"] = exports.term_csv(book)
    sheets["changes.csv"] = exports.changes_csv(book)
    sheets["results.json"] = exports.results_json(book, rows, pages)
    sheets["class.html"] = class_page(book, rows, pages).encode()
    views: dict[str, View] = {name: (partial(bytes, made), "") for name, made in sheets.items()}
    for row in rows:
        if row.key in pages:
            views[pages[row.key]] = partial(feedback.page, book, row), stamps[row.key]
    for name, theirs in homework.items():
        stamp = digest([stamps[row.key] for row in theirs])
        make = partial(feedback.feedback_zip, book, theirs, pages)
        views[f"{UPLOADS}/{name}-feedback.zip"] = make, stamp
    _write(book, views)
    return notes


def _uploads(
    rows: Sequence[Row], homework: Mapping[str, list[Row]], latest: Collection[str]
) -> tuple[dict[str, bytes], list[str]]:
    now, files, by_assignment = datetime.now(UTC), {}, defaultdict(list)
    files["canvas.csv"], left_out = canvas_csv([row for row in rows if row.assignment in latest])
    newest = [theirs for theirs in homework.values() if any(r.assignment in latest for r in theirs)]
    files["moodle.csv"] = moodle_csv(newest, now)
    for name, theirs in homework.items():
        if any(row.place.moodle_id for row in theirs):
            files[f"{UPLOADS}/{name}-moodle.csv"] = moodle_csv([theirs], now)
        else:
            for row in theirs:
                by_assignment[row.assignment].append(row)
    for name, theirs in by_assignment.items():
        files[f"{UPLOADS}/{name}-canvas.csv"] = canvas_csv(theirs)[0]
    note = (
        f"Students who lack one of the grades in canvas.csv are left out of it: {left_out}. "
        f"The files in {UPLOADS}/ have all their grades."
    )
    return files, [note] if left_out and by_assignment else []


def _write(book: Gradebook, views: Mapping[str, View]) -> None:
    """Write what has changed, and delete what earlier calls wrote and this one does not."""
    written = book.storage.setting("files", dict[str, str]) or {}
    stamps = {name: stamp for name, (_, stamp) in views.items()}
    outdated = [
        name
        for name, stamp in stamps.items()
        if not stamp or written.get(name) != stamp or not (book.folder / name).exists()
    ]
    book.storage.set_setting("files", written | dict.fromkeys(outdated, ""))  # if we are killed
    locked = []
    for name in [*(written.keys() - views.keys()), *outdated]:
        path = book.folder / name
        try:
            if name in views:
                write_whole(path, views[name][0]())
            elif path.resolve().is_relative_to(book.folder.resolve()):
                path.unlink(missing_ok=True)
        except PermissionError:  # as on Windows, for a file that is open in Excel
            locked.append(name)
    book.storage.set_setting("files", stamps | dict.fromkeys(locked, ""))
    if locked:
        raise CourseError(
            f"Out of date, because it cannot be replaced: {', '.join(locked[:5])}. If it is open "
            "in another program, close it and try again. The gradebook and the other files are "
            "up to date."
        )
