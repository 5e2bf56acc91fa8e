"""What a student is, and is not, sent back."""

from msgspec.structs import replace

from regression_course.gradebook import intake
from regression_course.gradebook.entries import Decision, Mark
from regression_course.gradebook.work import Assignment, Exercise, Outcome, Question, Verdict
from regression_course.pages.class_page import class_page
from regression_course.pages.feedback import feedback_page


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
    assert "Not right.\nRight: slope. Not right: intercept." in page


def test_the_class_page_names_who_needs_the_lecturer(book, term):
    term.hand_in("Low <b>", points=0, late=True)
    term.student("Absent")
    page = class_page(book, book.rows("hw"), {term.row("Low <b>").key: "feedback/low.html"})
    for shown in ("Low &lt;b&gt;", '"feedback/low.html"', "Absent", "Late, with no", "to mark"):
        assert shown in page
    assert not any(tag in page for tag in ("<form", "<script", "<button"))
