"""The key to an exercise: its inputs and results, as plain data."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from helpers.exercises.plain import Plain

FORMAT_VERSION = 2
DEFAULT_RTOL = 1e-4  # SciPy's optimisers reach this with their default settings
FORMAT_1_DEFAULT_RTOL = 1e-6


@dataclass(frozen=True)
class Case:
    inputs: dict[str, Plain]  # packed, in the order of the function's arguments
    expected: Plain
    mistaken: list[Plain]  # what each typical mistake gives, in the order of the key's hints


@dataclass(frozen=True)
class Key:
    name: str
    points: float
    is_function: bool  # otherwise the answer is a value, and there is one case with no inputs
    personal: bool  # the right answer depends on the student's own data file
    parts: list[str]  # the names of the things returned; empty where there is only one
    any_sign: list[str | None]  # per part: "rows" or "columns" may each have either sign
    rtol: float
    atol: float
    forbid: list[str]
    hints: list[str]
    cases: list[Case]

    @property
    def question(self) -> dict[str, Plain]:
        """All that an answer's process may see: no result is in it."""
        return {
            "name": self.name,
            "is_function": self.is_function,
            "forbid": self.forbid,
            "inputs": [list(case.inputs.values()) for case in self.cases],
        }

    @property
    def version(self) -> str:
        """Tells apart exercises of the same name. A new hint or new last digits leave it alone."""
        cases = [(case.inputs, case.expected) for case in self.cases]
        text = json.dumps([self.points, self.parts, self.forbid, cases])
        rounded = json.loads(text, parse_float=lambda number: f"{float(number):.4g}")
        return hashlib.sha256(repr(rounded).encode()).hexdigest()[:8]

    def to_json(self) -> dict[str, Plain]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Plain]) -> "Key":
        return cls(**{**data, "cases": [Case(**case) for case in data["cases"]]})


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
