"""The algorithms and learners by name, and the settings of the learners that rank."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeVar

from pyotlogic.errors import InputError

Named = TypeVar("Named", bound=StrEnum)


class Algorithm(StrEnum):
    RCD = "rcd"
    BCD = "bcd"
    LFCD = "lfcd"
    MBCD = "mbcd"
    OPTIMAL = "optimal"


class Framework(StrEnum):
    OT = "ot"
    HG = "hg"


class BasisKind(StrEnum):
    SKELETAL = "skeletal"
    INFORMATIVE = "informative"


class Learner(StrEnum):
    ESL = "esl"
    ESL_HG = "esl-hg"
    MRCD = "mrcd"
    EDCD = "edcd"
    GLA = "gla"
    HG = "hg"
    MAXENT = "maxent"

    @property
    def is_numeric(self) -> bool:
        return self in (Learner.GLA, Learner.HG, Learner.MAXENT)


class Order(StrEnum):
    RANDOM = "random"
    GIVEN = "given"


def one_of(names: type[Named], name: str) -> Named:
    """The member with this name, in any case."""
    try:
        return names(str(name).lower())
    except ValueError:
        raise InputError(f'"{name}" is not one of {", ".join(names)}.') from None


@dataclass(frozen=True)
class ErrorDrivenSettings:
    """For ESL, ESL for HG, MRCD and EDCD."""

    trials: int | None = field(default=None, metadata={"help": "Stop after this many forms."})
    bias: Algorithm | None = field(
        default=None, metadata={"help": "The algorithm that ranks the Support: mbcd for ESL, rcd for MRCD."}
    )
    threshold: int = field(default=3, metadata={"help": "The Ls in the Cache that make a constraint the trigger."})
    fixed_threshold: bool = field(default=False, metadata={"help": "Stall instead of lowering the threshold."})
    tokens: bool = field(default=False, metadata={"help": "Count every error, not only different ones."})
    reparse: bool = field(default=True, metadata={"help": "Reparse the stored errors after each cycle."})
    repair: bool = field(default=True, metadata={"help": "Search for parses when the Support turns inconsistent."})
    rerun_every: int | None = field(
        default=None, metadata={"help": "Re-run the bias every so many trials, not at once."}
    )

    def __post_init__(self) -> None:
        if self.bias is not None:
            object.__setattr__(self, "bias", one_of(Algorithm, self.bias))
        for name, least in (("trials", 0), ("threshold", 1), ("rerun_every", 1)):
            value = getattr(self, name)
            if value is not None and (not isinstance(value, int) or value < least):
                raise InputError(f"{name} must be a whole number, {least} or more.")
