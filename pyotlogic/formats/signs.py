"""Violations written with a minus sign."""

from enum import StrEnum


class Signs(StrEnum):
    """How to read a table that has both positive and negative numbers."""

    # -2 and 2 are both two violations.
    IGNORE = "ignore"
    # The numbers are violations, and -2 is better than 0.
    NEGATIVE_REWARDS = "negative-rewards"
    # The numbers are harmony scores, and 2 is better than 0.
    POSITIVE_REWARDS = "positive-rewards"
