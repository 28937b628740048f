"""Hands, fatal marks, shading and harmony, worked out once for every format."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from pyotlogic.model.bitsets import members
from pyotlogic.model.evaluation import Strata, best, everyone, penalties, weighted_winners
from pyotlogic.model.tableaux import Tableau
from pyotlogic.reporting.blocks import Cell

_MOST_STARS = 5


@dataclass(frozen=True)
class Fate:
    """How a candidate fares under the refinements of a hierarchy that keep it in longest."""

    # The strata that bear on it. Its cells in the lower ones are shaded.
    depth: int
    # Each constraint that rules it out, with the violations of the best rival left. Empty for a winner.
    fatal: dict[int, float]


class Ranking:
    """The candidates of a tableau under a hierarchy. With no strata, nothing wins or loses."""

    def __init__(self, tableau: Tableau, strata: Strata) -> None:
        self._tableau = tableau
        self._stratum = {c: number for number, stratum in enumerate(strata) for c in stratum}
        self._fates = [fate(tableau, strata, index) for index in range(len(tableau.candidates))]
        self.winners = {index for index, each in enumerate(self._fates) if strata and not each.fatal}
        self.distances: Sequence[float] = [-each.depth for each in self._fates]

    def is_bounded(self, candidate: int) -> bool:
        return bool(fate(self._tableau, [range(len(self._tableau.levels))], candidate).fatal)

    def cells(self, candidate: int, columns: Sequence[int]) -> list[Cell]:
        counts, end = self._tableau.candidates[candidate].violations, self._fates[candidate]
        return [_starred(counts[c], end.fatal.get(c), self._stratum.get(c, -1) >= end.depth) for c in columns]


class Weighing:
    """The candidates of a tableau under weights: violations are negative, and harmony follows them."""

    def __init__(self, tableau: Tableau, weights: Sequence[float]) -> None:
        self._tableau = tableau
        self.weights = weights
        self.winners = set(members(weighted_winners(tableau, weights)))
        self.distances = penalties(tableau, weights)

    def is_bounded(self, candidate: int) -> bool:
        # Weights can pick a candidate that no ranking does, so none is marked.
        return False

    def cells(self, candidate: int, columns: Sequence[int]) -> list[Cell]:
        counts = self._tableau.candidates[candidate].violations
        marks = (Cell(figure(-counts[c]) if counts[c] else "", "centre") for c in columns)
        return [*marks, Cell(figure(-self.distances[candidate], 6), "right")]


def fate(tableau: Tableau, strata: Strata, candidate: int) -> Fate:
    """Follow a candidate down the strata, ranking first in each the constraints that spare it."""
    itself = 1 << candidate
    survivors = everyone(tableau)
    for depth, stratum in enumerate(strata, 1):
        before = survivors
        waiting = list(stratum)
        while True:
            against = []
            for constraint in waiting:
                if (kept := best(tableau, constraint, survivors)) & itself:
                    survivors = kept
                else:
                    against.append(constraint)
            if len(against) in (0, len(waiting)):
                break
            waiting = against
        if against:
            rivals = {c: tableau.candidates[next(members(best(tableau, c, survivors)))] for c in against}
            return Fate(depth, {c: rival.violations[c] for c, rival in rivals.items()})
        if survivors == itself != before:
            return Fate(depth, {})
    return Fate(len(strata), {})


@lru_cache(maxsize=1024)
def _starred(count: float, tolerated: float | None, shaded: bool) -> Cell:
    return Cell(stars(count, tolerated), "centre", shaded)


def stars(count: float, tolerated: float | None = None) -> str:
    """Violations, with `!` after the first beyond those tolerated. Many or fractional ones are a number.

    >>> stars(3, 1), stars(2), stars(12, 0), stars(0.5)
    ('**!*', '**', '12!', '0.5')
    """
    if count > _MOST_STARS or count % 1 or (tolerated or 0) % 1:
        return figure(count) + "!" * (tolerated is not None)
    if tolerated is None:
        return "*" * int(count)
    return "*" * int(tolerated + 1) + "!" + "*" * int(count - tolerated - 1)


def figure(number: float, digits: int = 12) -> str:
    """A number without trailing zeros, and never as -0."""
    return f"{number + 0.0:.{digits}g}"
