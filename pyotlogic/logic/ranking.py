"""The hierarchy that an algorithm builds."""

from dataclasses import dataclass
from typing import Any

from pyotlogic.errors import InputError
from pyotlogic.logic.consistency import parses_of, rows_of
from pyotlogic.logic.reduction import reduced_support
from pyotlogic.logic.strata import Path, Stratifier
from pyotlogic.logic.support import support_of
from pyotlogic.logic.verdict import Verdict, kinds
from pyotlogic.model.analysis import Analysis
from pyotlogic.model.ercs import ERC
from pyotlogic.model.grammars import Hierarchy
from pyotlogic.model.results import Record
from pyotlogic.model.settings import Algorithm, one_of

ONE_PARSE = "The algorithm's hierarchy rests on one choice of parses, which rank shows; others may fit too."


@dataclass(frozen=True)
class Step(Record):
    """Why a stratum is what it is: the rule that applied, and the rows that it resolves."""

    stratum: tuple[str, ...]
    reason: str
    resolves: tuple[ERC, ...]
    # Each constraint that could not go here, with a live row that gives it an L.
    blocked: dict[str, ERC]


@dataclass(frozen=True, repr=False, eq=False)
class Ranked(Verdict):
    algorithm: Algorithm
    # None if no ranking fits.
    hierarchy: Hierarchy | None = None
    # Every outcome of the algorithm's ties, if asked for, and whether the limit let all of them in.
    hierarchies: tuple[Hierarchy, ...] | None = None
    complete: bool = True
    explanation: tuple[Step, ...] | None = None

    @property
    def strata(self) -> tuple[tuple[str, ...], ...] | None:
        return self.hierarchy.strata if self.hierarchy else None

    @property
    def r_measure(self) -> int | None:
        """The number of pairs with a markedness constraint above a faithfulness constraint."""
        if self.hierarchy is None:
            return None
        measure = marked = 0
        for stratum in self.analysis.columns(self.hierarchy):
            faithful = sum(self.analysis.faithfulness >> constraint & 1 for constraint in stratum)
            measure += marked * faithful
            marked += len(stratum) - faithful
        return measure

    def particulars(self) -> dict[str, Any]:
        found: dict[str, Any] = {"algorithm": self.algorithm, "strata": self.strata, "r_measure": self.r_measure}
        if self.hierarchies is not None:
            found |= {"hierarchies": self.hierarchies, "complete": self.complete}
        optional = {"parses": self.parses, "explanation": self.explanation}
        return found | kinds(self.analysis) | {key: value for key, value in optional.items() if value}


def rank(
    analysis: Analysis,
    algorithm: Algorithm | str = Algorithm.RCD,
    *,
    all: bool = False,
    limit: int = 20,
    explain: bool = False,
) -> Ranked:
    """Stratify the constraints by `rcd`, `bcd`, `lfcd`, `mbcd`, or for the `optimal` r-measure.

    `all` gives up to `limit` outcomes of the algorithm's ties. `explain` gives the reason for each stratum.

    >>> from pyotlogic import example
    >>> print(rank(example("blick"), "mbcd").hierarchy)
    *stop-nasal >> Max(C) >> *stop-liquid
    """
    algorithm = one_of(Algorithm, algorithm)
    if limit < 1:
        raise InputError("The limit must be at least 1.")
    if algorithm is not Algorithm.RCD and not analysis.faithfulness:
        raise InputError(
            f"{analysis.name}: {algorithm} is biased against faithfulness, but no constraint here is named like a "
            "faithfulness constraint. Mark them with --faith NAME."
        )
    if parses_of(analysis) is None:
        return Ranked(analysis, algorithm, hierarchies=() if all else None)
    support = reduced_support(analysis) if algorithm is Algorithm.RCD else support_of(analysis)
    stratifier = Stratifier(analysis, support.parsed(parses_of(analysis) or ()), algorithm)
    paths = stratifier.paths(limit + 1) if all else [tuple(stratifier.path())]
    hierarchies = tuple(analysis.hierarchy(stratum.constraints for stratum in path) for path in paths[:limit])
    explanation = _explanation(analysis, paths[0]) if explain else None
    return Ranked(analysis, algorithm, hierarchies[0], hierarchies if all else None, len(paths) <= limit, explanation)


def _explanation(analysis: Analysis, path: Path) -> tuple[Step, ...]:
    steps = []
    live = rows_of(analysis)
    for stratum in path:
        blocked: dict[str, ERC] = {}
        seen = 0
        for row in live:
            blocked |= dict.fromkeys(analysis.named(row.l & ~seen), row)
            seen |= row.l
        resolved = tuple(row for row in live if row.w & stratum.constraints)
        live = [row for row in live if not row.w & stratum.constraints]
        steps.append(Step(analysis.named(stratum.constraints), stratum.reason, resolved, blocked))
    return tuple(steps)
