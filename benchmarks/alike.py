"""Alike work in a model-made class: false alarms, and copies found."""

import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence

from benchmarks.made_up_class import copies, honest_notebook
from benchmarks.timing import duration
from regression_course.marking.similarity import alike_pairs

STUDENTS = 2_000  # in all, for each size of class


def table(seed: int = 2027) -> Iterator[Sequence[str]]:
    rng = random.Random(seed)
    kinds = list(copies(honest_notebook(rng), honest_notebook(rng), rng))
    yield "Class", "Time", "Honest pairs listed, per class", *(f"Found: {kind}" for kind in kinds)
    for size in (30, 200, 2_000):
        classes, false_alarms, seconds = STUDENTS // size, 0, 0.0
        made, found = Counter[str](), Counter[str]()
        for _ in range(classes):
            notebooks = {student: honest_notebook(rng) for student in range(size)}
            start = time.process_time()
            false_alarms += len(alike_pairs(notebooks, given=()))
            seconds += time.process_time() - start
            copied = {(n, n + size // 2): rng.choice(kinds) for n in range(size // 10)}
            for (source, copier), kind in copied.items():
                notebooks[copier] = copies(notebooks[source], notebooks[copier], rng)[kind]
            listed = {tuple(sorted((p.first, p.second))) for p in alike_pairs(notebooks, given=())}
            made.update(copied.values())
            found.update(kind for pair, kind in copied.items() if pair in listed)
        shares = (f"{found[kind] / made[kind]:.0%}" for kind in kinds)
        yield f"{size:,}", duration(seconds / classes), f"{false_alarms / classes:.2f}", *shares
