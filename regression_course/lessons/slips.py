"""The hints that `course build` makes from mutants, kept in the solution's metadata.

Making them takes seconds, so a release and a grading run read them from there.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from helpers.exercises.keys import Key

if TYPE_CHECKING:
    from nbformat import NotebookNode

#: `Key.slips` by the version of the exercise, so that a changed exercise loses them.
Slips = dict[str, dict[str, str]]


def stored_slips(solution: "NotebookNode") -> Slips:
    return {version: dict(slips) for version, slips in solution.metadata.get("slips", {}).items()}


def store_slips(solution: "NotebookNode", slips: Slips) -> None:
    solution.metadata["slips"] = slips


def with_slips(keys: Iterable[Key], slips: Slips) -> list[Key]:
    return [replace(key, slips=slips.get(key.version, {})) for key in keys]
