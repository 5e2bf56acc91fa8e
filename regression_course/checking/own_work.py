"""Tell what a student has written from what came with the notebook."""

from collections.abc import Iterable
from dataclasses import dataclass

from helpers.locations import NOTEBOOKS
from regression_course import lessons
from regression_course.lessons import HEADING
from regression_course.running.submitted import Submitted, read_cells
from regression_course.written import WrittenQuestion, written_questions
from regression_course.written_answers import ELSEWHERE, find_answers

BLANK = "blank. Write your answer under its heading."
LOST = "its heading is gone. Put this line above your answer, in a Markdown cell:\n"


@dataclass(frozen=True)
class WrittenAnswer:
    name: str
    points: float
    advice: str  # what is left to do, if anything


def unchanged_cells(notebook: Submitted, held: Iterable[str]) -> set[str]:
    """The text of the cells that the notebook was built with, or that the course's lesson has."""
    as_built = set(notebook.origin.cells.split())
    for blank in (NOTEBOOKS / f"{lesson}.ipynb" for lesson in held):
        cells = read_cells(blank.read_bytes()) if blank.exists() else []
        as_built.update(lessons.cell_digest(cell.source) for cell in cells)
    texts = {cell.source.strip() for cell in notebook.cells}
    return {text for text in texts if lessons.cell_digest(text) in as_built}


def written_answers_in(
    notebook: Submitted, given: set[str], not_attempted: set[str]
) -> list[WrittenAnswer]:
    if not notebook.origin.cells:  # then only what is under a question's own heading is surely new
        given = {cell.source.strip() for cell in notebook.cells if not HEADING.search(cell.source)}
    questions = written_questions(notebook)  # type: ignore[arg-type]
    answers = find_answers(questions, given, notebook.cells)

    def is_blank(question: WrittenQuestion) -> bool:
        if question.is_figure:
            return question.figure_variable in not_attempted
        answer = answers[question.name].text
        is_in_the_question = bool(question.text) and question.text not in given
        return not is_in_the_question and (not answer or answer.startswith(ELSEWHERE))

    found = [WrittenAnswer(q.name, q.points, BLANK if is_blank(q) else "") for q in questions]
    headings = HEADING.finditer("\n".join(notebook.origin.questions))
    lost = (heading for heading in headings if heading["name"] not in answers)
    return found + [WrittenAnswer(q["name"], float(q["points"]), LOST + q[0]) for q in lost]
