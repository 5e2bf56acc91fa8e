"""State an exercise, in a marking cell of a solution notebook."""

import warnings
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import ceil
from typing import Any, Literal

import numpy as np

from helpers.exercises import predictions, values
from helpers.exercises.attempts import attempt
from helpers.exercises.keys import DEFAULT_RTOL, Case, Key
from helpers.exercises.packing import pack_input
from helpers.exercises.plain import Plain
from helpers.exercises.problems import Problem

Sign = Literal["rows", "columns"]
Span = Mapping[str, Sequence[Any]] | Sequence[Mapping[str, Any]]

#: The exercises that marking cells have stated in this process, by name.
DEFINED: dict[str, "Exercise"] = {}


class Exercise:
    """An exercise: its answer, its inputs, and the mistakes that students make.

    Parameters
    ----------
    name : str
        The name of the function or variable that holds the answer.
    answer : function or value
        The right answer: a function to write, a fixed value, or a function of a `problem`'s facts.
    points : float
    inputs : function
        Takes a NumPy random generator, and returns a dict of the answer's arguments, in order.
    span : dict of lists, optional
        Settings that `inputs` takes by name, such as ``{"sign": [1, -1], "n": [5, 8]}``. Each
        combination gets a case, in practice and in grading. Or give a list of the combinations.
    parts : list of str, optional
        Names for the things that the answer returns. Each earns an equal share of the points.
    any_sign : "rows" or "columns", or a dict of these by part, optional
        Accept either sign for each row or column, as for eigenvectors.
    rtol, atol : float
        The relative and the absolute tolerance. A result near zero is judged on its usual size.
    forbid : list of str
        Dotted names of routines that the answer may not call, such as "numpy.polyfit".
    cases : int
        The least number of sets of inputs to draw.
    problem : Problem, optional
        The student gives a value for their own variant of this. `answer`, `truth`, `atol` and
        the mistakes are then functions of the variant's facts.
    options : list, or dict of hints, optional
        The answer is one of these, or a list of several. A hint is for a wrong choice of it.
    within : float, optional
        The answer is a value and its error. Each may be off by this share of the error.
    follows : str, optional
        The name of a choice. The functions get it as a second argument, and what follows from a
        wrong choice earns half.
    truth : function, optional
        Gives held-back values. `answer` gives a good analysis's predictions and their errors.
    figure : bool
        The student gives a figure. `answer` gives a list of the columns that it must draw.
    personal : bool
        The answer is worked out from a file that `PersonalData` states.
    """

    def __init__(
        self,
        name: str,
        answer: Any,
        *,
        points: float = 0,
        inputs: Callable[..., Mapping[str, Any]] | None = None,
        span: Span | None = None,
        parts: Sequence[str] = (),
        any_sign: Sign | Mapping[str, Sign] | None = None,
        rtol: float = DEFAULT_RTOL,
        atol: float | Callable[..., Any] = 0.0,
        forbid: Sequence[str] = (),
        cases: int = 4,
        problem: Problem | None = None,
        options: Sequence[Any] | Mapping[Any, str] = (),
        within: float = 0,
        follows: str = "",
        truth: Callable[..., Any] | None = None,
        figure: bool = False,
        personal: bool = False,
    ) -> None:
        if callable(answer) != (inputs is not None or problem is not None) or (inputs and problem):
            raise ValueError(
                f"{name}: give inputs= or problem= if, and only if, the answer is a function."
            )
        if inputs and (options or within or figure):
            raise ValueError(f"{name}: options=, within= and figure= do not go with inputs=.")
        if not problem and (follows or truth or callable(atol)):
            raise ValueError(f"{name}: follows=, truth= and a function for atol= need problem=.")
        if sum(map(bool, [options, truth or within, figure])) > 1:
            raise ValueError(f"{name}: an answer is a choice, numbers or a figure, and not two.")
        choice: Any = DEFINED.get(follows)
        if follows and not (choice and choice.options and choice.problem is problem):
            raise ValueError(f"{name}: follows= must name a choice above, of the same problem.")
        if truth:
            parts, within = predictions.PARTS, within or predictions.DEFAULT_WITHIN
        if within and len(parts := parts or ["value", "error"]) != 2:
            raise ValueError(f"{name}: within= is for two parts, a value and its error.")
        if span is not None and inputs is None:
            raise ValueError(f"{name}: span= holds the settings of inputs=, so it needs that too.")
        if points < 0 or cases < 2:
            raise ValueError(f"{name}: points cannot be negative, and cases must be 2 or more.")
        if any(isinstance(names, str) for names in (forbid, parts, options)):
            raise ValueError(f"{name}: give forbid=, parts= and options= as lists of names.")
        signs = any_sign if isinstance(any_sign, Mapping) else dict.fromkeys(parts, any_sign)
        self.any_sign: list[Any] = [signs.get(part) for part in parts] or [any_sign]
        if set(signs) - set(parts) or any(
            s not in (None, "rows", "columns") for s in self.any_sign
        ):
            raise ValueError(f'{name}: any_sign is "rows", "columns", or a dict of these by part.')

        self.name, self.answer, self.points, self.inputs = name, answer, points, inputs
        self.parts, self.rtol, self.atol = list(parts), rtol, atol
        self.forbid, self.cases, self.personal = list(forbid), cases, personal
        self.problem, self.options, self.within = problem, options, within
        self.choice, self.truth, self.figure = choice, truth, figure
        self.settings = _combinations(name, span)
        self.mistakes: list[tuple[str, Any]] = []
        self.alternatives: list[Any] = []
        self.assumptions: list[Callable[..., Any]] = []
        DEFINED[name] = self

    def mistake(self, hint: str, value: Any = ...) -> Any:
        """Add a typical mistake: decorate a wrong function, or pass a wrong value."""
        if self.options or self.figure:
            raise ValueError(f"{self.name}: only numbers have mistakes. Put hints in options=.")
        if value is ...:
            return lambda wrong: self.mistakes.append((hint, wrong))
        self.mistakes.append((hint, value))
        return None

    def also_right(self, answer: Any) -> None:
        """Add a right answer written another way, which `course build` proves to pass.

        For a problem, it gets only the facts that the student sees.
        """
        self.alternatives.append(answer)

    def assume(self, *conditions: Callable[..., Any]) -> None:
        """Say what always holds for the inputs, as in ``assume(lambda y_err: y_err > 0)``.

        `course build` then asks for no case in which it is false.
        """
        self.assumptions += conditions

    def key(self, seed: int | None = None) -> Key:
        """Draw inputs and work out the results. With no seed, these are the practice cases.

        A seed adds as many fresh cases. The practice cases stay, so that no seed can be lucky
        for an answer that fails them.
        """
        if self.inputs is None:
            return values.key_for(self, self.problem.current if self.problem else {})
        fresh = [] if seed is None else self._draw(seed)
        drawn = self._draw(None) + fresh
        question = {
            "name": self.name,
            "is_function": True,
            "forbid": [],
            "inputs": [list(inputs.values()) for inputs in drawn],
        }
        outcome = attempt(question, self.answer)
        if "results" not in outcome:
            raise ValueError(f"{self.name}: the answer gave no result. {outcome.get('error', '')}")
        mistaken = [_results_or_errors(question, wrong) for _, wrong in self.mistakes]
        by_case = zip(drawn, outcome["results"], *mistaken, strict=True)
        key = self.key_with([Case(inputs, right, wrong) for inputs, right, *wrong in by_case])
        return replace(key, fresh_cases=len(fresh))

    def key_with(self, cases: list[Case]) -> Key:
        has_own_tolerance = self.within or callable(self.atol)
        return Key(
            name=self.name,
            points=self.points,
            is_function=self.inputs is not None,
            personal=self.personal or self.problem is not None,
            parts=self.parts,
            any_sign=self.any_sign,
            rtol=0 if has_own_tolerance else self.rtol,
            atol=0 if callable(self.atol) else self.atol,
            forbid=self.forbid,
            hints=[hint for hint, _ in self.mistakes],
            cases=cases,
            within=self.within,
        )

    def _draw(self, seed: int | None) -> list[dict[str, Plain]]:
        assert self.inputs
        # No grading seed gives the practice cases, and no exercise's draws depend on another's.
        stream = [0, 0] if seed is None else [1, seed]
        rng = np.random.default_rng([zlib.crc32(self.name.encode()), *stream])
        rounds = ceil(self.cases / len(self.settings))
        drawn = [self.inputs(rng, **settings) for settings in self.settings * rounds]
        if not isinstance(drawn[0], Mapping):
            raise TypeError(f'{self.name}: inputs must return a dict, such as {{"x": x, "y": y}}.')
        return [{name: pack_input(value) for name, value in case.items()} for case in drawn]


def _combinations(name: str, span: Span | None) -> list[Mapping[str, Any]]:
    if span is None:
        return [{}]
    if isinstance(span, Mapping):
        if any(isinstance(v, str) or not isinstance(v, Iterable) for v in span.values()):
            raise ValueError(f'{name}: give each setting in span= a list, as in {{"n": [5, 8]}}.')
        span = [dict(zip(span, values, strict=True)) for values in product(*span.values())]
    if not span or not all(isinstance(settings, Mapping) for settings in span):
        raise ValueError(f"{name}: span= is a dict of lists or a list of dicts, and none is empty.")
    return list(span)


def _results_or_errors(question: dict[str, Plain], wrong: Any) -> list[Plain]:
    """A mistake may be one that raises, or that makes NumPy warn."""
    with warnings.catch_warnings(action="ignore"):
        outcomes = [attempt({**question, "inputs": [case]}, wrong) for case in question["inputs"]]
    return [o["results"][0] if "results" in o else {"raises": o.get("error")} for o in outcomes]


def defined_keys(seed: int | None = None) -> list[Key]:
    """The keys of every exercise stated in this process, on the inputs that `seed` draws."""
    return [exercise.key(seed) for exercise in DEFINED.values()]
