"""How many of Tesar and Smolensky's 124 languages the online learners get from overt forms alone."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Measurement
from benchmarks.inputs import stress_languages
from pyotlogic.learning.numeric.online import runner
from pyotlogic.model.numeric_settings import NumericSettings

SEEDS = 3
# A tenth of the default, because a run that is stuck under EIP redraws 1,000 times at many trials.
TRIALS = 40_000


def measurements(corpus: Path | None) -> Iterator[Measurement]:
    if corpus is None:
        return
    languages = list(stress_languages(corpus))
    for learner in ("gla", "hg", "maxent"):
        for parsing in ("rip", "rrip", "eip"):
            settings = NumericSettings(trials=TRIALS, parsing=parsing)
            runners = (runner(language, learner, settings) for language in languages)
            learned = sum(run(seed, 0).converged for run in runners for seed in range(SEEDS)) / SEEDS
            yield Measurement(
                f"{learner} with {parsing.upper()}, {TRIALS:,} trials, the mean of {SEEDS} seeds",
                f"{learned:.1f} of {len(languages)} languages ({learned / len(languages):.0%})",
            )
