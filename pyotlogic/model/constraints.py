"""Constraints, and the kind that a name implies."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Self


class Kind(StrEnum):
    MARKEDNESS = "markedness"
    FAITHFULNESS = "faithfulness"


_FAITHFULNESS = re.compile(
    r"F:|Ident|Id(?![^\W\d_])|Faith|Max|Dep|\*?Map|Linearity|Contiguity|Uniformity|Integrity|Anchor",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Constraint:
    name: str
    kind: Kind
    abbreviation: str = ""

    @classmethod
    def named(cls, name: str, abbreviation: str = "") -> Self:
        """A constraint whose kind follows from its name.

        >>> Constraint.named("Ident[voice]").kind.value
        'faithfulness'
        """
        return cls(name, Kind.FAITHFULNESS if _FAITHFULNESS.match(name) else Kind.MARKEDNESS, abbreviation)
