import json
import shutil
from pathlib import Path

import pytest

from regression_course import building, lessons
from regression_course.errors import CourseError

EXAMPLE = Path(__file__).parents[2] / "solutions/template/homework_1.ipynb"


def write_solution(folder, old="", new=""):
    notebook = lessons.read_notebook(EXAMPLE)
    assert old in lessons.code_of(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = cell.source.replace(old, new)
    lessons.write_notebook(folder / "solutions/hw.ipynb", notebook)
    return folder / "solutions/hw.ipynb"


@pytest.fixture(scope="module")
def built_once(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    write_solution(folder)
    course("build", cwd=folder)
    return folder


@pytest.fixture
def built(built_once, tmp_path):
    return shutil.copytree(built_once, tmp_path / "copy")


def test_the_solution_gets_outputs_and_the_checks_hold_no_code(built):
    assert "all 4 cases right" in (built / "solutions/hw.ipynb").read_text("utf-8")
    for file in ("notebooks/hw.ipynb", "notebooks/checks/hw.json"):
        assert "weights.sum()" not in (built / file).read_text("utf-8")


@pytest.mark.parametrize(("factor", "code"), [(1 + 1e-13, 0), (1.01, 1)])
def test_drift_is_reported_but_rounding_is_not(course, built, factor, code):
    file = built / "notebooks/checks/hw.json"
    stored = json.loads(file.read_bytes())
    stored["exercises"][0]["cases"][0]["expected"][0] *= factor
    file.write_text(json.dumps(stored))
    course("build", "--check", cwd=built, code=code)


def test_a_changed_solution_is_drift_and_check_writes_nothing(course, built):
    before = (built / "notebooks/hw.ipynb").read_bytes()
    write_solution(built, "Return (mean, error).", "Return both.")
    assert "hw.ipynb differs" in course("build", "--check", cwd=built, code=1)
    assert (built / "notebooks/hw.ipynb").read_bytes() == before


def test_an_edited_student_copy_is_not_overwritten(course, built):
    copy = built / "notebooks/hw.ipynb"
    copy.write_bytes(copy.read_bytes().replace(b"raise NotImplementedError", b"return 'mine'"))
    assert "has been edited" in course("build", cwd=built, code=2)
    assert b"'mine'" in copy.read_bytes()


def test_building_over_the_solutions_is_refused(course, built):
    assert "answers would be lost" in course("build", "--out", "solutions", cwd=built, code=2)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("np.sqrt(y_err))", "y_err)", "same results as the right answer"),
        ("np.sqrt(variance)]", "variance]", "a right answer fails"),
        ('"numpy.average"', '"np.average"', "does not exist"),
        ("rng.uniform(0.1, 1, n)", "np.linspace(0.1, 1, 5)", "hard-coded"),
        ("### END SOLUTION", '### END SOLUTION\ncheck("mean_with_error", 1)', "above its check"),
        ('    "mean_with_error",', "    mean_with_error.__name__,", "write out its name"),
        ("SOLUTION", "", "would hold an answer"),
        ('check("mean_with_error", mean_with_error)', "1 / 0", "cell 6: ZeroDivisionError"),
        ('check("mean_with_error", mean_with_error)', "", "add a cell"),
    ],
)
def test_an_unfair_or_broken_exercise_is_refused(tmp_path, old, new, words):
    with pytest.raises(CourseError, match=words):
        building.build(write_solution(tmp_path, old, new), tmp_path / "notebooks")
    assert not (tmp_path / "notebooks").exists()


def test_a_cell_that_needs_the_answer_is_refused(tmp_path):
    solution = write_solution(
        tmp_path, 'check("', 'mean_with_error(np.ones(2), np.ones(2))\ncheck("'
    )
    with pytest.raises(CourseError, match="nothing filled in"):
        building.build(solution, tmp_path / "notebooks")
