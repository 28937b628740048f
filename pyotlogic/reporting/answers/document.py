"""What `report` says when it is done."""

from collections.abc import Iterator

from pyotlogic.reporting import answers
from pyotlogic.reporting.blocks import Block, Paragraph
from pyotlogic.reporting.document import Report


def describe(report: Report) -> Iterator[Block]:
    if report.path is None:
        yield from answers.describe(report.checked, notes=False)
        yield Paragraph("So there is no diagram to draw, and nothing was written.")
        return
    yield Paragraph(f"Wrote {report.path}")
    if not report.checked.consistent:
        yield Paragraph("No ranking fits these data: the report gives the conflict.")
    elif report.checked.ties:
        yield Paragraph("Some losers tie with their winner: `pyotlogic check` lists them.")
