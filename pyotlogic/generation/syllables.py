"""Segmental systems: deletion, insertion and feature change, under every syllabification."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise

from pyotlogic.errors import InputError
from pyotlogic.formats.text import placed
from pyotlogic.generation.candidates import Form, Gen, Step, Template, stress_tags
from pyotlogic.generation.description import Candidates
from pyotlogic.generation.inventory import Bundle, Inventory, Sound
from pyotlogic.generation.words import Shape, Word, expand

_MARKS = {0: "", 1: "ˈ", 2: "ˌ"}
_INSERTED = frozenset(["inserted"])


class SegmentalGen(Gen):
    """Stress stays with its vowel. `input_positions` says whether to find the input's syllables."""

    def __init__(self, settings: Candidates, inventory: Inventory, separator: str, input_positions: bool) -> None:
        self._vowels = inventory.vowels
        self._separator = separator
        self._input_positions = input_positions
        self._diphthongs = False
        with placed("candidates, syllables"):
            templates = [self._syllable(s, text) for text in settings.syllables for s in expand(text, inventory)]
        super().__init__(templates, settings.max_changes)
        with placed("candidates, delete"):
            self._deletable = inventory.members(settings.delete)
        with placed("candidates, insert"):
            insertable = inventory.ordered(inventory.members(settings.insert))
            self._insertions = [Step(Sound(segment), 1, 0, _INSERTED) for segment in insertable]
        with placed("candidates, change"):
            names = [name for text in settings.change for name in text.replace(",", " ").split()]
            self._changes = _changes(inventory, set(map(inventory.feature, names)))
        self._realisations = cache(self._realise)

    def input(self, word: Word) -> tuple[Form, str]:
        label = self._spell(word)
        if not self._input_positions:
            return word.sounds, label
        starts = [0, *self._input_breaks(word, label), len(word.sounds)]
        form = []
        for start, end in pairwise(starts):
            syllable = word.sounds[start:end]
            positions = self._positions(syllable, start == 0, end == len(word.sounds))
            form += [Sound(s.segment, s.stress, frozenset(p)) for s, p in zip(syllable, positions, strict=True)]
        return tuple(form), label

    def steps(self, rest: Form) -> Sequence[Step]:
        return self._steps(rest[: self.budget + 1])

    def can_end(self, rest: Form, left: int) -> bool:
        return len(rest) <= left and all(sound.segment in self._deletable for sound in rest)

    def positions(self, steps: Sequence[Step], first: bool, last: bool) -> Sequence[Iterable[str]]:
        return self._positions([step.sound for step in steps], first, last)

    def labels(self, steps: Sequence[Step], first: bool, tail: Form | None) -> tuple[str, str]:
        join = self._separator.join
        mark = _MARKS[min((step.sound.stress for step in steps if step.sound.stress), default=0)]
        parse = []
        for step in steps:
            parse += [f"⟨{sound.segment}⟩" for sound in step.deleted]
            parse.append(step.sound.segment if step.advance else f"{{{step.sound.segment}}}")
        parse += [f"⟨{sound.segment}⟩" for sound in tail or ()]
        overt = mark + join([step.sound.segment for step in steps])
        if first:
            return overt or "∅", mark + join(parse)
        return self._separator + overt, f".{mark}{join(parse)}"

    def require_candidate(self, form: Form, output: Word) -> None:
        sounds = output.sounds

        @cache
        def distance(done: int, made: int) -> float:
            if made == len(sounds):
                return len(form) - done if self.can_end(form[done:], len(form)) else math.inf
            steps = [step for step in self._steps(form[done:]) if step.sound == sounds[made]]
            return min((s.cost + distance(done + s.advance, made + 1) for s in steps), default=math.inf)

        if not self.fits(sounds):
            cause = 'it cannot be split into the shapes in "syllables"'
        elif (needed := distance(0, 0)) == math.inf:
            cause = 'nothing in "delete", "insert" and "change" leads to it, with stress kept on its vowel'
        elif needed > self.budget:
            cause = f'it needs "max_changes = {needed}", and the bound is {self.budget}'
        else:
            return
        raise InputError(f'the observed form "{self._spell(output)}" is not a candidate: {cause}.')

    def _steps(self, rest: Form) -> list[Step]:
        # An insertion comes before any deletion at the same place, so each correspondence is made once.
        steps: list[Step] = []
        for length, sound in enumerate(rest, 1):
            steps += self._realisations(rest[:length])
            if sound.segment not in self._deletable:
                break
        return steps + self._insertions

    def _realise(self, sounds: Form) -> list[Step]:
        """The steps that delete all these sounds but the last, and keep or change that."""
        deleted, kept = sounds[:-1], sounds[-1]
        return [
            Step(Sound(segment, kept.stress), len(deleted) + len(tags), len(sounds), tags, deleted)
            for segment, tags in self._changes[kept.segment]
        ]

    def _positions(self, syllable: Sequence[Sound], first: bool, last: bool) -> list[tuple[str, ...]]:
        shared = stress_tags(s.stress for s in syllable) + ("first-syllable",) * first + ("last-syllable",) * last
        margin = "onset"
        positions = []
        for sound in syllable:
            if sound.segment in self._vowels:
                margin = "coda"
            positions.append(shared if sound.segment in self._vowels else (*shared, margin))
        return positions

    def _input_breaks(self, word: Word, label: str) -> Iterator[int]:
        """Where each syllable after the first begins. Unless marked, a lone consonant is an onset."""
        nuclei = [index for index, sound in enumerate(word.sounds) if sound.segment in self._vowels]
        for before, after in pairwise(nuclei):
            marked = [index for index in word.breaks if before < index <= after]
            if len(marked) > 1 or (not marked and after - before > 2):
                raise InputError(
                    f'a positional Max needs the syllables of "{label}". '
                    "Put one dot in each cluster between vowels, to show where the next syllable begins."
                )
            if marked or after - before == 2:
                yield marked[0] if marked else after - 1
            elif not self._diphthongs:
                yield after

    def _spell(self, word: Word) -> str:
        spelt = [sound.segment for sound in word.sounds]
        start = 0
        for index, sound in enumerate(word.sounds):
            if index in word.breaks:
                start = index
                spelt[index] = "." * bool(index) + spelt[index]
            if sound.segment in self._vowels:
                if sound.stress:
                    spelt[start] = _MARKS[sound.stress] + spelt[start].removeprefix(".")
                start = index + 1
        return self._separator.join(spelt)

    def _syllable(self, shape: Shape, text: str) -> Template:
        slots = [part.segments for part in shape if isinstance(part, Bundle)]
        skeleton = "".join("V" if s <= self._vowels else "?" if s & self._vowels else "C" for s in slots)
        if len(slots) < len(shape) or not re.fullmatch("C*V+C*", skeleton):
            raise InputError(f'"{text}" should be one syllable, with a vowel, as in "(C)(C)V(C)".')
        self._diphthongs |= "VV" in skeleton
        return tuple(frozenset(Sound(s, stress) for s in slot for stress in _MARKS) for slot in slots)


def changed(feature: str) -> str:
    """The tag of a sound that differs from its input in a feature."""
    return f"changed {feature}"


def _changes(inventory: Inventory, changeable: set[str]) -> dict[str, list[tuple[str, frozenset[str]]]]:
    """For each segment, itself and those that differ from it only in changeable features, with their tags."""
    families = defaultdict(list)
    for segment in inventory.segments:
        fixed = [segment in v if f in changeable else v.get(segment) for f, v in inventory.features.items()]
        families[segment in inventory.vowels, *fixed].append(segment)
    changes = {segment: [(segment, frozenset[str]())] for segment in inventory.segments}
    for family in families.values():
        for source in family:
            targets: dict[tuple[str | None, ...], str] = {}
            for target in family:
                values = {f: inventory.features[f].get(target) for f in sorted(changeable)}
                tags = frozenset(changed(f) for f in values if values[f] != inventory.features[f].get(source))
                if not tags:
                    continue
                if (twin := targets.setdefault(tuple(values.values()), target)) != target:
                    raise InputError(
                        f'"{source}" could become "{twin}" or "{target}", which have the same features. '
                        "Add a feature that tells them apart."
                    )
                changes[source].append((target, tags))
    return changes
