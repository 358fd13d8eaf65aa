"""Stray quotes, such as ditto marks, which would swallow the rows below them without a word."""

import io

import pyarrow as pa

from bakeoff.data.reading.dialect import Dialect
from bakeoff.data.reading.sample import Sample
from bakeoff.data.reading.text import Text
from bakeoff.errors import BakeoffError


def refuse_swallowed_rows(
    text: Text, dialect: Dialect, columns: list[pa.ChunkedArray], spans: list[range]
) -> None:
    """A cell may hold line breaks, but not so that two of its row's lines are rows by themselves.

    `spans` has the lines of the rows to look at.
    """
    spans = [span for span in spans if len(span) > 1]
    if not spans or len(columns) == 1:
        return
    lines = text.data.decode().split("\n")
    samples = [Sample(column) for column in columns]
    for span in spans:
        own_lines = lines[span.start - text.first_line : span.stop - text.first_line]
        if sum(_is_whole_row(line, dialect, samples) for line in own_lines) > 1:
            raise stray_quote(span.start)


def _is_whole_row(line: str, dialect: Dialect, samples: list[Sample]) -> bool:
    cells = [cell.strip() for cell in line.split(dialect.separator)]
    if len(cells) != len(samples):
        return False
    # A swallowing cell is itself unlike its column, and the others must be like theirs.
    return all(
        sample.admits(cell) or str(dialect.quote) in cell
        for cell, sample in zip(cells, samples, strict=True)
    )


def stray_quote(line: int) -> BakeoffError:
    return BakeoffError(
        f"Line {line} opens a quote and does not close it, so that it swallows the next lines; "
        "mend that row, or set quote to none (or to '\"' if the lines are one cell)."
    )


def overlong_row(text: Text, dialect: Dialect) -> BakeoffError:
    """The error for a row that is longer than Arrow reads at once."""
    if dialect.quote:
        for number, line in enumerate(io.BytesIO(text.data), text.first_line):
            if line.count(dialect.quote.encode()) % 2:
                return stray_quote(number)
    return BakeoffError("A row is longer than 2 MB, the limit; save the table as Parquet.")
