"""A lecturer comes back week after week, and no mark is lost or misplaced."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from msgspec.structs import replace

from regression_course.errors import CourseError
from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.entries import Mark, RubricLine


def shown(row):
    return row["score"], row["max_score"], row["status"]


def mark_in_the_browser(course, student, points):
    with Gradebook(course.out) as book:
        [row] = [row for row in book.rows("tiny") if row.student.name == student]
        book.save_mark(row.hand_in.id, "why", replace(row.questions["why"].mark, points=points))


def test_a_changed_answer_goes_back_for_review(course):
    for student in "abcd":
        course.hand_in(student, course.answered())
    course.grade()
    course.mark({"c": {"override": "9"}} | {name: {"written_why": "2"} for name in "abd"})
    course.hand_in("a", course.answered(words="Something else."))
    course.hand_in("b", course.answered(words=""))
    course.hand_in("c", course.answered(mean=""))
    course.hand_in("d", course.answered(mean=""))
    assert [shown(row) for row in course.grade().values()] == [
        ("7", "9", "review"),
        ("7", "9", "review"),
        ("6", "9", "review, unmarked"),
        ("8", "9", "ok"),
    ]
    assert "A new version was handed in." in course.printed
    assert "d: 9 to 8" in course.printed
    course.mark({"a": {"written_why": "1"}})
    course.mark({"b": {"written_why": "0"}}, name="marks-new-rows.csv")
    assert [shown(row) for row in course.grade().values()][:2] == [
        ("8", "9", "ok"),
        ("7", "9", "ok"),
    ]


def test_going_back_to_an_answer_brings_back_its_mark(course):
    course.hand_in("a", course.answered())
    course.grade()
    mark_in_the_browser(course, "a", 2)
    old = shutil.copytree(course.inbox, course.root / "old download")
    course.hand_in("a", course.answered(words="Something else."))
    course.grade()
    assert shown(course.grade(path=old)["a"]) == ("7", "9", "review")
    course.hand_in("a", course.answered())
    assert shown(course.grade()["a"]) == ("9", "9", "ok")


def test_a_corrected_id_is_still_the_same_student(course):
    course.hand_in("a", course.answered())
    course.grade(*course.roster("name,student_id\na,1\nb,2\n"))
    assert list(course.grade(*course.roster("name,student_id\na,7\nb,2\n"))) == ["a", "b"]
    assert [row["student_id"] for row in course.table("term.csv")] == ["7", "2"]


def test_late_work_is_added_and_replaces_a_zero(course):
    roster = course.roster("name\nOne Test\nTwo Test\nThree Test\n")
    work = course.answered()
    first = course.download("submissions.zip", {"testone_1_11_a.ipynb": work})
    course.grade(*roster, path=first)
    course.mark({name: {"override": "0"} for name in ["Two Test", "Three Test"]})
    assert course.grade(path=first)["Two Test"]["status"] == "missing"
    rows = course.grade(path=course.download("late.zip", {"testtwo_LATE_2_12_a.ipynb": work}))
    assert shown(rows["Two Test"]) == ("7", "7", "review, late")
    assert [row["tiny"] for row in course.table("canvas.csv")] == ["7", "7", "0", "7"]


def test_a_second_download_changes_only_what_is_new(course):
    files = {"a_1_11_x.ipynb": course.answered(), "b_2_12_x.ipynb": course.answered()}
    files["a_1_13_y.ipynb"] = course.answered(mean="", words="Better.")
    course.grade(path=course.download("submissions.zip", files))
    course.mark({"submissions.zip/a_1_13_y.ipynb": {"written_why": "2", "use": "yes"}})
    course.grade(path=course.root / "submissions.zip")
    before = course.table("grades.csv")
    files["c_3_14_x.ipynb"] = course.answered(words="")
    course.grade(path=course.download("submissions (1).zip", files))
    assert course.table("grades.csv")[:3] == before
    assert "Graded 1," in course.printed
    assert "fit no" not in course.printed


@pytest.mark.parametrize("is_fresh", [False, True], ids=["at home", "in CI"])
@pytest.mark.parametrize(
    ("first", "second", "download"),
    [
        ("a_1_11_x.ipynb", "a_1_13_x-1.ipynb", "submissions (1).zip"),
        ("a_1_assignsubmission_file/x.ipynb",) * 2 + ("tiny_late.zip",),
        ("a/x.ipynb", "a/x.ipynb", "tiny_late.zip"),
    ],
    ids=["Canvas", "Moodle", "folders"],
)
def test_a_resubmission_counts_when_all_downloads_are_given(
    course, is_fresh, first, second, download
):
    course.inbox.mkdir()
    other = {first.replace("a", "b", 1).replace("1", "2"): course.answered()}
    course.download("inbox/tiny.zip", {first: course.answered(mean="")} | other)
    if not is_fresh:
        assert shown(course.grade()["a"]) == ("6", "7", "ok")
    course.download(f"inbox/{download}", {second: course.answered()} | other)
    for _ in range(2):
        course.grade()
        assert [shown(row) for row in course.table("grades.csv")] == [("7", "7", "ok")] * 2


@pytest.mark.parametrize("with_headings", [False, True])
def test_new_rows_can_be_filled_in_or_pasted(course, with_headings):
    course.hand_in("a", course.answered())
    course.grade()
    second = course.second_lesson()
    for student in "ab":
        course.hand_in(student, second, "second.ipynb")
    course.grade()
    course.mark(
        {name: {"written_how": "3", "penalty": "1"} for name in "ab"}, name="marks-new-rows.csv"
    )
    offered = course.page("marks-new-rows.csv").splitlines(keepends=True)
    with (course.out / "marks.csv").open("a", encoding="utf-8") as sheet:
        sheet.writelines([offered[0].lstrip("\ufeff")] * with_headings + offered[1:2])
    course.write(course.out / "marks-new-rows.csv", (offered[0] + offered[2]).encode())
    for _ in range(2):
        course.grade()
        second = [shown(row) for row in course.table("grades.csv") if row["notebook"] == "second"]
        assert second == [("3", "4", "ok")] * 2
        assert [row["written_how"] for row in course.table("marks-new-rows.csv")] == ["3"]


def test_the_sheet_and_the_browser_do_not_undo_each_other(course):
    course.hand_in("a", course.answered())
    course.grade()
    course.mark({"a": {"written_why": "1", "penalty": "1"}})
    course.grade()
    mark_in_the_browser(course, "a", 2)
    course.mark({"a": {"written_why": "1,0", "penalty": ""}}, delimiter=";")
    assert course.grade()["a"]["score"] == "9"
    (course.out / "marks.csv").unlink()
    course.grade()
    course.mark({"a": {"comment_why": "Well put."}})
    row = course.grade()["a"]
    assert row["score"] == "9"
    assert "Well put." in course.page(row["feedback"])


def test_a_sheet_alone_does_not_mark_an_answer_that_has_changed(course):
    for student in "ab":
        course.hand_in(student, course.answered())
    course.grade()
    course.mark({name: {"written_why": "2"} for name in "ab"})
    (course.out / "gradebook.sqlite").unlink()
    course.hand_in("a", course.answered(words=""))
    course.hand_in("A first", course.answered(words=""))
    rows = course.grade()
    assert (shown(rows["a"]), shown(rows["b"])) == (("7", "9", "review"), ("9", "9", "ok"))


def test_a_damaged_file_has_one_row_and_then_one_page(course):
    roster = course.roster("name\na\nb\nc\nd\n")
    for student in "ad":
        course.hand_in(student, course.answered())
    course.hand_in("b", b"{")
    course.hand_in("c", b"%PDF", "work.pdf")
    course.hand_in("d", b"{", "more.ipynb")
    course.grade(*roster)
    assert [(r["student"], r["status"]) for r in course.table("grades.csv")] == [
        *[("d", "unreadable"), ("a", "ok"), ("b", "unreadable"), ("c", "unreadable"), ("d", "ok")]
    ]
    course.hand_in("b", course.answered())
    course.hand_in("d", course.answered(mean=""), "more.ipynb")
    (course.inbox / "d/work.ipynb").unlink()
    course.grade()
    pages = sorted(page.stem for page in course.out.glob("feedback/*"))
    assert pages == ["a-tiny", "b-tiny", "c-tiny", "d-tiny"]
    assert "could not be graded" not in course.page("feedback/b-tiny.html")


def test_a_mended_solution_regrades_without_the_downloads(course):
    course.hand_in("a", course.answered())
    course.grade("--timeout", 20)
    mark_in_the_browser(course, "a", 2)
    shutil.rmtree(course.inbox)
    command = [word for word in course.arguments() if word != str(course.inbox)]
    assert "Graded 0," in course.run(*command).output
    changed = [
        c.replace("points=4", "points=5") if isinstance(c, str) else c for c in course.LESSON
    ]
    course.write(course.solutions / "tiny.ipynb", changed)
    said = course.run(*command).output
    assert "graded again because the solution changed" in said
    assert "a: 9 to 10" in said


def test_a_roster_that_comes_later_finds_the_work_and_its_marks(course):
    course.hand_in("hw_20231234", course.answered())
    course.grade()
    mark_in_the_browser(course, "hw_20231234", 1)
    rows = course.grade(*course.roster("name,student_id\nOne Test,20231234\n"))
    assert {name: shown(row) for name, row in rows.items()} == {"One Test": ("8", "9", "ok")}


def test_a_locked_file_leaves_no_other_file_out_of_date(course, monkeypatch):
    course.hand_in("a", course.answered())
    course.grade()
    course.mark({"a": {"penalty": "2"}})
    really_replace = Path.replace

    def as_on_windows(draft, path):
        if path.name == "grades.csv":
            raise PermissionError(13, "Access is denied")
        return really_replace(draft, path)

    with monkeypatch.context() as excel:
        excel.setattr(Path, "replace", as_on_windows)
        with pytest.raises(CourseError, match=r"cannot be replaced: grades\.csv\."):
            course.grade()
    assert course.table("canvas.csv")[1]["tiny"] == course.table("moodle.csv")[0]["Grade"] == "5"
    assert course.grade()["a"]["score"] == "5"


def test_grading_in_ci_and_marking_at_home(course):
    home = course.out

    def run_workflow(number):
        course.out = course.root / f"runner {number}"
        course.grade("--seed", 1, *course.roster("name\na\nb\nc\n"))
        with zipfile.ZipFile(artifact := course.root / f"graded-{number}.zip", "w") as archive:
            archive.write(course.out / "gradebook.sqlite", "graded.sqlite")
        course.out = home
        return artifact

    def merged(artifact):
        course.run("merge", artifact, "--out", home)
        return [shown(row) for row in course.table("grades.csv")]

    for student in "bc":
        course.hand_in(student, course.answered())
    merged(first := run_workflow(1))
    mark_in_the_browser(course, "b", 2)
    course.hand_in("a", course.answered())
    course.hand_in("c", course.answered(mean=""))
    second = run_workflow(2)
    mark_in_the_browser(course, "c", 1)  # while the workflow ran
    expected = [("7", "9", "unmarked"), ("9", "9", "ok"), ("7", "9", "ok")]
    assert merged(second) == merged(first) == expected


def test_a_colleagues_marks_are_merged(course):
    for student in "ab":
        course.hand_in(student, course.answered())
    course.grade()
    mark_in_the_browser(course, "a", 1)
    with Gradebook(shutil.copytree(course.out, course.root / "theirs")) as book:
        line = book.save_rubric_line("tiny", "why", RubricLine("Clear", 2))
        for row in book.rows("tiny"):
            revision = row.questions["why"].mark.revision
            book.save_mark(row.hand_in.id, "why", Mark((line.id,), revision=revision))
    said = course.run("merge", course.root / "theirs", "--out", course.out).output
    assert [row["score"] for row in course.table("grades.csv")] == ["8", "9"]
    assert "differ in theirs: 1" in said


def test_marking_imports_nothing_that_runs_a_notebook():
    code = "import sys, regression_course.grading.opening; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    running = {name.split(".")[2] for name in loaded if ".running." in name}
    assert running <= {"submitted", "messages", "planning", "names"}
    assert not {"IPython", "nbclient", "jupyter_client"} & set(loaded)
