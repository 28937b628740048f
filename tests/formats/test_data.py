"""The files that go with a table: observed forms, and a priori rankings."""

import pytest

import pyotlogic
from tests.formats.samples import read, refusal, saved
from tests.generation.systems import describe

TABLE = "|||No Coda|Max|Dep\n|||NC|Mx|Dp\n/pat/|pa|||1\n|pat|9|1\n|pati||||1\n/ta/|ta\n|t|||1"


@pytest.mark.parametrize(
    "text",
    [
        "pa|2\nta|1",
        "pa\nta\npa",
        "form,count\npa,2\nta,1",
        "Counted in May\n\npa|2\nta|1",
        "# Counted in May\npa|2\nta|1",
        "/pat/,pa,2\n/ta/,ta,1\n/ta/,t,0",
        "pat,pa\nta,ta\npat,pa",
        "Frequency;Output;Input\n2;pa;/pat/\n1;ta;/ta/",
        '"ooTextFile"\n"PairDistribution"\n2 pairs\n"/pat/" "pa" 2\n"/ta/" "ta" 1',
        '"ooTextFile"\n"Distributions"\n1 "n"\n2\n"pa" 2\n"ta" 1',
        '"ooTextFile"\n"Strings"\n3 "pa" "ta" "pa"',
    ],
)
def test_data_replace_the_frequencies(tmp_path, text):
    assert [t.observed for t in read(TABLE, data=saved(tmp_path, text)).tableaux] == [{"pa": 2}, {"ta": 1}]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("pa|2\nati|1", 'row 2: the observed form "ati" matches no candidate. Did you mean "pati"?'),
        ("ati|1\npa|2", 'row 1: the observed form "ati" matches no candidate'),
        ("ati\npa|2", "row 1: this row has no count"),
        ("/ta/,pa,1", 'matches no candidate for "/ta/"'),
        ("/ka/,pa,1", "which has no tableau"),
        ("pa|0", "no form has a count above 0"),
        ('"ooTextFile"\n"PairDistribution"\n1\n"/pat/" "p" 2', 'pair 1: the observed form "p" matches no candidate'),
    ],
)
def test_no_observed_form_is_ignored(tmp_path, text, cause):
    assert cause in refusal(TABLE, data=saved(tmp_path, text))


def test_a_form_of_two_inputs_needs_its_input(tmp_path):
    assert "List each form with its input" in refusal("|||A\na|x\n|y||1\nb|x\n|z||1", data=saved(tmp_path, "x"))


def test_a_form_outside_generated_tableaux_is_refused_with_the_bound(tmp_path):
    with pytest.raises(pyotlogic.InputError, match=r"matches no candidate.* at most 1 change"):
        pyotlogic.load(describe(tmp_path, "bad"), data=saved(tmp_path, "pidipi"))


@pytest.mark.parametrize(
    "text",
    [
        "|NC|Mx|Dp\r\nNC||1\r\nMx\r\nDp|1",
        "Known rankings\n,No Coda,Max,Dep\nNo Coda,0,x,0\nMax,,,\nDep,X,,",
        "|nc|mx|dp|Notes\nnc||1||sure\ndp|1",
    ],
)
def test_a_priori_tables(tmp_path, text):
    assert [erc.marks for erc in read(TABLE, apriori=saved(tmp_path, text)).assumed] == ["WLe", "LeW"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("|NC|Ident\nNC||1", 'row 1, column 3: No constraint is called "Ident"'),
        ("|NC|Mx\nNC|1", '"NC" dominates itself'),
        ("|NC|Mx\nNC||maybe", '"maybe" is no mark'),
        ("|NC|Mx\nNC|||1", "a mark has no constraint above it"),
    ],
)
def test_bad_a_priori_tables(tmp_path, text, cause):
    assert cause in refusal(TABLE, apriori=saved(tmp_path, text))
