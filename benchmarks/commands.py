"""Every command, start-up included."""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.grading import HEADLINE, SOLUTIONS, answered
from benchmarks.timing import duration
from regression_course import lessons

COMMANDS = [
    "--help",
    "start --no-lab",
    "build 02",
    f"check solutions/{HEADLINE}.ipynb",
    "new private",
    "release 02 --out homework.zip",
    "release 15 --out project.zip",
    "gradescope 02 --out autograder.zip",
    "grade 100_submissions --out a",
    "grade 1000_submissions --out b",
    "grade 1000_submissions --out b",
]
# A process's peak memory starts at its parent's, so a small one stands in between.
MEASURE = """
import resource, subprocess, sys
course = [sys.executable, "-m", "regression_course", *sys.argv[1:]]
subprocess.run(course, check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def table() -> Iterator[Sequence[str]]:
    yield "Command", "Time", "Peak memory of its largest process"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(SOLUTIONS, folder / "solutions")
        for student in range(1000):
            notebook = answered(SOLUTIONS / f"{HEADLINE}.ipynb", student)
            for size in (100, 1000) if student < 100 else (1000,):
                lessons.write_notebook(folder / f"{size}_submissions/{student}/a.ipynb", notebook)

        for number, command in enumerate(COMMANDS):
            start = time.perf_counter()
            program = [sys.executable, "-c", MEASURE, *command.split()]
            kilobytes = int(subprocess.check_output(program, cwd=folder))
            again = ", again" if command in COMMANDS[:number] else ""
            seconds, megabytes = time.perf_counter() - start, kilobytes / 1000
            yield f"`course {command}`{again}", duration(seconds), f"{megabytes:.0f} MB"
