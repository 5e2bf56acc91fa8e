"""Print the tables as Markdown: `python -m benchmarks [SUITE ...]`.

A suite is a module of this folder with `rows()`, which yields races against peers, or `table()`,
which yields a header and then the lines of a table of its own.
"""

import importlib
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence

from benchmarks.timing import Timing, duration

SUITES = """
accuracy coverage linear nonlinear pca gp tables sliders grading marks hints marking alike
scaling variants term notebooks commands
"""


def race_table(rows: Iterable[Timing]) -> Iterator[Sequence[str]]:
    yield "Work", "helpers", "Fastest peer", "Ratio", "Target"
    for row in rows:
        peer = f"{row.fastest_peer}, {duration(row.peers[row.fastest_peer])}"
        target = f"{row.target:g}×" + ("" if row.ratio >= row.target else " **missed**")
        if row.peers[row.fastest_peer] < 1e-3 and row.target > 1:
            target = "none"  # nobody waits for a millisecond
        yield row.work, duration(row.ours), peer, f"{row.ratio:.3g}×", target


def main(name: str) -> None:
    suite = importlib.import_module(f"benchmarks.{name}")
    print(f"\n### {(suite.__doc__ or name).splitlines()[0].rstrip('.')}\n")
    lines = race_table(suite.rows()) if hasattr(suite, "rows") else suite.table()
    for number, line in enumerate(lines):
        print("| " + " | ".join(line) + " |")
        if number == 0:
            print("|---" * len(line) + "|")
        sys.stdout.flush()


if __name__ == "__main__":
    if len(sys.argv) == 2:
        main(sys.argv[1])
    else:  # a process for each, so that no suite inherits another's memory or settings
        for name in sys.argv[1:] or SUITES.split():
            subprocess.run([sys.executable, "-m", "benchmarks", name], check=True)
