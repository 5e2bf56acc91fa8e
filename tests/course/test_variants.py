"""A problem set from release to grades, through the commands."""

import gzip
import json
import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from helpers import Variant, fit_line
from helpers.exercises import authoring
from helpers.exercises.values import key_for
from helpers.exercises.verdicts import judge
from regression_course import building, handouts, lessons
from regression_course.errors import CourseError
from regression_course.gradebook.book import Gradebook
from regression_course.marking.desk import Desk
from regression_course.marking.saving import FORMS, Subject
from regression_course.releasing.own_variants import renamed
from regression_course.variants.choosing import Personal
from regression_course.variants.wording import directions, in_words, without_giveaways

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="grading is confined on Linux only")
ROOT = Path(__file__).parents[2]
RELEASED = Path(__file__).with_name("released_15")  # written by version 1.0

EXAM = [
    'from helpers import Variant, check\nstudent_id = "sample"\nmine = Variant("exam", student_id)',
    """### MARKING
from helpers.exercises import Exercise, Problem

def draw(rng, sign):
    y = sign * rng.uniform(10, 20, 5).round(4)
    return {"data": y, "factor": rng.integers(2, 999), "sign": "up" if sign > 0 else "down"}

def total_of(facts, sign):
    return facts.factor * abs(facts.data).sum() * {"up": 1, "down": -1}[sign]

problem = Problem("sums", draw, task="Multiply by {{ factor }}.", situations=[1, -1])
exercise = Exercise("way", lambda f: f.sign, problem=problem, options=["up", "down"], points=1)
exercise.also_right(lambda seen: "up" if seen.data[0] > 0 else "down")
Exercise("total", total_of, problem=problem, follows="way", points=4, rtol=1e-6)""",
    'y = mine.problem("sums")',
    '### BEGIN SOLUTION\nway = "up"\ntotal = 0\n### END SOLUTION',
    "### BEGIN SOLUTION\ncapital = 31.4159\n### END SOLUTION",
    '### MARKING\nExercise("capital", capital, points=2)',
    'check("way", way)\ncheck("total", total)\ncheck("capital", capital)',
]


def write(path, cells):
    lessons.write_notebook(path, new_notebook(cells=[new_code_cell(cell) for cell in cells]))


def edit(source, target, changes):
    notebook = lessons.read_notebook(source)
    for cell in notebook.cells:
        for old, new in changes.items():
            cell.source = cell.source.replace(old, new)
    lessons.write_notebook(target, notebook)


def grades_in(folder):
    return pd.read_csv(folder / "grades.csv").set_index("student")


