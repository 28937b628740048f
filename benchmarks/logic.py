"""The questions about rankings, on a classroom file and on the largest public ones."""

import tempfile
from collections.abc import Iterator
from itertools import islice, permutations
from pathlib import Path

import parselmouth

import pyotlogic
from benchmarks.harness import Measurement, command, seconds
from benchmarks.inputs import write_rows

EXAMPLES = Path(__file__).parents[1] / "examples"


def measurements(corpus: Path | None) -> Iterator[Measurement]:
    classroom = EXAMPLES / "ilokano" / "tableaux.csv"
    for words in (
        ["show"],
        ["check"],
        ["rank", "--algorithm", "mbcd"],
        ["rankings"],
        ["basis"],
        ["typology"],
    ):
        yield Measurement(
            f"`{' '.join(words)}`, Ilokano", str(command(*words, classroom, repeats=9)), "0.25 s"
        )
    yield Measurement(
        "`superset`, blick", str(command("superset", EXAMPLES / "blick" / "tableaux.csv")), "0.25 s"
    )
    with tempfile.TemporaryDirectory() as folder:
        yield from _throughput(Path(folder))
        yield from _beside_praat(Path(folder))
    metrical = EXAMPLES / "metrical-stress" / "system.toml"
    yield Measurement(
        "`typology --count`, 4,013 metrical languages",
        str(command("typology", metrical, "--count")),
        "5 s, 1 GB",
    )
    yield Measurement(
        "`typology --json`, the same with each one's rankings",
        str(command("typology", metrical, "--json")),
        "5 s, 1 GB",
    )
    if corpus:
        seto = corpus / "seto-79.txt"
        for algorithm in ("rcd", "bcd", "lfcd", "mbcd"):
            cost = command("rank", seto, "--algorithm", algorithm)
            yield Measurement(f"`rank --algorithm {algorithm}`, Seto", str(cost), "1 s, 500 MB")
        yield Measurement(
            "`rankings --count`, Seto", str(command("rankings", seto, "--count")), "5 s, 500 MB"
        )
        yield Measurement("`basis`, Seto", str(command("basis", seto)), "5 s")
        cost = command("typology", corpus / "trochaic-quantity.txt", "--framework", "hg", "--json")
        yield Measurement("`typology --framework hg --json`, 877 languages", str(cost), "5 s")


def _throughput(folder: Path) -> Iterator[Measurement]:
    twelve = write_rows(folder / "twelve.csv", 12, 9, 3)
    listed = min(pyotlogic.rankings(pyotlogic.load(twelve)).count, 1_000_000)
    cost = command("rankings", twelve, "--limit", listed)
    yield Measurement(
        f"`rankings`, {listed:,} listed at 12 constraints", f"{listed / cost.seconds:,.0f}/s", "100,000/s"
    )
    for size in (20, 60):
        analysis = pyotlogic.load(write_rows(folder / "support.csv", size, 1000, 5))
        conditions = [f"{a} >> {b}" for a, b in islice(permutations(analysis.names, 2), 1000)]
        taken = seconds(lambda: [pyotlogic.entails(analysis, text).entailed for text in conditions], 5)  # noqa: B023
        what = f"`entails` through the API, 1,000 rows, {size} constraints"
        yield Measurement(what, f"{len(conditions) / taken:,.0f}/s", "5,000/s")


def _beside_praat(folder: Path) -> Iterator[Measurement]:
    """Praat finds the rankings that fit by trying all of them."""
    from parselmouth.praat import call

    for name in ("ilokano", "french-learning"):
        analysis = pyotlogic.example(name)
        pyotlogic.convert(analysis, folder / "g.OTGrammar")
        grammar, pairs = (
            parselmouth.read(str(folder / f"g.{kind}")) for kind in ("OTGrammar", "PairDistribution")
        )
        theirs = seconds(lambda: call([grammar, pairs], "List obligatory rankings"))  # noqa: B023
        ours = seconds(lambda: pyotlogic.basis(pyotlogic.load(analysis)).dominations)  # noqa: B023
        what = f"Necessary dominations through the API, {name}, {len(analysis.names)} constraints"
        yield Measurement(what, f"{ours * 1000:.1f} ms; Praat {theirs * 1000:.1f} ms", "half of Praat's")
