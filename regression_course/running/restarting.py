"""A notebook's process that comes back from the dead, by running again the cells it survived."""

import json
import time
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Self

from helpers.exercises.keys import Key
from helpers.exercises.verdicts import Verdict, judge
from regression_course.running import messages
from regression_course.running.messages import Attempt, Check, Reply, Request, Resume, RunCell
from regression_course.running.session import Session, Workplace

TIMEOUTS_PER_NOTEBOOK = 30  # all cells together get this many times a cell's timeout


class RestartingSession:
    def __init__(self, place: Workplace) -> None:
        self._place = place
        self._session: Session | None = None
        self._survived: list[str] = []
        self._figures_left = messages.MAX_FIGURES
        self._allowance = TIMEOUTS_PER_NOTEBOOK * place.limits.timeout
        self._started = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._close()

    def _close(self) -> None:
        if self._session:
            self._session.close()
            self._session = None

    def ask(self, request: Request) -> Reply:
        while not self._session:
            self._session = Session(self._place)
            for position, source in enumerate(self._survived):
                if self.ask(RunCell(source)).fatal:
                    del self._survived[position]
                    break
        reply = self._session.ask(request)
        if reply.fatal:
            self._close()
        return reply

    def run(
        self,
        source: str,
        *,
        draw: bool,
        wanted: Callable[[], Collection[str]],
        on_check: Callable[[Check], None],
    ) -> Reply:
        """Run a cell. It waits for `on_check` at each check of an exercise that is `wanted`."""
        request: Request = RunCell(source, draw, list(wanted()))
        while time.monotonic() - self._started < self._allowance:
            reply = self.ask(request)
            if not reply.check:
                if not reply.fatal:
                    self._survived.append(source)
                return self._within_limits(reply)
            if reply.check.name not in wanted():
                self._close()
                return Reply("It interfered with the grader.")
            on_check(reply.check)
            # If the answer killed Python, its cell starts again, and does not stop there.
            names = list(wanted())
            request = Resume(names) if self._session else RunCell(source, draw, names)
        if isinstance(request, Resume):
            self._close()
        return Reply(f"It was not run: the notebook had used up its {self._allowance:g} s.")

    def _within_limits(self, reply: Reply) -> Reply:
        """The process keeps to these limits by itself, unless the notebook has tampered with it."""
        figures = [f for f in reply.figures if len(f) <= messages.MAX_FIGURE_SIZE]
        figures = figures[: self._figures_left]
        self._figures_left -= len(figures)
        later = [error[:600] for error in reply.later_errors[: messages.MAX_ERRORS]]
        printed = reply.printed[: messages.MAX_PRINTED + 100]
        return Reply(reply.error[:600], printed, figures, later_errors=later)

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
