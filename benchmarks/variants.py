"""Each problem set on 200 variants.

A draw is left out if an analysis that sees only the student's data and task fails on it. The
three cheats are in shares of the automatic points, averaged over the variants.
"""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.timing import duration
from regression_course import building, lessons
from regression_course.kernel import unattended
from regression_course.variants.proving import POOL_SIZE, Proof

SOLUTIONS = Path(__file__).parents[1] / "solutions"


def table() -> Iterator[Sequence[str]]:
    yield (
        *("Set", "Draws left out", "Commonest answer to a choice", "Worked solution"),
        *("Classmate's notebook", "Commonest choices", "Pool", "Time"),
    )
    with unattended() as run:
        for path in lessons.set_paths(SOLUTIONS):
            start = time.perf_counter()
            proof = building.prove_problems(building.run_solution(path, run=run), run, POOL_SIZE)
            cheats = [f"{s:.0%}" + " **missed**" * (s >= 0.5) for s in proof.cheats.values()]
            size, seconds = f"{proof.handout_bytes / 1e6:.1f} MB", time.perf_counter() - start
            commonest = f"{commonest_answer(proof):.0%}"
            yield path.stem, str(len(proof.discarded)), commonest, *cheats, size, duration(seconds)


def commonest_answer(proof: Proof) -> float:
    keys = (key for pool in proof.pools.values() for drawn in pool[1:] for key in drawn.keys)
    answers = Counter((key.name, *key.cases[0].expected) for key in keys if key.options)
    return max(answers.values(), default=0) / POOL_SIZE
