"""Each question on inputs of growing size and awkward shape, as a whole command and through the API."""

import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import pyotlogic
from benchmarks.harness import Measurement, command, seconds
from benchmarks.inputs import write_chain, write_rows, write_tableaux

EXAMPLES = Path(__file__).parents[1] / "examples"
ON_ROWS = ("check", "rank", "entails", "rankings", "basis")
ON_TABLEAUX = ("show", *ON_ROWS, "superset", "learn")


def measurements(corpus: Path | None) -> Iterator[Measurement]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for what, path, questions in _inputs(folder, corpus):
            analysis = pyotlogic.load(path)
            for question in questions:
                condition = [" >> ".join(analysis.names[:2])] * (question == "entails")
                options = {"algorithm": "mbcd"} if question == "rank" else {}
                flags = [word for key, value in options.items() for word in (f"--{key}", value)]
                cost = command(question, path, *condition, *flags, repeats=1, status=(0, 1))
                taken = seconds(partial(_answer, question, analysis, condition, options), 1)
                yield Measurement(f"{what}: `{' '.join([question, *flags])}`", f"{cost}; API {taken:.3f} s")
        for number in range(1000):
            shutil.copytree(EXAMPLES / ("ilokano", "blick", "bad")[number % 3], folder / "batch" / str(number))
        for flags in (["--jobs", "1"], []):
            cost = command("verify", folder / "batch", *flags, repeats=1)
            yield Measurement(f"1,000 folders of analyses: `{' '.join(['verify', *flags])}`", str(cost))


def _answer(question: str, analysis: pyotlogic.Analysis, condition: list[str], options: dict[str, str]) -> str:
    """From a loaded analysis, with nothing remembered, to the text of the answer."""
    fresh = replace(analysis, tableaux=tuple(map(replace, analysis.tableaux)))
    return str(getattr(pyotlogic, question)(fresh, *condition, **options))


def _inputs(folder: Path, corpus: Path | None) -> Iterator[tuple[str, Path, tuple[str, ...]]]:
    yield "Classroom", EXAMPLES / "blick" / "tableaux.csv", (*ON_TABLEAUX, "typology")
    if corpus:
        seto = pyotlogic.load(corpus / "seto-79.txt")
        tableaux = tuple(t if n % 10 else t.with_frequencies({}) for n, t in enumerate(seto.tableaux))
        path = pyotlogic.convert(replace(seto, tableaux=tableaux), folder / "seto.txt").path
        yield "Seto, a tenth unobserved", path, ON_TABLEAUX
    yield "80 constraints × 251,850 candidates", write_tableaux(folder / "large.csv", 80, 3450, 73, 73), ON_TABLEAUX
    yield "300 constraints × 9,000 candidates", write_tableaux(folder / "wide.csv", 300, 300, 30, 30), ON_TABLEAUX
    yield "200,000 candidates, tied in hundreds", write_tableaux(folder / "ties.csv", 20, 200, 1000, 10), ON_TABLEAUX
    yield "A chain of 300 strata", write_chain(folder / "chain.csv", 300), ON_ROWS
    yield "50 constraints × 100,000 ERCs", write_rows(folder / "long.csv", 50, 100_000, 6), ON_ROWS
    yield "300 constraints × 100,000 ERCs", write_rows(folder / "both.csv", 300, 100_000, 8), ON_ROWS
