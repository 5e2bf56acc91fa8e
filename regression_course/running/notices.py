"""Find the lost points that are not the student's statistics, so that a person looks at them."""

import re
import textwrap
from collections.abc import Collection, Sequence
from dataclasses import replace

from helpers.exercises.leftovers import DELETE_THE_RAISE
from helpers.exercises.verdicts import Verdict
from regression_course.running.names import gives_answer
from regression_course.running.runner import UNDEFINED, Run
from regression_course.running.submitted import Cell

_FOLDED_HINT = re.compile(r"<details>.*", re.DOTALL)
_FENCE = re.compile(r"^```.*", re.MULTILINE)
_BLOCKED = re.compile(r"\b(ModuleNotFound|Import|Permission|FileNotFound|URL)Error\b")


def with_misplaced_answers(run: Run, cells: Sequence[Cell], given: Collection[str]) -> Run:
    """Say so where an answer that was not attempted stands in a Markdown or raw cell."""
    prose = [
        (number, cell)
        for number, cell in enumerate(cells, 1)
        if cell.cell_type != "code" and cell.source.strip() not in given
    ]

    def explained(verdict: Verdict) -> Verdict:
        for number, cell in prose if verdict.status == "not attempted" else []:
            code = textwrap.dedent(_FENCE.sub("", _FOLDED_HINT.sub("", cell.source)))
            if gives_answer(code, verdict.name):
                kind = "Markdown" if cell.cell_type == "markdown" else "raw"
                message = f"cell {number} is a {kind} cell, so {_CHANGE_THE_CELL}"
                return replace(verdict, status="error", message=message)
        return verdict

    return replace(run, verdicts=list(map(explained, run.verdicts)))


_CHANGE_THE_CELL = "your code in it never runs. Change its type to Code."


def flags_for(run: Run) -> dict[str, str]:
    """Each status that the lecturer should see, with its explanation."""
    failed = [verdict for verdict in run.verdicts if verdict.status == "error"]
    was_blocked = any(_BLOCKED.search(e) for reply in run.outputs.values() for e in reply.errors)
    found = {
        "answer not run": [
            verdict
            for verdict in failed
            if verdict.message.endswith((_CHANGE_THE_CELL, DELETE_THE_RAISE))
        ],
        "blocked": [
            verdict
            for verdict in failed
            if _BLOCKED.search(verdict.message)
            or (was_blocked and UNDEFINED.search(verdict.message))
        ],
    }
    return {
        status: " ".join(f"{one.name}: {one.message.splitlines()[0]}" for one in verdicts)
        for status, verdicts in found.items()
        if verdicts
    }
