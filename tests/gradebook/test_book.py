"""Marks, versions, deadlines and totals."""

from datetime import datetime

import pytest
from msgspec.structs import replace

from regression_course.errors import CourseError
from regression_course.gradebook import intake
from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.entries import (
    Choice,
    Conflict,
    Decision,
    Extension,
    Mark,
    Policy,
    TermPolicy,
)
from regression_course.gradebook.joining import same_students
from regression_course.gradebook.term import term_totals
from regression_course.gradebook.work import Place


def shown(row):
    return row.score, row.max_score, row.status


def test_a_mark_follows_its_answer_and_no_other(term, book):
    first = term.hand_in("a")
    assert shown(term.row("a")) == (8, 8, "ok")
    book.save_mark(first, "why", Mark(points=2, comment="Good"))
    term.hand_in("a", 5, "Because.\n")
    assert shown(term.row("a")) == (7, 10, "ok")
    for words in "Why not?", "":
        latest = term.hand_in("a", 5, words)
        assert shown(term.row("a")) == (5, 10, "review")
        assert term.row("a").questions["why"].earlier.comment == "Good"
    book.save_mark(latest, "why", Mark(points=0))
    assert shown(term.row("a")) == (5, 10, "ok")
    assert [(c.old, c.new) for c in book.changes()] == [(None, 8), (8, 10), (10, 7), (7, 5)]


def test_a_figure_keeps_its_mark_through_a_regrade_but_not_a_new_version(term, book):
    book.save_mark(term.hand_in("a", code="one"), "why", Mark(points=2))
    term.hand_in("a", code="read in a new way")
    assert shown(term.row("a")) == (10, 10, "ok")
    term.hand_in("a", 7, code="another")
    assert shown(term.row("a")) == (7, 10, "review")


def test_an_override_is_for_one_version_and_a_penalty_for_all(term, book):
    term.set()
    book.save_decision("hw", term.student("a"), None, Decision(override=0, penalty=1))
    assert term.row("a").is_final
    number = term.hand_in("a")
    assert shown(term.row("a")) == (7, 8, "review")
    book.save_decision("hw", term.student("a"), number, term.row("a").decision)
    assert shown(term.row("a")) == (7, 8, "ok")


def test_a_rubric_line_changes_everyone_who_has_it(term, book):
    numbers = [term.hand_in(name) for name in "abc"]
    cause, figure = book.rubric("hw", "why")
    book.save_mark(numbers[0], "why", Mark((cause.id, figure.id)))
    book.save_mark(numbers[1], "why", Mark((cause.id,), points=-0.25))
    cause = book.save_rubric_line("hw", "why", replace(cause, points=1))
    term.set()  # as a regrade does
    assert [row.score for row in book.rows("hw")] == [9.5, 8.75, 8]
    assert term.row("c").status == "unmarked"
    book.delete_rubric_line("hw", "why", figure)
    term.set()
    assert book.rubric("hw", "why") == [cause]
    assert term.row("a").score == 9


def test_two_markers_do_not_overwrite_each_other(term, book):
    one, two = term.hand_in("a"), term.hand_in("b")
    with Gradebook(book.folder) as other:
        saved = book.save_mark(one, "why", Mark(points=1))
        with pytest.raises(Conflict):
            other.save_marks([(two, "why", Mark(points=2)), (one, "why", Mark(points=2))])
        assert [row.score for row in other.rows("hw")] == [9, 8]
        other.save_mark(one, "why", replace(saved, points=2))
    assert term.row("a").score == 10


@pytest.mark.parametrize("points", [2.5, -1, float("nan")])
def test_an_impossible_mark_is_refused(term, book, points):
    with pytest.raises(CourseError):
        book.save_mark(term.hand_in("a"), "why", Mark(points=points))


def test_a_chosen_version_stays_when_another_arrives(term, book):
    first = term.hand_in("a", 6)
    term.hand_in("a", 4)
    book.choose("hw", term.student("a"), Choice(first))
    assert shown(term.row("a")) == (6, 8, "ok")
    term.hand_in("a", 8)
    assert shown(term.row("a")) == (6, 8, "review")


def test_late_penalties_and_extensions(term, book):
    for name, day in ("a", 1), ("b", 3), ("c", 3), ("d", 20):
        term.hand_in(name, time=datetime(2030, 3, day, 12))
    term.hand_in("e", late=True)
    book.save_policy("hw", Policy(datetime(2030, 3, 1, 12), 10, 50))
    book.save_extension("hw", term.student("c"), Extension(datetime(2030, 3, 2, 18), reason="Ill"))
    assert [row.score for row in book.rows("hw")] == [8, 6.4, 7.2, 4, 7.2]
    assert book.changes()[-1].reason == "Ill"


def test_a_group_is_marked_once(term, book):
    team = term.student("team", listed=False, is_group=True)
    for name in "ab":
        intake.save_place(book, "hw", term.student(name), Place(group=team))
    number = term.hand_in("team")
    book.save_mark(number, "why", Mark(points=1))
    book.save_decision("hw", term.student("b"), number, Decision(penalty=2))
    assert [(row.student.name, row.score) for row in book.rows("hw")] == [("a", 9), ("b", 7)]
    assert [total.percent for total in term_totals(book)[1]] == [90, 70]


def test_the_terms_total(term, book):
    for name, points in ("one", 8), ("two", 4), ("three", 6), ("exam", 2):
        term.hand_in("a", points, assignment=name)
    term.hand_in("b", 8, assignment="exam")
    book.save_policy("exam", Policy(weight=3, can_be_dropped=False))
    book.save_term_policy(TermPolicy(drop_lowest=1))
    book.save_extension("one", term.student("b"), Extension(excused=True))
    a, b = term_totals(book)[1]
    assert (a.percent, a.dropped) == ((100 + 75 + 3 * 25) / 5, {"two"})
    assert b.percent == (0 + 3 * 100) / 4


def test_a_stranger_turns_out_to_be_a_student(term, book):
    term.student("Émile"), term.student("Zed"), term.student("nickname", listed=False)
    book.save_mark(term.hand_in("nickname"), "why", Mark(points=2))
    assert [row.status for row in book.rows("hw")] == ["missing", "not on roster", "missing"]
    same_students(book, {term.student("nickname"): term.student("Émile")})
    assert [(r.student.name, r.score) for r in book.rows("hw")] == [("Émile", 10), ("Zed", 0)]


def test_a_file_that_is_damaged_or_newer_is_refused(book):
    book.storage.run("PRAGMA user_version = 2")
    with pytest.raises(CourseError, match="newer"):
        Gradebook(book.folder)
    book.storage.path.write_bytes(b"something else" * 100)
    with pytest.raises(CourseError, match="not a database"):
        Gradebook(book.folder)
