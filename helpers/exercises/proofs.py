"""Prove that each exercise marks fairly. This runs in the kernel that has just run a notebook."""

from collections.abc import Iterator
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from helpers.exercises import authoring, personal, problems
from helpers.exercises.attempts import attempt
from helpers.exercises.authoring import Exercise
from helpers.exercises.comparison import agreement
from helpers.exercises.keys import Key
from helpers.exercises.plain import Plain
from helpers.exercises.values import attempt_on, right_choice
from helpers.exercises.verdicts import judge

FRESH_SEEDS = range(3)


def report_on_solution(namespace: dict[str, Any], secret: str, ids: list[str]) -> Plain:
    """The practice keys, how each version of each answer fared, and the students' data files."""
    report: Plain = {"keys": [], "trials": {}, "faults": []}
    for name, exercise in authoring.DEFINED.items():
        key = exercise.key()
        report["keys"].append(key.to_json())
        report["trials"][name] = {
            "solution": attempt(key.question, namespace.get(name, ...)),
            "alternatives": [_attempt(exercise, key, other) for other in exercise.alternatives],
            "mistakes": [_attempt(exercise, key, wrong) for _, wrong in exercise.mistakes],
        }
        faults = _faults(exercise, key, namespace) if _is_its_own_answer(exercise) else []
        report["faults"] += [f"{name}: {fault}" for fault in faults]
    report["sample"] = {name: [p.shown(p.current)] for name, p in problems.DEFINED.items()}
    report["tables"] = {
        student: {name: data.csv(secret, student) for name, data in personal.DEFINED.items()}
        for student in ids
    }
    return report


def report_on_blank(namespace: dict[str, Any], questions: list[Plain]) -> Plain:
    return [attempt(question, namespace.get(question["name"], ...)) for question in questions]


def _attempt(exercise: Exercise, key: Key, answer: Any) -> Plain:
    if not exercise.problem:
        return attempt(key.question, answer)
    sample = exercise.problem.current
    return attempt_on(exercise, answer, sample, *right_choice(exercise, sample))


def _is_its_own_answer(exercise: Exercise) -> bool:
    """Otherwise the answer says how to work out the key, and the variants' proofs apply."""
    return not (exercise.problem or exercise.figure)


def _faults(exercise: Exercise, key: Key, namespace: dict[str, Any]) -> Iterator[str]:
    if not _holds_answer(namespace.get(key.name, ...), exercise, key):
        yield "answers are found by name, so this name must hold the answer to the end."
    if key.personal and not personal.DEFINED:
        yield "it is personal, but no marking cell states PersonalData."
    for routine in key.forbid:
        if not _exists(routine):
            yield f"the forbidden routine {routine!r} does not exist. Give its full dotted name."

    for cases in [key, *map(exercise.key, FRESH_SEEDS if key.is_function else [])]:
        for answer in [exercise.answer, *exercise.alternatives]:
            verdict = judge(cases, attempt(cases.question, answer))
            if verdict.status != "right":
                yield f"a right answer fails. {verdict.message}"
                return

    for index, (hint, wrong) in enumerate(exercise.mistakes):
        outcome = attempt({**key.question, "forbid": []}, wrong)
        verdict = judge(key, outcome)
        if _is_broken(outcome):
            yield f"the mistake {hint!r} gave no result. {outcome.get('error', '')}"
        elif verdict.mistake != index:
            twin = "the right answer" if verdict.status == "right" else "an earlier mistake"
            yield f"the mistake {hint!r} gives the same results as {twin}."

    expected = [case.expected for case in key.cases]
    constant = agreement(key, expected, expected[:1] * len(expected)).all(axis=0)
    if key.points and key.is_function and constant.any():
        yield "a result is the same for all inputs, so a hard-coded one would earn points."


def _is_broken(mistake: Plain) -> bool:
    """A mistake may raise as a student's would, but not for a misspelt name or a wrong `def`."""
    error = mistake.get("error", "")
    is_wrong_def = "positional argument" in error and not mistake["line"]
    return "blank" in mistake or error.startswith("NameError") or is_wrong_def


def _holds_answer(held: Any, exercise: Exercise, key: Key) -> bool:
    if key.is_function:
        return held is exercise.answer
    return judge(key, attempt(key.question, held)).status == "right"


def _exists(routine: str) -> bool:
    if routine.startswith("scipy.odr"):  # a student's older SciPy may have it
        return True
    try:
        return not isinstance(resolve_name(routine), ModuleType)
    except (ImportError, AttributeError, ValueError):
        return False
