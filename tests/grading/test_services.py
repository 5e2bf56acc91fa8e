"""Our uploads, held to the rules by which Canvas and Moodle match them.

The two classes below restate those rules. Canvas's are in lib/content_zipper.rb,
lib/gradebook_importer.rb and `infer_comment_context_from_filename`. Moodle's are in mod/assign:
classes/downloader.php, feedback/offline/ and feedback/file/importziplib.php.
"""

import csv
import time
import unicodedata
import zipfile
from datetime import datetime
from itertools import count

import nbformat
import pytest

from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.entries import Policy
from regression_course.grading.reports import write_reports
from regression_course.grading.rosters import read_roster


class Canvas:
    def __init__(self, names, groups=None):
        self.users = dict(zip(count(4711), names))
        self.groups = groups or {}
        self.grades, self.attachments, self._numbers = {}, {}, count(9001)

    def roster(self):
        lines = [f'"{name}",{user},s{user},login{user},A' for user, name in self.users.items()]
        top = ["Student,ID,SIS User ID,SIS Login ID,Section", "    Points Possible,,,,"]
        return "\n".join([*top, *lines, '"Student, Test",99,,7c1e9f,A', ""])

    def submit(self, user, *, late=False, anonymous=False):
        """The name that the file has in the download."""
        self.attachments[user] = next(self._numbers)
        return self.name(user, late=late, anonymous=anonymous)

    def name(self, user, *, late=False, anonymous=False):
        group = next((name for name, members in self.groups.items() if user in members), None)
        name, who = (group or self.users[user]).lower(), f"anon_x{user}" if anonymous else str(user)
        start = "_".join(filter(None, ["" if anonymous else name, "LATE" * late, who]))
        start = "".join(c for c in start if c == "_" or unicodedata.category(c)[0] in "LMN")
        return f"{start}_{self.attachments[user]}_02_work.ipynb"

    def import_grades(self, path):
        headings, *lines = csv.reader(path.read_text("utf-8").splitlines())
        assert headings[:5] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        for name, user, sis_id, _, _, *grades in lines:
            if "Points Possible" not in name:
                by_name = {name: user for user, name in self.users.items()}
                user = int(user or sis_id.removeprefix("s") or by_name[name])
                for assignment, grade in zip(headings[5:], grades, strict=True):
                    self.grades[assignment, user] = grade or None  # a blank clears the grade

    def import_feedback(self, path):
        comments = {}
        with zipfile.ZipFile(path) as archive:
            for file in archive.namelist():
                name = file.split("/")[-1]
                for group in self.groups:
                    name = name.removeprefix(f"{group.lower()}_")
                words = [word for word in name.split("_") if word != "LATE"]
                numbers = [word for word in words if word.isdigit()]
                user, attachment = (words[1][1:], words[2]) if words[0] == "anon" else numbers[:2]
                assert self.attachments[int(user)] == int(attachment)
                assert not words[-1].startswith("link")
                group = [members for members in self.groups.values() if int(user) in members]
                for member in group[0] if group else [int(user)]:
                    # It is shown under the name of the student's own notebook.
                    notebook = nbformat.reads(archive.read(file).decode(), 4)
                    nbformat.validate(notebook)
                    comments[member] = notebook.cells[0].source
        return comments


