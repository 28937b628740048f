"""Hands, fatal marks and shading under a hierarchy, worked out once for every format."""

from dataclasses import dataclass

from pyotlogic.model.bitsets import members
from pyotlogic.model.evaluation import Strata, best, everyone
from pyotlogic.model.tableaux import Tableau

_MOST_STARS = 5


@dataclass(frozen=True)
class Fate:
    """How a candidate fares under the refinements of a hierarchy that keep it in longest."""

    # The strata that bear on it. Its cells in the lower ones are shaded.
    depth: int
    # Each constraint that rules it out, with the violations of the best rival left. Empty for a winner.
    fatal: dict[int, float]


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
