"""The roster, the marks sheet, and the files for Canvas, Moodle and Gradescope."""

import csv
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regression_course.errors import CourseError
from regression_course.grading.spreadsheets import as_csv

CANVAS_GRADEBOOK = """Student,ID,SIS User ID,SIS Login ID,Section,Homework (12)
,,,,,Manual Posting
    Points Possible,,,,,7.00
"Étudiante, O'Test",101.0,007,eo,A,
"Absent, Test",102,008,at,A,
"""
MOODLE_WORKSHEET = """Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade)
Participant 11,Same Name,one@example.org,Submitted for grading - 2 hours late,,100.00,-
Participant 12,Same Name,two@example.org,Submitted for grading,,100.00,-
"""  # noqa: E501


def test_canvas_round_trip(course):
    course.write(course.inbox / "étudianteotest_LATE_101_5_a.ipynb", course.answered(mean=""))
    course.write(course.inbox / "stranger_103_6_a.ipynb", course.answered())
    rows = course.grade(*course.roster(CANVAS_GRADEBOOK, "cp1252"))
    assert {name: row["status"] for name, row in rows.items()} == {
        "Absent, Test": "missing",
        "Étudiante, O'Test": "late",
        "stranger": "not on roster",
    }
    assert course.page("canvas.csv").splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,tiny",
        "Points Possible,,,,,7",
        '"Étudiante, O\'Test",101,007,,,6',
        "stranger,103,,,,7",
    ]


def test_moodle_round_trip_with_namesakes(course):
    course.hand_in("Same Name_11_assignsubmission_file", course.answered())
    course.hand_in("Same Name_12_assignsubmission_file", course.answered(scaled=""))
    rows = course.grade(*course.roster(MOODLE_WORKSHEET))
    assert [rows[f"Same Name ({n})"]["status"] for n in (11, 12)] == ["late", "ok"]
    uploaded = course.table("moodle.csv")
    assert [(r["Identifier"], r["Grade"]) for r in uploaded] == [
        ("Participant 11", "100"),
        ("Participant 12", "42.86"),
    ]


def test_a_stray_notebook_changes_nobody_elses_result(course):
    other = [c.replace("mean", "sum") if isinstance(c, str) else c for c in course.LESSON[:7]]
    course.write(course.solutions / "other.ipynb", other)
    course.hand_in("Same Name_11_assignsubmission_file", course.answered())
    course.hand_in("Same Name_12_assignsubmission_file", course.answered())
    course.hand_in("Same Name_12_assignsubmission_file", other, "stray.ipynb")
    course.grade(*course.roster(MOODLE_WORKSHEET))
    assert [row["notebook"] for row in course.table("grades.csv")] == ["other", "tiny", "tiny"]
    assert [row["Grade"] for row in course.table("moodle.csv")] == ["100", "100"]
    assert "Few handed in other" in course.printed


def test_a_plain_roster_fits_by_id_or_by_name_in_any_order(course):
    for folder in "007", "otest_etudiante_tiny", "Twin Test":
        course.hand_in(folder, course.answered())
    people = "Name;Student ID\nOne Test;007\nÉtudiante OTest;8\nTwin Test;9\nTwin Test;10\n"
    rows = course.grade(*course.roster(people))
    assert {name: row["status"] for name, row in rows.items()} == {
        "One Test": "ok",
        "Étudiante OTest": "ok",
        "Twin Test (no ID)": "not on roster",
        "Twin Test (9)": "missing",
        "Twin Test (10)": "missing",
    }


@pytest.mark.parametrize(("encoding", "delimiter"), [("cp1252", ";"), ("utf-16", "\t")])
def test_marks_merge_and_the_sheet_is_never_rewritten(course, encoding, delimiter):
    for student in "学生", "b", "c", "=d":
        course.hand_in(student, course.answered(mean=""))
    assert course.grade()["b"]["max_score"] == "7"
    changes = {
        "学生": {"written_why": "1,5", "penalty": "2", "comment": "<b>Good"},
        "b": {"written_why": "2", "penalty_percent": "25%", "override_mean": "1"},
        "c": {"override": "3"},
    }
    course.mark(changes, encoding, delimiter)
    saved = (course.out / "marks.csv").read_bytes()
    course.hand_in("newcomer", course.answered(words=""))
    rows = course.grade("--seed", 5)
    assert {
        name: (row["score"], row["max_score"], row["status"]) for name, row in rows.items()
    } == {
        "学生": ("5.5", "9", "ok"),
        "b": ("6.75", "9", "ok"),
        "c": ("3", "9", "ok"),
        "'=d": ("6", "9", "unmarked"),
        "newcomer": ("7", "9", "ok"),
    }
    assert (course.out / "marks.csv").read_bytes() == saved
    assert [row["student"] for row in course.table("marks-new-rows.csv")] == ["newcomer"]
    assert "&lt;b&gt;Good" in course.page(rows["学生"]["feedback"])


