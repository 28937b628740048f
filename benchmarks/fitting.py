"""`fit` on a classroom file, on the largest public files and on ten times those, and beside Praat."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pyotlogic
from benchmarks.harness import Measurement, command, seconds
from benchmarks.inputs import write_chain, write_rows, write_tableaux
from benchmarks.praat_learners import Praat, without_bounded
from pyotlogic import Analysis
from pyotlogic.model.numeric_settings import NumericSettings

CLASSROOM = Path(__file__).parents[1] / "examples/ilokano/tableaux.csv"


def measurements(corpus: Path | None) -> Iterator[Measurement]:
    yield from _both_models("Ilokano", CLASSROOM, 5)
    yield _beside_praat("Ilokano", pyotlogic.load(CLASSROOM), 25)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if corpus:
            for what, file in (("Estonian", "estonian-74.txt"), ("Seto", "seto-79.txt")):
                yield from _both_models(what, corpus / file, 3)
                yield _beside_praat(what, pyotlogic.load(corpus / file), 3)
            for what, file in (("Finnish", "finnish-14000.csv"), ("a stress language", "stress-language-1.csv")):
                yield from _both_models(what, corpus / file, 3)
                yield from _both_models(f"{what} ten times over", _tenfold(corpus / file, folder), 1)
        table = write_tableaux(folder / "table.csv", 80, 10_000, 25, 25)
        yield from _both_models("250,000 random candidates by 80 constraints", table, 1)
        yield from _both_models("100,000 random ERCs", write_rows(folder / "rows.csv", 60, 100_000, 5), 1)
        yield from _both_models("a chain of 300 constraints", write_chain(folder / "chain.csv", 300), 1)


def _both_models(what: str, table: Path, repeats: int) -> Iterator[Measurement]:
    hg, maxent = (command("fit", table, "--model", m, repeats=repeats, status=(0, 1)) for m in ("hg", "maxent"))
    yield Measurement(f"`fit`, {what}", f"HG {hg}; MaxEnt {maxent}")


def _beside_praat(what: str, analysis: Analysis, repeats: int) -> Measurement:
    """Praat has the linear programme, but no batch MaxEnt. It needs an observed form for every input."""
    analysis = without_bounded(replace(analysis, tableaux=tuple(t for t in analysis.tableaux if t.observed)))
    praat = Praat(analysis, "hg", NumericSettings(variant="positive"))
    theirs = seconds(praat.find_positive_weights, repeats)
    ours = seconds(lambda: pyotlogic.fit(analysis), repeats)
    figure = f"{ours * 1000:,.1f} ms; Praat {theirs * 1000:,.1f} ms"
    return Measurement(f"The linear programme through the API, {what}", figure, "half of Praat's")


def _tenfold(table: Path, folder: Path) -> Path:
    analysis = pyotlogic.load(table)
    copies = (replace(t, input=f"{t.input} {copy}") for copy in range(10) for t in analysis.tableaux)
    path = folder / f"{table.stem}.json"
    pyotlogic.convert(replace(analysis, tableaux=tuple(copies)), path)
    return path
