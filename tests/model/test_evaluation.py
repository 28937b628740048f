from random import Random

import pyotlogic as ot
from tests import oracles
from tests.helpers import analysis


def test_a_hierarchy_picks_what_some_refinement_picks():
    for seed in range(400):
        data = oracles.random_analysis(seed)
        random = Random(seed)
        hierarchy = ot.Hierarchy.from_values({name: random.randrange(1 + seed % 3) for name in data.names})
        rankings = oracles.refinements(data, hierarchy)
        expected = [{c.output for r in rankings for c in oracles.picked(t, r)} for t in data.tableaux]
        assert list(map(set, data.winners(hierarchy))) == expected, seed


def test_violations_in_a_stratum_are_not_summed():
    data = analysis("AB", {"in": [("x", 0, [5, 0]), ("y", 0, [0, 1]), ("middle", 0, [1, 0.5])]})
    assert data.winners("A, B") == (("x", "y"),)
    assert [c.output for c in data.bounded()[0]] == ["middle"]


def test_rounding_does_not_break_a_tie_of_weights():
    data = analysis("ABC", {"in": [("x", 0, [1, 1, 0]), ("y", 0, [0, 0, 1])]})
    assert data.winners(ot.Weights({"A": 0.1, "B": 0.2, "C": 0.3})) == (("x", "y"),)
