"""Work on a handout from before an exercise was added."""

import json

import pytest

from regression_course.gradebook.book import Gradebook
from regression_course.marking.desk import Desk
from regression_course.marking.saving import FORMS, Subject
from regression_course.pages.attention import to_do


def without_scaled(cells):
    """The lesson as it was: mean is worth 1, and line 2. Scaled, worth 4, came later."""
    return [cell for cell in cells if "scaled" not in cell]


@pytest.mark.parametrize("recorded", [{}, {"mean", "line"}])
def test_the_lecturer_is_told_and_can_make_up_for_it(course, recorded):
    notebook = course.as_notebook(without_scaled(course.answered(mean="mean = ...")))
    if recorded:
        course.write(course.solutions / "tiny.ipynb", without_scaled(course.LESSON))
        assert course.run("build", "--solutions", course.solutions).exit_code == 0
        built = json.loads((course.root / "notebooks/tiny.ipynb").read_bytes())
        notebook["metadata"] = built["metadata"]
        course.write(course.solutions / "tiny.ipynb", course.LESSON)
    course.hand_in("older", json.dumps(notebook).encode())
    course.hand_in("skipped", course.answered(scaled="scaled = ..."))
    rows = course.grade()
    assert (rows["older"]["score"], rows["older"]["status"]) == ("2", "older handout")
    assert "lacks scaled, worth 4 in all" in rows["older"]["notes"]
    assert "exercises which they lack: 1. To make up for that, tick" in course.printed
    assert "was not in the notebook" in course.page(rows["older"]["feedback"])

    with Gradebook(course.out) as book:
        assert to_do(book, {"tiny": book.rows("tiny")}).notices
        FORMS["policy"](Desk(book), Subject(assignment="tiny"), {"scale_older_handouts": True})
        assert not to_do(book, {"tiny": book.rows("tiny")}).notices
    rows = course.grade()
    assert (rows["older"]["score"], rows["skipped"]["score"]) == ("4.67", "3")  # 2/3 of 7
    assert "the same share" in course.page(rows["older"]["feedback"])


def test_graded_work_loses_nothing_when_the_solution_gains_an_exercise(course):
    course.write(course.solutions / "tiny.ipynb", without_scaled(course.LESSON))
    course.hand_in("early", without_scaled(course.answered()))
    row = course.grade()["early"]
    assert (row["score"], row["max_score"]) == ("3", "3")
    course.write(course.solutions / "tiny.ipynb", course.LESSON)
    row = course.grade()["early"]
    assert (row["score"], row["max_score"]) == ("7", "7")
    assert "early: 3 to 7" in course.printed or "changed grades: 1" in course.printed

    course.mark({"early": {"override": 2}})
    assert "check that it is out of 7" in course.grade()["early"]["notes"]
