"""Time our code beside its peers: interleaved in one run, with equal threads."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from threadpoolctl import threadpool_limits

Work = Callable[[], object]


@dataclass(frozen=True)
class Timing:
    """Seconds per call, ours and each peer's, and the ratio that we aim for."""

    work: str
    ours: float
    peers: Mapping[str, float]
    target: float = 2.0

    @property
    def fastest_peer(self) -> str:
        return min(self.peers, key=self.peers.__getitem__)

    @property
    def ratio(self) -> float:
        return self.peers[self.fastest_peer] / self.ours


def race(
    work: str, ours: Work, peers: Mapping[str, Work], *, target: float = 2.0, rounds: int = 7
) -> Timing:
    """Give each entrant the same turns, and keep its best: noise only ever adds time."""
    entrants = {"": ours, **peers}
    with threadpool_limits(1):
        warm_up = {name: _seconds(entrant, 1) for name, entrant in entrants.items()}
        best = dict.fromkeys(entrants, float("inf"))
        for turn in range(rounds):
            for name, entrant in entrants.items():
                if best[name] < float("inf") and best[name] > 2 and turn > 1:
                    continue  # two turns settle a call that takes seconds
                calls = max(1, int(0.02 / min(best[name], warm_up[name])))
                best[name] = min(best[name], _seconds(entrant, calls))
    return Timing(work, best.pop(""), best, target)


def duration(seconds: float) -> str:
    unit, size = (
        ("s", 1) if seconds >= 0.9995 else ("ms", 1e-3) if seconds >= 9.995e-4 else ("µs", 1e-6)
    )
    return f"{seconds / size:.3g} {unit}"


def _seconds(entrant: Work, calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        entrant()
    return (time.perf_counter() - start) / calls
