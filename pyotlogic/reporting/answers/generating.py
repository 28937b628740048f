"""What `generate` made."""

from collections.abc import Iterator

from pyotlogic.generation.generating import Generated
from pyotlogic.reporting.blocks import Block, Paragraph, counted


def describe(result: Generated) -> Iterator[Block]:
    analysis = result.analysis
    observed = sum(bool(tableau.observed) for tableau in analysis.tableaux)
    dropped = f", after dropping {result.dropped:,}" if result.dropped else ""
    yield Paragraph(
        f"{counted(len(analysis.tableaux), 'input')} ({observed or 'none':{',' if observed else ''}} observed), "
        f"{counted(len(analysis.constraints), 'constraint')}, {counted(result.candidates, 'candidate')}{dropped}."
    )
