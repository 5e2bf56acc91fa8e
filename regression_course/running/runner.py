"""Run a notebook's cells and judge its answers, so that a bad cell costs only what needs it."""

import json
import re
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from helpers.exercises.keys import Key
from helpers.exercises.verdicts import Verdict, judge
from regression_course.errors import CourseError
from regression_course.running import messages, planning
from regression_course.running.messages import Attempt, DrawKeys, Reply, Request, RunCell
from regression_course.running.session import Session, Workplace

TIMEOUTS_PER_NOTEBOOK = 30  # all cells together get this many times a cell's timeout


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
    cells = planning.without_stale_blanks(cells, [key.name for key in keys])
    everything = [index for index, cell in enumerate(cells) if cell.strip()]
    needed = [index for index in planning.cells_to_run(cells, own) if cells[index].strip()]

    run = _run(place, cells, keys, needed, own, draw)
    errors = [reply.error for reply in run.outputs.values()] + [v.message for v in run.verdicts]
    if needed != everything and any(re.search("NameError|FileNotFoundError", e) for e in errors):
        # Names do not show every dependence: a lesson cell may write a file, for one.
        return _run(place, cells, keys, everything, own, draw)
    return run


def draw_keys(place: Workplace, cells: Sequence[str], marking: set[int], seed: int) -> list[Key]:
    """Run a solution, and return its exercises with the inputs that `seed` draws."""
    for indices in planning.cells_to_run(cells, marking), range(len(cells)):
        with _Kernel(place) as kernel:
            requests: list[Request] = [RunCell(cells[index]) for index in indices]
            for request in [*requests, DrawKeys(seed)]:
                if (reply := kernel.ask(request)).error:
                    break
            else:
                return [Key.from_json(key) for key in json.loads(reply.value)]
    raise CourseError(reply.error)


def _run(
    place: Workplace,
    cells: Sequence[str],
    keys: Sequence[Key],
    indices: list[int],
    own: set[int],
    draw: bool,
) -> Run:
    answered_in = {name: i for i in sorted(own) for name in planning.names_in(cells[i]).binds}
    with _Kernel(place) as kernel:
        outputs, verdicts, settled = {}, {}, set()
        # An answer is tried where it stands, as in Jupyter, before later cells reuse its names.
        for index in indices:
            outputs[index] = kernel.run(cells[index], draw=draw and index in own)
            for key in keys:
                if answered_in.get(key.name) == index:
                    verdicts[key.name], stopped = kernel.judge(key)
                    if stopped or verdicts[key.name].status == "right":
                        settled.add(key.name)

        # Cells that are out of order get further turns, for as long as that helps.
        while waiting := [i for i in indices if outputs[i].error.startswith("NameError")]:
            before = [outputs[index].error for index in waiting]
            outputs |= {i: kernel.run(cells[i], draw=draw and i in own) for i in waiting}
            if before == [outputs[index].error for index in waiting]:
                break

        for key in keys:
            if key.name not in settled:
                last = kernel.judge(key)[0]
                verdicts[key.name] = max(last, verdicts.get(key.name, last), key=lambda v: v.points)
    return Run([_explained(verdicts[key.name], cells, outputs) for key in keys], outputs)


def _explained(verdict: Verdict, cells: Sequence[str], outputs: dict[int, Reply]) -> Verdict:
    """An answer whose cell failed was attempted, though its name was never defined."""
    if verdict.status == "not attempted":
        defines = re.compile(rf"^(def +{verdict.name}\b|{verdict.name} *=)", re.MULTILINE)
        for index, reply in outputs.items():
            failed = reply.error and not reply.error.startswith("NotImplementedError")
            if failed and defines.search(cells[index]):
                return replace(verdict, status="error", message=f"its cell failed. {reply.error}")
    return verdict


class _Kernel:
    """A process that comes back from the dead, by running again the cells that it survived."""

    def __init__(self, place: Workplace) -> None:
        self._place = place
        self._session: Session | None = None
        self._survived: list[str] = []
        self._figures_left = messages.MAX_FIGURES
        self._allowance = TIMEOUTS_PER_NOTEBOOK * place.limits.timeout
        self._started = time.monotonic()

    def __enter__(self) -> "_Kernel":
        return self

    def __exit__(self, *exception: object) -> None:
        if self._session:
            self._session.close()

    def ask(self, request: Request) -> Reply:
        while not self._session:
            self._session = Session(self._place)
            for position, source in enumerate(self._survived):
                if self.ask(RunCell(source)).fatal:
                    del self._survived[position]
                    break
        reply = self._session.ask(request)
        if reply.fatal:
            self._session.close()
            self._session = None
        return reply

    def run(self, source: str, *, draw: bool) -> Reply:
        if time.monotonic() - self._started > self._allowance:
            return Reply(f"It was not run: the notebook had used up its {self._allowance:g} s.")
        reply = self.ask(RunCell(source, draw))
        if not reply.fatal:
            self._survived.append(source)
        # The process keeps to these limits by itself, unless the notebook has tampered with it.
        figures = [f for f in reply.figures if len(f) <= messages.MAX_FIGURE_SIZE]
        figures = figures[: self._figures_left]
        self._figures_left -= len(figures)
        return Reply(reply.error[:600], reply.printed[: messages.MAX_PRINTED + 100], figures)

    def judge(self, key: Key) -> tuple[Verdict, bool]:
        """The verdict, and whether the answer had to be stopped."""
        reply = self.ask(Attempt(key.name, json.dumps(key.question)))
        if reply.error:
            return judge(key, {"error": f"your answer did not finish. {reply.error}"}), True
        try:
            verdict = judge(key, json.loads(reply.value))
        except Exception:  # whatever a submission sends, it must not stop the class
            verdict = judge(key, None)
        return replace(verdict, message=messages.encodable(verdict.message)), False
