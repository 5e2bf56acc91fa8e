"""What a student is, and is not, sent back."""

import json

from msgspec.structs import replace

from regression_course.gradebook import intake
from regression_course.gradebook.entries import Decision, Mark
from regression_course.gradebook.work import (
    Answer,
    Assignment,
    Exercise,
    Outcome,
    Question,
    Verdict,
)
from regression_course.pages.class_page import class_page
from regression_course.pages.feedback import as_notebook, feedback_page


def test_a_page_has_the_question_answer_rubric_and_comment(book, term):
    question = Question("why", 2, "Why square?", "SECRET", rubric=[(2, "Cause"), (-1, "Rude")])
    intake.save_assignment(book, Assignment("hw", [Exercise("fit", 8)], [question]), is_set=True)
    flags = {"other variant": "These are the numbers of CLASSMATE."}
    number = term.hand_in("A <i>", words=r"For $\chi^2$. <script>x</script>", flags=flags)
    book.save_mark(number, "why", Mark((book.rubric("hw", "why")[0].id,), comment="Well put."))
    decision = Decision(penalty_percent=10, reason="A day late.")
    book.save_decision("hw", term.student("A <i>"), number, decision)

    page = feedback_page(book, term.row("A <i>"))
    for shown in ("Why square?", "<msup>", "Cause", "Well put.", "9 / 10", "10%", "A day late."):
        assert shown in page
    for hidden in ("SECRET", "CLASSMATE", "Rude", "<script", "<i>"):
        assert hidden not in page

    book.save_policy("hw", replace(book.scheme("hw").policy, show_model_answers=True))
    assert "SECRET" in feedback_page(book, term.row("A <i>"))


def test_a_page_explains_a_wrong_id_and_promises_no_next_try(book, term):
    number = term.hand_in("A", flags={"wrong ID": "It is marked on the data of s2."})
    verdict = Verdict("fit", "wrong", 4, "not right yet.\nRight: slope. Not yet: intercept.")
    intake.save_outcome(book, number, Outcome([verdict]), {}, [], "It was graded.")
    page = feedback_page(book, term.row("A"))
    assert "It is marked on the data of s2." in page
    assert "Not right.<br>Right: slope. Not right: intercept." in page


def test_the_right_number_is_shown_only_with_the_model_answers(book, term):
    number = term.hand_in("A")
    verdict = Verdict("fit", "wrong", 0, "not right yet.", given="41.5", expected="44.75")
    verdict = replace(verdict, revealing="Drop C.")
    intake.save_outcome(book, number, Outcome([verdict]), {"why": Answer("So.")}, [])
    page = feedback_page(book, term.row("A"))
    assert "41.5" in page and "44.75" not in page and "Drop C." not in page
    assert "not marked yet: 2." in page
    book.save_policy("hw", replace(book.scheme("hw").policy, show_model_answers=True))
    book.save_mark(number, "why", Mark(points=1))
    page = feedback_page(book, term.row("A"))
    assert "44.75" in page and "Drop C." in page and "not marked yet" not in page


def test_as_a_notebook_the_page_is_one_block_of_html_with_its_maths_as_typed(book, term):
    term.hand_in("A", words="If $a<b$, then\n\n$$\\frac{a}{b}$$\n\n```\n'$5'\n\nx\n```")
    [cell] = json.loads(as_notebook(feedback_page(book, term.row("A"))))["cells"]
    text = cell["source"]
    assert r"$a\lt b$" in text and r"$$\frac{a}{b}$$" in text
    assert text.count("$") == 6 and "\n" not in text and "<math" not in text


def test_the_class_page_names_who_needs_the_lecturer(book, term):
    term.hand_in("Low <b>", points=0, late=True)
    term.student("Absent")
    page = class_page(book, book.rows("hw"), {term.row("Low <b>").key: "feedback/low.html"})
    for shown in ("Low &lt;b&gt;", '"feedback/low.html"', "Absent", "Late, with no", "to mark"):
        assert shown in page
    assert not any(tag in page for tag in ("<form", "<script", "<button"))
