"""One row implies another, on its own, if it has some of the other's Ws and all of its Ls."""

from collections.abc import Iterable, Sequence

from pyotlogic.model.bitsets import members, transpose
from pyotlogic.model.ercs import ERC, distinct

# Keeps `essential` linear in the number of rows.
_MOST_COMPARISONS = 2048


def implies(row: ERC, other: ERC) -> bool:
    return not (row.w & ~other.w or other.l & ~row.l)


class Implications:
    """`implies` from one of some distinct rows to all the others at once.

    A row with a W for a `visible` constraint gives way only to one that has the same such Ws.
    """

    def __init__(self, rows: Sequence[ERC], visible: int = 0) -> None:
        size = rows[0].size if rows else 0
        self._all = (1 << len(rows)) - 1
        # One row implies another exactly when its key is a subset of the other's.
        width = (3 if visible else 2) * size
        not_l = ((1 << size) - 1) << size
        self._keys = [row.w | not_l ^ row.l << size | (visible & ~row.w) << 2 * size for row in rows]
        self._having = transpose(self._keys, width)

    def weaker(self, number: int) -> int:
        """The bitset of the other rows that this one implies."""
        implied = self._all ^ 1 << number
        for mark in members(self._keys[number]):
            implied &= self._having[mark]
            if not implied:
                break
        return implied


def essential(rows: Iterable[ERC], visible: int = 0) -> list[ERC]:
    """The rows, in their order, less some that one other row implies. For `visible`, see `Implications`."""
    kept = distinct(row for row in rows if row.l or row.w & visible)
    strongest = sorted(kept, key=lambda row: (row.w & ~visible).bit_count() - row.l.bit_count())
    implications = Implications(strongest, visible)
    unseen = left = (1 << len(kept)) - 1
    for _ in range(_MOST_COMPARISONS):
        if not unseen:
            break
        left &= ~implications.weaker(next(members(unseen)))
        unseen &= left & unseen - 1
    survivors = {id(row) for row, digit in zip(strongest, reversed(f"{left:b}"), strict=False) if digit == "1"}
    return [row for row in kept if id(row) in survivors]
