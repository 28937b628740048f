"""How many of Tesar and Smolensky's 124 stress languages ESL learns from overt forms alone."""

from collections.abc import Iterator
from pathlib import Path

import pyotlogic
from benchmarks.harness import Measurement
from benchmarks.inputs import stress_languages

SEEDS = 10


def measurements(corpus: Path | None) -> Iterator[Measurement]:
    if not corpus:
        return
    for what, settings in (("ESL", {}), ("ESL without the exact repair", {"repair": False})):
        learned_by_seed, cycles = [0] * SEEDS, 0
        for language in stress_languages(corpus):
            observed = tuple(tuple(tableau.observed) for tableau in language.tableaux)
            for seed in range(SEEDS):
                (run,) = pyotlogic.learn(language, seed=seed, jobs=1, **settings).runs
                learned_by_seed[seed] += language.winners(run.grammar) == observed
                cycles = max(cycles, len(run.cycles))
        spread = " to ".join(dict.fromkeys(map(str, (min(learned_by_seed), max(learned_by_seed)))))
        figure = f"{spread} of 124 ({sum(learned_by_seed) / (124 * SEEDS):.1%}), in at most {cycles} cycles"
        yield Measurement(f"{what}: languages learned on each of {SEEDS} seeds", figure, "" if settings else "124")
