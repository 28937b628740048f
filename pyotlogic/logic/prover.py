"""Many entailment questions against one Support, and the rows that prove an answer."""

from collections.abc import Collection, Sequence

from pyotlogic.logic.facts import numbered_rows, support_facts
from pyotlogic.logic.support import Support, parse_choices, per_analysis, support_of, varying
from pyotlogic.model.analysis import Analysis
from pyotlogic.model.bitsets import bitset, members
from pyotlogic.model.ercs import ERC
from pyotlogic.solver import Program


class Prover:
    """With `optional`, each question may leave rows out, which `proof` and `conflict` need."""

    def __init__(self, analysis: Analysis, support: Support, *, optional: bool = False) -> None:
        self._rows = numbered_rows(support)
        self._search = bool(support.choices)
        self._program = Program("entailment", support_facts(analysis, support, optional=optional))
        held, probed = self._program.literals("held"), self._program.literals("probed")
        columns = range(len(analysis.constraints))
        self._size = len(columns)
        self._nothing = [-held[c] for c in columns] + [-probed[c] for c in columns]
        self._kept = {row: -waived for row, waived in self._program.literals("waived").items()}
        # The grounder drops the atom if it can never hold.
        self._consistent = list(self._program.literals("consistent", 0).values()) or [held[0], -held[0]]
        self._below: dict[int, int] = {}

    def entails(self, row: ERC, using: Collection[int] = ()) -> bool:
        """Whether every ranking that fits satisfies `row`. Of optional rows, only the numbers `using` count."""
        if not row.l:
            return True
        rows = [kept if number in using else -kept for number, kept in self._kept.items()]
        return not self._program.satisfiable(self._denial(row) + rows, search=self._search)

    def below(self, held: int) -> int:
        """All that some constraint of `held` must dominate, in a consistent Support without choices."""
        if held not in self._below:
            atoms = self._program.first(self._asking(held, 0))
            assert atoms is not None
            self._below[held] = bitset(constraint for (constraint,) in atoms["below"])
        return self._below[held]

    def proof(self, condition: Sequence[ERC]) -> tuple[ERC, ...]:
        """A minimal set of rows that entails every row of an entailed `condition`."""
        return self._minimal([self._denial(row) for row in condition if row.l])

    def conflict(self) -> tuple[ERC, ...]:
        """A minimal set of rows that no ranking fits, in an inconsistent Support."""
        return self._minimal([self._nothing + self._consistent])

    def _asking(self, held: int, probed: int) -> list[int]:
        assumptions = self._nothing.copy()
        for index in members(held | probed << self._size):
            assumptions[index] *= -1
        return assumptions

    def _denial(self, row: ERC) -> list[int]:
        return self._asking(row.w, row.l) + self._consistent

    def _minimal(self, denials: Sequence[list[int]]) -> tuple[ERC, ...]:
        """Shrink clingo's cores, which are not minimal, by leaving out one row at a time."""

        def needed(rows: list[int]) -> list[int] | None:
            blamed: set[int] = set()
            for denial in denials:
                core = self._program.core(denial + [self._kept[row] for row in rows])
                if core is None:
                    return None
                blamed.update(core)
            return [row for row in rows if self._kept[row] in blamed]

        rows = needed(sorted(self._kept))
        assert rows is not None
        for row in rows[::-1]:
            if row in rows and (fewer := needed([other for other in rows if other != row])) is not None:
                rows = fewer
        return tuple(self._rows[row] for row in rows)


@per_analysis
def prover_of(analysis: Analysis) -> Prover:
    return Prover(analysis, support_of(analysis).reduced)


@per_analysis
def explainer_of(analysis: Analysis) -> Prover:
    """A prover over rows as the user would write them."""
    support = Support(support_of(analysis).reduced.rows, parse_choices(analysis.tableaux))
    return Prover(analysis, support, optional=True)


@per_analysis
def conflict_of(analysis: Analysis) -> tuple[ERC, ...]:
    """A minimal conflict in inconsistent data. Variation, the plainest cause, comes first."""
    if variable := varying(analysis):
        alone = Analysis(analysis.constraints, (variable[0],))
        return explainer_of(alone).conflict()
    return explainer_of(analysis).conflict()
