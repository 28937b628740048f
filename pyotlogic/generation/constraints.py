"""CON: every constraint counts the matches of patterns among the tagged sounds of a candidate.

Faithfulness is a pattern of one sound, tagged as deleted, inserted or changed.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from pyotlogic.errors import InputError
from pyotlogic.formats.text import placed
from pyotlogic.generation.description import Definition, Description
from pyotlogic.generation.inventory import Bundle, Inventory, Sound, normal
from pyotlogic.generation.syllables import changed
from pyotlogic.generation.words import LONGEST_WORD
from pyotlogic.model.constraints import Constraint, Kind

# The tags that an edge asks of the sound before it and of the sound after it.
_SYLLABLE_EDGES = {"#": (("word-final",), ("word-initial",)), ".": (("closes",), ("opens",))}
_FOOT_EDGES = {"#": _SYLLABLE_EDGES["#"], "(": ((), ("opens", "footed")), ")": (("closes", "footed"), ())}


class Element(NamedTuple):
    bundle: Bundle
    # Whether any number of sounds may stand between this one and the one before.
    after_gap: bool = False


Pattern = tuple[Element, ...]


class Con:
    def __init__(self, description: Description, inventory: Inventory) -> None:
        self._inventory = inventory
        self._settings = description.candidates
        self._edges = _FOOT_EDGES if self._settings.feet else _SYLLABLE_EDGES
        self._patterns: list[list[Pattern]] = []
        self._faithfulness: dict[int, Bundle] = {}
        constraints: dict[str, Constraint] = {}
        for column, (written, definition) in enumerate(description.constraints.items()):
            name = normal(written).strip()
            with placed(f'constraints, "{name}"'):
                if not name or name in constraints:
                    raise InputError("each constraint needs a name of its own.")
                if definition.pattern:
                    self._patterns.append([self._pattern(text) for text in definition.pattern])
                else:
                    self._faithfulness[column] = self._unfaithful(definition)
                    self._patterns.append([(Element(self._faithfulness[column]),)])
            constraints[name] = Constraint(name, Kind.MARKEDNESS if definition.pattern else Kind.FAITHFULNESS)
        self.constraints = tuple(constraints.values())
        self._matches: dict[Bundle, list[bool]] = {
            element.bundle: [] for patterns in self._patterns for pattern in patterns for element in pattern
        }

    @property
    def specific(self) -> tuple[tuple[int, int], ...]:
        """The pairs of faithfulness constraints where, by definition, the first is a special case."""
        faith = self._faithfulness.items()
        return tuple((a, b) for a, special in faith if special.segments for b, other in faith if special < other)

    @property
    def needs_input_positions(self) -> bool:
        return any(
            "deleted" in bundle.required and len(bundle.required | bundle.forbidden) > 1
            for bundle in self._faithfulness.values()
        )

    def violations(self, candidates: Sequence[str], codes: Mapping[Sound, str]) -> Iterable[tuple[int, ...]]:
        """A row for each candidate, which is spelt in `codes`. Those only ever grow, in order from 0."""
        for bundle, known in self._matches.items():
            known += [sound in bundle for sound in islice(codes, len(known), None)]
        sounds = np.array(candidates).view(np.uint32).reshape(len(candidates), -1).T.astype(np.intp, order="C")
        counts = np.zeros((len(self._patterns), len(candidates)), np.int64)
        for column, patterns in zip(counts, self._patterns, strict=True):
            for first, *others in patterns:
                # For each sound, the number of matches so far that end on it.
                ways = np.array(self._matches[first.bundle])[sounds]
                for length, (bundle, after_gap) in enumerate(others, 1):
                    before = ways.cumsum(axis=0) if after_gap else ways
                    ways = before[:-1] * np.array(self._matches[bundle])[sounds[length:]]
                column += ways.sum(axis=0)
        return zip(*counts.tolist(), strict=True)

    def _unfaithful(self, definition: Definition) -> Bundle:
        inventory = self._inventory
        if self._settings.feet:
            raise InputError('a system with "feet" changes nothing, so it has no faithfulness.')
        position = inventory.bundle(definition.position)
        if definition.ident:
            return position.having(changed(inventory.feature(definition.ident)))
        if definition.max:
            segments = inventory.members(definition.max) & inventory.members(self._settings.delete)
            return position & Bundle(segments).having("deleted")
        segments = inventory.members(definition.dep) & inventory.members(self._settings.insert)
        return position & Bundle(segments).having("inserted")

    def _pattern(self, text: str) -> Pattern:
        """Read `C .` or `σ ... (`. An edge is a condition on the sound beside it."""
        anything = self._inventory.any.lacking("deleted")
        elements: list[Element] = []
        gap = False
        opening: tuple[str, ...] = ()
        for token in self._inventory.tokens(text):
            if isinstance(token, Bundle):
                elements.append(Element(token & anything.having(*opening), gap))
                gap, opening = False, ()
            elif token == "...":
                if opening:
                    elements.append(Element(anything.having(*opening), gap))
                if not elements:
                    raise InputError(f'in "{text}", something must come before "...".')
                gap, opening = True, ()
            elif token not in self._edges:
                raise InputError(
                    f'"{token}" has no meaning in a pattern here. The edges are {" ".join(self._edges)}, '
                    "and stress is written [stressed]."
                )
            else:
                before, after = self._edges[token]
                if before and elements and not (gap or opening):
                    elements[-1] = elements[-1]._replace(bundle=elements[-1].bundle.having(*before))
                elif before and (gap or opening or not after):
                    elements.append(Element(anything.having(*opening, *before), gap))
                    gap, opening = False, ()
                else:
                    opening += after
        if opening:
            elements.append(Element(anything.having(*opening), gap))
        elif gap or not elements:
            raise InputError(f'the pattern "{text}" must end with a segment or an edge.')
        if len(elements) > LONGEST_WORD:
            raise InputError(f"the pattern is longer than any word, at {len(elements):,} segments.")
        return tuple(elements)
