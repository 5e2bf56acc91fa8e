"""Draw a set's variants and their keys. This runs in the process that has run the solution."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

from helpers.exercises import authoring, problems
from helpers.exercises.authoring import Exercise
from helpers.exercises.keys import Key
from helpers.exercises.plain import Plain
from helpers.exercises.problems import Packed, Problem
from helpers.exercises.values import attempt_on, key_for, right_choice
from helpers.exercises.verdicts import judge

MOST_DISCARDED = 0.1  # of a pool. With more, the problem is at fault and not a few unlucky draws


@dataclass
class Pool:
    """The variants of one problem."""

    problem: Problem
    sample: Packed
    facts: list[Packed] = field(default_factory=list)
    keys: list[list[Key]] = field(default_factory=list)
    discarded: list[str] = field(default_factory=list)  # why each was not well posed

    @property
    def exercises(self) -> list[Exercise]:
        return [e for e in authoring.DEFINED.values() if e.problem is self.problem]

    def keys_for(self, facts: Packed) -> list[Key]:
        return [key_for(exercise, facts) for exercise in self.exercises]

    def to_json(self) -> list[Plain]:
        """The sample comes first."""
        everything = [self.sample, *self.facts], [self.keys_for(self.sample), *self.keys]
        return [
            {
                "facts": facts,
                "task": self.problem.shown(facts)["task"],
                "keys": [key.to_json() for key in keys],
            }
            for facts, keys in zip(*everything, strict=True)
        ]


def marked_again(problem: Problem, kept: list[Packed]) -> Pool:
    """Variants that were handed out, with the keys that the solution gives them now."""
    sample, *variants = kept
    pool = Pool(problem, sample, variants)
    try:
        pool.keys = [pool.keys_for(facts) for facts in variants]
        problem.shown(sample)
    except (ValueError, KeyError) as error:
        raise ValueError(
            f"The notebook no longer fits the variants of {problem.name} that were released. "
            "Undo the change, or give the problem a new name so that it is drawn afresh. "
            f"The cause: {error}"
        ) from error
    return pool


def draw_pool(problem: Problem, secret: str, size: int) -> Pool:
    """Keep only the variants that can be solved from what the student sees."""
    pool = Pool(problem, problem.current)
    for number in count():
        if len(pool.facts) == size or is_ill_posed(pool, size):
            break
        facts = problem.draw(secret, str(number))
        try:
            keys = pool.keys_for(facts)
            obstacle = next(_obstacles(pool.exercises, keys, facts), "")
        except ValueError as error:
            obstacle = str(error)
        if obstacle:
            pool.discarded.append(obstacle)
        else:
            pool.facts.append(facts)
            pool.keys.append(keys)
    return pool


def is_ill_posed(pool: Pool, size: int) -> bool:
    return len(pool.discarded) > 2 + MOST_DISCARDED * size


def _obstacles(exercises: list[Exercise], keys: list[Key], facts: Packed) -> Iterator[str]:
    for exercise, key in zip(exercises, keys, strict=True):
        assert exercise.problem
        if exercise.figure:
            continue
        visible = exercise.problem.visible(facts)
        for analysis in exercise.alternatives or [exercise.answer]:
            outcome = attempt_on(exercise, analysis, visible, *right_choice(exercise, facts))
            verdict = judge(key, outcome)
            if verdict.status != "right":
                advice = "" if exercise.alternatives else " Add one with @exercise.also_right."
                yield (
                    f"{key.name}: an analysis that sees only what the student sees must pass."
                    f"{advice} It got: {verdict.message}"
                )


def pools_for(secret: str, size: int, kept: dict[str, list[Packed]]) -> list[Pool]:
    return [
        marked_again(problem, kept[name]) if name in kept else draw_pool(problem, secret, size)
        for name, problem in problems.DEFINED.items()
    ]
