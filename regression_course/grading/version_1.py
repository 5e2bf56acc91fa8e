"""Move a folder that version 1 graded into a gradebook, with its marks and comments."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from regression_course.errors import CourseError
from regression_course.gradebook import intake
from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.work import (
    FROM_VERSION_1,
    Answer,
    Assignment,
    Exercise,
    HandIn,
    Outcome,
    Place,
    Question,
    RunSettings,
    Student,
    Verdict,
    answer_code,
    digest,
)
from regression_course.grading import marks
from regression_course.grading.naming import Sender, canvas_senders, moodle_sender
from regression_course.grading.sheet_lines import VERSION_1, Line, SheetLines, entries_of
from regression_course.grading.spreadsheets import column_key, read_rows
from regression_course.grading.version_1_pages import FeedbackPage, read_feedback, read_questions

RUN_FILE = "records/run.json"
BACKUP = "version-1"
_REPORTS = "results.json grades.csv canvas.csv moodle.csv class.html written.html feedback records"
_KEPT_FLAGS = "cell errors", "wrong ID", "unknown ID", "shared ID", "unreadable", "unknown lesson"

Submission = dict[str, Any]  # as results.json has it, with its FeedbackPage under "page"


def migrate(book: Gradebook) -> bool:
    """Returns whether there was anything to move. The old reports are kept, in their own folder."""
    folder = book.folder
    if not (folder / RUN_FILE).exists():
        return False
    with book.storage.transaction():
        if not book.run_settings():
            try:
                _read_in(book)
            except (ValueError, KeyError, TypeError) as error:
                raise CourseError(f"The results in {folder} are damaged: {error!r}.") from error
    (folder / BACKUP).mkdir(exist_ok=True)
    for name in _REPORTS.split():
        if (folder / name).exists() and not (folder / BACKUP / name).exists():
            (folder / name).rename(folder / BACKUP / name)
    return True


def _read_in(book: Gradebook) -> None:
    folder = book.folder
    results = json.loads((folder / RUN_FILE).read_bytes())
    if (folder / "results.json").exists():
        results = json.loads((folder / "results.json").read_bytes()) | results
    run = RunSettings(results["seed"], results.get("timeout", 30), results.get("memory", 2048))
    book.storage.set_setting("run", run)
    sheets = [*sorted(folder.glob("marks.*")), folder / marks.NEW_ROWS]
    sheets = [path for path in sheets if path.suffix in (".csv", ".xlsx", ".ods", ".xls")]
    typed = [line for path in sheets for line in marks.read_sheet(path)[1] if entries_of(line)]
    latest = results.get("submissions", [])
    submissions = _with_pages(folder, latest)

    _save_assignments(book, submissions, typed)
    intake.note_homework(book, _homework([one for one in submissions if "score" not in one]))
    intake.note_homework(book, _homework(latest))
    senders = _save_students(book, submissions)
    sent = [one for one in submissions if one["file"]]
    numbers = intake.add_hand_ins(book, [_hand_in(one, senders[one["student"]]) for one in sent])
    points = _automatic_points(folder)
    for number, one in zip(numbers, sent, strict=True):
        if _is_graded(one):
            _save_outcome(book, number, one, points, results.get("confined", True))
    book.storage.set_setting("version 1 rows", dict(zip(map(_key, sent), numbers, strict=True)))
    SheetLines(book).enter(VERSION_1, list(map(_marks, submissions)))
    book.storage.run("DELETE FROM changes")  # nobody's grade has changed


def _key(one: Submission) -> str:
    return "r" + digest(one["student"], one["notebook"], one["file"])[:8]


def _is_graded(one: Submission) -> bool:
    return bool(one["page"]) and not {"missing", "unreadable", "unknown lesson"} & set(
        one["status"]
    )


def _with_pages(folder: Path, latest: list[Submission]) -> list[Submission]:
    """results.json has only the last run, but an earlier run's pages and marks are still there."""
    pages = {f"feedback/{p.name}": read_feedback(p) for p in sorted(folder.glob("feedback/*.html"))}
    overrides = {}
    if (folder / "grades.csv").exists():
        overrides = {row["row"]: row["override"] for row in read_rows(folder / "grades.csv")}
    for one in latest:
        one["page"], one["override"] = pages.pop(one["feedback"], None), overrides.get(_key(one))
    present = {(one["student"], one["notebook"]) for one in latest if one["file"]}
    earlier = []
    for page in filter(None, pages.values()):
        one = {"student": page.student, "notebook": page.notebook, "file": page.file}
        if (page.results or page.answers) and (page.student, page.notebook) not in present:
            earlier.append(one | {"status": {}, "exercises": [], "page": page})
    found = {(one["student"], one["notebook"]) for one in earlier}
    return earlier + [one for one in latest if (one["student"], one["notebook"]) not in found]


