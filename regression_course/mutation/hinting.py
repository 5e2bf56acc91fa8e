"""Turn the mutants of each answer into hints. This runs in the kernel that has run a solution."""

import ast
import inspect
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any

from helpers.exercises.authoring import Exercise
from helpers.exercises.hints import fingerprint
from helpers.exercises.plain import all_numbers
from regression_course.mutation.changes import Change, changes_of
from regression_course.mutation.mutants import Mutant, mutants_of
from regression_course.mutation.rewritings import rewritings_of
from regression_course.mutation.slips import VAGUE, Slip
from regression_course.mutation.trials import Trial, parts_right, quiet_exercises

PATIENCE = 0.15  # giving up too soon on a slow mutant costs only a hint


def hints_for_exercises(namespace: dict[str, Any]) -> dict[str, dict[str, str]]:
    return {exercise.key().version: hints_for(exercise) for exercise in quiet_exercises()}


def hints_for(exercise: Exercise) -> dict[str, str]:
    """Each hint, with the fingerprints of the results that get it."""
    trial, alike = Trial(exercise, seeds=0), defaultdict(list)
    key = trial.practice
    versions = [exercise.answer, *exercise.alternatives]
    for mutant in chain.from_iterable(map(_every_mutant, versions)):
        results = trial.results(mutant.function, key.cases, PATIENCE)
        if len(results) == len(key.cases) and not parts_right(key, results).all():
            # Too many slips give NaN, or one result for all inputs, for that to tell which it was.
            numbers = [repr(all_numbers(result).tolist()) for result in results]
            if len(set(numbers)) > 1 and not all("nan" in n or "inf" in n for n in numbers):
                alike[fingerprint(key, results)].append(mutant)
    digests = defaultdict(list)
    for digest, mutants in alike.items():
        digests[_hint(mutants, list(key.cases[0].inputs))].append(digest)
    return {hint: " ".join(sorted(digests[hint])) for hint in sorted(digests)}


def _every_mutant(answer: Any) -> Iterator[Mutant]:
    code = getattr(inspect.unwrap(answer), "__code__", None)
    variables = sorted({*code.co_varnames, *code.co_cellvars}) if code else []

    def changes(node: ast.AST, parent: ast.AST) -> Iterator[Change]:
        yield from changes_of(node, parent)
        yield from rewritings_of(node, parent, variables)

    return mutants_of(answer, changes)


def _hint(mutants: list[Mutant], arguments: list[str]) -> str:
    """The likeliest slip, and the likeliest other one that is not vague."""
    first, *others = sorted(mutants, key=lambda mutant: list(Slip).index(mutant.slip))
    second = [other.slip for other in others if other.slip not in (first.slip, *VAGUE)]
    before, after = (
        " and ".join(f"`{name}`" for name in names if name in arguments)
        for names in (first.names_before, first.names_after)
    )
    words = str(first.slip)
    if first.slip is Slip.OTHER_NAME and (before or after):
        words = f"{after or 'a variable of your own'} where {before or 'something else'} belongs"
    elif before and before.count(" and ") < 2:
        words += f", where you use {before}"
    return f"One slip would give your results. Look for {'; or for '.join([words, *second[:1]])}."
