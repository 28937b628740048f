"""The formats that can be written."""

from enum import StrEnum


class Format(StrEnum):
    OTSOFT = "otsoft"
    MAXENT = "maxent"
    HGR = "hgr"
    COMPARATIVE = "comparative"
    XLSX = "xlsx"
    # A grammar with its data, a grammar alone, and the data alone.
    PRAAT = "praat"
    OTGRAMMAR = "otgrammar"
    PAIRDISTRIBUTION = "pairdistribution"
    JSON = "json"
    ASP = "asp"
