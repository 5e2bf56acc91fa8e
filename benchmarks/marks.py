"""Every version of every answer, on 40 seeds."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from regression_course import kernel
from regression_course.mutation.reviewing import review_solution
from regression_course.mutation.trials import Review

SOLUTIONS = Path(__file__).parents[1] / "solutions"
SEEDS = 40


def counts(reviews: list[Review]) -> list[str]:
    by_exercise = [
        (1, r.versions, r.mutants, len(r.equivalent), len(r.survivors), len(r.seed_dependent))
        for r in reviews
    ]
    return [str(sum(column)) for column in zip(*by_exercise, strict=True)]


def table() -> Iterator[Sequence[str]]:
    yield (
        "Lesson",
        "Functions",
        "Answers and listed mistakes",
        "Mutants",
        "Equivalent",
        "Survivors",
        "Marks that depend on the seed",
    )
    kernel.CELL_SECONDS = 3600  # all the seeds of a lesson are tried in one cell
    paths, everything = sorted(SOLUTIONS.glob("[0-9]*.ipynb")), []
    with ThreadPoolExecutor(2) as pool:  # each lesson runs in a kernel of its own
        lessons = pool.map(lambda path: review_solution(path, SEEDS), paths)
        for path, reviews in zip(paths, lessons, strict=True):
            everything += reviews
            yield path.stem, *counts(reviews)
    yield "All", *counts(everything)
