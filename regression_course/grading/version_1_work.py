"""Know a notebook again that version 1 graded, though that version kept no copy of it."""

import re
from pathlib import Path

from msgspec.structs import replace

from regression_course.gradebook import intake
from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.work import HandIn
from regression_course.grading.solutions import Solution
from regression_course.running.submitted import read_cells, runnable
from regression_course.written_answers import find_answers


def recognise_old_work(book: Gradebook, arrival: HandIn, file: Path, solution: Solution) -> None:
    """If its code and answers are those of an old hand-in, it is that one, with all its marks."""
    versions = book.hand_ins("assignment = ? AND sender = ?", arrival.assignment, arrival.sender)
    old = [one for one in versions if one.is_from_version_1 and not one.problem]
    if not old or any(one.content == arrival.content for one in versions):
        return
    content, given = file.read_bytes(), solution.assignment.given
    cells = read_cells(content)
    code = {_words(source) for source in runnable(cells) if source.strip()}
    own = code - set(map(_words, given))
    answers = find_answers(solution.questions, given, cells, content)
    for one in sorted(old, key=lambda one: one.file != arrival.file):
        shown = {_words(cell.source) for cell in book.cells(one.id)}
        asked = answers.keys() & (one.outcome.answers if one.outcome else {})
        if own <= shown <= code and all(
            _words(book.answer(one.id, name).text) == _words(answers[name].text) for name in asked
        ):
            intake.update_hand_in(book, replace(one, content=arrival.content))
            return


def recognise_old_file(book: Gradebook, arrival: HandIn) -> None:
    """A file that cannot be graded has only its name to go by."""
    versions = book.hand_ins("assignment = ? AND sender = ?", arrival.assignment, arrival.sender)
    for one in versions if all(one.content != arrival.content for one in versions) else []:
        if one.is_from_version_1 and one.problem and Path(one.file).name == Path(arrival.file).name:
            intake.update_hand_in(book, replace(one, content=arrival.content))
            return


def _words(text: str) -> str:
    """Answers now have fences around their code, and other names for their pictures."""
    return "".join(re.sub(r"````(python)?|(attachment|data):[^)>\"']+", "", text).split())
