"""Violation tableaux."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from operator import gt, lt

from pyotlogic.model.bitsets import from_flags
from pyotlogic.model.ercs import ERC


@dataclass(frozen=True, slots=True)
class Candidate:
    """One structure for an input. Candidates of a tableau with one `output` are parses of that overt form.

    `violations` are never negative, and are ints where they are whole. `frequency` belongs to the
    overt form: its parses repeat it, and it counts once.
    """

    output: str
    violations: tuple[float, ...]
    frequency: float = 0
    parse: str | None = None

    @property
    def label(self) -> str:
        return self.parse or self.output


@dataclass(frozen=True)
class Tableau:
    """An input and its candidates. With no observed output, it only belongs to the rich base."""

    input: str
    candidates: tuple[Candidate, ...]

    @cached_property
    def observed(self) -> dict[str, float]:
        """The frequency of each observed overt form, in file order."""
        return {c.output: c.frequency for c in self.candidates if c.frequency > 0}

    @cached_property
    def parses(self) -> dict[str, int]:
        """For each overt form, the bitset of its candidates."""
        forms: dict[str, int] = defaultdict(int)
        for index, candidate in enumerate(self.candidates):
            forms[candidate.output] |= 1 << index
        return dict(forms)

    @cached_property
    def levels(self) -> tuple[tuple[int, ...], ...]:
        """For each constraint, the candidates in bitsets by their violations, fewest first."""
        singles = [1 << index for index in range(len(self.candidates))]
        columns: list[tuple[int, ...]] = []
        for column in zip(*(candidate.violations for candidate in self.candidates), strict=True):
            if column.count(column[0]) == len(column):
                columns.append((2 * singles[-1] - 1,))
                continue
            level: dict[float, int] = defaultdict(int)
            for count, single in zip(column, singles, strict=True):
                level[count] |= single
            columns.append(tuple(level[count] for count in sorted(level)))
        return tuple(columns)

    def with_frequencies(self, frequencies: Mapping[str, float]) -> "Tableau":
        """This tableau with only these overt forms observed."""
        candidates = (Candidate(c.output, c.violations, frequencies.get(c.output, 0), c.parse) for c in self.candidates)
        return Tableau(self.input, tuple(candidates))

    def erc(self, winner: Candidate, loser: Candidate) -> ERC:
        """The row that compares two candidates: W where the winner has fewer violations."""
        return ERC(
            from_flags(map(lt, winner.violations, loser.violations)),
            from_flags(map(gt, winner.violations, loser.violations)),
            len(winner.violations),
            self.input,
            winner.output,
            loser.output,
            winner.parse,
            loser.parse,
        )

    def ercs(self, winner: Candidate) -> list[ERC]:
        """The rows that make `winner` win. Other parses of its overt form are not losers."""
        return [self.erc(winner, loser) for loser in self.candidates if loser.output != winner.output]
