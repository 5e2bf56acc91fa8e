"""Make pools of workers run in the sandbox, which allows few threads and no other process."""

import concurrent.futures
import multiprocessing
import multiprocessing.context
import multiprocessing.pool
import threading
from typing import Any

WORKERS = 8


class _Pool(multiprocessing.pool.ThreadPool):
    def __init__(self, processes: int | None = None, *arguments: Any, **options: Any) -> None:
        super().__init__(min(processes or WORKERS, WORKERS), *arguments, **options)


class _Executor(concurrent.futures.ThreadPoolExecutor):
    def __init__(self, max_workers: int | None = None, *arguments: Any, **options: Any) -> None:
        super().__init__(min(max_workers or WORKERS, WORKERS), *arguments, **options)


def run_pools_in_threads() -> None:
    # Even a pool of threads makes a lock between processes, which needs a file in /dev/shm.
    multiprocessing.context.BaseContext.Lock = lambda context: threading.Lock()  # type: ignore
    vars(multiprocessing)["Pool"] = vars(multiprocessing.pool)["ThreadPool"] = _Pool
    vars(concurrent.futures).update(ThreadPoolExecutor=_Executor, ProcessPoolExecutor=_Executor)
