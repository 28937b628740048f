import re

import pytest

import pyotlogic
from pyotlogic import InputError
from tests.generation.systems import EXAMPLES, generated

SYSTEM = EXAMPLES / "metrical-stress" / "system.toml"
TROCHEES = {"segments": "", "gen": """feet = ["'H", "'σσ"]""", "con": 'Parse = "[-footed]"'}


def test_the_metrical_example_is_praats_metrics_grammar(tmp_path):
    call = pytest.importorskip("parselmouth.praat").call
    grammar = call("Create metrics grammar", "Equal", "FtNonfinal", *["no"] * 3, "Nonfinal", "yes", "no", "no")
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
        (t.input, sorted((c.output, c.parse, c.violations) for c in t.candidates)) for t in made.analysis.tableaux
    ] == expected


def test_a_word_list_gives_observed_stress(tmp_path):
    (tableau,) = generated(tmp_path, "[L H1 L]\t4\nL1 H L 2", **TROCHEES).tableaux

    assert tableau.input == "|L H L|"
    assert {c.parse: c.frequency for c in tableau.candidates} == {
        "/(L1 H) L/": 2,
        "/L (H1) L/": 4,
        "/L (H1 L)/": 4,
    }


@pytest.mark.parametrize(
    ("words", "cause"),
    [("L H L", "needs one main stress"), ("H L1", "can give these stresses"), ("L L\tH1", "same syllables")],
)
def test_an_observed_form_outside_its_tableau_is_an_error(tmp_path, words, cause):
    with pytest.raises(InputError, match=f"row 1: .*{cause}"):
        generated(tmp_path, words, **TROCHEES)
