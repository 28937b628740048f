from collections.abc import Iterator

from pyotlogic.logic.checking import Check
from pyotlogic.reporting import phrases
from pyotlogic.reporting.blocks import Block, Paragraph, counted


def describe(result: Check) -> Iterator[Block]:
    if not result.consistent:
        yield from phrases.inconsistency(result)
    elif result.ties:
        yield Paragraph("Consistent, but with ties: a ranking picks every winner, though not always alone.")
    else:
        yield Paragraph("Consistent: some ranking fits the data.")
    yield from phrases.cautions(result)
    if result.parses:
        yield phrases.parses(result.parses, "One choice of parses that works:")
    if result.repair:
        caption = f"A smallest repair: give up {counted(len(result.repair), 'row')}, and the rest is consistent."
        yield from phrases.rows(result.analysis, result.repair, caption)
    elif not result.consistent and not result.variation:
        yield Paragraph("There may be other conflicts. --repair finds a smallest set of rows to give up.")
