"""A lecturer's path through the manual: a private folder, a release, a submission, a grade."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest
import yaml
from nbformat.v4 import new_code_cell

from regression_course import lessons

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="grading is confined on Linux only")
ANSWER = "w = y_err**-2.0; return (w @ y) / w.sum(), w.sum() ** -0.5"


@pytest.fixture(scope="module")
def private(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lecturer") / "private"
    course("new", folder, cwd=folder.parent)
    (folder / "solutions/data/exam.csv").write_text("next week's data")
    course("release", "homework_1", "--out", "homework_1.zip", cwd=folder)
    return folder


def fill_in(path, replacements):
    notebook = lessons.read_notebook(path)
    for cell in notebook.cells:
        for old, new in replacements.items():
            cell.source = cell.source.replace(old, new)
    return notebook


@pytest.fixture
def homework(private, tmp_path):
    zipfile.ZipFile(private / "homework_1.zip").extractall(tmp_path / "homework")
    return tmp_path / "homework"


def submit(homework, path):
    answers = {"raise NotImplementedError": ANSWER, lessons.WRITE_HERE: "Words."}
    notebook = fill_in(homework / "homework_1.ipynb", answers)
    lessons.write_notebook(path, notebook)


def bash(*arguments, cwd):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    subprocess.run(["bash", *arguments], cwd=cwd, env=os.environ | {"PATH": path}, check=True)


def workflow_commands(path):
    (job,) = yaml.safe_load(path.read_bytes())["jobs"].values()
    return [step["run"].split()[1:] for step in job["steps"] if "course " in step.get("run", "")]


def test_homework_holds_no_answer_and_no_other_data(homework):
    for file in filter(Path.is_file, homework.rglob("*")):
        content = file.read_bytes()
        assert b"weights.sum() ** -0.5" not in content
        assert b"next week's data" not in content
        assert "publishing/static" not in file.as_posix()
        assert file.suffix != ".ipynb" or not (b"SOLUTION" in content or b"MARKING" in content)


def test_the_students_workflow_passes_only_a_finished_notebook(course, homework):
    (command,) = workflow_commands(homework / ".github/workflows/check.yml")
    command[command.index("./*.ipynb")] = "homework_1.ipynb"
    course(*command, cwd=homework, code=1)
    submit(homework, homework / "homework_1.ipynb")
    course(*command, cwd=homework)
    assert "mean_with_error" in (homework / "results.xml").read_text("utf-8")


def test_the_bundled_package_is_whole(homework):
    code = "import helpers; print(helpers.__file__, len(helpers.load('hubble1929')))"
    said = subprocess.check_output([sys.executable, "-c", code], cwd=homework / "course-package")
    assert b"course-package" in said
    assert said.split()[-1] == b"24"


@on_linux
def test_the_grading_workflow_grades(course, private, homework):
    submit(homework, private / "submissions/student_a/anything.ipynb")
    (private / "roster.csv").write_text("name\nstudent_a\nstudent_b\n")
    (job,) = yaml.safe_load((private / ".github/workflows/grade.yml").read_bytes())["jobs"].values()
    (script,) = (step["run"] for step in job["steps"] if step.get("name") == "Grade")
    bash("-ec", script, cwd=private)
    course("merge", "grades", "--out", "at home", cwd=private)
    grades = pd.read_csv(private / "at home/grades.csv")[["student", "score", "status"]]
    assert grades.values.tolist() == [["student_a", 2, "ok"], ["student_b", 0, "missing"]]


@on_linux
def test_the_gradescope_autograder_writes_its_results(course, private, homework, tmp_path):
    course("gradescope", "homework_1", "--out", tmp_path / "autograder.zip", cwd=private)
    archive = zipfile.ZipFile(tmp_path / "autograder.zip")
    assert {"setup.sh", "run_autograder"} <= set(archive.namelist())
    assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
    archive.extractall(tmp_path / "source")
    submit(homework, tmp_path / "submission/mine.ipynb")
    (tmp_path / "results").mkdir()
    bash("source/run_autograder", cwd=tmp_path)
    results = json.loads((tmp_path / "results/results.json").read_bytes())
    assert sum(test.get("score", 0) for test in results["tests"]) == 2

    (tmp_path / "source/solutions/homework_1.ipynb").write_text("damaged")
    with pytest.raises(subprocess.CalledProcessError):
        bash("source/run_autograder", cwd=tmp_path)
    assert (
        "did not finish" in json.loads((tmp_path / "results/results.json").read_bytes())["output"]
    )


def test_a_release_never_overwrites(course, private):
    said = course("release", "homework_1", "--out", "solutions", cwd=private, code=2)
    assert "exists already" in said


PERSONAL = [
    'import pandas as pd\nfrom helpers import check, read_table\nstudent_id = "sample"',
    "### MARKING\nfrom helpers.exercises import Exercise, PersonalData\n"
    'PersonalData("lab", lambda rng: pd.DataFrame({"y": rng.normal(9, 2, 5).round(4)}))',
    'table = read_table(f"data/lab_{student_id}.csv")',
    "### BEGIN SOLUTION\nmy_mean = table.y.mean()\n### END SOLUTION",
    '### MARKING\nExercise("my_mean", my_mean, points=3, personal=True)',
    'check("my_mean", my_mean)',
]


@on_linux
def test_each_student_is_marked_on_their_own_file(course, private, tmp_path):
    solution = lessons.read_notebook(private / "solutions/homework_1.ipynb")
    solution.cells = [new_code_cell(source) for source in PERSONAL]
    lessons.write_notebook(tmp_path / "solutions/lab.ipynb", solution)
    (tmp_path / "roster.csv").write_text("Name;Student ID\nA;007\nB;s2\n")
    for out in ("first", "again"):
        course("release", "lab", "--out", out, "--roster", "roster.csv", cwd=tmp_path)
    files = {f.name: f.read_bytes() for f in tmp_path.glob("first/data/*")}
    assert files == {f.name: f.read_bytes() for f in tmp_path.glob("again/data/*")}
    assert len(set(files.values())) == 3
    assert not list(tmp_path.glob("first/**/seed.txt"))

    mean = pd.read_csv(tmp_path / "first/data/lab_007.csv").y.mean()
    for name, identity in (("A", "007"), ("B", "s2")):  # B copies A's number
        changes = {'"sample"': f'"{identity}"', "= ...": f"= {mean}"}
        copy = fill_in(tmp_path / "first/lab.ipynb", changes)
        lessons.write_notebook(tmp_path / f"class/{name}/lab.ipynb", copy)
    course("grade", "class", "--out", "grades", cwd=tmp_path)
    grades = pd.read_csv(tmp_path / "grades/grades.csv")
    assert dict(zip(grades.student, grades.score, strict=True)) == {"A": 3, "B": 0}

    for identity, is_reminded in ("sample", True), ("7", True), ("S2", False):
        copy = fill_in(tmp_path / "first/lab.ipynb", {'"sample"': f'"{identity}"'})
        lessons.write_notebook(tmp_path / "first/mine.ipynb", copy)
        said = course("check", "first/mine.ipynb", cwd=tmp_path, code=1)
        assert ("set student_id" in said) == is_reminded

    changed = fill_in(tmp_path / "solutions/lab.ipynb", {"normal(9, 2": "normal(90, 2"})
    lessons.write_notebook(tmp_path / "solutions/lab.ipynb", changed)
    said = course("release", "lab", "--out", "new", "--roster", "roster.csv", cwd=tmp_path, code=2)
    assert "now draws other data" in said
