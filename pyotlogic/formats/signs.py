"""Violations written with a minus sign."""

from enum import StrEnum


class Signs(StrEnum):
    """How to read a table that has both positive and negative numbers."""

    IGNORE = "ignore"
    REWARD = "reward"
