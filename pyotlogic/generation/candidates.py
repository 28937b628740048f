"""GEN: walk through an input step by step, and group what comes out into syllables or feet.

A step keeps, alters or inserts one sound, at a cost against a budget. An automaton says which
sequences of sounds make a group. Each way to the end of the input is one candidate.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from operator import itemgetter
from typing import NamedTuple

from pyotlogic.generation.inventory import Sound
from pyotlogic.generation.words import Word

Form = tuple[Sound, ...]
# For each place in a group, the sounds that can fill it.
Template = tuple[frozenset[Sound], ...]
# What is left of each template that the group fits so far.
State = frozenset[Template]


@dataclass(frozen=True, slots=True, eq=False)
class Step:
    """One sound of the output, after any input sounds that are `deleted` to reach it."""

    sound: Sound
    cost: int
    advance: int = 1
    tags: frozenset[str] = frozenset()
    deleted: Form = ()


class Piece(NamedTuple):
    """A group, in the terms of a `Path`. The codes of its deleted sounds are kept apart."""

    cost: int
    key: str
    overt: str
    parse: str
    codes: str
    deleted: str


# A candidate: its cost, the `key` of its sounds, its two labels, and its tagged sounds as a character
# each. Deleted sounds come last, so that neighbours in the output are neighbours here.
Path = tuple[int, str, str, str, str]


def key(sounds: Iterable[Sound]) -> str:
    """What the parses of one overt form have in common."""
    return "".join([f"{sound.segment} {sound.stress} " for sound in sounds])


class Gen(ABC):
    def __init__(self, templates: Iterable[Template], budget: int) -> None:
        self.budget = budget
        self.codes: dict[Sound, str] = {Sound(""): "\0"}
        self._start = frozenset(templates)
        self._after = cache(_after)
        self._piece = lru_cache(100_000)(self._make_piece)

    @abstractmethod
    def input(self, word: Word) -> tuple[Form, str]:
        """The input that a word gives, and its label."""

    @abstractmethod
    def steps(self, rest: Form) -> Sequence[Step]:
        """The steps that can be taken with this much of the input to go."""

    @abstractmethod
    def can_end(self, rest: Form, left: int) -> bool:
        """Whether a candidate can end with this much of the input and of the budget unspent."""

    @abstractmethod
    def positions(self, steps: Sequence[Step], first: bool, last: bool) -> Sequence[Iterable[str]]:
        """The positions of each sound of a group."""

    @abstractmethod
    def labels(self, steps: Sequence[Step], first: bool, tail: Form | None) -> tuple[str, str]:
        """A group's share of the overt form and of the parse. `tail` is what the last group deletes."""

    @abstractmethod
    def require_candidate(self, form: Form, output: Word) -> None:
        """Say why an observed output is no candidate for its input, if it is none."""

    def count(self, form: Form) -> int:
        """The exact number of candidates, without making them."""
        steps = [self.steps(form[at:]) for at in range(len(form) + 1)]

        @cache
        def between(at: int, left: int) -> int:
            return self.can_end(form[at:], left) + within(at, left, self._start)

        @cache
        def within(at: int, left: int, state: State) -> int:
            return (between(at, left) if () in state else 0) + sum(
                within(at + step.advance, left - step.cost, then)
                for step in steps[at]
                if step.cost <= left and (then := self._after(state, step.sound))
            )

        return between(0, self.budget)

    def paths(self, form: Form) -> list[Path]:
        """Every candidate, fewest changes first, and of those the one whose groups end soonest."""
        steps = [self.steps(form[at:]) for at in range(len(form) + 1)]

        @cache
        def groups(at: int, left: int, state: State) -> list[tuple[tuple[Step, ...], int, int]]:
            found: list[tuple[tuple[Step, ...], int, int]] = [((), at, left)] if () in state else []
            for step in steps[at]:
                if step.cost <= left and (then := self._after(state, step.sound)):
                    later = groups(at + step.advance, left - step.cost, then)
                    found += [((step, *more), end, unspent) for more, end, unspent in later]
            return found

        @cache
        def onward(at: int, left: int, first: bool) -> list[Path]:
            found: list[Path] = []
            options = sorted(groups(at, left, self._start), key=lambda group: len(group[0]))
            for group, end, unspent in [((), at, left)] * first + options:
                if self.can_end(form[end:], unspent):
                    cost, sounds, overt, parse, codes, deleted = self._piece(group, first, form[end:])
                    found.append((cost, sounds, overt, parse, codes + deleted))
                if group and (later := onward(end, unspent, False)):
                    cost, sounds, overt, parse, codes, deleted = self._piece(group, first, None)
                    found += [
                        (cost + c, sounds + s, overt + o, parse + p, f"{codes}{d}{deleted}") for c, s, o, p, d in later
                    ]
            return found

        paths = sorted(onward(0, self.budget, True), key=itemgetter(0))
        # The two functions refer to themselves, so their caches would outlive this call.
        groups.cache_clear()
        onward.cache_clear()
        return paths

    def fits(self, output: Form) -> bool:
        """Whether sounds can be split into groups."""
        states = {self._start}
        for sound in output:
            states = {self._after(state, sound) for state in states}
            states |= {self._start for state in states if () in state}
        return self._start in states

    def _make_piece(self, steps: tuple[Step, ...], first: bool, tail: Form | None) -> Piece:
        last = tail is not None
        tags = [step.tags.union(p) for step, p in zip(steps, self.positions(steps, first, last), strict=True)]
        if steps:
            tags[0] |= {"opens", "word-initial"} if first else {"opens"}
            tags[-1] |= {"closes", "word-final"} if last else {"closes"}
        deleted = [sound for step in steps for sound in step.deleted] + list(tail or ())
        return Piece(
            sum(step.cost for step in steps) + len(tail or ()),
            key(step.sound for step in steps),
            *self.labels(steps, first, tail),
            "".join([self._code(step.sound.segment, own) for step, own in zip(steps, tags, strict=True)]),
            "".join([self._code(sound.segment, sound.tags | {"deleted"}) for sound in deleted]),
        )

    def _code(self, segment: str, tags: frozenset[str]) -> str:
        return self.codes.setdefault(Sound(segment, 0, tags), chr(len(self.codes)))


def stress_tags(stress: Iterable[int]) -> tuple[str, ...]:
    """The positions of a syllable with these stresses on its sounds."""
    marks = set(stress)
    return ("stressed", "main-stress") if 1 in marks else ("stressed",) if 2 in marks else ()


def _after(state: State, sound: Sound) -> State:
    return frozenset(template[1:] for template in state if template and sound in template[0])
