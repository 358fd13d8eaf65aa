"""Where the table starts in a grid of cells, and whether its first row names the columns."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

import pyarrow.compute as pc

from bakeoff.data.reading.missing import is_missing_word
from bakeoff.data.reading.numbers import looks_numeric
from bakeoff.data.reading.sample import Sample, filled
from bakeoff.data.reading.sheet import Hints, Sheet, loose
from bakeoff.data.spec import Reading

Row = Sequence[str]
SEARCHED_ROWS = 20_000  # for a second cell like the first; a rarer value proves little anyway
FEWEST_TO_MISS_A_LABEL = 10  # in fewer rows, a label that occurs once is nothing special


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
        if all(map(looks_numeric, row)) and _has_number(below):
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


def is_header(sheet: Sheet, samples: list[Sample], hints: Hints) -> bool:
    """Are the sheet's names really names, and not its first row of data?"""
    is_known = not set(map(loose, hints.names)).isdisjoint(map(loose, sheet.names))
    return is_known or _votes_for_header(sheet, samples) >= 0 or _names_count_up(sheet)


def _votes_for_header(sheet: Sheet, samples: list[Sample]) -> int:
    """A word above numbers speaks for a header; a value that recurs in its column against."""
    votes = 0
    for cell, column, sample in zip(sheet.names, sheet.columns, samples, strict=True):
        if is_missing_word(cell):
            continue
        if sample.is_numeric:
            votes += -1 if looks_numeric(cell) else 2
        elif pc.index(column[:SEARCHED_ROWS], cell).as_py() >= 0:
            votes -= 1
        elif sample.has_few_values:
            votes += 1
    return votes


def _names_count_up(sheet: Sheet) -> bool:
    """Names such as 0, 1, 2 or years, of which the last is no value of its column."""
    numbers = [int(cell) for cell in sheet.names if cell.isdecimal()]
    if len(numbers) < 3 or any(after != before + 1 for before, after in pairwise(numbers)):
        return False
    last_is_new = pc.index(sheet.columns[-1][:SEARCHED_ROWS], sheet.names[-1]).as_py() < 0
    return last_is_new and len(sheet.lines) > FEWEST_TO_MISS_A_LABEL
