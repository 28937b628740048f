"""The segments of a system, and the names for sets of them."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from pyotlogic.errors import InputError, suggestion
from pyotlogic.formats.text import placed
from pyotlogic.generation.description import Description

STRESS_MARKS = {"ˈ": 1, "'": 1, "’": 1, "ˌ": 2}
_NAME = r"[^\s,\[\]().#ˈˌ]+"
_TOKEN = re.compile(rf"\[[^\[\]]*\]|\.\.\.|{_NAME}|[^\s,]")

_SYLLABLE_POSITIONS = ("onset", "coda", "stressed", "main-stress", "first-syllable", "last-syllable")
_FOOT_POSITIONS = ("stressed", "main-stress", "footed", "main-foot")
_OTHER_MARGIN = {"onset": "coda", "coda": "onset"}
_IMPLIED = {"main-stress": ("stressed",), "main-foot": ("footed",)}


class Sound(NamedTuple):
    """A segment in a word. Its tags are its positions, and what GEN did to it. Stress 1 is main."""

    segment: str
    stress: int = 0
    tags: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Bundle:
    """The sounds among `segments` that have every tag in `required` and none in `forbidden`."""

    segments: frozenset[str]
    required: frozenset[str] = frozenset()
    forbidden: frozenset[str] = frozenset()

    def __and__(self, other: Self) -> "Bundle":
        return Bundle(self.segments & other.segments, self.required | other.required, self.forbidden | other.forbidden)

    def __contains__(self, sound: Sound) -> bool:
        tags = sound.tags
        return sound.segment in self.segments and self.required <= tags and self.forbidden.isdisjoint(tags)

    def __lt__(self, other: Self) -> bool:
        return self != other and self & other == self

    def having(self, *tags: str) -> "Bundle":
        return Bundle(self.segments, self.required.union(tags), self.forbidden)

    def lacking(self, *tags: str) -> "Bundle":
        return Bundle(self.segments, self.required, self.forbidden.union(tags))


def normal(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("−", "-")


class Inventory:
    """A metrical system has two segments, L and H, and both count as vowels because they bear stress."""

    def __init__(self, description: Description) -> None:
        listed = description.segments
        consonants, vowels = (listed.consonants, listed.vowels) if listed else ("", "L H")
        self.segments = tuple(normal(f"{consonants} {vowels}").replace(",", " ").split())
        self.vowels = frozenset(normal(vowels).replace(",", " ").split())
        self.any = Bundle(frozenset(self.segments))
        self.features: dict[str, dict[str, str]] = {}
        self._consonants = Bundle(self.any.segments - self.vowels)
        self._names: dict[str, Bundle] = {}
        with placed("segments"):
            if not self.vowels:
                raise InputError("a system needs at least one vowel.")
            for segment in self.segments:
                self._define(segment, Bundle(frozenset([segment])))
            classes = {"C": self._consonants, "V": Bundle(self.vowels)} if listed else {"σ": self.any}
            for name, bundle in (classes | {"any": self.any}).items():
                if self._names.get(name) != bundle:
                    self._define(name, bundle)
            self._define_positions(_SYLLABLE_POSITIONS if listed else _FOOT_POSITIONS)
        self._classes = {*classes, *([] if listed else self.segments), *map(normal, description.classes)}
        for feature, values in description.features.items():
            with placed(f"features, {feature}"):
                self._define_feature(normal(feature), values)
        for name, members in description.classes.items():
            with placed(f"classes, {name}"):
                self._define(normal(name), Bundle(self.members(members)))

    def tokens(self, text: str) -> Iterator[str | Bundle]:
        """The bundles and the punctuation in a class, a shape or a pattern."""
        for token in _TOKEN.findall(normal(text)):
            if token in "[]":
                raise InputError(f'the square brackets in "{text}" do not pair up.')
            if token.startswith("["):
                yield self.bundle(token[1:-1])
            elif not re.fullmatch(_NAME, token):
                yield token
            # Only classes may be run together, as in CVC, lest a misspelt name be read as segments.
            elif token not in self._names and set(token) <= self._classes | STRESS_MARKS.keys():
                yield from (self._names.get(letter, letter) for letter in token)
            else:
                yield self._named(token)

    def bundle(self, terms: str) -> Bundle:
        """What all the terms have in common, as in `stop +voice coda`."""
        common = self.any
        for term in normal(terms).replace(",", " ").split():
            common &= self._named(term)
        if not common.segments or common.required & common.forbidden:
            raise InputError(f"nothing is [{terms}]: the terms in one pair of brackets must all hold at once.")
        return common

    def members(self, text: str) -> frozenset[str]:
        """The segments in a list of segments, classes and bundles of features."""
        found: set[str] = set()
        for token in self.tokens(text):
            if isinstance(token, str) or token.required or token.forbidden:
                raise InputError(f'"{text}" should list only segments, classes and features.')
            found |= token.segments
        return frozenset(found)

    def feature(self, name: str) -> str:
        if normal(name) not in self.features:
            raise InputError(f'no feature is called "{name}".{suggestion(name, self.features)}')
        return normal(name)

    def ordered(self, segments: frozenset[str]) -> list[str]:
        return [segment for segment in self.segments if segment in segments]

    def _named(self, name: str) -> Bundle:
        if name in self._names:
            return self._names[name]
        if name in self.features:
            values = ", ".join(_value_name(name, v) for v in dict.fromkeys(self.features[name].values()))
            raise InputError(f'"{name}" is a feature. Name one of its values: {values}.')
        if name[0] in "+-" and (bundle := self._names.get(name[1:])):
            return bundle if name[0] == "+" else Bundle(self.any.segments - bundle.segments)
        hint = " Put spaces between segments." * self.any.segments.issuperset(name)
        raise InputError(
            f'no segment, class, feature or position is called "{name}".{suggestion(name, self._names)}{hint}'
        )

    def _define(self, name: str, bundle: Bundle) -> None:
        if name in self._names:
            raise InputError(f'the name "{name}" is already in use.')
        if not re.fullmatch(_NAME, name) or name in STRESS_MARKS:
            raise InputError(f'"{name}" cannot be a name: it has a space, a stress mark or one of [ ] ( ) . # ,')
        self._names[name] = bundle

    def _define_positions(self, positions: tuple[str, ...]) -> None:
        for position in positions:
            holders = self._consonants.lacking(_OTHER_MARGIN[position]) if position in _OTHER_MARGIN else self.any
            narrower = [other for other, implied in _IMPLIED.items() if position in implied]
            self._define(position, holders.having(position, *_IMPLIED.get(position, ())))
            self._define(f"-{position}", self.any.lacking(position, *narrower))

    def _define_feature(self, feature: str, values: Mapping[str, str]) -> None:
        value_of = self.features.setdefault(feature, {})
        for value, members in values.items():
            segments = self.members(members)
            if twice := self.ordered(segments.intersection(value_of)):
                raise InputError(f'"{twice[0]}" has two values.')
            value_of |= dict.fromkeys(self.ordered(segments), normal(value))
            self._define(_value_name(feature, normal(value)), Bundle(segments))


def _value_name(feature: str, value: str) -> str:
    return value + feature if value in ("+", "-") else value
