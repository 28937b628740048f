"""Drawing tableaux and writing reports."""

import tempfile
from collections import deque
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path

from benchmarks.harness import Measurement, command, seconds
from pyotlogic.reporting.blocks import Lines
from pyotlogic.reporting.text import lines

CLASSROOM = Path(__file__).parents[1] / "examples" / "ilokano" / "analysis.toml"
LINES = 1_000_000


def measurements(corpus: Path | None) -> Iterator[Measurement]:
    ranking = " >> ".join(f"*Struc(σ{number})" for number in range(12))
    taken = seconds(lambda: deque(lines([Lines(repeat(ranking, LINES), "Rankings:")]), 0))
    yield Measurement("A stream of rankings put into lines", f"{LINES / taken:,.0f} lines/s")
    yield Measurement("`show`, classroom file", str(command("show", CLASSROOM)), "0.25 s")
    files = {"classroom file": CLASSROOM}
    if corpus:
        large = files["79 constraints, 25,370 candidates"] = corpus / "seto-79.txt"
        for flags in ((), ("--json",), ("--all",)):
            words = " ".join(["show", *flags])
            yield Measurement(f"`{words}`, 79 constraints, 25,370 candidates", str(command("show", large, *flags)))
    with tempfile.TemporaryDirectory() as folder:
        for name, path in files.items():
            for suffix in ("html", "tex", "docx", "svg"):
                cost = command("report", path, "-o", Path(folder) / f"report.{suffix}")
                yield Measurement(f"`report` as {suffix}, {name}", str(cost))
