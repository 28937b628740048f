"""The linear programme of Harmonic Grammar (HaLP: Potts, Pater, Jesney, Bhatt and Becker 2010).

A difference is a loser's violations minus its winner's, so weights favour the winner when their
product with it is positive. HiGHS works in floating point, and can be wrong either way where weights
grow exponentially. So its weights are checked, and its "infeasible" is proved again in integers.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from operator import mul

import highspy
import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyotlogic.errors import InputError
from pyotlogic.model.analysis import Analysis
from pyotlogic.model.bitsets import members
from pyotlogic.model.ercs import ERC
from pyotlogic.progress import check_time

Floats = NDArray[np.float64]

# Few rows decide the answer, so the solver is given those that fail worst, this many at a time.
_BATCH = 200
# A lead that is this small a share of the weights involved is lost in floating point.
_VISIBLE = 1e-11


def erc_differences(row: ERC) -> list[list[int]]:
    """An assumed row as differences: its Ws together outweigh each of its Ls."""
    return [[(row.w >> c & 1) - (c == low) for c in range(row.size)] for low in members(row.l)]


def restrictive_bias(analysis: Analysis) -> tuple[list[float], list[float]]:
    """Floors and costs: markedness stays high, and faithfulness costs more for each special case it has.

    Markedness is nearly free. At full price, general faithfulness would be bought to spare it.
    """
    faithful = [bool(analysis.faithfulness >> c & 1) for c in range(len(analysis.names))]
    special_cases = Counter(general for _, general in analysis.specific)
    costs = [1.0 + special_cases[c] if kind else 0.01 for c, kind in enumerate(faithful)]
    return [0.0 if kind else 100.0 for kind in faithful], costs


def least_weights(
    differences: ArrayLike, floors: Sequence[float], costs: Sequence[float], margin: float = 1
) -> tuple[float, ...] | None:
    """The cheapest weights, none below its floor, that put each winner `margin` ahead; None if none do.

    >>> least_weights([[1, -2]], floors=[1, 1], costs=[1, 1])
    (3.0, 1.0)
    """
    return Programme(floors, costs, margin).solve(differences)


def infeasible_rows(differences: ArrayLike, floors: Sequence[float]) -> list[int]:
    """A minimal set of the differences that no weights satisfy; empty if some weights satisfy all."""
    rows = np.asarray(differences, float).reshape(-1, len(floors))
    programme = Programme(floors, [1] * len(floors))
    if programme.solve(rows) is not None:
        return []
    conflict = programme.conflict
    for row in reversed(conflict):
        rest = [other for other in conflict if other != row]
        if row in conflict and programme.solve(rows[rest]) is None:
            conflict = [rest[index] for index in programme.conflict]
    return conflict


class Programme:
    """Floors, costs and a margin, to be solved for one set of differences after another."""

    def __init__(self, floors: Sequence[float], costs: Sequence[float], margin: float = 1) -> None:
        self._floors, self._costs, self._margin = np.array(floors, float), np.array(costs, float), margin
        # After an answer of None: rows that cannot all hold, though perhaps not a minimal set.
        self.conflict: list[int] = []
        self._highs = highspy.Highs()  # type: ignore[no-untyped-call]
        for option, value in (("output_flag", False), ("presolve", "off"), ("threads", 1)):
            self._highs.setOptionValue(option, value)
        size = len(floors)
        self._highs.addVars(size, self._floors, np.full(size, np.inf))
        self._highs.changeColsCost(size, np.arange(size, dtype=np.int32), self._costs)

    def solve(self, differences: ArrayLike) -> tuple[float, ...] | None:
        """What `least_weights` returns."""
        rows = np.asarray(differences, float).reshape(-1, len(self._floors))
        held = self._highs.getNumRow()
        self._highs.deleteRows(held, np.arange(held, dtype=np.int32))
        self._highs.clearSolver()
        given: list[int] = []
        weights = self._floors
        while failing := self._failing(rows, weights):
            check_time()
            fresh = sorted(set(failing if len(rows) > _BATCH else range(len(rows))) - set(given))
            if not fresh:
                return self._exactly(rows, given)
            given += fresh
            if not self._extend(rows[fresh]):
                _, found, ray = self._highs.getDualRay()  # type: ignore[attr-defined]
                return self._exactly(rows, [given[row] for row in np.flatnonzero(ray)] if found else given)
            weights = np.maximum(np.round(self._highs.getSolution().col_value, 10), self._floors)
        return tuple(weights.tolist())

    def holds(self, differences: Floats, weights: Sequence[float]) -> bool:
        """Whether weights put each winner far enough ahead."""
        return not self._failing(differences, np.array(weights))

    def _failing(self, rows: Floats, weights: Floats) -> list[int]:
        leads = rows @ weights
        needed = np.maximum(self._margin * (1 - 1e-7), _VISIBLE * (np.abs(rows) @ np.abs(weights)))
        failing = np.flatnonzero(~(leads >= needed))
        return list(failing[np.argsort(leads[failing], kind="stable")[:_BATCH]].tolist())

    def _extend(self, rows: Floats) -> bool:
        """Give HiGHS more rows, and say whether it finds weights."""
        count, size = rows.shape
        starts = np.arange(0, rows.size, size, dtype=np.int32)
        columns = np.arange(rows.size, dtype=np.int32) % size
        bounds = np.full(count, float(self._margin)), np.full(count, np.inf)
        self._highs.addRows(count, *bounds, rows.size, starts, columns, rows.ravel())
        self._highs.run()
        return self._highs.getModelStatus() == highspy.HighsModelStatus.kOptimal

    def _exactly(self, rows: Floats, suspects: list[int]) -> tuple[float, ...] | None:
        for chosen in (sorted(suspects), range(len(rows))):
            exact = [_whole([*rows[row].tolist(), -self._margin]) for row in chosen]
            vertex, conflict = self._simplex(exact)
            if conflict:
                self.conflict = [chosen[row] for row in conflict]
                return None
        if max(vertex[:-1]) > vertex[-1] * 10**9:
            # A margin of 1 would be rounded away, so each winner must also lead by a billionth part.
            vertex, conflict = self._simplex([[10**9 * n - abs(n) for n in row] for row in exact])
        if conflict or max(vertex[:-1]) > vertex[-1] * 10**300:
            raise InputError("Weights exist for these data, but floating-point numbers cannot hold them.")
        return tuple(number / vertex[-1] for number in vertex[:-1])

    def _simplex(self, rows: list[list[int]]) -> tuple[list[int], list[int]]:
        """The dual simplex method in integers: the best weights and their denominator, or a conflict.

        Each row ends in its negated bound. Each edge leaves one of the rows or floors that meet at
        the vertex. Choosing by lowest index (Bland's rule) keeps it from cycling.
        """
        size = len(self._floors)
        axes = [[int(c == axis) for c in range(size + 1)] for axis in range(size)]
        floors = self._floors.tolist()
        bounds = [_whole([*axis[:-1], -floor]) for axis, floor in zip(axes, floors, strict=True)] + rows
        costs = _whole(self._costs.tolist())
        vertex, edges = _whole([*floors, 1]), dict(enumerate(axes))
        while (
            broken := next((i for i, row in enumerate(bounds) if _dot(row, vertex) < 0), None)
        ) is not None:
            check_time()
            gains = {left: _dot(bounds[broken], edge) for left, edge in edges.items()}
            prices = [(Fraction(_dot(costs, edges[i]), gain), i) for i, gain in gains.items() if gain > 0]
            if not prices:
                return vertex, sorted(i - size for i in (broken, *filter(gains.get, gains)) if i >= size)
            _, left = min(prices)
            path, gain = edges.pop(left), gains[left]
            vertex = _slide(vertex, _dot(bounds[broken], vertex), path, gain)
            edges = {i: _slide(edge, gains[i], path, gain) if gains[i] else edge for i, edge in edges.items()}
            edges[broken] = path
        return vertex, []


def _dot(a: list[int], b: list[int]) -> int:
    return sum(map(mul, a, b))


def _slide(vector: list[int], excess: int, path: list[int], gain: int) -> list[int]:
    """Move a vector along a path until its excess on a row is 0, in lowest terms."""
    moved = [gain * a - excess * b for a, b in zip(vector, path, strict=True)]
    common = math.gcd(*moved)
    return [number // common for number in moved]


def _whole(numbers: Iterable[float]) -> list[int]:
    """Integers in the same proportion. A number such as 0.3 - 0.1 is read as the 1/5 that was meant."""
    exact = [int(n) if n == int(n) else Fraction(n).limit_denominator(10**9) for n in numbers]
    scale = math.lcm(*(number.denominator for number in exact))
    return [int(number * scale) for number in exact]