class Moodle:
    """One assignment. Each participant has a record already, but no grade."""

    def __init__(self, names, first=11, groups=None):
        self.participants = dict(zip(count(first), names))
        self.groups = groups or {}  # by number: the name and the members
        self.grades, self.modified = {}, dict.fromkeys(self.participants, time.time() - 3600)

    def worksheet(self, *, blind=False, submitted="-"):
        who = "" if blind else '"Full name","Email address",'
        lines = [
            f'Identifier,{who}Status,{"Group," * bool(self.groups)}Grade,"Maximum grade",'
            '"Grade can be changed","Last modified (submission)","Last modified (grade)"'
        ]
        for number, name in self.participants.items():
            who = "" if blind else f'"{name}",{name.split()[0].lower()}@example.org,'
            group = "".join(f'"{g}",' for g, members in self.groups.values() if number in members)
            lines.append(f'"Participant {number}",{who}Submitted,{group},70.00,Yes,"{submitted}",-')
        return "\ufeff" + "\n".join(lines)

    def name(self, number, *, blind=False):
        name = self.groups[number][0] if self.groups else self.participants[number]
        return f"{'Participant' if blind else name}_{number}_assignsubmission_file/work.ipynb"

    def import_grades(self, path):
        for line in csv.DictReader(path.read_text("utf-8").splitlines()):
            number = int(line["Identifier"].removeprefix("Participant ") or 0)
            written = line["Last modified (grade)"]
            modified = 0 if written == "-" else datetime.fromisoformat(written).timestamp()
            is_fresh = number in self.participants and self.modified[number] <= modified + 60
            if is_fresh and 0 <= float(line["Grade"]) <= 70:
                self.grades[number] = float(line["Grade"])

    def import_feedback(self, path):
        files = {}
        with zipfile.ZipFile(path) as archive:
            for file in archive.namelist():
                _, number, *plugin = file.split("/")[0].split("_")
                assert plugin == ["assignsubmission", "file"]
                for member in self.groups[int(number)][1] if self.groups else [int(number)]:
                    files[member] = archive.read(file).decode()
        return files


def statuses(course):
    return [(row["student"], row["status"]) for row in course.table("grades.csv")]


def test_canvas_takes_each_students_grade_and_page(course):
    names = ["Étude, Test", "परीक्षा, एक", "ทดสอบ, หนึ่ง", "اِخْتِبَار, وَاحِد", "Zed, Test", "Absent, Test"]
    canvas = Canvas(names)
    users = list(canvas.users)[:5]
    files = {canvas.submit(u, late=u == 4712): course.answered(words=f"By {u}.") for u in users}
    rows = course.grade(*course.roster(canvas.roster()), path=course.download("all.zip", files))
    assert list(rows)[:3] == ["Absent, Test", "Étude, Test", "Zed, Test"]
    again = {canvas.submit(4711): course.answered(mean="", words="By 4711.")}
    course.grade(path=course.download("late.zip", again))
    for name in "canvas.csv", "uploads/tiny-canvas.csv":
        canvas.grades = {("tiny", 4716): "given by hand"}
        canvas.import_grades(course.out / name)
        assert list(map(canvas.grades.get, (("tiny", user) for user in canvas.users))) == [
            *("6", "7", "7", "7", "7", "given by hand")
        ]
    pages = canvas.import_feedback(course.out / "uploads/tiny-feedback.zip")
    assert [f"By {user}." in pages[user] for user in users] == [True] * 5


def test_no_upload_can_clear_a_grade_in_canvas(course):
    canvas, second = Canvas(["One, Test", "Two, Test", "Three, Test"]), course.second_lesson()
    files = {canvas.submit(user): course.answered() for user in canvas.users}
    for user in 4711, 4712:  # a stray at first, and then most of the class
        files[canvas.submit(user)] = second
        course.grade(path=course.download("all.zip", files))
        canvas.grades = dict.fromkeys((("second", user) for user in canvas.users), "earlier")
        for upload in course.out.rglob("*canvas.csv"):
            canvas.import_grades(upload)
        assert canvas.grades["second", 4713] == "earlier"
        assert [canvas.grades["tiny", user] for user in canvas.users] == ["7"] * 3
    assert "left out of it: 1" in course.printed


