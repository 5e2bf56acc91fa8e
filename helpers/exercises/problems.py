"""State a problem that differs from student to student, in a marking cell."""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import numpy as np

from helpers.exercises.packing import pack_input, unpack_input
from helpers.exercises.personal import SAMPLE_ID
from helpers.exercises.plain import Plain

MAX_DRAWS = 200
PLACEHOLDER = re.compile(r"\{\{ *([A-Za-z_]\w*) *\}\}")

Packed = dict[str, Plain]  # a variant's facts, as they are stored

#: The problems that marking cells have stated in this process, by name.
DEFINED: dict[str, "Problem"] = {}


class Facts(SimpleNamespace):
    """The facts of one variant, as attributes."""

    def __init__(self, packed: Packed) -> None:
        super().__init__(**{name: unpack_input(value) for name, value in packed.items()})

    def __getattr__(self, name: str) -> Any:
        known = ", ".join(vars(self))
        raise AttributeError(f"{name} is not among the facts that can be seen here: {known}")


class Problem:
    """How to draw each student's data, task and hidden facts.

    Parameters
    ----------
    name : str
        The student's notebook asks for it with ``mine.problem(name)``.
    draw : function
        Takes a NumPy random generator, and returns a dict of facts, or None to draw again. The
        student gets the fact called "data", and those that `task` names. The rest are hidden.
    task : str
        The student's own statement of the task, in Markdown, with facts as ``{{ name }}``.
    situations : list, optional
        Each variant gets one of these, with equal chances, as the second argument of `draw`.
        Drawing again keeps it. The sample gets the first.
    sample : int
        Change this number to get another sample, if the first makes a poor example.
    """

    def __init__(
        self,
        name: str,
        draw: Callable[..., Mapping[str, Any] | None],
        *,
        task: str = "",
        situations: Sequence[Any] = (),
        sample: int = 0,
    ) -> None:
        self.name, self._draw, self.task, self.situations = name, draw, task, list(situations)
        self._sample_label = f"{SAMPLE_ID} {sample}" if sample else SAMPLE_ID
        DEFINED[name] = self

    @cached_property
    def current(self) -> Packed:
        """The variant that the solution notebook works on: the sample."""
        return self.draw("", self._sample_label)

    def example(self, number: int) -> Facts:
        """Another variant to look at while you write the problem. No student gets it."""
        return Facts(self.draw("", f"example {number}"))

    def draw(self, secret: str, label: str) -> Packed:
        """Every variant has a generator of its own, so its place in a pool says nothing."""
        digest = hashlib.sha256(f"{secret}/{self.name}/{label}".encode()).digest()
        rng = np.random.default_rng(list(digest))
        situation = []
        if self.situations:
            index = 0 if label == self._sample_label else rng.integers(len(self.situations))
            situation = [self.situations[index]]
        for _ in range(MAX_DRAWS):
            if (facts := self._draw(rng, *situation)) is not None:
                return self._packed(facts)
        which = f" for the situation {situation[0]!r}" if situation else ""
        raise ValueError(f"{self.name}: {MAX_DRAWS} draws in a row returned None{which}.")

    def visible(self, facts: Packed) -> Packed:
        """The facts that the student knows."""
        names = {"data", *PLACEHOLDER.findall(self.task)}
        return {name: value for name, value in facts.items() if name in names}

    def shown(self, facts: Packed) -> Plain:
        """All that a handout holds of a variant."""
        task = PLACEHOLDER.sub(lambda found: _in_words(facts[found[1]]), self.task)
        return {"task": task, "data": facts.get("data")}

    def _packed(self, facts: Mapping[str, Any]) -> Packed:
        if not isinstance(facts, Mapping):
            raise TypeError(f'{self.name}: draw must return a dict, such as {{"data": table}}.')
        if missing := set(PLACEHOLDER.findall(self.task)) - set(facts):
            raise ValueError(f"{self.name}: the task names {min(missing)}, which is not a fact.")
        facts = {**facts, "data": _renumbered(facts.get("data"))}
        return {name: pack_input(value) for name, value in facts.items()}


def _renumbered(data: Any) -> Any:
    """After a shuffle or a subsample, a table's index would tell where each row came from."""
    if isinstance(data, list | tuple):
        return [_renumbered(item) for item in data]
    if isinstance(data, Mapping):
        return {name: _renumbered(item) for name, item in data.items()}
    return data.reset_index(drop=True) if hasattr(data, "reset_index") else data


def _in_words(packed: Plain) -> str:
    value = unpack_input(packed)
    if isinstance(value, list | np.ndarray):
        return ", ".join(_in_words(pack_input(item)) for item in value)
    return f"{value:.12g}" if isinstance(value, float) else str(value)
