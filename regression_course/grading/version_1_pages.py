"""Read the pages that version 1 wrote. They are all that it kept of the written answers."""

import base64
import html
import re
from dataclasses import dataclass
from pathlib import Path

from regression_course.gradebook.work import Question, ShownCell

_NUMBER = r"[\d.]+"
_SET_BY_LECTURER = " Your lecturer set these points."


@dataclass(frozen=True)
class Result:
    name: str
    status: str
    points: float
    maximum: float
    message: str
    is_overridden: bool


@dataclass(frozen=True)
class FeedbackPage:
    student: str
    notebook: str
    file: str
    results: list[Result]
    answers: dict[str, str]
    maxima: dict[str, float]  # of the questions that were marked
    cells: list[ShownCell]
    marks: dict[str, str]  # as a line of the marks sheet


def read_feedback(path: Path) -> FeedbackPage | None:
    page = path.read_text(encoding="utf-8")
    if not (title := re.search(r"<h1>(.*?) <small>(.*?)</small></h1>", page, re.DOTALL)):
        return None
    marks = {
        "override": _first(rf"<p>Your lecturer set the total to ({_NUMBER})\.</p>", page),
        "penalty": _first(rf"<p>A penalty took off ({_NUMBER})\.</p>", page),
        "comment": _first(r'<p class="panel text">(.*?)</p>', page.split("<h2>")[0]),
    }
    results = list(_results(page))
    marks |= {f"override_{r.name}": f"{r.points:g}" for r in results if r.is_overridden}
    answers, maxima = {}, {}
    for name, mark, text in _all(
        r'<h3><code>(\w+)</code> <small>(.*?)</small></h3>\s*<p class="panel text">(.*?)</p>', page
    ):
        answers[name] = "" if text == "No answer was found." else text
        if "/" in mark:
            marks[f"written_{name}"], maximum = (part.strip() for part in mark.split("/"))
            maxima[name] = float(maximum)
    file = _first(r'<p class="faint text">(.*?)</p>', page)
    cells = list(map(_cell, page.split('<h3 class="faint">Cell ')[1:]))
    student, notebook = map(html.unescape, title.groups())
    return FeedbackPage(student, notebook, file, results, answers, maxima, cells, marks)


def _results(page: str) -> list[Result]:
    results = []
    for look, name, points, message in _all(
        r'<td class="(\w+)">.&nbsp;<code>(\w+)</code></td>\s*<td class="number">(.*?)</td>\s*'
        r'<td class="text">(.*?)</td>',
        page,
    ):
        earned, maximum = map(float, points.split("/")) if "/" in points else (0.0, 0.0)
        status = {"right": "right", "faint": "not attempted"}.get(look, "wrong")
        plain = message.removesuffix(_SET_BY_LECTURER)
        results.append(Result(name, status, earned, maximum, plain, plain != message))
    return results


def _cell(part: str) -> ShownCell:
    figures = re.findall(r'src="data:image/png;base64,(.*?)"', part)
    return ShownCell(
        number=int(part.partition("<")[0]),
        source=_first(r'<pre class="panel">(.*?)</pre>', part).rstrip("\n"),
        error=_first(r"This cell had an error\. (.*?)</p>", part),
        printed=_first(r"<pre>(.*?)</pre>", part),
        figures=list(map(base64.b64decode, figures)),
    )


def read_questions(path: Path) -> dict[tuple[str, str], Question]:
    """By notebook and name, from written.html."""
    page = path.read_text(encoding="utf-8") if path.exists() else ""
    found = _all(
        rf"<h2>([^<]*) <small>column <code>written_(\w+)</code>, out of ({_NUMBER})</small></h2>"
        r'\s*<p class="panel text">(.*?)</p>',
        page,
    )
    return {(lesson, name): Question(name, float(most), text) for lesson, name, most, text in found}


def _all(pattern: str, page: str) -> list[list[str]]:
    """Version 1 escaped all text, so any tag that is left is its own."""
    return [
        [html.unescape(re.sub(r"<[^>]*>", "", group)) for group in found.groups()]
        for found in re.finditer(pattern, page, re.DOTALL)
    ]


def _first(pattern: str, page: str) -> str:
    return next((found[0] for found in _all(pattern, page)), "")
