"""Spread tasks over this machine's cores or a Dask cluster, with only a few in hand at once."""

import os
import threading
from collections.abc import Iterable, Iterator
from concurrent import futures
from pathlib import Path
from typing import Any, TypeVar

from helpers.exercises.keys import Key
from regression_course.errors import CourseError
from regression_course.grading.assignments import Assignment
from regression_course.grading.tasks import Record, Settings, Task, grade_task, solve
from regression_course.running.launching import Spawner, fastest_launcher

Label = TypeVar("Label")


class LocalWorkers:
    """Threads are enough, since each only waits for a process. A crash there cannot reach them."""

    def __init__(self, jobs: int | None) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self._jobs = jobs or cores or 1
        self._launcher = fastest_launcher()
        self.temporary_folder: Path | None = self._launcher.root  # removed even if we are killed
        self._pool = futures.ThreadPoolExecutor(self._jobs)

    def solve(self, assignment: Assignment, settings: Settings) -> list[Key]:
        return solve(self._launcher, assignment, settings)

    def submit(self, task: Task) -> futures.Future:
        return self._pool.submit(grade_task, self._launcher, task)

    def capacity(self) -> int:
        return self._jobs

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        self._launcher.close()


class ClusterWorkers:
    """Dask itself gives the tasks of a lost worker to another."""

    temporary_folder: Path | None = None

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise CourseError('--scheduler needs Dask: pip install "distributed"') from error
        self._client = Client(address, set_as_default=False)
        self._pool = self._client.get_executor(pure=False)

    def solve(self, assignment: Assignment, settings: Settings) -> list[Key]:
        return self._pool.submit(_on_worker, solve, assignment, settings).result()

    def submit(self, task: Task) -> futures.Future:
        return self._pool.submit(_on_worker, grade_task, task)

    def capacity(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def close(self) -> None:
        self._client.close()


Workers = LocalWorkers | ClusterWorkers

_launchers: list[Spawner] = []  # one for the life of a cluster's worker
_launcher_lock = threading.Lock()


def _on_worker(function: Any, *arguments: object) -> Any:
    with _launcher_lock:
        if not _launchers:
            _launchers.append(fastest_launcher())
    return function(_launchers[0], *arguments)


def grade_all(
    workers: Workers, tasks: Iterable[tuple[Label, Task]]
) -> Iterator[tuple[Label, Record]]:
    """Yield each record as soon as it is ready."""
    running: dict[futures.Future, Label] = {}
    for label, task in tasks:
        running[workers.submit(task)] = label
        patience = None if len(running) >= 2 * workers.capacity() else 0
        for future in futures.wait(running, patience, futures.FIRST_COMPLETED).done:
            yield running.pop(future), future.result()
    for future in futures.as_completed(running):
        yield running[future], future.result()
