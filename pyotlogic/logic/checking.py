"""Is there a ranking that fits, and if not, what must go?"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from pyotlogic.logic.consistency import parses_of
from pyotlogic.logic.facts import facts, numbered_rows, support_facts
from pyotlogic.logic.support import Support, parse_choices, support_of
from pyotlogic.logic.verdict import Verdict
from pyotlogic.model.analysis import Analysis
from pyotlogic.model.ercs import ERC, distinct
from pyotlogic.solver import Program


@dataclass(frozen=True, repr=False, eq=False)
class Check(Verdict):
    # A smallest set of rows to give up; None if it was not asked for.
    repair: tuple[ERC, ...] | None

    def __bool__(self) -> bool:
        return self.consistent and not self.ties

    def particulars(self) -> dict[str, Any]:
        return {"repair": self.repair} | ({"parses": self.parses} if self.parses else {})


def check(analysis: Analysis, *, repair: bool = False) -> Check:
    """Whether some ranking makes every observed form win, and tells it from every loser.

    With `repair`, also find a smallest set of rows to give up. Assumed rankings are given up only
    where they contradict one another.

    >>> from pyotlogic import example
    >>> check(example("bad")).consistent
    True
    """
    consistent = parses_of(analysis) is not None
    return Check(analysis, None if not repair else () if consistent else _smallest_repair(analysis))


def _smallest_repair(analysis: Analysis) -> tuple[ERC, ...]:
    # The first row with some marks stands for its copies, which can only be given up together.
    copies: dict[int, list[ERC]] = defaultdict(list)

    def merged(rows: list[ERC]) -> list[ERC]:
        first = {(row.w, row.l): row for row in distinct(rows) if row.l}
        for row in rows:
            if row.l:
                copies[id(first[row.w, row.l])].append(row)
        return list(first.values())

    rows = support_of(analysis).rows
    data = merged(list(rows[: len(rows) - len(analysis.assumed)]))
    assumed = merged(list(analysis.assumed))
    support = Support((*data, *assumed), parse_choices(analysis.tableaux, merged))
    numbered = numbered_rows(support)
    firm = range(len(data), len(support.rows))
    prices = ((number, len(copies[id(row)]), int(number in firm)) for number, row in enumerate(numbered))
    program = support_facts(analysis.names, support, optional=True) + facts("price", prices)
    atoms = Program("repair", program, ["--opt-strategy=usc"]).best()
    assert atoms is not None
    return tuple(row for (number,) in sorted(atoms["waived"]) for row in copies[id(numbered[number])])
