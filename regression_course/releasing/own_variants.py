"""Put a pool of variants in a handout, and keep their hidden facts and keys for grading."""

from dataclasses import replace
from pathlib import Path

from helpers.exercises.variants import pool_file, sample_file, variants_as_bytes
from regression_course import lessons
from regression_course.building import BuiltLesson
from regression_course.errors import CourseError
from regression_course.kernel import Run
from regression_course.releasing.personal_data import class_secret
from regression_course.variants import pools
from regression_course.variants.pools import Pools, Released
from regression_course.variants.proving import prove_variants


def with_variants(lesson: BuiltLesson, run: Run, size: int) -> BuiltLesson:
    """Variants are drawn once. Any later release hands out the same ones, and the same sample."""
    return with_pools(lesson, _released(lesson, run, size))


def with_pools(lesson: BuiltLesson, stated: Pools) -> BuiltLesson:
    path = lesson.path
    sample = {problem: [pool[0].shown] for problem, pool in stated.items()}
    variants = {problem: [drawn.shown for drawn in pool[1:]] for problem, pool in stated.items()}
    data = lesson.data | {
        sample_file(path.stem): variants_as_bytes(sample),
        pool_file(path.stem): pools.compressed(variants_as_bytes(variants)),
    }
    sample_keys = {key.name: key for pool in stated.values() for key in pool[0].keys}
    lesson.student.metadata["course"]["files"] = sorted(data)
    return replace(lesson, data=data, keys=[sample_keys.get(key.name, key) for key in lesson.keys])


def _released(lesson: BuiltLesson, run: Run, size: int) -> Pools:
    path, before = lesson.path, pools.read_released(lesson.path)
    code = pools.code_digest(lesson.solution)
    if before.code != code:
        secret, kept = class_secret(path.parent), pools.facts_of(before.pools)
        fresh = prove_variants(path, run, size, secret=secret, kept=kept).pools
        # A problem that has been taken out of the notebook may be put back.
        pools.write_released(path, Released(before.pools | fresh, code, list(fresh)))
    return pools.read_released(path).stated


def renamed(solution: Path, name: str) -> Path:
    """A copy of a set beside it, which has variants and grades of its own, as a resit needs."""
    notebook, copy = lessons.read_notebook(solution), solution.with_name(f"{name}.ipynb")
    if not lessons.problem_set(lessons.code_of(notebook)):
        raise CourseError(
            f"{solution.name} has no variants, so it would be the same under any name."
        )
    if not name.replace("-", "_").isidentifier():
        raise CourseError(f"{name!r} cannot name a set. Use letters, digits, - and _, as in resit.")
    for cell in notebook.cells:
        cell.source = lessons.PROBLEM_SET.sub(rf"\g<1>{name}", cell.source)
    if not copy.exists():
        lessons.write_notebook(copy, notebook)
    elif lessons.fingerprint(lessons.read_notebook(copy)) != lessons.fingerprint(notebook):
        raise CourseError(
            f"{copy} exists already, and differs from {solution.name}. "
            f"Release it as it is with `course release {name}`, or choose another name."
        )
    return copy
