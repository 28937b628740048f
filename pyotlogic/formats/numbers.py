"""Violation counts and frequencies, as people type them."""

import re
import unicodedata

from pyotlogic.errors import InputError
from pyotlogic.formats.limits import MOST_FREQUENCY, MOST_VIOLATIONS
from pyotlogic.formats.text import shown

HANDS = "☞☛👉"

_NUMBER = re.compile(r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_STARS = re.compile(r"\*[* ]*(?:![* ]*)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_TRUTH = {"true": 1, "false": 0}


def tidy(number: float) -> float:
    """An int where the number is whole."""
    return int(number) if number % 1 == 0 else number


def is_count(cell: str) -> bool:
    text = _plain(cell)
    return bool(_STARS.fullmatch(text) or _NUMBER.fullmatch(text.removesuffix("!")))


class Counts(dict[str, float]):
    """The violations that each text stands for. A table has few different cells, so each is read once."""

    def __init__(self, separator: str) -> None:
        self._separator = separator

    def __missing__(self, cell: str) -> float:
        text = _plain(cell)
        if not text or _STARS.fullmatch(text):
            count: float | None = text.count("*")
        else:
            count = _number(text.removesuffix("!").rstrip(), self._separator)
        if count is None:
            raise InputError(
                f"{shown(cell)} is not a number of violations. Write a number, stars or nothing."
            )
        self[cell] = checked_violations(count)
        return self[cell]


class Frequencies(dict[str, float]):
    """The frequency that each text stands for."""

    def __init__(self, separator: str) -> None:
        self._separator = separator

    def __missing__(self, cell: str) -> float:
        text = _plain(cell)
        above, slash, below = text.removesuffix("%").partition("/")
        number = _number(above.strip(), self._separator)
        divisor = _number(below.strip(), self._separator) if slash else 100 if text.endswith("%") else 1
        if not text.strip(HANDS):
            frequency: float = len(text[:1])
        elif text.lower() in _TRUTH:
            frequency = _TRUTH[text.lower()]
        elif number is not None and divisor:
            frequency = number / divisor
        else:
            raise InputError(f"{shown(cell)} is not a frequency. Write a number, ☞ or nothing.")
        self[cell] = checked_frequency(frequency)
        return self[cell]


def checked_violations(count: float) -> float:
    if not abs(count) <= MOST_VIOLATIONS:
        raise InputError(f"past the limit of {MOST_VIOLATIONS:,} violations in a cell.")
    return tidy(count)


def checked_frequency(frequency: float) -> float:
    if not 0 <= frequency <= MOST_FREQUENCY:
        raise InputError(f"a frequency must be between 0 and {MOST_FREQUENCY:,}.")
    return tidy(frequency)


def _plain(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip().replace("−", "-").replace("–", "-").replace("∗", "*")


def _number(text: str, separator: str) -> float | None:
    if not _NUMBER.fullmatch(text):
        return None
    grouped = _THOUSANDS.fullmatch(text)
    if grouped and grouped[1] == ("." if separator == ";" else ","):
        whole, fraction = text.replace(grouped[1], ""), f"{text}0"
        raise InputError(f"{shown(text)} can be read in two ways. Write {whole} or {fraction}.")
    return float(text.replace(",", "."))
