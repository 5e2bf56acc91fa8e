"""The feedback pages, and the zip of them that Canvas or Moodle takes as one upload."""

import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from io import BytesIO

from msgspec.structs import astuple, replace

from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.entries import Decision, Extension
from regression_course.gradebook.scoring import Row
from regression_course.gradebook.work import HandIn, digest
from regression_course.grading.matching import name_words
from regression_course.grading.package_version import package_version
from regression_course.pages.feedback import as_notebook, feedback_page

FOLDER = "feedback"


def page_paths(rows: Sequence[Row]) -> dict[str, str]:
    """Where each row's page goes, by the row's key."""
    paths, taken = {}, Counter[str]()
    for row in rows:
        if row.hand_in and (row.is_graded or row.standing == "counts"):
            name = "-".join(
                re.findall(r"\w+", f"{row.student.label[:50]} {row.assignment or 'unread'}")
            )
            taken[name.casefold()] += 1  # some file systems ignore case
            suffix = f".{taken[name.casefold()]}" if taken[name.casefold()] > 1 else ""
            paths[row.key] = f"{FOLDER}/{name}{suffix}.html"
    return paths


def stamps(book: Gradebook, rows: Sequence[Row]) -> dict[str, str]:
    """For each row's key, a digest of all that its page shows."""
    common = {}
    for name, scheme in {row.assignment: row.scheme for row in rows}.items():
        rubrics = [book.rubric(name, question.name) for question in scheme.assignment.questions]
        common[name] = digest(replace(scheme, line_points={}), rubrics, package_version())
    return {
        row.key: digest(common[row.assignment], [v for v in astuple(row) if v is not row.scheme])
        for row in rows
    }


def page(book: Gradebook, row: Row) -> bytes:
    return feedback_page(book, row).encode()


def feedback_zip(book: Gradebook, rows: Sequence[Row], pages: Mapping[str, str]) -> bytes:
    """`rows` are those of one assignment in Canvas or Moodle, and their pages are written."""
    content = BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, members in _recipients(book, rows, pages):
            if members[0].hand_in and members[0].hand_in.sender != members[0].student.id:
                html = page(book, _for_group(book, members))
            else:
                html = (book.folder / pages[members[0].key]).read_bytes()
            archive.writestr(name, as_notebook(html.decode()) if name.endswith(".ipynb") else html)
    return content.getvalue()


def _recipients(
    book: Gradebook, rows: Sequence[Row], pages: Mapping[str, str]
) -> Iterator[tuple[str, list[Row]]]:
    """Each file's name in the zip, with the rows of those who will get it."""
    counting, versions = defaultdict(list), defaultdict(list)
    for row in rows:
        if row.hand_in and row.standing == "counts":
            counting[row.assignment, row.hand_in.sender].append(row)
    for name in {row.assignment for row in rows}:
        for hand_in in book.hand_ins("assignment = ?", name):
            versions[name, hand_in.sender].append(hand_in)
    for (assignment, sender), members in counting.items():
        plain_name = pages[members[0].key].removeprefix(f"{FOLDER}/").replace("_", "-")
        yield _service_name(members[0], versions[assignment, sender]) or plain_name, members


def _service_name(row: Row, versions: Sequence[HandIn]) -> str | None:
    """Canvas finds the submission by the user's number and that of a file which it has now.

    That is `infer_comment_context_from_filename`, in its abstract_assignment.rb. Moodle's
    importziplib.php takes the number that follows the first underscore. Canvas gives the
    feedback the name of the file that was handed in, so only a notebook opens as it is.
    """
    file = f"feedback-{'-'.join(name_words(row.assignment))}"
    for version in reversed(versions):
        if version.canvas_prefix:
            return f"{version.canvas_prefix}_{file}.ipynb"
        if version.moodle_prefix:
            return f"{version.moodle_prefix}_assignsubmission_file/{file}.html"
    if row.place.moodle_id and not row.place.group:
        return f"Participant_{row.place.moodle_id}_assignsubmission_file/{file}.html"
    return None


def _for_group(book: Gradebook, members: Sequence[Row]) -> Row:
    """Both services give a group one file. What was decided for one member stays out of it."""
    first = members[0]
    decisions = {replace(row.decision, revision=0) for row in members}
    return replace(
        first,
        student=book.students()[first.hand_in.sender] if first.hand_in else first.student,
        decision=first.decision if len(decisions) == 1 else Decision(),
        extension=Extension(),
        days_late=min(row.days_late for row in members),
    )
