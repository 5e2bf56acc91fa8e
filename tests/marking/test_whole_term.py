"""A class of 200 goes through a term, with the grader at the command line and the rest in Chromium.

The expected totals are worked out here in fractions, from what each student was made to do.
"""

import csv
import io
import json
import zipfile
from fractions import Fraction

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from regression_course.cli import commands
from regression_course.running import confinement
from tests.grading.conftest import as_notebook
from tests.marking.driving import follow, press, settled, submit

CLASS = range(200)
TEAMS = range(50)  # of four
EXERCISES = {"hw01": "double", "hw02": "halve", "hw03": "triple"}
WEIGHTS = {"hw01": 1, "hw02": 2, "hw03": 3}
HEADING = "**Your answer** (`why`, 2 points)"
MODEL = "Because.\n\nRubric:\n- (1.5) Names the cause.\n- (0.5) Gives a number."


def name(student):
    return f"Student {student:03}"


def notebook(assignment, body, words="", marking=()):
    exercise = EXERCISES[assignment]
    cells = ["from helpers import check", f"def {exercise}(x):\n{body}", *marking]
    cells.append(f'check("{exercise}", {exercise})')
    if assignment != "hw02":
        cells += [("markdown", f"Why {exercise} it?"), ("markdown", f"{HEADING}\n\n{words}")]
    return json.dumps(as_notebook(cells))


class Lecturer:
    def __init__(self, folder):
        self.folder, self.out, self.downloads = folder, folder / "grades", 0
        lines = [f"{name(n)},{1000 + n},s{n},s{n},A,Team {n // 4}" for n in CLASS]
        header = "Student,ID,SIS User ID,SIS Login ID,Section,Group"
        (folder / "roster.csv").write_text("\n".join([header, *lines]))
        (folder / "solutions").mkdir()

    def set(self, assignment, factor):
        exercise = EXERCISES[assignment]
        marking = f"""### MARKING
from helpers.exercises import Exercise
exercise = Exercise("{exercise}", {exercise}, points=8, inputs=lambda rng: {{"x": rng.normal()}})
exercise.mistake("Multiply.")(lambda x: x + {factor})"""
        body = f"    ### BEGIN SOLUTION\n    return {factor} * x\n    ### END SOLUTION"
        words = f"### BEGIN SOLUTION\n{MODEL}\n### END SOLUTION"
        path = self.folder / "solutions" / f"{assignment}.ipynb"
        path.write_text(notebook(assignment, body, words, [marking]))

    def grade(self, assignment=None, work=()):
        """`work` has the start of each file's name in Canvas, with the code and the words."""
        self.downloads += 1
        arguments = ["--out", self.out, "--solutions", self.folder / "solutions"]
        if work:
            download = self.folder / f"submissions ({self.downloads}).zip"
            with zipfile.ZipFile(download, "w") as archive:
                for number, (sender, code, words) in enumerate(work):
                    file = f"{sender}_{self.downloads}{number:04}_work{number}.ipynb"
                    archive.writestr(file, notebook(assignment, f"    return {code}", words))
            arguments += [download, "--roster", self.folder / "roster.csv"]
        arguments += ["--trust"] if confinement.obstacle() else []
        result = CliRunner().invoke(commands, ["grade", *map(str, arguments)])
        assert result.exit_code == 0, result.output or result.exception


def sender(student, late=False):
    return f"student{student:03}_{'LATE_' * late}{1000 + student}"


def open_student(page, assignment, student):
    follow(page, assignment)
    follow(page, name(student))


def mark_by_reading(page, count):
    for _ in range(count):
        words = page.locator(".answer").first.inner_text()
        keys = [key for key, word in [("1", "cause"), ("2", "number")] if word in words]
        press(page, *(keys or ["0"]), "Enter")
    expect(page.locator("#answer")).to_contain_text("No written answer is waiting")


def first_homework(lecturer, open_book):
    """Late work, two versions, resubmissions, and a rubric line whose points change."""
    words = {n: ["The cause.", "A number.", "The cause, a number."][n % 3] for n in CLASS[::10]}
    right, late, absent = {n for n in CLASS if n % 7}, {1, 41, 81}, {49, 99}
    work = [
        (sender(n, n in late), "2 * x" if n in right else "x + 2", words.get(n, ""))
        for n in CLASS
        if n not in absent
    ]
    lecturer.set("hw01", 2)
    lecturer.grade("hw01", [*work, (sender(2), "x", "")])
    page = open_book()
    expect(page.locator(".missing a")).to_have_text([name(49), name(99)])
    expect(page.locator("#class details", has_text="Multiply.").locator("a")).to_have_count(28)

    open_student(page, "hw01", 2)
    page.locator("#versions tr", has_text="work2.ipynb").get_by_role("button").click()
    settled(page)
    open_student(page, "hw01", 49)
    submit(page, "#decision", override=0, reason="Nothing came.")
    follow(page, "hw01")
    submit(page, "#policy", deadline="2027-02-01T17:00", late_percent_per_day=10)
    for student in (1, 41):
        open_student(page, "hw01", student)
        submit(page, "#decision", handed_in="2027-02-04T09:00")
    submit(page, "#extension", until="2027-02-05T17:00", reason="Ill.")
    follow(page, "To do")
    follow(page, "Mark")
    mark_by_reading(page, len(words))
    press(page, "b", "r")
    submit(page, "#edit-rubric form:has([value='Names the cause.'])", points=1)

    words[10], right = "No idea.", right | {49, 70}
    lecturer.grade("hw01", [(sender(n, n == 49), "x * 2", words.get(n, "")) for n in (10, 49, 70)])
    follow(page, "To do")
    expect(page.locator("#to-do")).to_contain_text("The override of 0 was not given for this")
    follow(page, "Mark")
    mark_by_reading(page, 1)  # only the answer that changed

    days = {1: 3, 81: 1, 49: 1}  # 41 has an extension, and with no time given it is one day
    earned = {n: Fraction(8 * (n in right and n != 99)) for n in CLASS}
    for n, text in words.items():
        earned[n] += ("cause" in text) + Fraction("number" in text, 2)
    return page, {n: earned[n] * (10 - days.get(n, 0)) / 100 for n in CLASS}


