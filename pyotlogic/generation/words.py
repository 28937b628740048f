"""Words: as they are typed, and as shapes such as (C)CV describe them."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from pyotlogic.errors import InputError
from pyotlogic.generation.inventory import STRESS_MARKS, Bundle, Inventory, Sound, normal

LONGEST_WORD = 40
MOST_INPUTS = 100_000
_MOST_EXPANSIONS = 4096

Shape = tuple[str | Bundle, ...]


class Word(NamedTuple):
    sounds: tuple[Sound, ...]
    # The sounds that a dot or a stress mark shows to begin a syllable.
    breaks: frozenset[int]


def assemble(symbols: Iterable[str], vowels: frozenset[str]) -> Word:
    """The word that segments, dots and stress marks spell. A mark stresses the next vowel."""
    sounds: list[Sound] = []
    breaks = set()
    stress = 0
    for symbol in symbols:
        if symbol in vowels:
            sounds.append(Sound(symbol, stress))
            stress = 0
        elif symbol == "." or symbol in STRESS_MARKS:
            if stress:
                break
            breaks.add(len(sounds))
            stress = STRESS_MARKS.get(symbol, 0)
        else:
            sounds.append(Sound(symbol))
    if stress:
        raise InputError("a stress mark stands before a syllable with no vowel.")
    if len(sounds) > LONGEST_WORD:
        raise InputError(f"a word has {len(sounds):,} segments, and the limit is {LONGEST_WORD}.")
    return Word(tuple(sounds), frozenset(breaks))


class Spelling:
    """Reads words by taking the longest segment at each point."""

    def __init__(self, inventory: Inventory) -> None:
        segments = inventory.segments
        self._vowels = inventory.vowels
        # IPA's ɡ and ː are hard to tell from what a keyboard gives.
        alike = [s.translate(str.maketrans("gɡ:ː", "ɡgː:")) for s in segments]
        self._segments = dict(zip((*alike, *segments), segments * 2, strict=True))
        longest = "|".join(map(re.escape, sorted(self._segments, key=len, reverse=True)))
        self._symbol = re.compile(f"({longest})([012]?)|(.)")
        initials = {segment[0] for segment in segments}
        ambiguous = any(b.startswith(a) and b[len(a) :][:1] in initials for a in segments for b in segments)
        # With t, s and ts in the inventory, only spaces can tell the cluster from the affricate.
        self.separator = " " if ambiguous else ""

    def read(self, text: str) -> Word:
        """A word, with stress as a mark before the syllable or as a digit after the vowel."""
        bare = re.sub(r"^([/|])(.*)\1$|^\[(.*)\]$", r"\2\3", normal(text)).strip()
        parts = [] if bare == "∅" else [self._symbol.findall(part) for part in bare.split()]
        if len(parts) > 1 and any(sum(bool(symbol[0]) for symbol in part) > 1 for part in parts):
            raise InputError(
                f'"{text}" has a space in it. Separate columns with tabs or commas, '
                "and put spaces between all the segments of a word or none."
            )
        symbols = []
        digits = []
        for segment, digit, other in (symbol for part in parts for symbol in part):
            if other and other != "." and other not in STRESS_MARKS:
                raise InputError(f'"{text[:80]}" has "{other}" (U+{ord(other):04X}), which is not a segment.')
            if digit and self._segments[segment] not in self._vowels:
                raise InputError(f'"{text[:80]}" has a stress digit after a consonant.')
            symbols.append(other or self._segments[segment])
            digits += [] if other else [int(digit or 0)]
        sounds, breaks = assemble(symbols, self._vowels)
        return Word(tuple(Sound(s.segment, d or s.stress) for s, d in zip(sounds, digits, strict=True)), breaks)


def expand(text: str, inventory: Inventory) -> list[Shape]:
    """The shapes that one with optional parts in parentheses stands for, shortest first."""
    open_parts: list[list[Shape]] = [[()]]
    for token in inventory.tokens(text):
        if token == "(":
            open_parts.append([()])
            continue
        if token == ")" and len(open_parts) > 1:
            endings = [(), *open_parts.pop()]
        elif token in (")", "#", "...") or (isinstance(token, Bundle) and token.required | token.forbidden):
            raise InputError(f'the shape "{text}" should hold only segments, classes and paired parentheses.')
        else:
            endings = [(token,)]
        if len(open_parts[-1]) * len(endings) > _MOST_EXPANSIONS:
            raise InputError(f'the shape "{text}" has more than {_MOST_EXPANSIONS:,} variants.')
        open_parts[-1] = list(dict.fromkeys(shape + end for shape in open_parts[-1] for end in endings))
    if len(open_parts) > 1:
        raise InputError(f'the parentheses in "{text}" do not pair up.')
    shapes = sorted((s for s in open_parts[0] if any(isinstance(part, Bundle) for part in s)), key=len)
    if not shapes:
        raise InputError(f'the shape "{text}" has no segments.')
    return shapes


def words_of_shapes(texts: Sequence[str], inventory: Inventory) -> Iterator[Word]:
    choices = [
        [[part] if isinstance(part, str) else inventory.ordered(part.segments) for part in shape]
        for text in texts
        for shape in expand(text, inventory)
    ]
    require_few_inputs(sum(math.prod(map(len, slots)) for slots in choices))
    return (assemble(symbols, inventory.vowels) for slots in choices for symbols in product(*slots))


def require_few_inputs(count: int) -> None:
    if count > MOST_INPUTS:
        number = f"{count:,}" if count < 10**15 else f"about 10^{round(math.log10(count))}"
        raise InputError(f"that makes {number} inputs, and the limit is {MOST_INPUTS:,}.")
