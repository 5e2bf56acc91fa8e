"""Alike work is found, and short right answers are left alone."""

import json
import random

import pytest

from benchmarks.made_up_class import honest_notebook
from regression_course.gradebook import intake
from regression_course.gradebook.work import Assignment
from regression_course.marking.jobs import compare
from regression_course.marking.similarity import alike_pairs
from regression_course.running.submitted import Cell
from tests.grading.conftest import as_notebook

ODD_CODE = """def slope(xs, ys):
    top, bottom, k = 0.0, 0.0, len(xs) - 1
    while not k < 0:
        top, bottom = top + (xs[k] - sum(xs) / len(xs)) * ys[k], bottom + xs[k] * xs[k]
        k -= 1
    return float(top) / (bottom - pow(sum(xs), 2) / len(xs) + 0)"""
COMMENT = "# no idea why this needs the minus two but it makes the tick go green"
PROSE = (
    "My guess is that the thermometer sat too near the window, because the late afternoon points "
    "all wander upwards together, which no honest error bar would allow."
)


def honest_class(size=60):
    rng = random.Random(0)
    return {student: honest_notebook(rng) for student in range(size)}


def shared_text(pieces):
    return " ".join(text for text, is_shared in pieces if is_shared)


@pytest.mark.parametrize("size", [2, 12, 200])
def test_an_honest_class_raises_no_alarm(size):
    assert alike_pairs(honest_class(size), given=()) == []


@pytest.mark.parametrize(
    ("kind", "original", "copy", "seen"),
    [
        ("code", ODD_CODE, ODD_CODE.replace("top", "upper").replace("k", "i"), "while not i < 0"),
        ("comments", f"a = 1  {COMMENT}", f"{COMMENT.upper()}\nb = 2", "TICK GO GREEN"),
        ("prose", PROSE, PROSE.replace("guess", "idea"), "too near the window"),
    ],
)
def test_a_disguised_copy_is_listed_with_its_evidence(kind, original, copy, seen):
    notebooks, cell_type = honest_class(), "markdown" if kind == "prose" else "code"
    notebooks[3].append(Cell(cell_type, original))
    notebooks[40].append(Cell(cell_type, copy))
    (pair,) = alike_pairs(notebooks, given=())
    assert {pair.first, pair.second} == {3, 40}
    evidence = pair.evidence[0]
    assert evidence.kind == kind
    sides = {pair.first: evidence.first, pair.second: evidence.second}
    assert seen in shared_text(sides[40])
    assert "".join(text for text, _ in sides[3]) == original


def test_everyone_in_a_ring_is_listed():
    notebooks, ring = honest_class(200), set(range(0, 200, 25))
    for student in ring:
        notebooks[student].append(Cell("markdown", f"{PROSE} {COMMENT}"))
    pairs = alike_pairs(notebooks, given=())
    assert {pair.first for pair in pairs} | {pair.second for pair in pairs} == ring


def test_quoting_the_handout_is_no_evidence():
    notebooks = honest_class()
    for student in (3, 40):
        notebooks[student].append(Cell("markdown", f"> {PROSE}"))
    assert alike_pairs(notebooks, given={PROSE}) == []


@pytest.mark.parametrize(("worked", "pairs"), [([], 1), ([f"{COMMENT}\n{ODD_CODE}"], 0)])
def test_following_the_worked_example_is_no_evidence(book, term, worked, pairs):
    intake.save_assignment(book, Assignment("hw", worked=worked))
    for name in "AB":
        notebook = as_notebook([f"{COMMENT}\n{ODD_CODE}\nprint({name})"])
        intake.save_notebook(book, term.hand_in(name), json.dumps(notebook).encode())
    assert len(compare(book, "hw")) == pairs
