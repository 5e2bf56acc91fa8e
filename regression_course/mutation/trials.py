"""Try every version of every answer. This runs in the kernel that has just run a solution."""

import copy
import inspect
import os
import time
import warnings
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

import numpy as np

from helpers.exercises import authoring
from helpers.exercises.attempts import attempt
from helpers.exercises.authoring import Exercise
from helpers.exercises.comparison import agreement
from helpers.exercises.keys import Case, Key
from helpers.exercises.packing import pack_input, unpack_input
from helpers.exercises.plain import Plain
from regression_course.mutation.mutants import mutants_of
from regression_course.mutation.variations import Inputs, variations
from regression_course.mutation.watchdog import within

VARIED_CASES = (2, 4)  # a practice case is varied for each seed, within these limits
FAR_OFF = 100  # a seed changes a tolerance only through a median, by far less than this factor
SPARE_SECONDS, SLOWDOWN = 1.0, 20  # a version that is slower than this is taken to be endless


@dataclass
class Review:
    """What came of the versions of one answer."""

    name: str
    versions: int = 0  # the answer, its alternatives and its mistakes
    mutants: int = 0
    equivalent: list[str] = field(default_factory=list)  # right on every input that was tried
    survivors: list[str] = field(default_factory=list)  # wrong, yet pass the practice cases
    seed_dependent: list[str] = field(default_factory=list)


def review_exercises(namespace: dict[str, Any], seeds: int) -> list[Plain]:
    return [asdict(review_exercise(exercise, seeds)) for exercise in quiet_exercises()]


