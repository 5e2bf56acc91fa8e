"""Interrupt a loop, keeping what its cell has defined. Failing that, the parent kills us."""

import _thread
import signal
import sys
import threading


class OutOfTime(BaseException):
    """Not an Exception, so that `except Exception` in a looping cell does not swallow it."""


class Alarm:
    _timer: threading.Timer | None = None

    def set(self, seconds: float) -> None:
        if sys.platform == "win32":  # it has no timer signal
            signal.signal(signal.SIGINT, _ring)
            self._timer = threading.Timer(seconds, _thread.interrupt_main)
            self._timer.start()
        else:
            signal.signal(signal.SIGALRM, _ring)
            signal.setitimer(signal.ITIMER_REAL, seconds)

    def clear(self) -> None:
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_REAL, 0)
        elif self._timer:
            self._timer.cancel()
            signal.signal(signal.SIGINT, signal.SIG_IGN)


def _ring(*details: object) -> None:
    raise OutOfTime
