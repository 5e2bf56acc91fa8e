"""A tiny lesson, ways to hand it in, and the commands run as a user runs them."""

import csv
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from typer.testing import CliRunner

from regression_course import lessons
from regression_course.cli import commands
from regression_course.running import confinement
from regression_course.running.launching import fastest_launcher

MEAN = "def mean(x):\n    return x.sum() / len(x)"
LINE = """def line(x, y):
    slope = np.cov(x, y)[0, 1] / np.var(x, ddof=1)
    return slope, np.mean(y) - slope * np.mean(x)"""
SCALED = "def scaled(x):\n    return factor * x"
QUESTION = "Why square the residuals?"
HEADING = "**Your answer** (`why`, 2 points)"


def hidden(answer):
    head, body = answer.split("\n", 1)
    return f"{head}\n    ### BEGIN SOLUTION\n{body}  # only-in-the-solution\n    ### END SOLUTION"


LESSON = [
    ("markdown", "# A tiny lesson"),
    "import matplotlib.pyplot as plt\nimport numpy as np\n\nfrom helpers import check",
    "factor = 3",
    "plt.plot([1, 2])\nplt.show()",
    hidden(MEAN),
    """### MARKING
from helpers.exercises import Exercise
exercise = Exercise("mean", mean, points=1, inputs=lambda rng: {"x": rng.normal(size=5)})
exercise.mistake("Divide by n.")(lambda x: x.sum())
exercise.mistake("That is the median.")(lambda x: np.median(x))""",
    'check("mean", mean)',
    hidden(LINE),
    """### MARKING
exercise = Exercise(
    "line", line, points=2, parts=["slope", "intercept"], forbid=["numpy.polyfit"],
    inputs=lambda rng: {"x": rng.normal(size=6), "y": rng.normal(size=6)},
)
exercise.mistake("The slope comes first.")(lambda x, y: line(x, y)[::-1])
exercise.mistake("That is x on y.")(lambda x, y: line(y, x))""",
    'check("line", line)',
    hidden(SCALED),
    """### MARKING
exercise = Exercise("scaled", scaled, points=4, inputs=lambda rng: {"x": rng.normal(size=3)})
exercise.mistake("Multiply.")(lambda x: factor + x)
exercise.mistake("Use the factor.")(lambda x: x)""",
    'check("scaled", scaled)',
    ("markdown", QUESTION),
    ("markdown", f"{HEADING}\n\n### BEGIN SOLUTION\nonly-in-the-solution\n### END SOLUTION"),
    ("markdown", "## Takeaways"),
]


def as_notebook(cells):
    """A notebook with no metadata or cell IDs, as some editors save it."""
    stored = []
    for cell in cells:
        kind, source = cell if isinstance(cell, tuple) else ("code", cell)
        ran = {"outputs": [], "execution_count": None} if kind == "code" else {}
        stored.append({"cell_type": kind, "source": source, "metadata": {}, **ran})
    return {"cells": stored, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}


class Course:
    """The tiny lesson in a folder of its own. It is out of 7: mean 1, line 2 and scaled 4."""

    MEAN, LINE, SCALED, LESSON = MEAN, LINE, SCALED, LESSON
    as_notebook = staticmethod(as_notebook)

    def __init__(self, root):
        self.root, self.out = root, root / "out"
        self.solutions, self.inbox = root / "solutions", root / "inbox"
        self.write(self.solutions / "tiny.ipynb", LESSON)
        copy = lessons.student_copy(nbformat.from_dict(as_notebook(LESSON)))
        self.blank = [
            cell.source if cell.cell_type == "code" else (cell.cell_type, cell.source)
            for cell in copy.cells
        ]

    def answered(self, *first, words="To punish big ones.", **answers):
        """The student's copy, right but for `answers`, with `first` after the set-up."""
        answers = {"mean": MEAN, "line": LINE, "scaled": SCALED} | answers
        cells = []
        for cell in self.blank:
            if isinstance(cell, tuple):
                cells.append((cell[0], cell[1].replace(lessons.WRITE_HERE, words)))
            else:
                cells.append(answers.get(cell.removeprefix("def ").split("(")[0], cell))
        return [*cells[:3], *first, *cells[3:]]

    def text(self, cells):
        return json.dumps(as_notebook(cells))

    def write(self, path, cells):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(cells if isinstance(cells, bytes) else self.text(cells).encode())
        return path

    def hand_in(self, student, cells, name="work.ipynb"):
        return self.write(self.inbox / student / name, cells)

    def download(self, name, files):
        with zipfile.ZipFile(self.root / name, "w") as archive:
            for file, cells in files.items():
                archive.writestr(file, self.text(cells))
        return self.root / name

    def second_lesson(self):
        """Adds a lesson with an exercise out of 1 and a question out of 3. Returns right work."""
        code = [cell.replace("mean", "average") for cell in LESSON[4:7]]
        heading = "**Your answer** (`how`, 3 points)"
        start = [("markdown", "# The second lesson"), LESSON[1]]
        model = f"{heading}\n\n### BEGIN SOLUTION\nSo.\n### END SOLUTION"
        end = ("markdown", "How?")
        self.write(self.solutions / "second.ipynb", [*start, *code, end, ("markdown", model)])
        return [
            *start,
            MEAN.replace("mean", "average"),
            code[2],
            end,
            ("markdown", f"{heading} So."),
        ]

    def roster(self, text, encoding="utf-8"):
        return "--roster", self.write(self.root / "roster.csv", text.encode(encoding))

    def mark(self, changes, encoding="utf-8", delimiter=",", name="marks.csv"):
        """Fill in the sheet, by student or by file, and save it as a spreadsheet might."""
        rows = self.table(name)
        rows = [row | changes.get(row["student"], changes.get(row["file"], {})) for row in rows]
        with (self.out / name).open("w", encoding=encoding, errors="replace", newline="") as file:
            writer = csv.DictWriter(file, {c: 0 for row in rows for c in row}, delimiter=delimiter)
            writer.writeheader()
            writer.writerows(rows)

    def arguments(self, *options, path=None):
        given = [path or self.inbox, "--out", self.out, "--solutions", self.solutions, *options]
        return ["grade", *map(str, given), *(["--trust"] if confinement.obstacle() else [])]

    def grade(self, *options, path=None):
        self.printed = self.run(*self.arguments(*options, path=path)).output
        return {row["student"]: row for row in self.table("grades.csv")}

    def run(self, *arguments):
        return CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)

    def start(self, *options, **how):
        command = [sys.executable, "-m", "regression_course", *self.arguments(*options)]
        return subprocess.Popen(command, stdout=subprocess.DEVNULL, **how)

    def table(self, name):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def page(self, name):
        return (self.out / name).read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def shared_launcher():
    with fastest_launcher() as launcher:
        yield launcher


@pytest.fixture
def course(tmp_path, shared_launcher, monkeypatch):
    """A course whose runs share one fork server, which saves starting one each time."""

    class Borrowed:
        root, start, provide = shared_launcher.root, shared_launcher.start, shared_launcher.provide

        def close(self):
            pass

    monkeypatch.delenv("CI", raising=False)  # there, a run names no student
    monkeypatch.setattr("regression_course.grading.workers.fastest_launcher", Borrowed)
    return Course(tmp_path)


@pytest.fixture(scope="module")
def module_course(tmp_path_factory):
    return Course(Path(tmp_path_factory.mktemp("course")))