def quiet_exercises() -> list[Exercise]:
    """Those that are functions. From here on, nothing complains of their mutants' NaNs."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # LAPACK writes there
    warnings.simplefilter("ignore")
    return [exercise for exercise in authoring.DEFINED.values() if exercise.inputs]


def review_exercise(exercise: Exercise, seeds: int) -> Review:
    trial, review = Trial(exercise, seeds), Review(exercise.name)
    versions = [
        ("the answer", exercise.answer),
        *((f"also_right version {n}", other) for n, other in enumerate(exercise.alternatives, 1)),
        *((f"the mistake {hint!r}", wrong) for hint, wrong in exercise.mistakes),
    ]
    review.versions = len(versions)
    for description, version in versions:
        if not trial.is_steady(version, trial.results(version, trial.practice.cases)):
            review.seed_dependent.append(description)

    for mutant in mutants_of(exercise.answer):
        review.mutants += 1
        results = trial.results(mutant.function, trial.practice.cases)
        if not parts_right(trial.practice, results).all():
            if not trial.is_steady(mutant.function, results):
                review.seed_dependent.append(mutant.description)
        elif circumstance := trial.fails_when(mutant.function):
            review.survivors.append(f"{mutant.description} is wrong when {circumstance}")
        elif not trial.is_steady(mutant.function, results):
            review.survivors.append(f"{mutant.description} is wrong on some fresh inputs")
        else:
            review.equivalent.append(mutant.description)
    return review


def parts_right(key: Key, results: list[Plain]) -> np.ndarray:
    """The parts that earn their share. An answer that stops early earns none."""
    if len(results) < len(key.cases):
        return np.zeros(len(key.any_sign), dtype=bool)
    expected = [case.expected for case in key.cases]
    if results == expected:
        return np.ones(len(key.any_sign), dtype=bool)
    return np.asarray(agreement(key, results, expected).all(axis=0))


class Trial:
    """The cases on which the versions of one answer are tried."""

    def __init__(self, exercise: Exercise, seeds: int) -> None:
        self.exercise = copy.copy(exercise)
        self.exercise.mistakes = []  # their results are needed only for hints
        started = time.process_time()
        self.practice = replace(self.exercise.key(), forbid=[])
        self.seconds_per_case = (time.process_time() - started) / len(self.practice.cases)
        # LAPACK's SVD never returns from an infinity, and cannot be interrupted. So a version is
        # stopped when it makes one, unless the answer makes them too.
        self.on_infinity: Literal["raise", "warn"] = "raise"
        if len(self.results(exercise.answer, self.practice.cases)) < len(self.practice.cases):
            self.on_infinity = "warn"
        self.graded = [self.exercise.key(seed) for seed in range(seeds)]
        self.varied = list(self._varied_cases()) if seeds else []

    def results(self, version: Any, cases: list[Case], patience: float = 1) -> list[Plain]:
        """The results, as far as the first case that gives none."""
        question = replace(self.practice, cases=cases).question
        seconds = SPARE_SECONDS + SLOWDOWN * self.seconds_per_case * len(cases)
        with np.errstate(divide=self.on_infinity, over=self.on_infinity):
            outcome = within(patience * seconds, lambda: attempt(question, version)) or {}
        return outcome.get("results", outcome.get("before", []))

    def is_steady(self, version: Any, on_practice: list[Plain]) -> bool:
        """Whether every seed gives the mark that the practice cases gave."""
        lenient = replace(self.practice, rtol=FAR_OFF * self.practice.rtol)
        if not parts_right(lenient, on_practice).any():
            return True  # grading includes these cases, so it earns nothing on any seed
        mark, count = parts_right(self.practice, on_practice), len(on_practice)
        fresh = self.results(version, [case for key in self.graded for case in key.cases[count:]])
        return all(
            (parts_right(key, on_practice + fresh[n * count : (n + 1) * count]) == mark).all()
            for n, key in enumerate(self.graded)
        )

    def fails_when(self, version: Any) -> str | None:
        """The first variation of the inputs on which this version is wrong."""
        cases = [case for _, case in self.varied]
        results = self.results(version, cases)
        if len(results) < len(cases):
            return self.varied[len(results)][0]
        expected = [case.expected for case in [*self.practice.cases, *cases]]
        on_practice = expected[: len(self.practice.cases)]
        right = agreement(self.practice, on_practice + results, expected)[len(on_practice) :]
        wrong = np.flatnonzero(~right.all(axis=1))
        return self.varied[wrong[0]][0] if wrong.size else None

    def _varied_cases(self) -> Iterator[tuple[str, Case]]:
        cases = self.practice.cases
        count = np.clip(len(self.graded), *VARIED_CASES)
        for index in np.unique(np.linspace(0, len(cases) - 1, count).round().astype(int)):
            original = cases[index].inputs
            inputs = {name: unpack_input(value) for name, value in original.items()}
            if not self._is_assumed(inputs):
                raise ValueError(
                    f"{self.practice.name}: a condition of assume() does not hold for a practice "
                    f"case. Its arguments must be among these: {', '.join(inputs)}."
                )
            for words, varied in variations(inputs):
                packed = {n: pack_input(v) for n, v in varied.items() if v is not inputs[n]}
                if self._is_assumed(varied) and (case := self._settled(original | packed)):
                    yield words, case

    def _is_assumed(self, inputs: Inputs) -> bool:
        try:
            return all(
                np.all(holds(*(inputs[name] for name in inspect.signature(holds).parameters)))
                for holds in self.exercise.assumptions
            )
        except Exception:  # as a condition on a square matrix may, when a row is dropped
            return False

    def _settled(self, inputs: dict[str, Plain]) -> Case | None:
        """These inputs as a case, if all the right versions take them quietly and agree."""
        case = Case(inputs, None, [])
        right_versions = [self.exercise.answer, *self.exercise.alternatives]
        with warnings.catch_warnings(action="error", category=RuntimeWarning):
            results = [r for version in right_versions for r in self.results(version, [case])]
        if len(results) < len(right_versions) or "nan" in repr(results):
            return None
        if not agreement(self.practice, results, results[:1] * len(results)).all():
            return None
        return replace(case, expected=results[0])
