"""Run a command so that Ctrl-C and the time limit stop it at once, even inside compiled code."""

import os
import sys
import threading
import time
from collections.abc import Callable
from typing import NoReturn

from pyotlogic import progress
from pyotlogic.files import writing

_TICK = 0.1
_QUIET_SECONDS = 1.0
_BAR = 24


def supervise(work: Callable[[], int], time_limit: float | None) -> int:
    """The exit status of `work`, which runs in a thread while this one keeps watch and draws progress."""
    outcome: list[int | BaseException] = []

    def run() -> None:
        try:
            outcome.append(work())
        except BaseException as error:
            outcome.append(error)

    started = time.monotonic()
    worker = threading.Thread(target=run, daemon=True)
    try:
        worker.start()
        while not outcome:
            worker.join(_TICK)
            elapsed = time.monotonic() - started
            # The work gets one tick to stop by itself, with its own message.
            if not outcome and time_limit is not None and elapsed > time_limit + _TICK:
                _stop(progress.OUT_OF_TIME, 3)
            if elapsed > _QUIET_SECONDS and sys.stderr.isatty():
                _draw("" if outcome else _status(elapsed))
    except KeyboardInterrupt:
        _stop("Interrupted.", 130)
    if isinstance(outcome[0], BaseException):
        raise outcome[0]
    return outcome[0]


def _status(elapsed: float) -> str:
    for task in progress.tasks.copy():
        if task.total == 1:
            continue
        if not task.total:
            return f"{task.description}: {task.done:,} so far, {elapsed:.0f} s"
        bar = ("█" * (_BAR * task.done // task.total)).ljust(_BAR, "·")
        return f"{task.description} {bar} {task.done:,} of {task.total:,}, {elapsed:.0f} s"
    return f"Working, {elapsed:.0f} s"


def _draw(line: str) -> None:
    sys.stderr.write(f"\x1b[K{line}\r")
    sys.stderr.flush()


def _stop(message: str, status: int) -> NoReturn:
    from multiprocessing import active_children

    writing.acquire(timeout=5)
    for child in active_children():
        child.terminate()
    if sys.stderr.isatty():
        _draw("")
    print(message, file=sys.stderr, flush=True)
    os._exit(status)