@pytest.mark.parametrize("name", ["Group_1", "Red Foxes"])
def test_a_group_in_canvas(course, name):
    canvas = Canvas(["One, Test", "Two, Test", "Three, Test"], {name: [4711, 4712]})
    files = {canvas.submit(4711): course.answered(mean=""), canvas.submit(4713): course.answered()}
    download = course.download("all.zip", files)
    rows = course.grade(*course.roster(canvas.roster()), path=download)
    assert rows["One, Test"]["status"] == ("group" if name == "Group_1" else "name differs")
    groups = f"name,canvas_user_id,group_name\nTest One,4711,{name}\nTest Two,4712,{name}\n"
    course.grade(*course.roster(groups), path=download)
    course.mark({"Two, Test": {"comment": "For you alone"}})
    course.grade(path=download)
    canvas.import_grades(course.out / "canvas.csv")
    assert [canvas.grades["tiny", user] for user in canvas.users] == ["6", "6", "7"]
    assert {status for _, status in statuses(course)} == {"ok"}
    pages = canvas.import_feedback(course.out / "uploads/tiny-feedback.zip")
    assert name.split()[0].lower() in pages[4712].lower()
    assert "For you alone" not in pages[4711]


def test_an_anonymous_download_from_canvas(course):
    canvas = Canvas(["One, Test", "Two, Test"])
    work = {4711: course.answered('student_id = "s4711"'), 4712: course.answered(mean="")}
    files = {canvas.submit(user, anonymous=True): cells for user, cells in work.items()}
    course.grade(*course.roster(canvas.roster()), path=course.download("all.zip", files))
    assert statuses(course) == [
        *[("anon_x4712", "anonymous"), ("One, Test", "anonymous"), ("Two, Test", "missing")]
    ]
    assert set(canvas.import_feedback(course.out / "uploads/tiny-feedback.zip")) == set(work)
    course.mark({"anon_x4712": {"written_why": "2"}})
    course.grade(path=course.download("named.zip", {canvas.name(u): work[u] for u in work}))
    canvas.import_grades(course.out / "canvas.csv")
    assert canvas.grades == {("tiny", 4711): "7", ("tiny", 4712): "8"}


def test_a_surname_of_two_words_fits_a_plain_roster(course):
    canvas = Canvas(["Test Case, One", "O'Test-Case, Two Łø"])
    files = {canvas.submit(user): course.answered() for user in canvas.users}
    roster = course.roster("name\nOne Test Case\nTwo Łø O'Test-Case\n")
    course.grade(*roster, path=course.download("all.zip", files))
    assert [row["ID"] for row in course.table("canvas.csv")] == ["", "4711", "4712"]


def test_moodles_time_is_that_of_the_version_in_the_later_download(course):
    moodle = Moodle(["One Test", "Two Test"])
    files = {moodle.name(number): course.answered(mean="") for number in (11, 12)}
    course.inbox.mkdir()
    course.download("inbox/tiny.zip", files)
    course.download("inbox/tiny_late.zip", files | {moodle.name(11): course.answered()})
    course.grade(*course.roster(moodle.worksheet(submitted="2030-01-31 17:00")))
    with Gradebook(course.out) as book:
        versions = [(r.score, r.hand_in.time) for r in book.rows("tiny", replaced=True)]
    assert versions == [(6, None), (7, datetime(2030, 1, 31, 17)), (6, datetime(2030, 1, 31, 17))]


def test_moodle_takes_a_term_of_grades_and_pages(course):
    names = ["One Test", "Two Test", "Three Test"]
    one, two = Moodle(names), Moodle(names[::-1], first=21)
    files = {one.name(n): course.answered(words=f"By {n}.") for n in (11, 12)}
    sheet = one.worksheet(submitted="Tuesday, 5 March 2030, 2:05 PM")
    course.grade(*course.roster(sheet), path=course.download("one.zip", files))
    files = {two.name(n): course.second_lesson() for n in (21, 23)}
    course.grade(*course.roster(two.worksheet()), path=course.download("two.zip", files))
    with Gradebook(course.out) as book:
        book.save_policy("tiny", Policy(datetime(2030, 3, 4, 12), late_percent_per_day=10))
        write_reports(book)
    one.import_grades(course.out / "uploads/tiny-moodle.csv")
    two.import_grades(course.out / "moodle.csv")
    assert (one.grades, two.grades) == ({11: 56, 12: 56}, {21: 70, 23: 70})
    assert [row["percent"] for row in course.table("term.csv")] == ["90", "50", "40"]
    pages = one.import_feedback(course.out / "uploads/tiny-feedback.zip")
    assert [f"By {number}." in pages[number] for number in pages] == [True, True]


