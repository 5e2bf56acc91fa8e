"""What holds for every lesson: its form, and that each exercise marks as it should."""

import re
from pathlib import Path

import pytest

from helpers.exercises.attempts import attempt
from helpers.exercises.keys import read_keys
from helpers.exercises.verdicts import judge
from helpers.locations import NOTEBOOKS
from regression_course import building, lessons
from regression_course.written import written_questions

SOLUTIONS = lessons.lesson_paths(Path(__file__).parents[2] / "solutions")
each_lesson = pytest.mark.parametrize("path", SOLUTIONS, ids=lambda path: path.stem)


def stored_keys(path):
    return read_keys(NOTEBOOKS / "checks" / f"{path.stem}.json")


def sources(path, kind):
    cells = lessons.read_notebook(NOTEBOOKS / path.name).cells
    return [cell.source for cell in cells if cell.cell_type == kind]


@pytest.fixture(scope="module", params=SOLUTIONS, ids=lambda path: path.stem)
def fresh(request):
    return building.run_solution(request.param)


def test_the_student_copy_has_not_drifted(fresh):
    assert list(building.drift(fresh, NOTEBOOKS)) == []


def test_the_solution_and_a_differently_written_answer_pass(fresh):
    for key in stored_keys(fresh.path):
        trials = fresh.trials[key.name]
        assert trials["alternatives"] or key.options or key.kind == "figure", key.name
        for trial in [trials["solution"], *trials["alternatives"]]:
            assert judge(key, trial).status == "right", key.name


def test_each_typical_mistake_gets_its_own_hint(fresh):
    for key in fresh.keys:
        hints = key.hints or list(key.option_hints.values())
        assert len(set(hints)) >= 2 or key.kind == "figure", key.name
        for hint, trial in zip(key.hints, fresh.trials[key.name]["mistakes"], strict=True):
            verdict = judge(key, trial)
            assert verdict.status == "known mistake", key.name
            assert verdict.message.endswith(hint)


@each_lesson
def test_each_blank_function_is_not_attempted(path):
    for key in stored_keys(path):
        blanks = [code for code in sources(path, "code") if f"def {key.name}(" in code]
        if key.points and key.is_function:
            assert blanks, key.name
        for blank in blanks:
            namespace = {}
            exec(blank, namespace)
            assert judge(key, attempt(key.question, namespace[key.name])).status == "not attempted"


@each_lesson
def test_the_lesson_has_its_sliders_exercises_and_question(path):
    code, prose = "\n".join(sources(path, "code")), "\n".join(sources(path, "markdown"))
    sliders = len(re.findall(r"^explore\.", code, re.MULTILINE))
    assert prose.count("Predict, then try") >= sliders
    assert prose.count("What you should see") >= sliders
    assert prose.count("<details>") == prose.count("</details>")
    if not path.name.startswith("00"):
        assert sliders >= 2 or path.name.startswith("15")
        assert len(stored_keys(path)) >= 4
        assert written_questions(lessons.read_notebook(path))
        assert "## Takeaways" in prose


@each_lesson
def test_links_lead_to_lessons_and_figures_have_alt_text(path):
    for target in re.findall(r"\]\(([^)#]+\.ipynb)", "\n".join(sources(path, "markdown"))):
        assert (NOTEBOOKS / target).exists()
    for cell in lessons.read_notebook(path).cells:
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                assert re.search(r'<img alt="[^"]', output.data["text/html"])


def test_every_student_copy_has_a_solution_and_no_name_is_used_twice():
    solutions = lessons.solution_paths(SOLUTIONS[0].parent)
    assert {p.name for p in NOTEBOOKS.glob("*.ipynb")} == {p.name for p in solutions}
    building.refuse_shared_names(SOLUTIONS[0].parent)
