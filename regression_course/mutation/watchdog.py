"""Stop code that a small change has sent into an endless loop."""

import threading
import time
from _thread import interrupt_main
from collections.abc import Callable
from typing import Any

POLL_SECONDS = 0.1


def within(seconds: float, work: Callable[[], Any]) -> Any:
    """What `work` returns, or None if it needs more than this much processor time."""
    deadline, finished, expired = time.process_time() + seconds, threading.Event(), False

    def watch() -> None:
        nonlocal expired
        while not finished.wait(POLL_SECONDS):
            if expired := time.process_time() > deadline:
                interrupt_main()
                return

    watcher = threading.Thread(target=watch, daemon=True)
    try:
        watcher.start()
        try:
            return work()
        finally:
            finished.set()
            watcher.join()
    except KeyboardInterrupt:
        if not expired:
            raise
        return None
