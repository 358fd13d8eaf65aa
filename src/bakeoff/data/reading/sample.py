"""The first cells of a column, as a yardstick for whether some row belongs to the table."""

from collections.abc import Sequence

import pyarrow as pa

from bakeoff.data.reading.missing import is_missing_word
from bakeoff.data.reading.numbers import looks_numeric

HEAD_ROWS = 200  # from which the layout is worked out
NUMBERS_TRIED = 30  # enough to tell numbers from words, and quick in a wide table
NUMERIC_SHARE = 2 / 3  # leaves room for a row of units and a stray word among a few rows


class Sample:
    def __init__(self, column: pa.ChunkedArray) -> None:
        cells = column[:HEAD_ROWS].to_pylist()
        known = [cell for cell in cells if not is_missing_word(cell)][:NUMBERS_TRIED]
        self.is_numeric = sum(map(looks_numeric, known)) > NUMERIC_SHARE * len(known)
        self.words = set(cells)
        self.has_few_values = 2 * len(self.words) <= len(cells)  # the usual value recurs

    def admits(self, cell: str) -> bool:
        """Could this be one more cell of the column?"""
        if is_missing_word(cell):
            return True
        if self.is_numeric:
            return looks_numeric(cell)
        return cell in self.words or not self.has_few_values


def filled(row: Sequence[str]) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]
