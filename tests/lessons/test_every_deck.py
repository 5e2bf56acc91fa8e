"""What holds for the slides of every lesson."""

import itertools
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from helpers import explore
from helpers.exercises.keys import read_keys
from helpers.locations import NOTEBOOKS
from regression_course import lessons
from regression_course.publishing.grid import named_stops
from regression_course.publishing.outputs import public_outputs
from regression_course.publishing.script import blocks_of, read_sections

SOLUTIONS = lessons.lesson_paths(Path(__file__).parents[2] / "solutions")
PERCENTAGE = re.compile(r"(\d+(?:\.\d+)?)%")
LEVELS = [5, 50, 68, 90, 95]  # chosen, and not measured


class Deck:
    def __init__(self, path):
        self.path, self.solution = path, lessons.read_notebook(path)
        self.sections = read_sections(self.solution, path.name)
        self.blocks = blocks_of(self.sections)
        self.slides = [slide for section in self.sections for slide in section.slides]
        self.outputs = public_outputs(self.solution)
        self.notes = "\n".join(slide.notes for slide in self.slides)
        typed = [slide.title for slide in self.slides] + [block.text for block in self.blocks]
        typed += [option for block in self.blocks if block.poll for option in block.poll.options]
        self.typed = "\n".join([*typed, self.notes])
        self.shown = "\n".join([self.typed, *(b.output.text for b in self.blocks if b.output)])


@pytest.fixture(scope="module", params=SOLUTIONS, ids=lambda path: path.stem)
def deck(request):
    return Deck(request.param)


def test_each_slider_comes_between_a_poll_and_its_answer(deck):
    order = [block for block in deck.blocks if block.kind in ("Poll", "Slider", "Answer")]
    assert re.fullmatch("(Poll(Slider)?Answer)+", "".join(block.kind for block in order))
    sliders = {output.code for output in deck.outputs if output.kind == "Slider"}
    assert {block.output.code for block in order if block.output} == sliders


def test_the_right_option_has_no_favourite_place():
    blocks = [block for path in SOLUTIONS for block in Deck(path).blocks]
    places = Counter(block.poll.right for block in blocks if block.kind == "Poll")
    assert len(places) == 4
    assert max(places.values()) < 0.4 * places.total()


def test_the_notes_give_the_minutes_the_cuts_and_the_pitfalls(deck):
    stated = re.search(r"\*\*Time:\*\*(.*)", deck.solution.cells[0].source)[1]
    minutes = sum(map(int, re.findall(r"\d+", stated))) * (2 if "two classes" in stated else 1)
    assert all(section.minutes for section in deck.sections)
    assert sum(section.minutes for section in deck.sections) == pytest.approx(minutes, rel=0.15)
    assert "Short of time:" in deck.notes
    assert "Pitfall:" in deck.notes


def readouts(block):
    """What a slide's slider shows at the values that the slide names, on its default data."""
    name = re.search(r"explore\.(\w+)", block.output.code)[1]
    slider = getattr(explore, name)()
    named = {key: named_stops(slider.controls, key, texts) for key, texts in block.values.items()}
    for setting in itertools.product(*named.values()):
        slider.picture(**dict(zip(named, setting, strict=True)))
        yield f"{slider.readout} {setting}"


def test_each_number_is_printed_by_the_lesson_or_shown_by_a_slider(deck, numbers):
    results = [output.text for output in deck.outputs]
    results += [text for block in deck.blocks if block.kind == "Slider" for text in readouts(block)]
    known = results + [cell.source for cell in deck.solution.cells if cell.cell_type == "code"]
    wrong = [
        option
        for block in deck.blocks
        if block.kind == "Poll"
        for place, option in enumerate(block.poll.options)
        if place != block.poll.right
    ]
    claims = "\n".join(line for line in deck.typed.splitlines() if line not in wrong)
    assert numbers.not_among(claims, numbers.values_in("\n".join(known))) == set()

    printed = "\n".join(results)
    percentages = [*map(float, PERCENTAGE.findall(printed)), *LEVELS]
    percentages += [100 * share for share in numbers.values_in(printed) if share < 1]
    claimed = map(float, PERCENTAGE.findall(claims))
    assert [value for value in claimed if not np.isclose(percentages, value, atol=0.5).any()] == []


def runs_of_words(text, length=8):
    words = re.findall(r"\w+", text.lower())
    return set(zip(*(words[start:] for start in range(length)), strict=False))


def test_no_code_or_model_answer_of_an_exercise_is_in_the_deck(deck):
    prose = [cell.source for cell in lessons.student_copy(deck.solution).cells]
    given, shown = runs_of_words("\n".join(prose)), "".join(deck.shown.split())
    for cell in deck.solution.cells:
        for answer in (block["answer"] for block in lessons.SOLUTION.finditer(cell.source)):
            assert runs_of_words(answer) & runs_of_words(deck.shown) - given == set()
            lines = ["".join(line.split()).removeprefix("return") for line in answer.splitlines()]
            assert [line for line in lines if len(line) > 15 and line in shown] == []


def test_no_value_that_an_exercise_asks_for_is_in_the_deck(deck, numbers):
    """Unless the lesson prints it elsewhere. A whole number, such as 2, cannot be recognised."""
    given = numbers.values_in("\n".join(output.text for output in deck.outputs))
    new = [float(text) for text in numbers.not_among(deck.shown, given) if "." in text]
    for key in read_keys(NOTEBOOKS / "checks" / f"{deck.path.stem}.json"):
        answers = [] if key.is_function else re.findall(r"\d+\.\d+", str(key.cases[0].expected))
        for answer in map(float, answers):
            assert not np.isclose(new, answer, rtol=0.02).any(), key.name
