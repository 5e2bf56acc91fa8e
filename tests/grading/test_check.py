import json
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from helpers import check
from regression_course import lessons
from regression_course.checking.practice_run import check_notebooks
from regression_course.errors import CourseError
from regression_course.running.messages import Limits


@pytest.fixture(scope="module")
def built(module_course):
    course = module_course
    course.folder = course.root / "notebooks"
    assert course.run("build", "--solutions", course.solutions).exit_code == 0
    return course


def test_full_marks_by_spawning(built):
    cells = built.answered("import os\nos._exit(1)")
    result = built.run("check", built.write(built.folder / "any name.ipynb", cells))
    assert result.exit_code == 0
    assert "7 / 7" in result.output
    assert "Cell 4 had an error" in result.output


def test_anything_less_fails_and_is_in_the_junit_file(built):
    slip = built.answered(
        mean="def mean(x):\n    return sum(x)", line="def line(x, y):\n  raise OSError('\\0[/b]')"
    )
    no_checks = [cell for cell in built.answered(scaled="") if "check(" not in cell]
    paths = [built.folder / "tiny.ipynb", built.write(built.folder / "slip.ipynb", slip)]
    paths.append(built.write(built.folder / "no checks.ipynb", no_checks))
    paths.append(built.write(built.folder / "solution.ipynb", built.LESSON))
    result = built.run("check", *paths, "--junit", built.root / "junit.xml")
    assert result.exit_code == 1
    totals = [line.split()[1] for line in result.output.splitlines() if line.startswith("Total")]
    assert totals == ["0", "4", "3", "7"]
    suites = ElementTree.parse(built.root / "junit.xml").getroot()
    assert [(s.get("tests"), s.get("failures")) for s in suites] == [("4", n) for n in "4210"]
    assert "Divide by n." in suites[1][0][0].text


def test_written_answers_are_listed_and_a_blank_one_fails(built, shared_launcher):
    blank = built.answered(words=lessons.WRITE_HERE)
    metadata = lessons.read_notebook(built.folder / "tiny.ipynb").metadata
    works = {
        "blank": blank,
        "under the heading": built.answered(),
        "in a new cell": [*blank[:-1], ("markdown", "Because."), blank[-1]],
        "in the question": [*blank[:-3], ("markdown", f"{blank[-3][1]} Because."), *blank[-2:]],
        "other prose": [("markdown", "My name"), *blank],
    }
    paths = [built.folder / f"{name}.ipynb" for name in works]
    for path, cells in zip(paths, works.values(), strict=True):
        built.write(path, json.dumps(built.as_notebook(cells) | {"metadata": metadata}).encode())
    results = check_notebooks(paths, shared_launcher, Limits())
    assert [result.is_complete for result in results] == [False, True, True, True, False]
    result = built.run("check", paths[0])
    assert result.exit_code == 1
    assert re.search(r"why +0 / 2 +blank", result.output)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("open('mine.txt')", "FileNotFoundError"),
        ("import subprocess, sys; subprocess.run([sys.executable, '-V'])", "another program"),
        ("import socket; socket.getaddrinfo(None, 0)", "no network"),
    ],
)
def test_what_the_grader_will_refuse_fails_at_home_too(built, shared_launcher, code, words):
    (built.folder / "mine.txt").write_text("3", encoding="utf-8")
    cells = built.answered(mean=f"def mean(x):\n    {code}\n    return x.mean()")
    path = built.write(built.folder / "mine.ipynb", cells)
    (result,) = check_notebooks([path], shared_launcher, Limits())
    assert words in result.run.verdicts[0].message


def test_check_finds_its_cases_after_a_change_of_folder(built, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec("check('scaled', lambda x: 3 * x)", {"check": check, "_dh": [built.folder, tmp_path]})
    assert capsys.readouterr().out.startswith("✓")


@pytest.mark.parametrize(("content", "words"), [(b"{", "damaged"), (["1"], "none of the exerc")])
def test_a_file_that_cannot_be_checked_says_why(built, content, words):
    with pytest.raises(CourseError, match=words):
        built.run("check", built.write(built.folder / "odd.ipynb", content))


def test_checks_for_another_version_of_the_lesson_are_never_used(built, tmp_path, capsys):
    changed = ["factor = 5" if cell == "factor = 3" else cell for cell in built.LESSON]
    built.write(tmp_path / "solutions/tiny.ipynb", changed)
    assert built.run("build", "--solutions", tmp_path / "solutions").exit_code == 0
    home = tmp_path / "notebooks/tiny.ipynb"
    moved = built.write(built.folder / "homework.ipynb", home.read_bytes())
    with pytest.raises(CourseError, match="Keep the notebook beside"):
        built.run("check", moved)

    def said_in(notebook):
        exec("check('scaled', lambda x: 5 * x)", {"check": check, "__session__": str(notebook)})
        return capsys.readouterr().out

    assert "Keep the notebook beside" in said_in(moved)
    assert said_in(home).startswith("✓")
    assert said_in(built.folder / "tiny.ipynb").startswith("✗")
    assert built.run("check", tmp_path / "solutions/tiny.ipynb").exit_code == 0


def test_a_loop_is_interrupted_by_the_means_that_windows_has():
    code = """import sys
from regression_course.running import alarm
sys.platform = "win32"
try:
    alarm.Alarm().set(0.05)
    while True:
        pass
except alarm.OutOfTime:
    print("stopped")"""
    assert subprocess.check_output([sys.executable, "-c", code], timeout=120).strip() == b"stopped"


def test_checking_a_notebook_does_not_wait_for_nbformat():
    notebook = Path(__file__).parents[2] / "notebooks/02_least_squares.ipynb"
    command = [sys.executable, "-X", "importtime", "-m", "regression_course", "check", notebook]
    imports = subprocess.run(command, capture_output=True, encoding="utf-8").stderr
    assert "regression_course.checking.report" in imports and "nbformat" not in imports
