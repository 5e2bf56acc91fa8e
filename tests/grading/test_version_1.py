"""Folders that version 1.0.0 graded. The archive holds them as it wrote them, with their inputs.

canvas: marks in every column, a repeat, a damaged file, and a mark typed in marks-new-rows.csv.
moodle: namesakes, and a sheet that was kept elsewhere with --marks.
shrunk: marked, and then run on late.zip alone, so results.json lists only one student.
"""

import csv
import zipfile
from pathlib import Path

import pytest
from msgspec.structs import replace

from regression_course.gradebook import intake
from regression_course.gradebook.work import Exercise
from regression_course.grading.opening import open_gradebook


@pytest.fixture
def old(course):
    def unpack(name):
        with zipfile.ZipFile(Path(__file__).with_name("graded_by_version_1.zip")) as archive:
            archive.extractall(course.root)
        folder = course.root / name
        course.out, course.solutions = folder / "out", folder / "solutions"
        course.inbox = folder / "submissions.zip"
        return folder

    return unpack


def scores(course, name="grades.csv"):
    columns = "score", "max_score", "written_why", "mean", "line", "override", "deducted"
    return {(r["student"], r["file"]): [r[c] for c in columns] for r in course.table(name)}


def with_the_visitors_mark(expected):
    """It was typed after the last run, and version 1 would have erased it."""
    key = "visitor", "submissions.zip/visitor_200_9_a.ipynb"
    return expected | {key: ["7.5", "9", "0.5", "1", "2", "", ""]}


def test_it_opens_for_marking_with_nothing_but_the_folder(course, old):
    old("canvas")
    before, sheet = scores(course), course.page("marks.csv")
    uploaded = {row["ID"]: row["tiny"] for row in course.table("canvas.csv")}
    for _ in range(2):
        with open_gradebook(course.out) as book:
            rows = {row.hand_in and row.hand_in.file[16:]: row for row in book.rows("tiny")}
            one = rows["testone_101_1_a.ipynb"]
            assert one.decision.comment == "Good <b>work</b>; see me"
            assert rows["testfour_104_4_first.ipynb"].decision.comment == "About the first"
            assert rows["testthree_103_3_a.ipynb"].exercises["line"].verdict.points == 1
            answer = book.answer(one.hand_in.id, "why").text
            assert answer == 'Because $x<y$ & "more".\n\nSecond line.'
            drawn = book.cells(one.hand_in.id)[0]
            assert (drawn.printed, drawn.figures[0][1:4]) == ("<drawn>\n", b"PNG")
            assert book.scheme("tiny").assignment.exercises[0].hints == ["Divide by n."]
            assert book.run_settings().seed == 1
            assert not book.changes(unseen=True)
    assert scores(course) == with_the_visitors_mark(before)
    assert {r["ID"]: r["tiny"] for r in course.table("canvas.csv")} == uploaded | {"200": "7.5"}
    assert course.page("marks.csv") == sheet
    assert scores(course, "version-1/grades.csv") == before


def test_grading_the_same_download_again_changes_nothing(course, old):
    folder = old("canvas")
    before = course.table("grades.csv"), scores(course)
    rows = course.grade("--roster", folder / "roster.csv")
    assert "Graded 6," in course.printed and "To regrade" not in course.printed
    assert scores(course) == with_the_visitors_mark(before[1])
    assert not [row for row in rows.values() if "review" in row["status"]]
    assert "see me" in course.page(rows["Test, One"]["feedback"])
    assert [r["student"] for r in course.table("changes.csv")] == ["visitor"]


def test_an_exercise_that_is_added_later_costs_nothing(course, old):
    old("canvas")
    with open_gradebook(course.out) as book:
        before = {row.key: row for row in book.rows("tiny")}
        asked = book.scheme("tiny").assignment
        doubled = [*asked.exercises, Exercise("new", sum(one.points for one in asked.exercises))]
        intake.save_assignment(book, replace(asked, exercises=doubled))
        graded = [row for row in book.rows("tiny") if row.is_graded]
    assert graded
    for row in graded:
        earned = sum(item.points for item in before[row.key].exercises.values())
        assert row.exercises["new"].points == pytest.approx(earned)


def test_work_that_has_changed_since_goes_for_review(course, old):
    old("canvas")
    course.inbox = course.root / "late"
    course.write(course.inbox / "testtwö_102_20_a.ipynb", course.answered(words="New words."))
    course.write(course.inbox / "testfour_104_21_a.ipynb", course.answered(words="Second."))
    course.write(course.inbox / "testsix_106_22_a.ipynb", course.answered(words=""))
    rows = course.grade()
    assert (rows["Test, Twö"]["written_why"], rows["Test, Twö"]["status"]) == ("", "review")
    assert (rows["Test, Six"]["score"], rows["Test, Six"]["status"]) == ("7", "review")
    assert [r["written_why"] for r in course.table("grades.csv") if "Four" in r["student"]] == [
        "1",
        "1",
    ]


def test_marks_that_were_kept_elsewhere(course, old):
    folder = old("moodle")
    before = scores(course)

    def uploaded():
        return {row["Identifier"]: row["Grade"] for row in course.table("moodle.csv")}

    grades = uploaded()
    with open_gradebook(course.out) as book:
        assert [row.decision.comment for row in book.rows("tiny")] == ["", "Late", ""]
    assert (scores(course), uploaded()) == (before, grades)
    course.grade("--roster", folder / "roster.csv", "--marks", folder / "mine.csv")
    assert (scores(course), uploaded()) == (before, grades)


def test_marks_from_before_the_last_run(course, old):
    old("shrunk")
    with open_gradebook(course.out) as book:
        assert [(r.student.name, r.score, r.decision.comment) for r in book.rows("tiny")] == [
            ("testone", 9, "Kept"),
            ("testthree", 7, ""),
            ("testtwo", 7, ""),
        ]


def test_only_the_sheet_is_left(course, old):
    """As in version 1's workflow, where the lecturer commits marks.csv and nothing else."""
    folder = old("canvas")
    before = {key: row[0] for key, row in scores(course).items()}
    sheet = (course.out / "marks.csv").read_bytes()
    course.out = folder / "fresh"
    course.write(course.out / "marks.csv", sheet)
    course.grade("--roster", folder / "roster.csv")
    assert {key: row[0] for key, row in scores(course).items()} == before
    with (course.out / "marks-new-rows.csv").open(encoding="utf-8-sig") as file:
        assert [row["student"] for row in csv.DictReader(file)] == ["visitor"]
