"""Prove that a set is well posed. This runs in the process that has run the solution."""

import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from helpers.exercises import problems
from helpers.exercises.keys import Key
from helpers.exercises.packing import unpack_input
from helpers.exercises.plain import Plain
from helpers.exercises.problems import Packed
from helpers.exercises.verdicts import judge
from regression_course.variants import cheats
from regression_course.variants.drawing import Pool, is_ill_posed, marked_again, pools_for

ENOUGH_TO_TELL = 20  # variants, to say that something holds for nearly all
NEARLY_ALL = 0.9


def report_on_variants(
    namespace: dict[str, Any],
    secret: str,
    size: int,
    kept: dict[str, list[Packed]],
    code: list[str],
) -> Plain:
    """The pools, their faults, and what cheating earns. `code` is the worked solution, to try."""
    pools = pools_for(secret, size, kept)
    faults = [f for pool in pools if pool.problem.name not in kept for f in _faults(pool, size)]
    shown = [[pool.problem.shown(facts) for facts in pool.facts] for pool in pools]
    return {
        "pools": {pool.problem.name: pool.to_json() for pool in pools},
        "faults": faults,
        "discarded": [reason for pool in pools for reason in pool.discarded],
        "bytes_each": len(gzip.compress(json.dumps(shown).encode())) / max(size, 1),
        "cheats": cheats.shares(pools, namespace, code) if code and not faults else {},
    }


def report_on_kept(namespace: dict[str, Any], kept: dict[str, list[Packed]]) -> Plain:
    stated = problems.DEFINED
    return {n: marked_again(stated[n], kept[n]).to_json() for n in kept if n in stated}


def _faults(pool: Pool, size: int) -> Iterator[str]:
    if is_ill_posed(pool, size):
        drawn = len(pool.facts) + len(pool.discarded)
        yield (
            f"{pool.problem.name}: {len(pool.discarded)} of {drawn} variants are not well posed. "
            f"For example, {pool.discarded[0]}"
        )
        return
    samples = pool.keys_for(pool.sample)
    for sample, *keys in zip(samples, *pool.keys, strict=True):
        faults = list(_form_faults(sample, keys))
        if len(keys) >= ENOUGH_TO_TELL and not faults:
            faults += [*_leaks(pool, sample, keys), *_unseen_mistakes(keys)]
        yield from (f"{sample.name}: {fault}" for fault in faults)


def _form_faults(sample: Key, keys: list[Key]) -> Iterator[str]:
    """On a student's own variant, `check` knows only the sample's form."""
    if sample.kind == "figure":
        return
    form = sample.without_answers()
    for key in keys:
        verdict = judge(form, {"results": [key.cases[0].expected]})
        if key.kind != sample.kind or verdict.status != "well formed":
            yield f"its answer must have the sample's form in every variant. {verdict.message}"
            return


def _leaks(pool: Pool, sample: Key, keys: list[Key]) -> Iterator[str]:
    if not sample.points or sample.kind == "figure":
        return
    copied = {"results": [sample.cases[0].expected]}
    if np.mean([judge(key, copied).status == "right" for key in keys]) >= NEARLY_ALL:
        yield "the sample's answer, which the handout holds, is right for nearly every variant."
    if sample.kind == "choice":
        answers = [str(key.cases[0].expected) for key in keys]
        layouts = [str(_layout(unpack_input(facts["data"]))) for facts in pool.facts]
        if len(set(layouts)) > 1 and _share_guessed(answers, layouts) >= NEARLY_ALL:
            yield "the size of the data, or the names of its columns, give the answer away."


def _layout(data: Any) -> Any:
    if isinstance(data, list):
        return [_layout(item) for item in data]
    if isinstance(data, str):
        return data.count("\n")
    return getattr(data, "shape", None), list(getattr(data, "columns", []))


def _share_guessed(answers: list[str], clues: list[str]) -> float:
    """How often an answer is the commonest of the other variants with the same clue."""
    by_clue: dict[str, Counter[str]] = defaultdict(Counter)
    for answer, clue in zip(answers, clues, strict=True):
        by_clue[clue][answer] += 1
    guesses = [
        (by_clue[clue] - Counter([answer])).most_common(1)
        for answer, clue in zip(answers, clues, strict=True)
    ]
    hits = [bool(guess) and guess[0][0] == a for guess, a in zip(guesses, answers, strict=True)]
    return float(np.mean(hits))


def _unseen_mistakes(keys: list[Key]) -> Iterator[str]:
    """A mistake may do no harm in some variants, but it must be recognised in some."""
    for index, hint in enumerate(keys[0].hints):
        attempts = ((key, {"results": [key.cases[0].mistaken[index]]}) for key in keys)
        if not any(judge(key, attempt).mistake == index for key, attempt in attempts):
            yield f"the mistake {hint!r} always passes as right, or as an earlier mistake."
