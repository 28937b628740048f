"""Inputs for the benchmarks."""

import csv
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pyotlogic
from pyotlogic import Analysis


def stress_languages(corpus: Path) -> Iterator[Analysis]:
    """Tesar and Smolensky's 124 languages: a row of observed overt forms each, over one set of tableaux."""
    system = pyotlogic.load(corpus / "stress-language-1.csv")
    with (corpus / "stress-124-languages.tsv").open(encoding="utf-8", newline="") as table:
        for language in csv.DictReader(table, delimiter="\t"):
            tableaux = tuple(t.with_frequencies({language[t.input]: 1}) for t in system.tableaux)
            yield replace(system, tableaux=tableaux, name=language["language"])