def _homework(submissions: Sequence[Submission]) -> set[str]:
    pairs = {(one["student"], one["notebook"]) for one in submissions if _is_graded(one)}
    counts = Counter(lesson for _, lesson in pairs)
    return {name for name in counts if 2 * counts[name] > max(counts.values())}


def _save_assignments(
    book: Gradebook, submissions: Sequence[Submission], typed: Sequence[Line]
) -> None:
    described = read_questions(book.folder / "written.html")
    graded: dict[str, list[Submission]] = defaultdict(list)
    for one in submissions:
        graded[one["notebook"]] += [one] if _is_graded(one) else []
    for lesson, theirs in graded.items():
        hints: dict[str, dict[int, str]] = defaultdict(dict)
        for verdict in (verdict for one in theirs for verdict in one["exercises"]):
            if verdict["mistake"] is not None:
                hints[verdict["name"]][verdict["mistake"]] = verdict["message"].split("\n")[-1]
        pages: list[FeedbackPage] = [one["page"] for one in theirs]
        exercises = [
            Exercise(
                name, most, [hints[name].get(n, "") for n in range(max([-1, *hints[name]]) + 1)]
            )
            for name, most in {r.name: r.maximum for page in pages for r in page.results}.items()
        ]
        questions = [
            described.get((lesson, name)) or Question(name, _points_of(name, pages, typed))
            for name in dict.fromkeys(name for page in pages for name in page.answers)
        ]
        if lesson:
            intake.save_assignment(book, Assignment(lesson, exercises, questions))


def _points_of(question: str, pages: Sequence[FeedbackPage], typed: Sequence[Line]) -> float:
    """If no page says, the best mark stands in until the notebooks are graded again."""
    shown = [page.maxima[question] for page in pages if question in page.maxima]
    given = [line.get(column_key(f"written_{question}"), "").replace(",", ".") for line in typed]
    return max(shown or [float(mark) for mark in given if re.fullmatch(r"[\d.]+", mark)] or [0])


def _sender(one: Submission) -> Sender:
    parts = one["file"].split("/")
    named = (moodle_sender(part) or canvas_senders([part], ()).get(part) for part in parts[1:3])
    return next(filter(None, named), Sender(""))


