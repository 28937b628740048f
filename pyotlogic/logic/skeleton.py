"""The skeletal and the most informative basis of consistent rows (Brasoveanu and Prince 2011), from entailment."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from pyotlogic.logic.prover import Prover
from pyotlogic.logic.support import Support
from pyotlogic.model.analysis import Analysis
from pyotlogic.model.bitsets import members
from pyotlogic.model.ercs import ERC, essential
from pyotlogic.progress import track


def skeletal(analysis: Analysis, rows: Sequence[ERC]) -> list[ERC]:
    """The fewest rows, with the fewest Ws and Ls, that the same rankings satisfy."""
    rows = essential(rows)
    tight = _tightened(rows, Prover(analysis, Support(tuple(rows))))
    prover = Prover(analysis, Support(tuple(tight)), optional=True)
    kept = set(range(len(tight)))
    for number in track(range(len(tight)), "Dropping entailed rows", len(tight)):
        if prover.entails(tight[number], kept - {number}):
            kept.remove(number)
    merged: dict[int, int] = defaultdict(int)
    for number in kept:
        merged[tight[number].w] |= tight[number].l
    return sorted(
        (ERC(w, l, len(analysis.names)) for w, l in merged.items()), key=lambda r: list(members(r.w))
    )


def informative(analysis: Analysis, basis: Sequence[ERC]) -> list[ERC]:
    """The same Ws as the skeletal `basis`, with every L that they entail."""
    prover = Prover(analysis, Support(tuple(basis)))
    return [replace(row, l=prover.below(row.w)) for row in basis]


def _tightened(rows: Sequence[ERC], prover: Prover) -> list[ERC]:
    """Rows of one L each, with no W that the Support shows to be unnecessary."""
    found: dict[int, list[int]] = defaultdict(list)
    for row in track(sorted(rows, key=lambda row: row.w.bit_count()), "Dropping unnecessary Ws", len(rows)):
        for lower in members(row.l):
            if all(known & ~row.w for known in found[lower]):
                ws = row.w
                for upper in members(row.w):
                    if (fewer := ws & ~(1 << upper)) and prover.below(fewer) >> lower & 1:
                        ws = fewer
                found[lower].append(ws)
    return [ERC(ws, 1 << lower, rows[0].size) for lower, sets in found.items() for ws in dict.fromkeys(sets)]
