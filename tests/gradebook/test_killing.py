"""A process that is killed at any moment loses nothing that it had saved."""

import random
import subprocess
import sys
import time

# It marks and regrades by turns, and prints each mark once that is saved.
WRITER = """
import sys
from itertools import count
from pathlib import Path
from msgspec.structs import replace
from regression_course.gradebook import intake
from regression_course.gradebook.book import Gradebook

book = Gradebook(Path(sys.argv[1]))
for turn in count(int(sys.argv[2])):
    [row] = book.rows("hw")
    work, mark = row.hand_in, row.questions["why"].mark
    book.save_mark(work.id, "why", replace(mark, points=turn % 3, comment=str(turn)))
    print(turn, flush=True)
    answer = replace(book.answer(work.id, "why"), code_digest=str(turn))
    intake.save_outcome(book, work.id, work.outcome, {"why": answer}, [])
"""


def test_a_saved_mark_survives(term, book):
    term.hand_in("a")
    rng, turn = random.Random(0), 0
    for _ in range(6):
        command = [sys.executable, "-c", WRITER, book.folder, str(turn + 1)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as writer:
            first = writer.stdout.readline()
            time.sleep(rng.uniform(0, 0.05))
            writer.kill()
            saved = int((first + writer.stdout.read()).split()[-1])
        row = term.row("a")
        turn = int(row.questions["why"].mark.comment)
        assert turn in (saved, saved + 1)
        assert row.score == book.changes()[-1].new == 8 + turn % 3
        assert book.storage.one("PRAGMA integrity_check") == "ok"