def test_two_notebooks_in_one_moodle_assignment_have_one_grade(course):
    moodle, second = Moodle(["One Test", "Two Test"]), course.second_lesson()
    files = {moodle.name(11): course.answered(), moodle.name(11) + "2.ipynb": second}
    course.grade(*course.roster(moodle.worksheet()), path=course.download("all.zip", files))
    course.grade(path=course.download("late.zip", {moodle.name(12): second}))
    moodle.import_grades(course.out / "uploads/second+tiny-moodle.csv")
    assert moodle.grades == {11: 70, 12: 8.75}


def test_a_groups_number_in_moodle_is_not_a_participants(course):
    groups = {12: ("Team A", [11, 13]), 13: ("Red Foxes", [12])}
    moodle = Moodle(["One Test", "Two Test", "Three Test"], groups=groups)
    files = {moodle.name(12): course.answered(), moodle.name(13): course.answered(scaled="")}
    download = course.download("all.zip", files)
    assert course.grade(path=download)["Team A"]["status"] == "group"
    assert "Participant 12" not in course.page("moodle.csv")
    course.grade(*course.roster("name\nOne Test\nTwo Test\nThree Test\n"), path=download)
    assert course.table("moodle.csv") == []
    course.grade(*course.roster(moodle.worksheet()), path=download)
    moodle.import_grades(course.out / "moodle.csv")
    assert moodle.grades == {11: 70, 12: 30, 13: 70}
    pages = moodle.import_feedback(course.out / "uploads/tiny-feedback.zip")
    assert ["Team A" in pages[number] for number in (11, 12, 13)] == [True, False, True]


def test_a_moodle_number_whose_name_disagrees_gives_nobody_a_grade(course):
    moodle = Moodle(["One Test", "Two Test"])
    files = {moodle.name(11): course.answered()}
    files["Red Foxes_12_assignsubmission_file/a.ipynb"] = course.answered()
    course.grade(*course.roster(moodle.worksheet()), path=course.download("all.zip", files))
    assert statuses(course)[1:] == [
        ("Red Foxes", "name differs, not on roster"),
        ("Two Test", "missing"),
    ]
    moodle.import_grades(course.out / "moodle.csv")
    assert moodle.grades == {11: 70}
    with zipfile.ZipFile(course.out / "uploads/tiny-feedback.zip") as archive:
        assert not [name for name in archive.namelist() if "_12_" in name]


def test_anonymous_marking_in_moodle(course):
    moodle = Moodle(["One Test", "Two Test"])
    download = course.download("all.zip", {moodle.name(11, blind=True): course.answered()})
    course.grade(*course.roster(moodle.worksheet(blind=True)), path=download)
    assert statuses(course) == [("Participant 11", "ok"), ("Participant 12", "missing")]
    course.mark({"Participant 11": {"penalty": "1"}})
    course.grade(path=download)
    moodle.import_grades(course.out / "moodle.csv")
    assert moodle.grades == {11: 60}
    rows = course.grade(*course.roster(moodle.worksheet()), path=download)
    assert {name: row["score"] for name, row in rows.items()} == {"One Test": "6", "Two Test": "0"}


def test_the_services_own_exports_give_ids_for_a_release(course):
    assert read_roster(course.roster(Canvas(["One, Test"]).roster())[1]).ids() == ["s4711"]
    worksheet = course.roster(Moodle(["One Test"]).worksheet())[1]
    assert read_roster(worksheet).ids() == ["one@example.org"]
