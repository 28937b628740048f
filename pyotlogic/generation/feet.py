"""Metrical systems: every way to put feet and stress on a string of light and heavy syllables."""

from collections.abc import Iterable, Sequence

from pyotlogic.errors import InputError
from pyotlogic.formats.text import placed
from pyotlogic.generation.candidates import Form, Gen, Step, Template, stress_tags
from pyotlogic.generation.description import Candidates
from pyotlogic.generation.inventory import STRESS_MARKS, Bundle, Inventory, Sound
from pyotlogic.generation.words import Shape, Word, expand


class MetricalGen(Gen):
    """Main stress is the one step with a cost, and the budget of one must be spent.

    A syllable outside any foot is a group of its own. The labels are Praat's.
    """

    def __init__(self, settings: Candidates, inventory: Inventory) -> None:
        with placed("candidates, feet"):
            feet = [_foot(shape, text) for text in settings.feet for shape in expand(text, inventory)]
        stray = (frozenset(map(Sound, inventory.segments)),)
        super().__init__([stray, *feet], budget=1)
        self._steps = {
            weight: [Step(Sound(weight, stress), cost=stress == 1) for stress in (1, 0, 2)]
            for weight in inventory.segments
        }

    def input(self, word: Word) -> tuple[Form, str]:
        weights = [sound.segment for sound in word.sounds]
        return tuple(map(Sound, weights)), f"|{' '.join(weights)}|"

    def steps(self, rest: Form) -> Sequence[Step]:
        return self._steps[rest[0].segment] if rest else ()

    def can_end(self, rest: Form, left: int) -> bool:
        return not rest and not left

    def positions(self, steps: Sequence[Step], first: bool, last: bool) -> Sequence[Iterable[str]]:
        head = max(step.sound.stress for step in steps)
        foot = ((), ("footed", "main-foot"), ("footed",))[head]
        return [foot + stress_tags([step.sound.stress]) for step in steps]

    def labels(self, steps: Sequence[Step], first: bool, tail: Form | None) -> tuple[str, str]:
        overt = " ".join(f"{step.sound.segment}{step.sound.stress or ''}" for step in steps)
        parse = f"({overt})" if any(step.sound.stress for step in steps) else overt
        last = tail is not None
        return "[" * first + overt + ("]" if last else " "), "/" * first + parse + ("/" if last else " ")

    def require_candidate(self, form: Form, output: Word) -> None:
        if self.input(output)[0] != form:
            raise InputError("the output must have the same syllables as the word.")
        if [sound.stress for sound in output.sounds].count(1) != 1:
            raise InputError('an observed form needs one main stress, as in "L H1 L".')
        if not self.fits(output.sounds):
            raise InputError('none of the "feet" can give these stresses.')


def _foot(shape: Shape, text: str) -> Template:
    marks = [index for index, part in enumerate(shape) if isinstance(part, str)]
    if len(marks) != 1 or shape[marks[0]] not in STRESS_MARKS or marks[0] == len(shape) - 1:
        raise InputError(f'the foot "{text}" needs one stress mark, before its head, as in "ˈσσ".')
    return tuple(
        frozenset(Sound(weight, s) for weight in part.segments for s in ((1, 2) if i == marks[0] + 1 else (0,)))
        for i, part in enumerate(shape)
        if isinstance(part, Bundle)
    )
