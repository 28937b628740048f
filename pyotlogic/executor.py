"""Independent pieces of work, here, in other processes or on a Dask cluster. Results keep their order."""

import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from typing import TypeVar

from pyotlogic.errors import InputError, PyotlogicError, require_extra
from pyotlogic.progress import check_time, time_left, time_limit, track

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
# Does what all the items share, once in each process or batch, and returns the function for one item.
Prepare = Callable[[], Callable[[Item], Outcome]]

# Less work than this is done before other processes would have started.
_WORTH_SECONDS = 1.5
_BATCHES_PER_WORKER = 8
MOST_JOBS = 1024


def execute(
    prepare: Prepare[Item, Outcome],
    items: Sequence[Item],
    description: str,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> list[Outcome]:
    """The outcome for each item. Without `jobs`, every core is used once the work proves long enough."""
    if jobs is not None and not 1 <= jobs <= MOST_JOBS:
        raise InputError(f"jobs must be from 1 to {MOST_JOBS:,}.")
    return list(track(_outcomes(prepare, items, jobs, scheduler), description, len(items)))


def _outcomes(
    prepare: Prepare[Item, Outcome], items: Sequence[Item], jobs: int | None, scheduler: str | None
) -> Iterator[Outcome]:
    workers = jobs or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
    done = 0
    if scheduler is None and (jobs is None or min(jobs, len(items)) <= 1):
        work, started = prepare(), None
        for done, item in enumerate(items, 1):
            yield work(item)
            # The first item also pays for imports and compiling, so the clock starts after it.
            started = started or time.monotonic()
            spent, left = time.monotonic() - started, len(items) - done
            if workers > 1 and left > 1 and spent > 0.1 and spent * left > _WORTH_SECONDS * (done - 1):
                break
    rest = items[done:]
    if not rest:
        return
    with _cluster(scheduler) if scheduler else _processes(min(workers, len(rest))) as (pool, workers):
        size = max(1, len(rest) // (workers * _BATCHES_PER_WORKER))
        batches = (rest[start : start + size] for start in range(0, len(rest), size))
        pending = deque(pool.submit(_batch, prepare, batch, time_left()) for batch in batches)
        while pending:
            yield from _result(pending.popleft())


def _batch(prepare: Prepare[Item, Outcome], items: Sequence[Item], seconds: float) -> list[Outcome]:
    with time_limit(seconds):
        return list(map(prepare(), items))


def _result(future: "Future[list[Outcome]]") -> list[Outcome]:
    while not wait([future], timeout=0.1).done:
        check_time()
    try:
        return future.result()
    except BrokenExecutor as error:
        raise PyotlogicError("A worker process died, perhaps for lack of memory. Try --jobs 1.") from error


@contextmanager
def _processes(workers: int) -> Iterator[tuple[Executor, int]]:
    # Unlike the standard pool, loky's works from a notebook, or a script with no __main__ guard.
    from loky import ProcessPoolExecutor

    # After Ctrl-C, loky's tracker frees the semaphores, and need not say so.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    # Ctrl-C reaches every process of a terminal, and this one stops the others.
    pool = ProcessPoolExecutor(workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        yield pool, workers
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    require_extra("distributed", "cluster", "A scheduler")
    from distributed import Client

    try:
        client = Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}.") from error
    with client:
        yield client.get_executor(pure=False), max(1, sum(client.nthreads().values()))  # type: ignore[no-untyped-call]
