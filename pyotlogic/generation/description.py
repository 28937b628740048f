"""The TOML description of a system: its inputs, its GEN and its constraints."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from pyotlogic.formats.toml_files import Section, Texts

MOST_CHANGES = 10


class Segments(Section):
    consonants: str
    vowels: str


class Inputs(Section):
    words: str | None = None
    shapes: Texts = ()

    @model_validator(mode="after")
    def _some(self) -> Self:
        if not (self.words or self.shapes):
            raise ValueError('give "words" (the name of a word list), "shapes", or both')
        return self


class Candidates(Section):
    syllables: Texts = ()
    feet: Texts = ()
    delete: str = ""
    insert: str = ""
    change: Texts = ()
    max_changes: int = Field(0, ge=0, le=MOST_CHANGES, strict=True)
    drop_bounded: bool = False

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        operations = self.delete or self.insert or self.change
        if bool(self.syllables) == bool(self.feet):
            raise ValueError('give either "syllables" (a segmental system) or "feet" (a metrical one)')
        if self.feet and (operations or self.max_changes):
            raise ValueError('a system with "feet" deletes, inserts and changes nothing')
        if operations and "max_changes" not in self.model_fields_set:
            raise ValueError('say how many changes a candidate may have, as in "max_changes = 2"')
        if self.max_changes and not operations:
            raise ValueError('say which changes are possible, with "delete", "insert" or "change"')
        return self


class Definition(Section):
    pattern: Texts = ()
    max: str = ""
    dep: str = ""
    ident: str = ""
    position: str = Field("", alias="in")

    @model_validator(mode="before")
    @classmethod
    def _bare_pattern(cls, value: Any) -> Any:
        return value if isinstance(value, dict) else {"pattern": value}

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(map(bool, (self.pattern, self.max, self.dep, self.ident))) != 1:
            raise ValueError('give a pattern, or one of "max", "dep" and "ident", as in { max = "C" }')
        if self.pattern and self.position:
            raise ValueError('a pattern takes its positions in brackets, as in "[C coda]", not from "in"')
        return self


class Description(Section):
    format: Literal[1]
    title: str = ""
    segments: Segments | None = None
    features: dict[str, dict[str, str]] = Field(default_factory=dict)
    classes: dict[str, str] = Field(default_factory=dict)
    inputs: Inputs
    candidates: Candidates
    constraints: dict[str, Definition] = Field(min_length=1)

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if self.candidates.syllables and not self.segments:
            raise ValueError('a system with "syllables" needs [segments], with its consonants and vowels')
        if self.candidates.feet and (self.segments or self.features):
            raise ValueError('a system with "feet" is made of L and H, so it has no [segments] or [features]')
        return self
