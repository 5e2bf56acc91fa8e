"""A notebook can offer several answers to one exercise. This decides which of them counts."""

from dataclasses import dataclass

from helpers.exercises.keys import Key
from helpers.exercises.verdicts import Verdict, judge
from regression_course.running.restarting import RestartingSession

MAX_CHECKS = 25  # of one exercise, since a check may stand in a loop


@dataclass
class Tries:
    """A tick is never taken back, so the best try counts.

    Of a personal or a secret answer the last check counts, or a loop could try every choice.
    """

    key: Key
    verdict: Verdict
    checks: int = 0
    is_closed: bool = False

    @classmethod
    def none_yet(cls, key: Key) -> "Tries":
        return cls(key, judge(key, {"blank": True}))

    @property
    def wants_checks(self) -> bool:
        return not self.is_closed and self.checks < MAX_CHECKS

    def at_check(self, session: RestartingSession) -> None:
        self.checks += 1
        verdict = self._judge(session)
        is_new_word = self.key.has_no_tick or verdict.points >= self.verdict.points
        if verdict.status != "not attempted" and is_new_word:
            self.verdict = verdict

    def without_check(self, session: RestartingSession) -> None:
        """Try what the name holds now, for an answer whose check is missing or came too soon."""
        if self.is_closed:
            return
        verdict = self._judge(session)
        is_better = verdict.status == "right" or verdict.points > self.verdict.points
        was_unusable = self.verdict.status == "error" and verdict.status not in _NO_RESULT
        if is_better or was_unusable or self.verdict.status == "not attempted":
            self.verdict = verdict

    def close_if_personal(self) -> None:
        if self.key.has_no_tick and self.verdict.status not in _NO_RESULT:
            self.is_closed = True

    def _judge(self, session: RestartingSession) -> Verdict:
        verdict, was_stopped = session.judge(self.key)
        self.is_closed = was_stopped or (verdict.status == "right" and not self.key.has_no_tick)
        return verdict


_NO_RESULT = ("not attempted", "error")
