"""Self-contained HTML: feedback for each student, and two pages for the lecturer."""

import base64
import re
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from regression_course.files import write_whole
from regression_course.grading.batch import Lesson
from regression_course.grading.gradebook import GradeRow
from regression_course.grading.spreadsheets import points_text

FEEDBACK_FOLDER = "feedback"
_LONGEST_COLOURED = 5_000  # colouring long, odd text can take quadratic time


def write_feedback(out: Path, rows: Sequence[GradeRow]) -> None:
    taken: Counter[str] = Counter()
    for row in rows:
        if row.submission.file:
            name = "-".join(re.findall(r"\w+", f"{row.student[:50]} {row.notebook or 'unread'}"))
            taken[name.casefold()] += 1  # some file systems ignore case
            suffix = f".{taken[name.casefold()]}" if taken[name.casefold()] > 1 else ""
            row.feedback = f"{FEEDBACK_FOLDER}/{name}{suffix}.html"
            cells = row.graded.record().cells if row.graded else []
            _render("feedback.html", out / row.feedback, row=row, cells=cells)


def write_class_page(
    path: Path,
    rows: Sequence[GradeRow],
    course: Mapping[str, Lesson],
    notes: Sequence[str],
    seed: int,
) -> None:
    summaries = [_summary(name, lesson, rows) for name, lesson in course.items()]
    _render("class.html", path, summaries=summaries, rows=rows, notes=notes, seed=seed)


def write_written_page(path: Path, rows: Sequence[GradeRow], course: Mapping[str, Lesson]) -> None:
    _render("written.html", path, rows=[row for row in rows if row.graded], course=course)


def _summary(name: str, lesson: Lesson, rows: Sequence[GradeRow]) -> dict[str, object]:
    rows = [row for row in rows if row.notebook == name and row.graded and not row.superseded]
    tenths = Counter(min(9, int(10 * row.score / (row.max_score or 1) + 1e-9)) for row in rows)
    exercises = []
    for position, key in enumerate(lesson.keys):
        verdicts = [row.verdicts[position] for row in rows]
        statuses = Counter(verdict.status for verdict in verdicts)
        mistakes = Counter(verdict.mistake for verdict in verdicts)
        known = [("mistake", hint, mistakes[index]) for index, hint in enumerate(key.hints)]
        others = [
            ("other", "Wrong in another way", statuses["wrong"]),
            ("other", "Raised an error or did not finish", statuses["error"]),
            ("other", "Used a forbidden shortcut", statuses["forbidden"]),
            ("other", "Not attempted", statuses["not attempted"]),
        ]
        outcomes = [("right", "Right", statuses["right"])]
        outcomes += sorted(known, key=lambda outcome: -outcome[2])
        exercises.append((key, outcomes + [outcome for outcome in others if outcome[2]]))
    scores = [row.score for row in rows]
    return {
        "name": name,
        "count": len(rows),
        "mean": statistics.mean(scores),
        "median": statistics.median(scores),
        "maximum": rows[0].max_score,
        "spread": [tenths[tenth] for tenth in range(10)],
        "exercises": exercises,
    }


def _render(template: str, path: Path, **values: object) -> None:
    write_whole(path, _templates().get_template(template).render(values).encode())


@cache
def _templates() -> jinja2.Environment:
    lexer, formatter = PythonLexer(), HtmlFormatter(nowrap=True)

    def coloured(code: str) -> Markup:
        if len(code) > _LONGEST_COLOURED:
            return escape(code)
        return Markup(highlight(code, lexer, formatter))  # Pygments escapes the code

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(str(__package__)),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        points=points_text, coloured=coloured, base64=lambda data: base64.b64encode(data).decode()
    )
    return templates
