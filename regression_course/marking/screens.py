"""What each screen shows. A function here gives the values for the template of its name."""

from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from regression_course.errors import CourseError
from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.scoring import is_in_play
from regression_course.gradebook.term import term_totals
from regression_course.gradebook.work import Answer, digest
from regression_course.grading.reports import UPLOADS
from regression_course.marking.desk import Desk
from regression_course.marking.saving import Subject
from regression_course.pages.attention import to_do
from regression_course.pages.marking_queue import Queue, Script, question_named
from regression_course.pages.progress import newest_first, progress

Values = dict[str, Any]


@dataclass
class Visit:
    desk: Desk
    book: Gradebook
    about: Subject
    hide_names: bool


async def overview(visit: Visit) -> Values:
    book = visit.book
    rows = {name: book.rows(name) for name in [*book.assignments(), ""]}
    name = visit.about.assignment or next(iter(newest_first(rows)), "")
    return {
        "to_do": to_do(book, rows),
        "scheme": book.scheme(name),
        "progress": progress(name, rows) if name else None,
    }


async def assignment(visit: Visit) -> Values:
    name = visit.about.assignment
    scheme, rows = visit.book.scheme(name), visit.book.rows(name)
    counted = [item for row in rows if row.is_final for item in row.exercises.values()]
    return {
        "scheme": scheme,
        "rows": list(filter(is_in_play, rows)),
        "queues": {q.name: Queue(rows, q.name) for q in scheme.assignment.questions},
        "statuses": Counter((item.name, item.verdict.status) for item in counted if item.verdict),
    }


async def answers(visit: Visit) -> Values:
    book, about = visit.book, visit.about
    scheme = book.scheme(about.assignment)
    rows = visit.desk.rows_to_mark(about.assignment)
    queue = Queue(rows, about.question, shuffled=visit.hide_names)
    return {
        "scheme": scheme,
        "question": question_named(scheme, about.question),
        "queue": queue,
        "rubric": book.rubric(about.assignment, about.question),
        "uses": Counter(line for script in queue.scripts for line in script.item.mark.lines),
    }


async def mark(visit: Visit) -> Values:
    book, about, values = visit.book, visit.about, await answers(visit)
    queue, opened = values["queue"], visit.desk.open_answers[about.assignment, about.question]
    opened -= {about.after}
    position = queue.position(about.hand_in)
    if position is None:
        position = queue.next_waiting(about.after, opened)
    if position is None:
        rows = visit.desk.rows_to_mark(about.assignment)
        questions = values["scheme"].assignment.questions
        others = [question.name for question in questions if Queue(rows, question.name).waiting]
        return values | {"script": None, "other_questions": others}
    script = queue.scripts[position]
    opened.add(script.hand_in)
    earlier_answer, earlier_points = _earlier_answer(book, script)
    return values | {
        "script": script,
        "position": position,
        "answer": book.answer(script.hand_in, about.question),
        "earlier_answer": earlier_answer,
        "earlier_points": earlier_points,
        "variant": book.variant(script.hand_in),
    }


def _earlier_answer(book: Gradebook, script: Script) -> tuple[Answer | None, float | None]:
    """What the student had written when it was marked, and its points."""
    first, name = script.rows[0], script.item.name
    for row in book.rows(first.assignment, first.student.id, replaced=True):
        item = row.questions.get(name)
        if row.hand_in and item and item.mark == script.item.earlier:
            return book.answer(row.hand_in.id, name), item.points
    return None, None


async def student(visit: Visit) -> Values:
    book, about = visit.book, visit.about
    students = book.students()
    if about.student not in students:
        raise CourseError("The gradebook has no such student.")
    versions = book.rows(about.assignment, about.student, replaced=True)
    asked_for = [row for row in versions if row.hand_in and row.hand_in.id == about.hand_in]
    row = next(iter(asked_for or filter(is_in_play, versions)), None)
    return {
        "student": students[about.student],
        "versions": versions,
        "row": row,
        "on_other_id": row and row.hand_in and book.on_other_id(row.hand_in.id),
        "term": {name: book.rows(name, about.student) for name in book.assignments()},
        "roster": [one for one in students.values() if one.listed],
        "changes": [
            change
            for change in book.changes()
            if (change.student.id, change.assignment) == (about.student, about.assignment)
        ],
    }


async def term(visit: Visit) -> Values:
    book = visit.book
    counted, totals = term_totals(book)
    schemes = {name: book.scheme(name) for name in book.assignments()}
    return {"schemes": schemes, "counted": counted, "totals": totals, "policy": book.term_policy()}


async def alike(visit: Visit) -> Values:
    book, found = visit.book, await visit.desk.jobs.alike()
    dismissed = book.dismissed()
    pairs, variants = [], []
    for name, theirs in found.items():
        rows = {row.hand_in.id: row for row in book.rows(name) if row.hand_in}
        variants += [row for row in rows.values() if "other variant" in row.flags]
        for pair in theirs:
            if {pair.first, pair.second} <= rows.keys():
                key = digest("alike", sorted([rows[pair.first].key, rows[pair.second].key]))
                pairs.append((rows[pair.first], rows[pair.second], pair.evidence, key))
    return {
        "pairs": [pair for pair in pairs if pair[-1] not in dismissed],
        "variants": variants,
        "dismissed": [pair for pair in pairs if pair[-1] in dismissed],
    }


async def export(visit: Visit) -> Values:
    await visit.desk.jobs.export()
    book = visit.book
    files: dict[str, dict[str, str]] = defaultdict(dict)
    for path in sorted(exported_files(book)):
        if path.startswith(f"{UPLOADS}/"):
            name, _, ending = path.removeprefix(f"{UPLOADS}/").rpartition("-")
            files[name][ending] = path
    term = {name: book.rows(name) for name in book.assignments()}
    notices = [notice for found in to_do(book, term).notices.values() for notice in found]
    uploads = []
    for name, theirs in files.items():
        parts = [one for one in term if f"+{one}+" in f"+{name}+"]
        rows = [row for one in parts for row in term[one] if is_in_play(row)]
        unmarked = {
            (row.hand_in.id, item.name)
            for row in rows
            for item in row.questions.values()
            if row.hand_in and Script(row.hand_in.id, item, [row]).is_waiting
        }
        left_out = {row.student.id for row in rows if not (row.is_final or row.extension.excused)}
        undecided = [notice for notice in notices if notice.row.assignment in parts]
        counts = {"unmarked": len(unmarked), "left_out": len(left_out), "undecided": len(undecided)}
        uploads.append({"name": name, "files": theirs, **counts})
    return {"uploads": uploads}


def exported_files(book: Gradebook) -> list[str]:
    found = [*book.folder.glob("*.csv"), *book.folder.glob(f"{UPLOADS}/[!.]*")]
    return [path.relative_to(book.folder).as_posix() for path in found]


SCREENS: dict[str, Callable[[Visit], Awaitable[Values]]] = {
    screen.__name__: screen
    for screen in (overview, assignment, answers, mark, student, term, alike, export)
}