def _save_students(book: Gradebook, submissions: Sequence[Submission]) -> dict[str, int]:
    """Returns each one's number by label. Only the uploads and the files' names have their IDs."""
    uploaded, maximum = defaultdict(list), 0.0
    for name, column in ("canvas.csv", "student"), ("moodle.csv", "full_name"):
        for row in read_rows(book.folder / name) if (book.folder / name).exists() else []:
            uploaded[name, row[column]].append(row)
            maximum = float(row.get("maximum_grade", maximum))
    has_roster = any(not one["file"] or "not on roster" in one["status"] for one in submissions)
    has_roster |= any(
        row.get("sis_user_id") or row.get("email_address")
        for rows in uploaded.values()
        for row in rows
    )
    by_label = defaultdict(list)
    for one in submissions:
        by_label[one["student"]].append(one)
    names = Counter(re.sub(r" \([^()]*\)$", "", label) for label in by_label)
    numbers = {}
    for label, theirs in by_label.items():
        name = re.sub(r" \([^()]*\)$", "", label)
        name = name if names[name] > 1 else label
        senders = list(map(_sender, theirs))
        ids = {label[len(name) + 2 : -1], *(s.canvas_id or s.moodle_id for s in senders)} - {""}
        row = {}
        for line in uploaded["canvas.csv", name] + uploaded["moodle.csv", name]:
            if name == label or ids & {text.removeprefix("Participant ") for text in line.values()}:
                row |= line
        student = Student(
            *(name, row.get("sis_user_id") or row.get("id_number", "")),
            *(
                max(row.get("id", ""), *(s.canvas_id for s in senders)),
                row.get("email_address", ""),
            ),
            listed=has_roster and not any("not on roster" in one["status"] for one in theirs),
            anonymous=any(sender.anonymous for sender in senders) and not row.get("sis_user_id"),
            first_moodle_id=max(sender.moodle_id for sender in senders),
            aliases=(label,) if label != name else (),
        )
        numbers[label] = intake.save_student(book, student).id
        for one, sender in zip(theirs, senders, strict=True):
            listed = row.get("identifier", "").removeprefix("Participant ")
            if one["notebook"] and (
                number := (listed if "score" in one else "") or sender.moodle_id
            ):
                intake.save_place(book, one["notebook"], numbers[label], Place(number))
    possible = sum({one["notebook"]: one.get("max_score", 0) for one in submissions}.values())
    for lesson in book.latest_homework() if maximum and maximum != possible else ():
        intake.save_moodle_maximum(book, lesson, maximum)
    return numbers


def _hand_in(one: Submission, student: int) -> HandIn:
    sender, status = _sender(one), one["status"]
    hand_in = HandIn(
        *(student, one["notebook"], f"{FROM_VERSION_1} {_key(one)}", one["file"]),
        late="late" in status or sender.late,
        canvas_prefix=sender.canvas_prefix,
        moodle_prefix=sender.moodle_prefix,
    )
    if _is_graded(one):
        return hand_in
    problem = "unknown lesson" if "unknown lesson" in status else "unreadable"
    why = status.get(problem) or status.get("missing") or "Version 1's feedback page is missing."
    return replace(hand_in, problem=problem, flags={problem: why})


def _automatic_points(folder: Path) -> dict[tuple[str, str], float]:
    """By exercise and message. The reports show only the override, where there is one."""
    records = (json.loads(path.read_bytes()) for path in folder.glob("records/*.json"))
    return {(v["name"], v["message"]): v["points"] for r in records for v in r.get("verdicts", [])}


def _save_outcome(
    book: Gradebook,
    number: int,
    one: Submission,
    points: dict[tuple[str, str], float],
    confined: bool,
) -> None:
    page, details = one["page"], {verdict["name"]: verdict for verdict in one["exercises"]}
    verdicts = []
    for result in page.results:
        known = details.get(result.name, {})
        earned = known.get("points", result.points)
        if result.is_overridden:
            earned = points.get((result.name, result.message), 0)
        verdicts.append(
            Verdict(
                *(result.name, known.get("status", result.status), earned, result.message),
                *(known.get("mistake"), answer_code(result.name, page.cells)),
            )
        )
    flags = {flag: note for flag, note in one["status"].items() if flag in _KEPT_FLAGS}
    answers = {name: Answer(text) for name, text in page.answers.items()}
    outcome = Outcome(verdicts, flags, confined=confined)
    intake.save_outcome(book, number, outcome, answers, page.cells)


def _marks(one: Submission) -> Line:
    """The marks that the reports show. They matter where the sheet was kept somewhere else."""
    line = {"row": _key(one), "student": one["student"], "notebook": one["notebook"]}
    line |= {"file": one["file"], "override": one.get("override") or ""}
    line |= {column_key(c): text for c, text in (one["page"].marks if one["page"] else {}).items()}
    return line | ({"use": "yes"} if "repeated" in one["status"] and one["final"] else {})
