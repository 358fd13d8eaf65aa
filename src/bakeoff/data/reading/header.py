"""Where the table starts in a grid of cells, and whether its first row names the columns."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from bakeoff.data.reading.missing import is_missing_word
from bakeoff.data.reading.numbers import looks_numeric
from bakeoff.data.reading.sample import Sample, filled
from bakeoff.data.reading.sheet import Hints, Sheet, loose
from bakeoff.data.spec import Reading

Row = Sequence[str]
SEARCHED_ROWS = 20_000  # for a second cell like the first; a rarer value proves little anyway
FEWEST_TO_MISS_A_LABEL = 10  # in fewer rows, a label that occurs once is nothing special

# What a cell of the first row says for a header, or against one.
WORD_ABOVE_NUMBERS = 2
WORD_ABOVE_FEW_OTHERS = 1
WORD_THAT_RECURS = -1
WHOLE_NUMBER_ABOVE_NUMBERS = -1  # it may be a year, or the number of a question
OTHER_NUMBER_ABOVE_NUMBERS = -2


class Guess(NamedTuple):
    is_header: bool
    is_sure: bool


def table_start(rows: Sequence[Row], reading: Reading, hints: Hints) -> int:
    """How many rows stand above the table: titles, export details, headings of column groups."""
    if reading.skip_lines is not None:
        return 0
    cells = [filled(row) for row in rows]
    start = _start_by_shape(rows, cells)
    if reading.header is False:
        return start
    return _start_by_names(cells, start, {loose(name) for name in hints.names})


def _start_by_shape(rows: Sequence[Row], cells: list[list[str]]) -> int:
    counts = [len(row) for row in cells]
    lower_half = [count for count in counts[len(counts) // 2 :] if count] or [max(counts)]
    usual, width = median(lower_half), max(lower_half)
    ends_in_numbers = _has_number([row for row in cells if row][-1])
    for index, (row, below) in enumerate(pairwise(cells)):
        if not row:
            continue
        if len(rows[index]) >= width and _has_number(row[:1]) and _has_number(below[:1]):
            return index  # data, however sparse
        is_title = len(row) == 1 and usual > 1
        is_short = len(row) < usual - 1  # the corner of a header may be empty
        is_detail = (is_short and len(row) == 2) or (len(row) < usual and row[0].endswith(":"))
        ends_a_block = is_short and not below
        is_above_names = ends_in_numbers and _is_above_names(rows[index], below, width)
        if not (is_title or is_detail or ends_a_block or is_above_names):
            return index
    return next(index for index, count in enumerate(counts) if count)


def _is_above_names(row: Row, below: list[str], width: int) -> bool:
    """Words on two lines: the upper has gaps, and the lower has a name for more of the columns."""
    names = [cell for cell in below if not is_missing_word(cell)]
    if _has_number(below) or len(set(names)) < len(below) or len(names) < width - 1:
        return False
    return len(filled(row)) < len(names)


def _start_by_names(cells: list[list[str]], start: int, known: set[str]) -> int:
    """A row of words with more of the known names, none of which recurs below, is the header."""
    matches = [known.intersection(map(loose, row)) if known else set() for row in cells]
    width = len(cells[start])
    for index, row in enumerate(cells):
        if len(matches[index]) <= len(matches[start]) or _has_number(row):
            continue
        recurs = any(matches[index] & later for later in matches[index + 1 :])
        is_near = abs(index - start) == 1 and len(row) >= width - 1
        if not recurs and (is_near or len(matches[index]) > 1):
            return index
    return start


def _has_number(row: Row) -> bool:
    return any(map(looks_numeric, row))


def guess_header(sheet: Sheet, samples: list[Sample], hints: Hints) -> Guess:
    """Are the sheet's names really names, and not its first row of data?"""
    if not set(map(loose, hints.names)).isdisjoint(map(loose, sheet.names)):
        return Guess(is_header=True, is_sure=True)
    votes = list(map(_vote, sheet.names, sheet.columns, samples))
    if sum(votes) < 0 and not _names_count_up(sheet):
        return Guess(is_header=False, is_sure=True)
    return Guess(is_header=True, is_sure=sum(votes) > 0 and not _has_number(sheet.names))


def _vote(cell: str, column: pa.ChunkedArray, sample: Sample) -> int:
    if is_missing_word(cell):
        return 0
    if sample.is_numeric:
        if not looks_numeric(cell):
            return WORD_ABOVE_NUMBERS
        return WHOLE_NUMBER_ABOVE_NUMBERS if cell.isdecimal() else OTHER_NUMBER_ABOVE_NUMBERS
    if pc.index(column[:SEARCHED_ROWS], cell).as_py() >= 0:
        return WORD_THAT_RECURS
    return WORD_ABOVE_FEW_OTHERS if sample.has_few_values else 0


def _names_count_up(sheet: Sheet) -> bool:
    """Names such as 0, 1, 2 or years, of which the last is no value of its column."""
    numbers = [int(cell) for cell in sheet.names if cell.isdecimal()]
    if len(numbers) < 3 or any(after != before + 1 for before, after in pairwise(numbers)):
        return False
    last_is_new = pc.index(sheet.columns[-1][:SEARCHED_ROWS], sheet.names[-1]).as_py() < 0
    return last_is_new and len(sheet.lines) > FEWEST_TO_MISS_A_LABEL
