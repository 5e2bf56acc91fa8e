"""What three ways of cheating earn, as shares of a set's automatic points, on average."""

import ast
import contextlib
import io
from collections import Counter
from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt

from helpers.exercises import authoring
from helpers.exercises.attempts import attempt
from helpers.exercises.following import follow_through
from helpers.exercises.keys import Key
from helpers.exercises.plain import Plain
from helpers.exercises.values import attempt_on, right_choice
from helpers.exercises.verdicts import judge
from regression_course.variants.drawing import Pool

Attempts = dict[str, Plain]  # by exercise


def shares(pools: list[Pool], namespace: dict[str, Any], code: list[str]) -> dict[str, float]:
    commonest = _commonest_choices(pools)
    ways: dict[str, Callable[[int], Attempts]] = {
        "the worked solution": lambda n: _worked_solution(pools, n, namespace, code),
        "a classmate's notebook": lambda n: _classmates_notebook(pools, n),
        "the commonest choices": lambda n: commonest,
    }
    students = range(min(len(pool.facts) for pool in pools))
    return {
        name: sum(_share(pools, n, way(n), name != "the commonest choices") for n in students)
        / len(students)
        for name, way in ways.items()
    }


def _share(pools: list[Pool], student: int, attempts: Attempts, copies: bool) -> float:
    keys = [key for pool in pools for key in pool.keys[student]]
    verdicts = follow_through(keys, [judge(key, attempts.get(key.name)) for key in keys])
    # What is the same for everyone is earned by any copy.
    shared = sum(e.points for e in authoring.DEFINED.values() if not e.problem)
    earned = sum(verdict.points for verdict in verdicts) + (shared if copies else 0)
    return earned / ((shared + sum(key.points for key in keys)) or 1)


def _worked_solution(
    pools: list[Pool], student: int, namespace: dict[str, Any], code: list[str]
) -> Attempts:
    """Run it on the student's data. As in grading, a statement that fails costs only itself."""
    scope = {name: value for name, value in namespace.items() if name not in authoring.DEFINED}
    for pool in pools:
        pool.problem.current = pool.facts[student]
    with contextlib.redirect_stdout(io.StringIO()):
        for cell in code:
            for statement in _statements(cell):
                with contextlib.suppress(Exception):
                    exec(compile(ast.Module([statement], []), "solution", "exec"), scope)
    keys = [key for pool in pools for key in pool.keys[student]]
    attempts = {key.name: attempt(key.question, scope.get(key.name, ...)) for key in keys}
    plt.close("all")
    return attempts


def _statements(cell: str) -> list[ast.stmt]:
    from IPython.core.inputtransformer2 import TransformerManager

    return ast.parse(TransformerManager().transform_cell(cell)).body


def _classmates_notebook(pools: list[Pool], student: int) -> Attempts:
    """It has the classmate's choices and the numbers of their task, and runs on one's own data."""
    attempts = {}
    for pool in pools:
        theirs = pool.facts[student - 1]
        mixed = {**theirs, "data": pool.facts[student]["data"]}
        for exercise, key in zip(pool.exercises, pool.keys[student - 1], strict=True):
            if key.options:
                attempts[key.name] = {"results": [key.cases[0].expected]}
            else:
                choice = right_choice(exercise, theirs)
                attempts[key.name] = attempt_on(exercise, exercise.answer, mixed, *choice)
            if exercise.figure:
                attempts[key.name] = _drawing(attempts[key.name].get("results", [[]])[0])
    return attempts


def _drawing(columns: list[Plain]) -> Plain:
    drawn = [
        n for column in columns for n in (column.values() if isinstance(column, dict) else column)
    ]
    return {"results": [[{"drawn": drawn or [0.0], "labelled": True}]]}


def _commonest_choices(pools: list[Pool]) -> Attempts:
    by_exercise = [keys for pool in pools for keys in zip(*pool.keys, strict=True)]
    return {
        keys[0].name: {"results": [_commonest(keys)]} for keys in by_exercise if keys[0].options
    }


def _commonest(keys: tuple[Key, ...]) -> list[str]:
    answers = Counter(tuple(key.cases[0].expected) for key in keys)
    return list(answers.most_common(1)[0][0])
