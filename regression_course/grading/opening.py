"""Open a folder's gradebook, and take in whatever else the folder holds for it."""

from pathlib import Path

from regression_course.errors import CourseError
from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.storage import FILE_NAME
from regression_course.grading import version_1
from regression_course.grading.marks import has_news, take_in_marks
from regression_course.grading.merging import FROM_CI, merge
from regression_course.grading.reports import write_reports


def has_gradebook(folder: Path) -> bool:
    return any((folder / name).exists() for name in (FILE_NAME, FROM_CI, version_1.RUN_FILE))


def open_gradebook(folder: Path, marks: Path | None = None, *, create: bool = False) -> Gradebook:
    if not create and not has_gradebook(folder):
        raise CourseError(f"{folder} has no gradebook. Make one with: course grade PATH --out DIR")
    book = Gradebook(folder)
    try:
        is_new = version_1.migrate(book)
        if (folder / FROM_CI).exists():
            take_in_marks(book, marks, offer_rows=False)
            merge(book, folder / FROM_CI)
            (folder / FROM_CI).unlink()
            is_new = True
        if book.assignments() and (is_new or has_news(book, marks)):
            take_in_marks(book, marks, offer_rows=not create)
        if is_new:
            write_reports(book)
    except BaseException:
        book.close()
        raise
    return book
