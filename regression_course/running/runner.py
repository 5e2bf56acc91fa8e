"""Run a notebook's cells and judge its answers, so that a mistake costs only what needs it."""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from helpers.exercises.following import follow_through
from helpers.exercises.keys import Key
from helpers.exercises.verdicts import Verdict
from regression_course.errors import CourseError
from regression_course.running import planning
from regression_course.running.messages import Check, DrawKeys, Reply, Request, RunCell
from regression_course.running.names import gives_answer, names_in
from regression_course.running.restarting import RestartingSession
from regression_course.running.session import Workplace
from regression_course.running.tries import Tries

UNDEFINED = re.compile(r"NameError: name '(\w+)'")


@dataclass(frozen=True)
class Run:
    verdicts: list[Verdict]
    outputs: dict[int, Reply]  # by the cell's index; a cell that was not needed has none


def run_notebook(
    place: Workplace,
    cells: Sequence[str],
    keys: Sequence[Key],
    *,
    given: Collection[str] = (),
    draw: bool = False,
) -> Run:
    """Cells that are in `given` came with the lesson. They run only if needed, and draw nothing."""
    own = {index for index, cell in enumerate(cells) if cell.strip() and cell.strip() not in given}
    exercises = {key.name for key in keys}
    cells = planning.without_stale_blanks(cells, exercises)
    checks = {i for i, cell in enumerate(cells) if names_in(cell).checks & exercises}
    everything = [index for index, cell in enumerate(cells) if cell.strip()]
    needed = [index for index in planning.cells_to_run(cells, own | checks) if cells[index].strip()]

    run = _Pass(cells, keys, own, draw).through(needed, place)
    if needed != everything and _missed_a_cell(run, cells):
        return _Pass(cells, keys, own, draw).through(everything, place)
    return run


def draw_keys(
    place: Workplace, cells: Sequence[str], marking: set[int], seed: int | None
) -> list[Key]:
    """Run a solution, and return its exercises with the inputs that `seed` draws."""
    for indices in planning.cells_to_run(cells, marking), range(len(cells)):
        with RestartingSession(place) as session:
            requests: list[Request] = [RunCell(cells[index]) for index in indices]
            for request in [*requests, DrawKeys(seed)]:
                if (reply := session.ask(request)).error:
                    break
            else:
                return [Key.from_json(key) for key in json.loads(reply.value)]
    raise CourseError(reply.error)


def _missed_a_cell(run: Run, cells: Sequence[str]) -> bool:
    """Names do not show every dependence: a lesson cell may write a file, for one."""
    errors = [error for reply in run.outputs.values() for error in reply.errors]
    errors += [verdict.message for verdict in run.verdicts]
    tried = {name for index in run.outputs for name in names_in(cells[index]).binds}
    return bool(_undefined(errors) - tried) or any("FileNotFoundError" in e for e in errors)


def _undefined(errors: Iterable[str]) -> set[str]:
    return {name for error in errors for name in UNDEFINED.findall(error)}


class _Pass:
    """One pass through a notebook, in one process."""

    def __init__(
        self, cells: Sequence[str], keys: Sequence[Key], own: set[int], draw: bool
    ) -> None:
        self._cells, self._own, self._draw = cells, own, draw
        self._names = [names_in(cell) for cell in cells]
        self._tries = {key.name: Tries.none_yet(key) for key in keys}
        self._outputs: dict[int, Reply] = {}

    def through(self, indices: list[int], place: Workplace) -> Run:
        unchecked = {name: self._unchecked_cell(one.key) for name, one in self._tries.items()}
        with RestartingSession(place) as session:
            for index in indices:
                self._run_cell(index, session)
                for name, tries in self._tries.items():
                    if unchecked[name] == index:
                        tries.without_check(session)
            for tries in self._tries.values():
                tries.close_if_personal()
            self._retry_cells_out_of_order(session)
            for tries in self._tries.values():
                tries.close_if_personal()
                tries.without_check(session)
        # A check of a name that was never defined fails, and the verdict says that already.
        outputs = {i: out for i, out in self._outputs.items() if not self._names[i].only_checks}
        keys = [tries.key for tries in self._tries.values()]
        verdicts = [self._explained(tries.verdict) for tries in self._tries.values()]
        return Run(follow_through(keys, verdicts), outputs)

    def _unchecked_cell(self, key: Key) -> int | None:
        """The student's last cell that gives this answer, unless a check follows it."""
        checks = [index for index, names in enumerate(self._names) if key.name in names.checks]
        binding = [index for index in sorted(self._own) if key.name in self._names[index].binds]
        defining = [index for index in binding if key.name in self._names[index].functions]
        last = max(defining or binding, default=None)
        if last is None or (checks and (key.has_no_tick or checks[-1] >= last)):
            return None
        return last

    def _run_cell(self, index: int, session: RestartingSession) -> None:
        is_own = index in self._own
        shown: set[str] = set()

        def wanted() -> list[str]:
            return [n for n, tries in self._tries.items() if tries.wants_checks and n not in shown]

        def on_check(check: Check) -> None:
            if is_own or check.is_of_its_name:
                self._tries[check.name].at_check(session)
            else:  # the lesson checks a function of its own, to show what `check` says
                shown.add(check.name)

        draw = self._draw and is_own
        reply = session.run(self._cells[index], draw=draw, wanted=wanted, on_check=on_check)
        self._outputs[index] = reply

    def _retry_cells_out_of_order(self, session: RestartingSession) -> None:
        """A cell that needs a name from further down gets more turns, for as long as that helps."""
        while waiting := self._waiting_cells():
            before = [self._outputs[index].errors for index in waiting]
            for index in waiting:
                self._run_cell(index, session)
            if before == [self._outputs[index].errors for index in waiting]:
                return

    def _waiting_cells(self) -> list[int]:
        """A name that failed further up is not waited for: the turn would only repeat the rest."""
        waiting: list[int] = []
        for index, reply in self._outputs.items():
            if missing := _undefined(reply.errors):
                sources = [*waiting, *range(index + 1, len(self._cells))]
                if any(missing & self._names[other].binds for other in sources):
                    waiting.append(index)
        return waiting

    def _explained(self, verdict: Verdict) -> Verdict:
        """An answer whose cell failed was attempted, though its name was never defined."""
        if verdict.status == "not attempted":
            for index, reply in self._outputs.items():
                failed = reply.error and not reply.error.startswith("NotImplementedError")
                if failed and gives_answer(self._cells[index], verdict.name):
                    message = f"its cell failed. {reply.error}"
                    return replace(verdict, status="error", message=message)
        return verdict
