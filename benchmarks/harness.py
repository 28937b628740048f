"""How every figure is taken."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Measurement:
    what: str
    figure: str
    target: str = ""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def command(*arguments: object, repeats: int = 3, status: tuple[int, ...] = (0,)) -> Cost:
    """The median wall time and the peak memory of a whole `pyotlogic` command."""
    words = [str(Path(sys.executable).with_name("pyotlogic")), *map(str, arguments)]
    costs = []
    for _ in range(repeats):
        with tempfile.NamedTemporaryFile("r") as report:
            # A child of this process would inherit its peak memory, so a small one starts the command.
            launcher = [sys.executable, "-S", __file__, report.name, *words]
            done = subprocess.run(launcher, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
            if done.returncode not in status:
                raise RuntimeError(f"{' '.join(words)} exited with {done.returncode}: {done.stderr}")
            costs.append(Cost(*map(float, report.read().split())))
    return Cost(statistics.median(c.seconds for c in costs), max(c.megabytes for c in costs))


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The median wall time of a call."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def _launch(report: str, words: list[str]) -> int:
    started = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(words[0], words, os.environ), 0)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    Path(report).write_text(f"{time.perf_counter() - started} {megabytes}")
    return os.waitstatus_to_exitcode(status)


if __name__ == "__main__":
    sys.exit(_launch(sys.argv[1], sys.argv[2:]))