def test_a_sheet_saved_as_a_workbook_is_found(course):
    course.hand_in("a", course.answered())
    course.grade()
    book = openpyxl.Workbook()
    for line in ["student", "notebook", "written_why"], ["a", "tiny", 0.5], ["gone", "tiny", 1]:
        book.active.append(line)
    book.save(course.out / "marks.xlsx")
    assert course.grade()["a"]["score"] == "7.5"
    assert "marks for 'gone'" in course.printed
    course.mark({"a": {"penalty": "1"}})
    with pytest.raises(CourseError, match=r"marks\.xlsx and marks\.csv"):
        course.grade()


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ({"written_why": "3"}, "more than the 2 possible"),
        ({"penalty": "-1"}, "a, penalty: '-1' is not a number"),
        ({"penalty_percent": "0.1"}, "write 10"),
        ({"written_how": "1"}, "no question of that name"),
    ],
)
def test_a_bad_mark_is_refused(course, entry, words):
    course.hand_in("a", course.answered())
    course.grade()
    course.mark({"a": entry})
    with pytest.raises(CourseError, match=words):
        course.grade()


def test_a_repeat_waits_for_the_lecturer(course):
    course.hand_in("a", course.answered(), "first.ipynb")
    course.hand_in("a", course.answered(line=""), "second.ipynb")
    course.grade()
    rows = course.table("grades.csv")
    assert [(row["score"], row["status"]) for row in rows] == [("7", "repeated"), ("5", "repeated")]
    assert len({row["feedback"] for row in rows}) == 2
    assert course.table("canvas.csv")[1:] == course.table("moodle.csv") == []
    course.mark({"inbox/a/second.ipynb": {"use": "yes"}})
    course.grade()
    assert course.table("canvas.csv")[1]["tiny"] == course.table("moodle.csv")[0]["Grade"] == "5"


def test_gradescope(course):
    course.hand_in("any folder", course.answered(mean="def mean(x):\n    return sum(x)"))
    course.grade("--gradescope", course.out / "gradescope.json")
    result = json.loads(course.page("gradescope.json"))
    assert (result["score"], result["output_format"]) == (6, "text")
    assert [(t["score"], t["max_score"], t["status"]) for t in result["tests"]] == [
        (0, 1, "failed"),
        (2, 2, "passed"),
        (4, 4, "passed"),
    ]
    assert "Divide by n." in result["tests"][0]["output"]


def test_gradescope_hides_what_a_student_could_find_by_trying(course):
    marking = '### MARKING\nExercise("which", "b", points=1, personal=True)'
    extra = ["### BEGIN SOLUTION\nwhich = 'b'\n### END SOLUTION", marking, 'check("which", which)']
    course.write(course.solutions / "tiny.ipynb", [*course.LESSON, *extra])
    course.hand_in("a", [*course.answered(), "which = 'b'"])
    course.grade("--gradescope", course.out / "gradescope.json")
    tests = json.loads(course.page("gradescope.json"))["tests"]
    assert [test["visibility"] for test in tests] == ["visible"] * 3 + ["after_published"]


def test_no_notebook_at_all(course):
    course.write(course.inbox / "essay.pdf", b"%PDF")
    with pytest.raises(CourseError, match="no notebooks"):
        course.grade()
    course.grade("--gradescope", course.out / "gradescope.json")
    assert json.loads(course.page("gradescope.json"))["score"] == 0


@given(st.text("=+-@;,\t\r\n \"'a1"))
def test_text_never_becomes_a_formula(text):
    lines = as_csv([["name", text]]).decode().splitlines()
    for delimiter in ",;":
        for cell in next(csv.reader(lines, delimiter=delimiter)):
            assert cell == "-" or not cell.strip().startswith(tuple("=+-@"))
