"""Whose notebook is it? The names follow Canvas's ContentZipper and Moodle's mod_assign."""

import io
import sys
import zipfile

import pytest

from regression_course.grading import unpacking
from regression_course.grading.assignments import lesson_signs
from regression_course.grading.collecting import collect


def zipped(files, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


@pytest.fixture
def work(course):
    return course.text(course.answered()).encode()


@pytest.fixture
def gather(course, tmp_path_factory):
    def gather(files, *given):
        for name, content in files.items():
            course.write(course.inbox / name, content)
        paths = [course.inbox / name for name in given or [""]]
        return collect(paths, lesson_signs(course.solutions), tmp_path_factory.mktemp("spool"))

    return gather


@pytest.mark.parametrize(
    ("name", "student", "late"),
    [
        ("testone_101_9001_tiny.ipynb", ("testone", "101"), False),
        ("étudianteo_LATE_7_12_hw_2_3_x-1.ipynb", ("étudianteo", "7"), True),
        ("LATE_anon_aB3xZ_12_tiny.ipynb", ("anon_aB3xZ", ""), True),
        ("परीक्षाएक_8_12_a.ipynb", ("परीक्षाएक", "8"), False),
        ("ทดสอบหนึ่ง_8_12_a.ipynb", ("ทดสอบหนึ่ง", "8"), False),
        ("اِخْتِبَار_8_12_a.ipynb", ("اِخْتِبَار", "8"), False),
        ("group_1_4711_9001_a.ipynb", ("group_1", "4711"), False),
        ("lab_2_LATE_4711_9001_a.ipynb", ("lab_2", "4711"), True),
        ("testone_4711_9001_02_least_squares.ipynb", ("testone", "4711"), False),
        ("Participant_55_assignsubmission_file/a.ipynb", ("Participant 55", "55"), False),
        ("Default group_assignsubmission_file/a.ipynb", ("Default group", ""), False),
        ("O'Test, É_55_assignsubmission_file/a.ipynb", ("O'Test, É", "55"), False),
        ("A B_55_assignsubmission_file_/x_1_2_y.ipynb", ("A B", "55"), False),
        ("A B_55_assignsubmission_file_a.ipynb", ("A B", "55"), False),
        ("class/one/deep/down/renamed.txt", ("one", ""), False),
        ("class/E\u0301/a.IPYNB", ("É", ""), False),
    ],
)
def test_names_in_a_download(gather, work, name, student, late):
    [found] = gather({"all.zip": zipped({name: work, "__MACOSX/._a.ipynb": b"?"})}, "all.zip")
    sender = found.sender
    assert (sender.name, sender.canvas_id or sender.moodle_id) == student
    assert (sender.late, found.lessons) == (late, ("tiny",))


@pytest.mark.parametrize(
    ("names", "given"),
    [
        (["a/x.ipynb", "b/more/y.ipynb"], []),
        (["a.ipynb", "b.ipynb"], []),
        (["a.ipynb", "b.ipynb"], ["a.ipynb", "b.ipynb", "a.ipynb"]),
        (["a/x.ipynb", "b/x.ipynb"], ["a", "b"]),
        (["a/x.ipynb", "b/x.ipynb"], ["a/x.ipynb", "b/x.ipynb"]),
        (["a/tiny.ipynb", "b.ipynb"], ["a/tiny.ipynb", "b.ipynb"]),
        (["a/x.ipynb", "a/.ipynb_checkpoints/x.ipynb", "b/x.ipynb"], []),
        (["a/x.ipynb", "a/course-package/helpers/notebooks/tiny.ipynb", "b/x.ipynb"], []),
        (["download/a_1_2_x.ipynb", "download/b_3_4_x.ipynb"], []),
        (["submissions (1)/a_1_2_x.ipynb", "tiny/b.ipynb"], []),
        (["tiny/a/x.ipynb", "tiny/b/x.ipynb"], []),
        (["a/b_1_2_x.ipynb", "b/a_1_assignsubmission_file_x.ipynb"], []),
    ],
)
def test_names_from_folders(gather, work, names, given):
    found = gather(dict.fromkeys(names, work), *given)
    assert [one.sender.name for one in found] == ["a", "b"]


@pytest.mark.parametrize("start", ["homework_1", "Homework_1", "blatt_1"])
def test_students_own_names_are_not_taken_for_canvass(gather, work, start):
    names = [f"{start}_20231234_A", f"{start}_20235678_B"]
    found = gather({f"{name}.ipynb": work for name in names})
    assert [(one.sender.name, one.sender.canvas_id) for one in found] == [(n, "") for n in names]


def test_work_in_another_format_gets_an_entry(gather, work):
    files = {"a.ipynb": work, "a.html": b"", "b.py": b"", "c.html": b"", "data/lab.csv": b""}
    found = gather(files | {"README.md": b""})
    assert {one.sender.name: one.problem for one in found} == {
        "a": "",
        "b": "b.py is not a notebook.",
        "c": "c.html is not a notebook.",
    }


@pytest.mark.parametrize("given", [[], ["a.zip", "b.zip"]])
def test_a_zip_from_each_student(gather, work, given):
    theirs = zipped({"homework/my work.ipynb": work, "homework/checks/tiny.json": "{}"})
    found = gather({"a.zip": theirs, "b.zip": theirs}, *given)
    assert [one.sender.name for one in found] == ["a", "b"]


def test_a_zip_inside_a_download_and_a_student_with_no_notebook(gather, work):
    inner = zipped({"other_2_3_x.ipynb": work})
    files = {"a_1_5_hw.zip": inner, "b_2_6_hw.pdf": b"%PDF", "c_3_7_hw.zip": b"broken"}
    found = gather({"all.zip": zipped(files)}, "all.zip")
    assert {one.sender.name: one.problem[:13] for one in found} == {
        "a": "",
        "b": "b_2_6_hw.pdf ",
        "c": "It is damaged",
    }


def test_utf8_names_that_are_not_flagged(gather, work):
    archive = zipped({"XX_1_2_a.ipynb": work}).replace(b"XX_1", "é_1".encode())
    assert gather({"all.zip": archive}, "all.zip")[0].sender.name == "é"


def test_an_archive_writes_nothing(course, gather, work):
    names = ["../escaped.ipynb", f"{course.root.as_posix()}/absolute.ipynb"]
    gather({"all.zip": zipped(dict.fromkeys(names, work))}, "all.zip")
    assert [path.name for path in course.root.rglob("*.ipynb")] == ["tiny.ipynb"]


def test_size_limits_cost_only_the_one_student(gather, work, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_NOTEBOOK", 2**20)
    monkeypatch.setattr(unpacking, "ARCHIVE_LIMITS", [(100, 2**30), (2, 2**20)])
    files = {
        "a/big.ipynb": b" " * 2**21,
        "b/many.zip": zipped(dict.fromkeys("xyz", b"")),
        "c/big.zip": zipped({"x": b" " * 2**21}),
        "d/deep.zip": zipped({"x.zip": zipped({})}),
        "e/odd.zip": zipped({"x.ipynb": work}, zipfile.ZIP_BZIP2),
        "f/fine.ipynb": work,
    }
    found = gather({"all.zip": zipped(files)}, "all.zip")
    causes = ["larger than 1 MB", "more than 2 files", "1 MB", "inside an archive", "unusual"]
    assert all(cause in one.problem for cause, one in zip(causes, found[:5], strict=True))
    assert found[5].lessons == ("tiny",)


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges")
def test_a_link_to_the_solution_is_not_followed(course, gather):
    (course.inbox / "a").mkdir(parents=True)
    (course.inbox / "a/work.ipynb").symlink_to(course.solutions / "tiny.ipynb")
    (course.inbox / "a/folder").symlink_to(course.solutions)
    assert [one.problem for one in gather({})] == ["It is a link, not a file."]


def test_the_lesson_is_known_by_content(course, gather, work):
    other = [course.LESSON[1], 'def other(x): ...\ncheck("other", other)']
    course.write(course.solutions / "other.ipynb", other)
    files = {"a/other.ipynb": work, "b/tiny.ipynb": other, "c/tiny.ipynb": other[:1]}
    assert [one.lessons for one in gather(files)] == [("tiny",), ("other",), ()]
