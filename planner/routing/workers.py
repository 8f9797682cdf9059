"""Running kernels off the main thread, so that all cores work and Ctrl-C is heard."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from planner.geometry.predicates import Bools

Job = TypeVar("Job")
Result = TypeVar("Result")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_jobs(
    task: Callable[[Job, Bools], Result], jobs: Sequence[Job], threads: int = 1
) -> list[Result]:
    """Call task(job, stop) for each job. Kernels return soon after `stop[0]` is set."""
    stop = np.zeros(1, bool)
    pool = ThreadPoolExecutor(threads)
    try:
        return list(pool.map(lambda job: task(job, stop), jobs))
    finally:
        stop[0] = True
        pool.shutdown(wait=False, cancel_futures=True)
