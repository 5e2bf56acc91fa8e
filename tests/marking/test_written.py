"""Questions that a person marks, and finding their answers."""

import json
from types import SimpleNamespace

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from regression_course.lessons import WRITE_HERE, student_copy
from regression_course.running.submitted import read_cells
from regression_course.written import faults_in_questions, written_questions
from regression_course.written_answers import ELSEWHERE, MAX_WRITTEN, find_answers

HEADING = "**Your answer** (`why`, 2 points)"
CAPTION = "**Your figure** (`plot`, 1 point)"
CHECK = 'check("wire_figure", wire_figure)'
RUBRIC = "Rubric:\n- (1.5) Says why,\n  in full.\n- (.5) Unit.\n- (-0.5) Digits."


def hidden(text):
    return f"### BEGIN SOLUTION\n{text}\n### END SOLUTION"


MODEL = f"{HEADING}\n\n{hidden(f'Model.{chr(10) * 2}{RUBRIC}')}"
SOLUTION = new_notebook(
    cells=[
        *map(new_markdown_cell, ["Title", "Why?", MODEL, "End"]),
        new_code_cell("x = ..."),
        new_code_cell('wire = mine.problem("wire")'),
        new_markdown_cell("Draw it."),
        new_code_cell(
            hidden("wire_figure = draw(x)"),
            outputs=[new_output("display_data", {"image/png": "AAAA\n"})],
        ),
        new_code_cell(CHECK),
        new_markdown_cell(f"{CAPTION}\n\n{hidden('A line.')}"),
    ]
)


def answers_in(*cells, drawn=None):
    """`drawn` has the figure that each cell showed, by the cell's number."""
    cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    content = json.dumps({"cells": cells}).encode()
    given = {cell.source for cell in student_copy(SOLUTION).cells}
    outputs = [SimpleNamespace(number=n, printed="", figures=[f]) for n, f in (drawn or {}).items()]
    return find_answers(written_questions(SOLUTION), given, read_cells(content), content, outputs)


def test_a_question_comes_with_its_model_answer_and_rubric():
    why, plot = written_questions(SOLUTION)
    assert (why.text, why.model, why.problem, why.is_figure) == ("Why?", "Model.", "", False)
    assert why.rubric == ((1.5, "Says why, in full."), (0.5, "Unit."), (-0.5, "Digits."))
    assert (plot.text, plot.problem, plot.is_figure) == ("Draw it.", "wire", True)
    assert list(plot.attachments.values()) == ["data:image/png;base64,AAAA"]
    assert list(faults_in_questions(SOLUTION)) == []


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ([MODEL.replace("points", "marks")], "write this heading"),
        ([f"{HEADING}\n\nModel."], "put the model answer between"),
        ([MODEL, MODEL], "a name and a cell of its own"),
        ([MODEL.replace("1.5", "1")], "gives 1.5 points, not 2"),
        ([MODEL.replace("(-0.5)", "minus a half:")], "write the rubric line"),
    ],
)
def test_a_slip_in_a_written_question_is_named(cells, words):
    (fault,) = faults_in_questions(new_notebook(cells=list(map(new_markdown_cell, cells))))
    assert words in fault


@pytest.mark.parametrize(
    "middle",
    [
        ["Why?", f"{HEADING}\n\nBecause."],
        ["Why?", "Because."],
        ["Why?", f"{HEADING}\n\n{WRITE_HERE}", "Because."],
        ["Why?\n\nBecause.", f"{HEADING}\n\n{WRITE_HERE}"],
        [f"{HEADING}\nBecause.", f"{HEADING}\nBecause."],
    ],
)
def test_a_written_answer_is_found_wherever_it_was_typed(middle):
    assert answers_in("Title", *middle, "End", "Notes")["why"].text == "Because."


def test_code_that_follows_a_question_is_no_part_of_its_answer():
    cells = "Why?", f"{HEADING}\nBecause.", new_code_cell("# And so."), new_code_cell("x = 12")
    assert answers_in(*cells)["why"].text == "Because.\n\n````python\n# And so.\n````"


def test_an_answer_far_from_its_question_is_not_lost():
    blank = student_copy(SOLUTION).cells
    assert all(answer.blank for answer in answers_in(*blank).values())
    assert answers_in("Because.", *blank)["why"].text == f"{ELSEWHERE}\n\nBecause."


def pasted(data, name="image.png", written="image.png"):
    attachments = {name: {"image/png": data}}
    return new_markdown_cell(f"![a](attachment:{written})", attachments=attachments)


def test_each_pasted_picture_is_kept_and_a_new_one_changes_the_answer():
    colab = f"![a](data:image/png;base64,{'C' * MAX_WRITTEN * 2})"
    cells = pasted("AAAA"), pasted("BBBB"), pasted("DDDD", "a (1).png", "a%20(1).png"), colab
    answer = answers_in("Why?", *cells)["why"]
    assert [picture[-4:] for picture in answer.attachments.values()] == [c * 4 for c in "ABDC"]
    assert all(f"(attachment:{name})" in answer.text for name in answer.attachments)
    assert answers_in("Why?", pasted("EEEE"), *cells[1:])["why"].fingerprint != answer.fingerprint


def figure(data="x = 1", other="y = 2", pixels=b"first"):
    code = map(new_code_cell, [data, other, "wire_figure = draw(x)", CHECK])
    first, second, *drawing = code
    cells = first, second, "Draw it.", *drawing, f"{CAPTION}\nMy line."
    return answers_in(*cells, drawn={2: b"a sketch", 4: pixels})["plot"]


def test_a_figure_changes_only_with_the_code_that_it_depends_on():
    assert figure().figures == [b"first"]
    assert figure().text.startswith("My line.")
    assert figure(other="y = 3", pixels=b"redrawn").fingerprint == figure().fingerprint
    assert figure(data="x = 5").fingerprint != figure().fingerprint


def test_a_figure_that_was_drawn_further_up_is_found():
    cells = new_code_cell("wire_figure, ax = draw()"), "Draw it.", new_code_cell(CHECK)
    assert answers_in(*cells, drawn={1: b"png"})["plot"].figures == [b"png"]


def test_a_section_of_another_version_of_the_lesson_is_not_part_of_the_answer():
    texts = ["Why?", f"{HEADING}\n\nSo.", "## My reasons\n\nTwo.", "## Takeaways\n\nOld words."]
    content = json.dumps({"cells": list(map(new_markdown_cell, texts))}).encode()
    given = {"Why?", "A new table.\n\n## Takeaways\n\nNew words."}
    answers = find_answers(written_questions(SOLUTION), given, read_cells(content))
    assert answers["why"].text == "So.\n\n## My reasons\n\nTwo."
