"""Everything that is known about one problem."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import le
from pathlib import Path
from typing import Any

from pyotlogic.errors import InputError, suggestion
from pyotlogic.model.bitsets import bitset, members
from pyotlogic.model.constraints import Constraint, Kind
from pyotlogic.model.ercs import ERC
from pyotlogic.model.evaluation import contenders, everyone, ranked_winners, weighted_winners
from pyotlogic.model.grammars import Grammar, Hierarchy
from pyotlogic.model.notation import Notation
from pyotlogic.model.tableaux import Candidate, Tableau

# For each tableau, the overt forms that win.
Winners = tuple[tuple[str, ...], ...]
# For some tableaux, by number, exactly the overt forms that must win.
Pattern = Mapping[int, frozenset[str]]


def matches(winners: Winners, pattern: Pattern) -> bool:
    return all(forms == frozenset(winners[tableau]) for tableau, forms in pattern.items())


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """Constraints and data, as `load` reads them. Every question takes one."""

    constraints: tuple[Constraint, ...]
    tableaux: tuple[Tableau, ...] = ()
    # Rows given as such, by a comparative tableau.
    ercs: tuple[ERC, ...] = ()
    # Rankings known in advance.
    assumed: tuple[ERC, ...] = ()
    # Pairs of columns (special case, general). None leaves them to be inferred.
    declared_specific: tuple[tuple[int, int], ...] | None = None
    # The grammar and the ranking values that the file itself holds, as Praat's do.
    grammar: Grammar | None = None
    values: Mapping[str, float] | None = None
    # Defaults for `learn` and `compare`, from an analysis file.
    learner: Mapping[str, Any] = field(default_factory=dict)
    # Stages of learning that have been given a name.
    stages: Mapping[str, Pattern] = field(default_factory=dict)
    # What to call the data in messages, and the files that must not be overwritten.
    name: str = "the table"
    sources: tuple[Path, ...] = ()
    # What every answer must state, such as the bound on generated candidates.
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        data = f"{len(self.tableaux)} tableaux" if self.tableaux else f"{len(self.ercs)} ERCs"
        return f"<Analysis of {self.name}: {len(self.constraints)} constraints, {data}>"

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(constraint.name for constraint in self.constraints)

    @property
    def has_data(self) -> bool:
        """Whether there are rows or observed forms."""
        return bool(self.ercs) or any(tableau.observed for tableau in self.tableaux)

    @property
    def has_parses(self) -> bool:
        """Whether some candidate names its hidden structure."""
        return any(c.parse for tableau in self.tableaux for c in tableau.candidates)

    @cached_property
    def notation(self) -> Notation:
        return Notation(self.constraints)

    @cached_property
    def faithfulness(self) -> int:
        """The bitset of the faithfulness constraints."""
        return bitset(c for c, constraint in enumerate(self.constraints) if constraint.kind is Kind.FAITHFULNESS)

    @cached_property
    def specific(self) -> tuple[tuple[int, int], ...]:
        """Every pair of columns (A, B) where faithfulness constraint A is a special case of B."""
        if self.declared_specific is not None:
            return self._closure(self.declared_specific)
        faith = list(members(self.faithfulness))
        profiles = {tuple([c.violations[f] for f in faith]) for t in self.tableaux for c in t.candidates}
        columns = dict(zip(faith, zip(*profiles, strict=True), strict=False))
        return tuple(
            (a, b)
            for a, special in columns.items()
            if any(special)
            for b, general in columns.items()
            if special != general and all(map(le, special, general))
        )

    def named(self, constraints: int) -> tuple[str, ...]:
        """The names in a bitset of constraints."""
        return tuple(self.names[constraint] for constraint in members(constraints))

    def hierarchy(self, strata: Iterable[int]) -> Hierarchy:
        """The hierarchy whose strata are these bitsets."""
        return Hierarchy(tuple(self.named(stratum) for stratum in strata))

    def columns(self, hierarchy: Hierarchy) -> list[list[int]]:
        """The strata of a hierarchy as columns."""
        column = {name: index for index, name in enumerate(self.names)}
        return [[column[name] for name in stratum] for stratum in hierarchy.strata]

    def winning(self, grammar: Grammar) -> list[int]:
        """For each tableau, the bitset of the candidates that a grammar picks."""
        if isinstance(grammar, Hierarchy):
            strata = self.columns(grammar)
            return [ranked_winners(tableau, strata) for tableau in self.tableaux]
        weights = [grammar.values[name] for name in self.names]
        return [weighted_winners(tableau, weights) for tableau in self.tableaux]

    def outputs(self, winning: Iterable[int]) -> Winners:
        """For each tableau, the distinct overt forms in a bitset of its candidates."""
        return tuple(
            tuple(dict.fromkeys(tableau.candidates[index].output for index in members(winners)))
            for tableau, winners in zip(self.tableaux, winning, strict=True)
        )

    def winners(self, grammar: Grammar | str) -> Winners:
        """For each tableau, the overt forms that a grammar picks. Text is read as a hierarchy."""
        return self.outputs(self.winning(self.notation.hierarchy(grammar) if isinstance(grammar, str) else grammar))

    def broken(self, grammar: Grammar) -> tuple[ERC, ...]:
        """The given and the assumed rows that a grammar does not ensure."""
        if isinstance(grammar, Hierarchy):
            strata = list(map(bitset, self.columns(grammar)))
            rows = (*self.ercs, *self.assumed)
            return tuple(row for row in rows if row.l & next((s for s in strata if s & (row.w | row.l)), 0))

        def weights(side: int) -> list[float]:
            return [grammar.values[name] for name in self.named(side)]

        # A loser has all its Ls at once, but an assumed ranking is about each by itself.
        return (
            *(row for row in self.ercs if not row.is_tie and sum(weights(row.w)) <= sum(weights(row.l))),
            *(row for row in self.assumed if row.l and sum(weights(row.w)) <= max(weights(row.l))),
        )

    def numbers(self, input: str) -> list[int]:
        """The numbers of the tableaux with this input."""
        label = unicodedata.normalize("NFC", input)
        found = [number for number, tableau in enumerate(self.tableaux) if tableau.input == label]
        if not found:
            raise InputError(f'No input is called "{input}".{suggestion(input, (t.input for t in self.tableaux))}')
        return found

    def pattern(self, mappings: Mapping[str, str | Iterable[str]]) -> Pattern:
        """Check the inputs and outputs of `mappings`, each of which goes for every tableau that has it."""
        pattern: dict[int, frozenset[str]] = {}
        for input, given in mappings.items():
            numbers = self.numbers(input)
            texts = [unicodedata.normalize("NFC", text) for text in ([given] if isinstance(given, str) else given)]
            # Answers write forms that win together as `a ~ b`.
            whole = all(any(text in self.tableaux[n].parses for n in numbers) for text in texts)
            forms = frozenset(texts if whole else (form for text in texts for form in text.split(" ~ ")))
            having = [number for number in numbers if forms <= self.tableaux[number].parses.keys()]
            if not having:
                known = self.tableaux[numbers[0]].parses
                form = min(forms - known.keys())
                raise InputError(f'"{input}" has no candidate "{form}".{suggestion(form, known)}')
            pattern |= dict.fromkeys(having, forms)
        return pattern

    def rows_from(self, saved: "Analysis") -> tuple[ERC, ...]:
        """The rows of a saved Support, with its columns matched to these by name."""
        if saved.tableaux:
            raise InputError(f"{saved.name}: a Support is a comparative tableau, with W and L in its cells.")
        try:
            columns = [self.notation.constraint(name) for name in saved.names]
        except InputError as error:
            raise InputError(f"{saved.name} has other constraints than {self.name}. {error}") from error

        def moved(side: int) -> int:
            return bitset(columns[c] for c in members(side))

        rows = (*saved.ercs, *saved.assumed)
        return tuple(replace(row, w=moved(row.w), l=moved(row.l), size=len(self.names)) for row in rows)

    def bounded(self) -> tuple[tuple[Candidate, ...], ...]:
        """For each tableau, the harmonically bounded candidates: those that no ranking picks."""
        return tuple(
            tuple(t.candidates[index] for index in members(everyone(t) & ~sum(contenders(t)))) for t in self.tableaux
        )

    def require_tableaux(self, purpose: str) -> None:
        if not self.tableaux:
            raise InputError(f"{self.name}: {purpose} needs violation tableaux, and this holds only ERCs.")

    def require_observed(self, purpose: str) -> None:
        self.require_tableaux(purpose)
        if not any(tableau.observed for tableau in self.tableaux):
            raise InputError(
                f"{self.name}: {purpose} needs observed outputs, and no candidate has a frequency above 0. "
                "Fill in the third column, or give --data."
            )

    def _closure(self, pairs: Iterable[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
        general = dict.fromkeys(range(len(self.names)), 0)
        for a, b in pairs:
            general[a] |= 1 << b
        for middle in general:
            for a in general:
                if general[a] >> middle & 1:
                    general[a] |= general[middle]
        return tuple((a, b) for a in general for b in members(general[a]))
