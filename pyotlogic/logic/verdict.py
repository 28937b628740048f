"""What every answer about the rankings that fit must also tell: whether any do, and any ties."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pyotlogic.logic.consistency import parses_of, rows_of
from pyotlogic.logic.proofs import conflict_of
from pyotlogic.logic.support import Option, per_analysis, varying
from pyotlogic.model.analysis import Analysis
from pyotlogic.model.bitsets import members
from pyotlogic.model.ercs import ERC
from pyotlogic.model.results import Answer

NO_DATA = "No winner is marked, by ☞ or a frequency above 0, so the tableaux do not restrict the ranking."


@per_analysis
def _ties(analysis: Analysis) -> tuple[ERC, ...]:
    return tuple(row for row in rows_of(analysis) if row.is_tie)


@dataclass(frozen=True, repr=False, eq=False)
class Verdict(Answer):
    @property
    def consistent(self) -> bool:
        """Whether some ranking fits the data."""
        return parses_of(self.analysis) is not None

    @property
    def conflict(self) -> tuple[ERC, ...]:
        """If no ranking fits, a minimal set of rows that shows it."""
        return () if self.consistent else conflict_of(self.analysis)

    @property
    def ties(self) -> tuple[ERC, ...]:
        """The losers that no ranking can tell from their winner."""
        return _ties(self.analysis)

    @property
    def parses(self) -> list[dict[str, str]]:
        """A consistent choice of parse for each observed form that has several."""
        return parse_facts(parses_of(self.analysis) or ())

    @property
    def variation(self) -> tuple[str, ...]:
        """The inputs with several observed outputs that cannot win together."""
        return tuple(tableau.input for tableau in varying(self.analysis))

    def __bool__(self) -> bool:
        return self.consistent

    @abstractmethod
    def particulars(self) -> dict[str, Any]:
        """The keys of the JSON that only this question has."""

    def findings(self) -> dict[str, Any]:
        found = {
            "consistent": self.consistent,
            **self.particulars(),
            "conflict": self.conflict,
            "ties": self.ties,
        }
        if variation := self.variation:
            found |= {"variation": variation, "hint": "--most-frequent keeps one output for each input."}
        return found


def kinds(analysis: Analysis) -> dict[str, Any]:
    """The JSON with which an answer that depends on kinds states them."""
    return {
        "faithfulness": [analysis.names[c] for c in members(analysis.faithfulness)],
        "specific": [[analysis.names[c] for c in pair] for pair in analysis.specific],
    }


def parse_facts(options: Iterable[Option]) -> list[dict[str, str]]:
    """The JSON of a choice of parses."""
    return [
        {"input": option.tableau.input, "output": parse.output, "parse": parse.label}
        for option in options
        for parse in option.parses
    ]