@pytest.fixture(scope="module")
def term(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("term")
    write(folder / "solutions/exam.ipynb", EXAM)
    (folder / "solutions/personal").mkdir()
    (folder / "solutions/personal/seed.txt").write_text("the class's secret")
    course("release", "exam", "--out", "exam", cwd=folder)
    course("release", "exam", "--as", "resit", "--out", "resit", "--variants", 20, cwd=folder)
    return folder


@pytest.fixture
def solved(term, monkeypatch, capsys):
    """The changes that finish a notebook, worked out from the handout alone."""

    def solve(student_id, name="exam", *, wrong_way=False):
        monkeypatch.chdir(term / name)
        y = Variant(name, student_id).problem("sums")
        factor = int(re.findall(r"Multiply by (\d+)", capsys.readouterr().out)[0])
        is_up = (y[0] > 0) != wrong_way
        return {
            '"sample"': repr(student_id),
            "way = ...": f"way = {'up' if is_up else 'down'!r}",
            "total = ...": f"total = {factor * abs(y.sum()) * (1 if is_up else -1)}",
            "capital = ...": "capital = 31.4159",
        }

    return solve


def test_the_handout_holds_no_key_no_secret_and_no_hidden_fact(term):
    for file in filter(Path.is_file, (term / "exam").rglob("*")):
        content = file.read_bytes()
        content = gzip.decompress(content) if file.suffix == ".gz" else content
        assert b"the class's secret" not in content
        if "course-package" not in file.parts:
            assert b"31.4" not in content
        if file.parent == term / "exam/data":
            assert not re.search(rb"up|down|sign|expected", content)


def test_each_student_is_marked_on_the_variant_of_their_own_id(course, term, solved, tmp_path):
    work = {
        "honest": ("exam", solved(" S1")),
        "number": ("exam", solved(42)),
        "follows": ("exam", solved("s3", wrong_way=True)),
        "forgot": ("exam", solved("s4") | {'"sample"': '"sample"'}),
        "copier": ("exam", solved("s1") | {'"sample"': '"s5"', "way = ...": "way = None"}),
        "borrower": ("exam", solved("s1") | {"way = ...": "way = None"}),
        "sampler": ("exam", solved("sample")),
        "unlisted": ("exam", solved("sample")),
        "resitter": ("resit", solved("s8", "resit")),
    }
    for student, (name, changes) in work.items():
        edit(term / name / f"{name}.ipynb", tmp_path / f"class/{student}/work.ipynb", changes)
    ids = "honest,s1 number,0042 follows,s3 forgot,s4 copier,s5 borrower,s6 sampler,s7 resitter,s8"
    (tmp_path / "roster.csv").write_text("\n".join(["name,student_id", *ids.split()]))
    options = "--roster", "roster.csv", "--out", "grades", "--solutions", term / "solutions"
    course("grade", "class", *options, cwd=tmp_path)

    grades = grades_in(tmp_path / "grades").query("status != 'missing'")
    assert grades.score.to_dict() == {
        **dict.fromkeys(["honest", "number", "forgot", "resitter"], 7),
        "follows": 0 + 2 + 2,
        **dict.fromkeys(["copier", "borrower", "sampler", "unlisted"], 2),  # only the fixed answer
    }
    assert grades.notebook["resitter"] == "resit"
    assert set(grades.status[["honest", "number", "forgot", "follows", "resitter"]]) == {"ok"}
    assert "total is right for the variant of s1" in grades.notes["copier"]
    assert "wrong ID, classmate's ID" in grades.status["borrower"]
    assert "unknown ID" in grades.status["unlisted"]
    followed = (tmp_path / "grades" / grades.feedback["follows"]).read_text("utf-8")
    assert "earns half." in followed and not re.search("too (high|low)", followed)
    assert "sample ID" in grades.status["sampler"]
    page = (tmp_path / "grades" / grades.feedback["sampler"]).read_text("utf-8")
    assert "It is marked on the data of &#39;s7&#39;. Answers to the sample" in page


def test_the_lecturer_can_mark_on_a_mistyped_id(course, term, solved, tmp_path):
    changes = solved("s21")
    edit(term / "exam/exam.ipynb", tmp_path / "class/typist/work.ipynb", changes)
    (tmp_path / "roster.csv").write_text("name,student_id\ntypist,s12")

    def score_after(*command):
        course(*command, "--out", "grades", cwd=tmp_path)
        return grades_in(tmp_path / "grades").score["typist"]

    def choose(stated):
        with Gradebook(tmp_path / "grades") as book:
            FORMS["data-id"](Desk(book), Subject(hand_in=1), {"stated": str(stated)})
            return book.rows("exam")[0]

    grade = "grade", "class", "--roster", "roster.csv", "--solutions", term / "solutions"
    strict = score_after(*grade)
    assert strict < 7
    assert choose(True).score == choose(True).score == 7
    course(*grade, "--out", "in CI", cwd=tmp_path)
    assert score_after("merge", "in CI") == score_after(*grade, "--seed", 2) == 7

    row = choose(False)
    assert row.score == strict
    totals = changes["total = ..."], solved("s12")["total = ..."]
    given, right = (float(line.split()[-1]) for line in totals)
    verdict = row.exercises["total"].verdict
    assert (verdict.given, verdict.expected) == (f"{given:.5g}", f"{right:.5g}")
    assert verdict.message.endswith("too high." if given > right else "too low.")


def test_a_wrong_number_is_told_which_way_it_is_off(monkeypatch):
    monkeypatch.setattr(authoring, "DEFINED", {})
    exercise = authoring.Exercise("fit", (10.0, [1.0, 2.0, 3.0]), parts=["slope", "misses"])
    key = key_for(exercise, {})
    assert directions(key, [9.8, [1.0, 7.0, 0.0]]) == [
        "Your “slope” is a little too low.",
        "In your “misses”, the first wrong number, 7, is too high.",
    ]
    assert directions(key, [float("nan"), [1.0, 2.0, 3.0]]) == directions(key, "text") == []


def test_feedback_does_not_name_the_wrong_options_in_a_list(monkeypatch):
    monkeypatch.setattr(authoring, "DEFINED", {})
    options = {"A": "Look at A.", "B": "", "C": "Look at C."}
    key = key_for(authoring.Exercise("which", ["B"], options=options, points=1), {})
    assert without_giveaways(key, judge(key, {"results": [["A", "B", "C"]]})) == (
        "not right yet.\nNot all of these belong.",
        "Look at A.\nLook at C.",
    )


def test_feedback_does_not_say_how_to_get_the_right_number_from_the_wrong_one(monkeypatch):
    monkeypatch.setattr(authoring, "DEFINED", {})
    key = replace(key_for(authoring.Exercise("share", 0.37, points=1), {}), problem="own")
    message, held_back = without_giveaways(key, judge(key, {"results": [37.0]}))
    assert message == "not right yet."
    assert "multiplied by 100" in held_back


def test_a_choice_is_shown_as_the_author_spelt_it(monkeypatch):
    monkeypatch.setattr(authoring, "DEFINED", {})
    key = key_for(authoring.Exercise("which", ["b"], options=["A", "B"]), {})
    assert in_words(key, key.cases[0].expected) == "B"
    assert judge(key, {"results": [[" b"]]}).status == "right"
    assert "['A', 'B']" in judge(key, {"results": [["z"]]}).message


def test_course_check_passes_any_well_formed_answer_on_ones_own_variant(course, term, solved):
    edit(term / "exam/exam.ipynb", term / "exam/mine.ipynb", solved("s1", wrong_way=True))
    assert "Total ? / 7" in course("check", "mine.ipynb", cwd=term / "exam")


def test_a_later_release_keeps_the_variants_and_a_mended_key_is_used(term, tmp_path):
    """Another stream of random numbers stands in for an upgrade of NumPy."""
    solution = shutil.copytree(term / "solutions", tmp_path / "solutions") / "exam.ipynb"
    code = 'student_id = "s1"\nVariant("exam", student_id)'
    before = Personal(solution).choose(code, "")
    edit(solution, solution, {"    y = sign": "    rng.random()\n    y = sign"})
    files = handouts.homework([solution], ["a", "late", "joiner"])
    for name in "data/exam_variants.json.gz", "data/exam_sample.json", "checks/exam.json":
        assert files[name] == (term / "exam" / name).read_bytes()

    edit(solution, solution, {"return facts.factor": "return 2 * facts.factor"})
    after = Personal(solution).choose(code, "")
    assert after.files == before.files
    assert after.keys["total"].cases[0].expected == 2 * before.keys["total"].cases[0].expected


def test_lost_or_damaged_variants_are_named(term, tmp_path):
    solution = shutil.copytree(term / "solutions", tmp_path / "solutions") / "exam.ipynb"
    store = tmp_path / "solutions/personal/exam.json.gz"
    store.write_bytes(store.read_bytes()[:100])
    with pytest.raises(CourseError, match=r"exam\.json\.gz is damaged"):
        Personal(solution).choose('student_id = "s1"', "")
    store.unlink()
    chosen = Personal(solution).choose('student_id = "s1"', "s1")
    assert chosen.earns_nothing and "exam.json.gz is missing" in chosen.note


def test_a_resit_never_overwrites_another_set(term, tmp_path):
    solution = shutil.copytree(term / "solutions", tmp_path / "solutions") / "exam.ipynb"
    edit(solution, solution, {"Multiply": "Scale"})
    with pytest.raises(CourseError, match="exists already"):
        renamed(solution, "resit")


def test_a_personal_key_that_any_student_could_copy_stays_out(tmp_path):
    cells = [
        'import pandas as pd\nfrom helpers import check\nstudent_id = "sample"',
        "### MARKING\nfrom helpers.exercises import Exercise, PersonalData\n"
        'PersonalData("lab", lambda rng: pd.DataFrame({"y": rng.normal(9, 2, 5)}))',
        '### BEGIN SOLUTION\nwhich, g = "b", 9.81\n'
        'mean = pd.read_csv(f"data/lab_{student_id}.csv").y.mean()\n### END SOLUTION',
        "### MARKING\n"
        + "\n".join(
            f'Exercise("{n}", {n}, points=1, personal=True)' for n in ("which", "g", "mean")
        ),
        'check("which", which), check("g", g), check("mean", mean)',
    ]
    write(tmp_path / "lab.ipynb", cells)
    for ids, sealed in ([], [True, True, True]), (["s1"], [True, True, False]):
        checks = handouts.homework([tmp_path / "lab.ipynb"], ids)["checks/lab.json"]
        assert [key.get("sealed", False) for key in json.loads(checks)["exercises"]] == sealed
        assert b'"b"' not in checks and b"9.81" not in checks


def test_lesson_15_is_graded_as_version_1_released_it_and_as_it_is_now(course, tmp_path):
    name = "15_your_own_data.ipynb"
    shutil.copytree(ROOT / "solutions/data", tmp_path / "solutions/data")
    shutil.copytree(RELEASED / "students", tmp_path / "solutions/personal")
    shutil.copy(ROOT / "solutions" / name, tmp_path / "solutions")
    (tmp_path / "roster.csv").write_text("name,student_id\nold,007\ncopier,S2\nnew,s3\n")
    course("release", "15", "--roster", "roster.csv", "--out", "handout", cwd=tmp_path)
    assert not [f for f in (tmp_path / "handout/data").iterdir() if re.search("007|S2", f.name)]

    table = pd.read_csv(RELEASED / "students/007/project.csv").query("resistance_ohm > 0")
    x, y, error = table.to_numpy().T
    fit = fit_line(x, y, y_err=error)
    working = (
        "x, y, e = read_table(project_file, missing=[-999]).dropna().to_numpy().T\n"
        "wire_slope = fit_line(x, y, y_err=e).slope, fit_line(x, y, y_err=e).slope_err"
    )
    for student, blank, student_id, answer in [
        ("old", RELEASED / "handout.json", "007", working),
        ("copier", RELEASED / "handout.json", "S2", f"wire_slope = {fit.slope}, {fit.slope_err}"),
        ("new", tmp_path / "handout" / name, "s3", working),
    ]:
        changes = {'= "sample"': f'= "{student_id}"', "wire_slope = ...": answer}
        edit(blank, tmp_path / "class" / student / name, changes)
    course("grade", "class", "--roster", "roster.csv", "--out", "grades", cwd=tmp_path)
    assert grades_in(tmp_path / "grades").score.to_dict() == {"old": 4, "copier": 0, "new": 4}


def test_a_change_that_the_released_variants_cannot_follow_is_refused(term, tmp_path):
    solution = shutil.copytree(term / "solutions", tmp_path / "solutions") / "exam.ipynb"
    edit(solution, solution, {"factor": "multiplier"})
    with pytest.raises(CourseError, match="no longer fits the variants of sums"):
        handouts.homework([solution], [])


def test_a_route_that_fails_on_the_sample_stops_the_build(tmp_path):
    marking = EXAM[1].rpartition("\n")[0].replace("seen.data[0] > 0", "seen.data[0] < 0")
    answer = '### BEGIN SOLUTION\nway = "up"\n### END SOLUTION'
    write(tmp_path / "exam.ipynb", [EXAM[0], marking, EXAM[2], answer, 'check("way", way)'])
    with pytest.raises(CourseError, match="also_right fails on the sample"):
        building.build(tmp_path / "exam.ipynb", tmp_path / "out", variants=4)