def second_homework(lecturer, page):
    """An override of one exercise, a penalty, and a student who is excused."""
    lecturer.set("hw02", 0.5)
    lecturer.grade("hw02", [(sender(n), "x / 2" if n % 5 else "x", "") for n in CLASS[2:]])
    follow(page, "To do")
    open_student(page, "hw02", 0)
    submit(page, "#extension", excused=True)
    open_student(page, "hw02", 5)
    page.locator("#exercise-halve summary").click()
    submit(page, "#override-halve", points=6, comment="Nearly.")
    submit(page, "#decision", penalty=1, reason="No name on it.")
    shares = {n: Fraction(n % 5 > 0 and n != 1) for n in CLASS[1:]}
    return shares | {5: Fraction(5, 8)}


def third_homework(lecturer, page):
    """Group work, marked against a wrong solution, which is then mended."""
    lecturer.set("hw03", 4)
    work = [
        (f"team{t}_{1000 + 4 * t}", "3 * x" if t % 10 else "4 * x", "" if t % 4 else "The cause.")
        for t in TEAMS
    ]
    lecturer.grade("hw03", work)
    follow(page, "To do")
    follow(page, "hw03")
    follow(page, "Mark")
    mark_by_reading(page, 13)
    press(page, "b")
    lecturer.set("hw03", 3)
    lecturer.grade()
    follow(page, "To do")
    changed = page.locator("details", has_text="Scores that the grader changed")
    expect(changed.locator("tr", has_text="hw03")).to_have_count(200)
    return {n: (8 * (n // 4 % 10 > 0) + Fraction(3, 2) * (n // 4 % 4 == 0)) / 10 for n in CLASS}


def total(student, shares):
    theirs = {hw: shares[hw][student] for hw in shares if student in shares[hw]}
    del theirs[min(theirs.keys() - {"hw03"}, key=lambda hw: (theirs[hw], -WEIGHTS[hw]))]
    return float(
        100 * sum(WEIGHTS[hw] * theirs[hw] for hw in theirs) / sum(map(WEIGHTS.get, theirs))
    )


def download(page, link):
    with page.expect_download() as started:
        link.click()
    return started.value.path().read_bytes()


def test_a_term_ends_in_the_right_totals(tmp_path, server, new_tab):
    lecturer, shares = Lecturer(tmp_path), {}
    page, shares["hw01"] = first_homework(lecturer, lambda: new_tab(server.start(lecturer.out)))
    shares["hw02"] = second_homework(lecturer, page)
    server.kill()
    server.start(lecturer.out)
    shares["hw03"] = third_homework(lecturer, page)

    follow(page, "Term")
    weights = {f"{assignment}/weight": weight for assignment, weight in WEIGHTS.items()}
    submit(page, "#term", drop_lowest=1, **weights, **{"hw03/can_be_dropped": False})
    shown = [row.split() for row in page.locator("#filtered tr").all_inner_texts()]
    totals = {int(row[1]): float(row[2].removesuffix("%")) for row in shown}
    assert totals == pytest.approx({n: total(n, shares) for n in CLASS}, abs=0.0051)

    follow(page, "Export")
    for assignment, out_of in [("hw01", 10), ("hw02", 8), ("hw03", 10)]:
        links = page.locator("tr", has_text=assignment).get_by_role("link")
        sheet = download(page, links.filter(has_text="Grades for Canvas")).decode()
        _, *lines = csv.DictReader(io.StringIO(sheet))
        grades = {int(line["ID"]) - 1000: line[assignment] for line in lines}
        absent = {"hw01": 99, "hw02": 1}.get(assignment)
        expected = {
            n: f"{float(out_of * s):g}" for n, s in shares[assignment].items() if n != absent
        }
        assert grades == expected | ({0: "EX"} if assignment == "hw02" else {})
    pages = zipfile.ZipFile(io.BytesIO(download(page, links.filter(has_text="Feedback zip"))))
    assert len(pages.namelist()) == len(TEAMS)
    (fourth,) = [file for file in pages.namelist() if file.startswith("team4_1016_")]
    assert "9.5 / 10" in pages.read(fourth).decode()
