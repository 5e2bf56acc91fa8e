"""What the Progress panel and a bare `course check` say about a folder."""

import os
import shutil
from pathlib import Path

import nbformat
import pytest

from helpers.exercises.variants import pool_file
from helpers.locations import NOTEBOOKS
from regression_course.checking.progress import next_step, saved_progress
from regression_course.lessons import WRITE_HERE, read_notebook, student_copy, write_notebook

START, SQUARES, SET = "00_start_here.ipynb", "02_least_squares.ipynb", "hw03_error_bars.ipynb"
BLANK = "raise NotImplementedError  # replace this line with your code"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(NOTEBOOKS, tmp_path / "my-course")


def edit(path, text, old="", new="", printed=None):
    notebook = nbformat.read(path, 4)
    cell = next(cell for cell in notebook.cells if text in cell.source)
    cell.source = cell.source.replace(old, new)
    if printed:
        cell.outputs = [nbformat.v4.new_output("stream", text=printed)]
    saved_at = max(file.stat().st_mtime for file in path.parent.glob("*.ipynb")) + 5
    nbformat.write(notebook, path)
    os.utime(path, (saved_at, saved_at))


def states(folder, file):
    (notebook,) = (one for one in saved_progress(folder) if one.file == file)
    return {item.name: item.state for item in notebook.items}


def test_nothing_is_done_in_a_new_folder_and_a_set_follows_its_lessons(folder):
    notebooks = saved_progress(folder)
    assert {item.state for notebook in notebooks for item in notebook.items} == {"blank"}
    files = [notebook.file for notebook in notebooks]
    assert sorted(files) == sorted(path.name for path in folder.glob("*.ipynb"))
    assert files[files.index("04_weighted_fits.ipynb") + 1] == SET
    assert (next_step(notebooks).file, next_step(notebooks).item.name) == (START, "to_kelvin")


def test_an_exercise_takes_the_state_of_its_own_saved_check(folder):
    edit(folder / START, "def to_kelvin", BLANK, "return celsius + 273.15")
    assert states(folder, START)["to_kelvin"] == "unchecked"
    own_check = 'check("to_kelvin", to_kelvin)'
    edit(folder / START, own_check, printed="✗ to_kelvin: 0 of 4 cases right.\n")
    assert states(folder, START)["to_kelvin"] == "wrong"
    edit(folder / START, own_check, printed="✓ to_kelvin: all 4 cases right.\n")
    edit(folder / START, "def first_try", printed="✗ to_kelvin: 0 of 4 cases right.\n")
    assert states(folder, START)["to_kelvin"] == "done"


def test_the_next_step_is_in_the_notebook_that_was_last_worked_on(folder):
    edit(folder / START, "def to_kelvin", BLANK, "return 0")
    edit(folder / SQUARES, WRITE_HERE, WRITE_HERE, "Because it is so.")
    assert list(states(folder, SQUARES).values()).count("ready") == 1
    assert next_step(saved_progress(folder)).file == SQUARES


def problem(folder, file):
    return next(one.problem for one in saved_progress(folder) if one.file == file)


def test_an_answer_that_only_has_the_right_form_gets_no_tick(folder):
    edit(folder / SET, "bulb_trouble = ...", "...", '"none"')
    edit(folder / SET, 'check("bulb_trouble"', printed="• bulb_trouble: the form is right.\n")
    assert states(folder, SET)["bulb_trouble"] == "ready"


def test_a_handout_says_that_the_sample_earns_nothing(folder):
    (folder / pool_file(Path(SET).stem)).touch()
    assert "earns no marks" in problem(folder, SET)
    edit(folder / SET, 'student_id = "sample"', '"sample"', '"007"')
    assert problem(folder, SET) == ""


def test_a_question_is_not_forgotten_when_its_heading_is_overwritten(course, folder):
    solution = read_notebook(Path(__file__).parents[2] / "solutions" / SQUARES)
    notebook = student_copy(solution)
    cell = next(cell for cell in notebook.cells if WRITE_HERE in cell.source)
    heading, cell.source = cell.source.splitlines()[0], "Because it is so."
    write_notebook(folder / SQUARES, notebook)
    assert states(folder, SQUARES)[heading.split("`")[1]] == "blank"
    assert heading in problem(folder, SQUARES)
    assert "its heading is gone" in course("check", SQUARES, cwd=folder, code=1)


def test_a_bare_check_runs_the_answers_and_goes_past_a_damaged_file(course, folder):
    edit(folder / START, "def to_kelvin", BLANK, "return celsius + 273.15")
    edit(folder / START, "def line_through_two", BLANK, "return 0, 0")
    stale = "✓ line_through_two: all 4 cases right.\n"
    edit(folder / START, 'check("line_through_two"', printed=stale)
    (folder / SQUARES).write_text("{")
    nbformat.write(nbformat.v4.new_notebook(), folder / "Untitled.ipynb")
    said = course("check", cwd=folder)
    assert f"{START} ✓ ✗ ○ ○ 1 / 4" in said
    assert f"{SQUARES}: It is damaged" in said
    assert f"Next: line_through_two, in {START}" in said
    assert "Untitled" not in said


def test_a_bare_check_says_when_there_is_nothing_to_check(course, tmp_path):
    assert "no notebooks with exercises" in course("check", cwd=tmp_path, code=2)
