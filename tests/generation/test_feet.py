import re
from pathlib import Path

import pytest

import pyotlogic

SYSTEM = Path(__file__).parents[2] / "examples" / "metrical-stress" / "system.toml"


def test_the_metrical_example_is_praats_metrics_grammar(tmp_path):
    call = pytest.importorskip("parselmouth.praat").call
    grammar = call(
        "Create metrics grammar", "Equal", "FtNonfinal", *["no"] * 3, "Nonfinal", "yes", "no", "no"
    )
    grammar.save_as_text_file(str(tmp_path / "praat.txt"))
    text = (tmp_path / "praat.txt").read_text()
    expected = [
        (
            re.search('"(.*)"', tableau)[1],
            sorted(
                (overt, parse, tuple(map(int, marks.split())))
                for overt, parse, marks in re.findall(r'"(.*) \\-> (.*)" (.*)', tableau)
            ),
        )
        for tableau in text.split("\ninput ")[1:]
    ]

    made = pyotlogic.generate(SYSTEM)

    assert made.analysis.names == tuple(re.findall(r'constraint \[\d+\]: "(.*)"', text))
    assert (len(made.analysis.tableaux), made.candidates) == (62, 15_344)
    assert [
        (t.input, sorted((c.output, c.parse, c.violations) for c in t.candidates))
        for t in made.analysis.tableaux
    ] == expected
