"""Error-Selective Learning from overt forms, and on many constraints."""

import time
from collections.abc import Iterator
from pathlib import Path

import pyotlogic
from benchmarks.harness import Measurement, command
from benchmarks.inputs import stress_languages

EXAMPLES = Path(__file__).parents[1] / "examples"


def measurements(corpus: Path | None) -> Iterator[Measurement]:
    yield Measurement("`learn`, French", str(command("learn", EXAMPLES / "french-learning" / "tableaux.csv")))
    yield Measurement(
        "`compare`, three learners, 1,000 runs each",
        str(command("compare", EXAMPLES / "three-learners" / "analysis.toml")),
    )
    if not corpus:
        return
    yield Measurement("`learn`, one stress language", str(command("learn", corpus / "stress-language-1.csv")), "2 s")
    yield Measurement("`learn`, Estonian, 74 constraints", str(command("learn", corpus / "estonian-74.txt")), "5 s")
    started = time.perf_counter()
    learned = sum(bool(pyotlogic.learn(language, jobs=1)) for language in stress_languages(corpus))
    yield Measurement(
        f"{learned} of 124 stress languages, API, one core", f"{time.perf_counter() - started:.0f} s", "60 s"
    )
