"""How long a marker waits in `course mark`, from the key to the redrawn screen in Chromium."""

import io
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from matplotlib.figure import Figure
from playwright.sync_api import Page, sync_playwright

from benchmarks.made_up_class import honest_notebook
from benchmarks.timing import duration
from regression_course.gradebook import intake, work
from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.entries import Mark

ANSWERS_MARKED = 40
# Resolves at the first frame after the key's work is done.
PRESS = """async (key) => {
  const start = performance.now();
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  while (document.body.ariaBusy === "true") await new Promise((go) => setTimeout(go));
  await new Promise(requestAnimationFrame);
  return (performance.now() - start) / 1000;
}"""


def fill(folder: Path, size: int) -> None:
    """Six exercises, and two answers with maths and a figure, of which one is marked already."""
    rng, png, figure = random.Random(0), io.BytesIO(), Figure()
    figure.subplots().plot([rng.random() for _ in range(200)])
    figure.savefig(png)
    exercises = [work.Exercise(f"exercise_{n}", 1) for n in range(6)]
    rubric = [(1.0, "Names the trouble."), (1.0, r"Gives $\chi^2$.")]
    questions = [work.Question(name, 2, "Why?", "So.", rubric=rubric) for name in ("how", "why")]
    outcome = work.Outcome([work.Verdict(one.name, "right", 1, "right.") for one in exercises])
    with Gradebook(folder) as book, book.storage.transaction():
        intake.save_assignment(book, work.Assignment("hw", exercises, questions), is_set=True)
        for number in range(size):
            cells = honest_notebook(rng)
            student = intake.save_student(book, work.Student(f"Student {number}", listed=True))
            [hand_in] = intake.add_hand_ins(book, [work.HandIn(student.id, "hw", "", "hw.ipynb")])
            stored = [{"cell_type": cell.cell_type, "source": cell.source} for cell in cells]
            intake.save_notebook(book, hand_in, json.dumps({"cells": stored}).encode())
            text = cells[-1].source + r" $$\chi^2 = \sum_i (r_i / \sigma_i)^2$$"
            answers = dict.fromkeys(["how", "why"], work.Answer(text, figures=[png.getvalue()]))
            intake.save_outcome(book, hand_in, outcome, answers, [], "It was graded.")
            book.save_mark(hand_in, "how", Mark(points=1))


def waits(page: Page, address: str) -> list[str]:
    page.goto(f"{address}mark?assignment=hw&question=why")
    pairs = [[page.evaluate(PRESS, key) for key in ("1", "Enter")] for _ in range(ANSWERS_MARKED)]
    keys = [
        f"{duration(statistics.median(times))} (at worst {duration(max(times))})"
        for times in zip(*pairs, strict=True)
    ]
    start = time.perf_counter()
    page.goto(address)
    return [*keys, duration(time.perf_counter() - start)]


def table() -> Iterator[Sequence[str]]:
    yield "Class", "Apply a rubric line, and save it", "Show the next answer", "The first screen"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for size in (100, 1_000):
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                fill(Path(folder), size)
                command = [sys.executable, "-m", "regression_course", "mark", "--no-browser"]
                with subprocess.Popen([*command, folder], stdout=subprocess.PIPE) as server:
                    try:
                        address = server.stdout.readline().split()[-1].decode()
                        yield f"{size:,}", *waits(browser.new_page(), address)
                    finally:
                        server.kill()
