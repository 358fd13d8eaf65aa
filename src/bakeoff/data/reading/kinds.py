"""Whether a column's cells are quantities or categories, where nothing declares it."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bakeoff.data.reading.missing import is_missing_word
from bakeoff.data.reading.numbers import Numbers, looks_numeric

GLANCE = 60  # cells, spread over the column, that show plain text without parsing it
FEWEST_FOR_A_GLANCE = 5
LEAST_NUMERIC_SHARE = 1 / 3  # at a glance. Far below the half that it takes, so as to miss nothing

COUNTED_CELLS = 10_000  # among which distinct numbers are counted
MANY_NUMBERS = 20  # more distinct numbers than a scale or a set of codes has
FEW_WORDS = 2  # such as "<LOD" and "pending", which may fill many cells of a measurement
STRAYS_AMONG_MANY = 0.05  # for each number
STRAYS_AMONG_FEW = 0.02  # stricter, since a word may well be one more step of the scale
RECURRING = 3  # times. A word that occurs so often is no typing error
EXACT_WHOLE_NUMBERS = 2.0**53  # beyond this, float64 skips some
PLAIN_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+")


def could_be_numbers(cells: pa.ChunkedArray) -> bool:
    sample = [cells[row].as_py() for row in range(0, len(cells), len(cells) // GLANCE + 1)]
    known = [cell for cell in sample if not is_missing_word(cell)]
    if len(known) < FEWEST_FOR_A_GLANCE:
        return True
    return sum(map(looks_numeric, known)) > LEAST_NUMERIC_SHARE * len(known)


def are_numbers(cells: pa.ChunkedArray, numbers: Numbers) -> bool:
    """Are the words among the numbers, if any, only strays?"""
    is_known = ~np.isnan(numbers.values)
    n_numbers = int(np.count_nonzero(is_known))
    n_strays = len(numbers.strays)
    if n_strays >= n_numbers:
        return False
    if n_strays <= 1:
        return True
    n_words = len(cells.take(numbers.strays).unique())
    if _are_many(numbers.values[is_known]):
        return n_words <= FEW_WORDS or n_strays <= STRAYS_AMONG_MANY * n_numbers
    return n_strays <= STRAYS_AMONG_FEW * n_numbers and n_strays < RECURRING * n_words


def zero_padded_code(cells: pa.ChunkedArray, numbers: Numbers) -> str | None:
    """A cell such as 00501, if the column is padded to a width and holds codes."""
    if numbers.marks or len(numbers.unclear):
        return None
    is_known = ~np.isnan(numbers.values)
    lengths = pc.binary_length(cells).to_numpy()
    width = lengths[is_known].min()
    if width == 1:
        return None  # nothing was padded, or only a stray 05
    padded = cells.filter(np.asarray(pc.starts_with(cells, "0")) & (lengths == width) & is_known)
    if len(padded) == 0 or not pc.all(pc.ascii_is_decimal(padded)).as_py():
        return None
    known = numbers.values[is_known]
    if known.min() == 0 and _are_many(known):
        return None  # amounts in a field of fixed width; a code is seldom zero
    return padded[0].as_py()


def _are_many(numbers: np.ndarray) -> bool:
    return len(np.unique(numbers[:COUNTED_CELLS])) > MANY_NUMBERS


def overlong_code(cells: pa.ChunkedArray, numbers: Numbers) -> str | None:
    """A whole number with so many digits that, as a float, it would equal its neighbour."""
    if numbers.marks or pa.types.is_floating(cells.type):
        return None
    rows = np.flatnonzero(np.abs(numbers.values) >= EXACT_WHOLE_NUMBERS)
    if len(rows) == 0 or len(cells.take(rows).unique()) == len(np.unique(numbers.values[rows])):
        return None
    return str(cells[rows[0]].as_py())


def are_measurements(words: Sequence[str]) -> bool:
    """Do the distinct words of a column that is declared as text look like quantities?"""
    sample = [word for word in words[:: len(words) // GLANCE + 1] if not is_missing_word(word)]
    if not sample or not all(map(PLAIN_NUMBER.fullmatch, sample)):
        return False
    return len(words) > MANY_NUMBERS or any("." in word for word in sample)
