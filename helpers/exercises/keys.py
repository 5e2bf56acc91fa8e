"""The key to an exercise: its inputs and results, as plain data."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import MISSING, Field, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal

from helpers.exercises.plain import Plain

FORMAT_VERSION = 2
DEFAULT_RTOL = 1e-4  # SciPy's optimisers reach this with their default settings
FORMAT_1_DEFAULT_RTOL = 1e-6
UNKNOWN_VERSION = "sealed"

Kind = Literal["result", "choice", "choices", "predictions", "figure"]


@dataclass(frozen=True)
class Case:
    inputs: dict[str, Plain]  # packed, in the order of the function's arguments
    expected: Plain
    mistaken: list[Plain]  # what each typical mistake gives or raises, in the order of the hints
    following: list[Plain] = field(default_factory=list)  # wrong choices, each with its result
    truth: Plain = None  # the held-back values that predictions are scored on


@dataclass(frozen=True)
class Key:
    name: str
    points: float
    is_function: bool  # otherwise the answer is a value, and there is one case with no inputs
    personal: bool  # the right answer depends on the student's own data
    parts: list[str]  # the names of the things returned; empty where there is only one
    any_sign: list[str | None]  # per part: "rows" or "columns" may each have either sign
    rtol: float
    atol: float
    forbid: list[str]
    hints: list[str]
    cases: list[Case]
    kind: Kind = "result"
    problem: str = ""  # whose variant this key is for
    within: float = 0  # the tolerance, as a share of the error bar
    tolerances: list[Plain] = field(default_factory=list)  # or this variant's own, for each part
    options: list[str] = field(default_factory=list)
    option_hints: dict[str, str] = field(default_factory=dict)
    follows: str = ""  # the choice that the result depends on
    slips: dict[str, str] = field(default_factory=dict)  # hints, with their mutants' fingerprints
    fresh_cases: int = 0  # those after the practice cases, drawn for grading
    sealed: bool = False  # it holds the form of the answer, and nothing else

    @property
    def question(self) -> dict[str, Plain]:
        """All that an answer's process may see: no result is in it."""
        return {
            "name": self.name,
            "is_function": self.is_function,
            "kind": self.kind,
            "forbid": self.forbid,
            "inputs": [list(case.inputs.values()) for case in self.cases],
        }

    @property
    def all_hints(self) -> list[str]:
        return [*self.hints, *self.option_hints.values()]

    @property
    def practice_count(self) -> int:
        return len(self.cases) - self.fresh_cases

    @property
    def version(self) -> str:
        """Tells apart exercises of the same name. A new hint or new last digits leave it alone."""
        cases: Plain = [(case.inputs, case.expected) for case in self.cases[: self.practice_count]]
        if self.sealed and self.personal and not self.problem:
            return UNKNOWN_VERSION
        if self.problem or self.is_secret:  # trying answers until the digest fits would find one
            cases = [self.kind, self.options]
        text = json.dumps([self.points, self.parts, self.forbid, cases])
        rounded = json.loads(text, parse_float=lambda number: f"{float(number):.4g}")
        return hashlib.sha256(repr(rounded).encode()).hexdigest()[:8]

    @property
    def is_secret(self) -> bool:
        """Whether copying the expected result would earn points."""
        return bool(self.points) and not (
            self.is_function or self.personal or self.kind == "figure"
        )

    @property
    def has_no_tick(self) -> bool:
        """Whether the student's `check` can say no more than that the form is right."""
        return self.personal or self.is_secret

    def without_answers(self) -> "Key":
        """A key that tells only whether an answer has the right form."""
        if self.is_function:  # its practice cases are not those that it is marked on
            return self
        (case,) = self.cases
        has_shape = self.kind in ("result", "predictions")
        form = Case({}, _form(case.expected) if has_shape else [], [], truth=_form(case.truth))
        nothing: Plain = {"hints": [], "option_hints": {}, "tolerances": [], "atol": 0, "rtol": 0}
        return replace(self, cases=[form], sealed=True, **nothing)

    def to_json(self) -> dict[str, Plain]:
        return _without_defaults(self) | {"cases": list(map(_without_defaults, self.cases))}

    @classmethod
    def from_json(cls, data: dict[str, Plain]) -> "Key":
        return cls(**{**data, "cases": [Case(**case) for case in data["cases"]]})


def _form(result: Plain) -> Plain:
    if isinstance(result, dict):
        result = list(result.values())
    if isinstance(result, list):
        return [_form(item) for item in result]
    return {float: 1.0, str: ""}.get(type(result))


def _without_defaults(record: Any) -> dict[str, Plain]:
    def default(entry: Field) -> Any:
        return entry.default if entry.default_factory is MISSING else entry.default_factory()

    values = ((entry, getattr(record, entry.name)) for entry in fields(record))
    return {entry.name: value for entry, value in values if value != default(entry)}


def keys_as_text(keys: Iterable[Key]) -> str:
    """The file that `read_keys` reads: one line per exercise, so that changes are easy to see."""
    lines = ",\n".join(json.dumps(key.to_json(), ensure_ascii=False) for key in keys)
    return f'{{"format": {FORMAT_VERSION}, "exercises": [\n{lines}\n]}}\n'


def _updated(data: dict[str, Plain], stored_format: int) -> dict[str, Plain]:
    """An old check gets the default tolerance that grading now gives the same exercise."""
    if stored_format == 1 and data["rtol"] == FORMAT_1_DEFAULT_RTOL:
        return {**data, "rtol": DEFAULT_RTOL}
    return data


def read_keys(path: Path) -> list[Key]:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] <= FORMAT_VERSION:
            return [Key.from_json(_updated(data, stored["format"])) for data in stored["exercises"]]
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{path} is damaged. Replace it with a fresh copy.") from error
    raise ValueError(f"{path} comes from a newer regression-course. Upgrade to read it.")
