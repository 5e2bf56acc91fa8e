"""How often a student's slip gets a hint.

`python -m benchmarks.hints FOLDER [NN ...]` prints what `check` says to each slip in a folder that
gets none of the lesson's own hints.
"""

import sys
import tomllib
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from helpers.exercises.attempts import attempt
from helpers.exercises.explanations import explanation
from helpers.exercises.keys import Key, read_keys
from helpers.exercises.relations import exact_relation, loose_relation
from helpers.exercises.verdicts import Verdict, judge
from helpers.locations import NOTEBOOKS
from regression_course.mutation.watchdog import within

SLIPS = Path(__file__).with_name("slips")
SECONDS = 10
OWN, NO_HINT, PASSES = "The lesson's own hint", "No hint", "Marked as right"
ABOUT_THE_FORM = ("Check the form", "The result is None", "Give ", "The right things", "the same")


@dataclass(frozen=True)
class Trial:
    slip: str
    code: str
    verdict: Verdict
    source: str  # of the hint


def source_of_hint(key: Key, outcome: dict, verdict: Verdict) -> str:
    if verdict.status == "right":
        return PASSES
    if verdict.mistake is not None:
        return OWN
    if "forbidden" in outcome:
        return "The form, or a forbidden routine"
    if "error" in outcome:
        return "An error, explained" if explanation(outcome["error"]) else NO_HINT
    said = verdict.message
    if any(hint in said for hint in key.slips):
        return "A mutant"
    with np.errstate(all="ignore"):
        if exact_relation(key, outcome["results"]):
            return "An exact relation"
        if "never uses" in said:
            return "An unused argument"
        if loose_relation(key, outcome["results"]):
            return "A loose relation"
    is_form = any(words in said for words in ABOUT_THE_FORM)
    return "The form, or a forbidden routine" if is_form else NO_HINT


def trials(file: Path) -> Iterator[Trial]:
    warnings.simplefilter("ignore")
    (checks,) = (NOTEBOOKS / "checks").glob(f"{file.stem}_*.json")
    keys = {key.name: key for key in read_keys(checks)}
    written, setup = tomllib.loads(file.read_text(encoding="utf-8")), {}
    exec(written["setup"], setup)
    for slip in written["slip"]:
        key, namespace = keys[slip["exercise"]], dict(setup)
        exec(slip["code"], namespace)
        outcome = within(SECONDS, lambda k=key, n=namespace: attempt(k.question, n[k.name]))
        outcome = outcome or {"error": "it did not finish."}
        verdict = judge(key, outcome)
        yield Trial(slip["slip"], slip["code"], verdict, source_of_hint(key, outcome, verdict))


def table() -> Iterator[Sequence[str]]:
    counts = Counter(t.source for file in sorted(SLIPS.glob("*.toml")) for t in trials(file))
    yield "What the student gets", "Model-made slips", "Share"
    for source, count in counts.most_common():
        yield source, str(count), f"{count / counts.total():.0%}"


if __name__ == "__main__":
    folder, *numbers = sys.argv[1:]
    counts = Counter()
    for file in sorted(Path(folder).glob("*.toml")):
        for trial in trials(file) if file.stem in (numbers or [file.stem]) else []:
            counts[trial.source] += 1
            if trial.source != OWN:
                said = [s for s in str(trial.verdict).splitlines() if not s.startswith("  With ")]
                print(f"[{trial.source}] {file.stem}: {trial.slip}", *said, "", sep="\n")
    print(dict(counts))
