"""Copies of a row, which must share a fold unless the table has them by nature."""

import numpy as np

from bakeoff.data.findings import Finding, counted
from bakeoff.data.parallel import each
from bakeoff.data.table import Table

BLOCK_ROWS = 4096  # stay in the cache
SAMPLE_ROWS = 20_000  # from which the columns' distributions are taken
AMPLE_COMBINATIONS = 5  # for each row. With more, under a tenth of the rows repeat by chance
EXPLAINED_BY_CHANCE = 0.6  # of the repeats. Real columns are correlated, so they repeat more
FEWEST_SINGLES = 20  # expected, for their absence to mean something
SINGLES_LEFT = 1 / 4  # of those expected. With fewer, the whole table was copied


def row_keys(table: Table) -> np.ndarray:
    """A hash of 64 bits for each row, the same for rows with the same cells."""
    keys = np.empty(len(table), np.uint64)
    rng = np.random.default_rng(0)
    odd_factors = rng.integers(2**64, size=len(table.columns), dtype=np.uint64) | np.uint64(1)

    def fill(start: int) -> None:
        rows = slice(start, start + BLOCK_ROWS)
        bits = (table.cells[rows] + 0.0).view(np.uint64)  # -0 becomes 0
        # Products carry bits only upwards, so each shift folds the high ones down first.
        bits = (bits ^ (bits >> 32)) * odd_factors
        keys[rows] = (bits ^ (bits >> 29)) @ odd_factors

    each(fill, range(0, len(table), BLOCK_ROWS))
    return keys


def find_copies(table: Table, mode: str) -> tuple[np.ndarray | None, list[Finding]]:
    """Groups of equal rows, unless there are none or they are to be expected."""
    keys = row_keys(table)
    ordered = np.sort(keys)
    starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
    sizes = np.diff(starts, append=len(keys))
    if len(sizes) == len(table):
        return None, []
    repeats = f"Repeats of an earlier row's features: {counted(len(table) - len(sizes), 'row')}."
    if mode == "apart":
        return None, [Finding("repeats", f"{repeats} They are split freely, as the study asks.")]
    if mode == "auto" and _repeats_are_expected(table, sizes):
        reason = "The columns allow so few combinations that this is expected"
        return None, [Finding("repeats", f"{repeats} {reason}, so they are split freely.")]
    message = f"{repeats} Copies stay in one fold, so that they cannot inflate the scores."
    return np.unique(keys, return_inverse=True)[1], [Finding("duplicates", message)]


def _repeats_are_expected(table: Table, sizes: np.ndarray) -> bool:
    """Would independent draws from the columns' own distributions repeat about as often?

    Of c equally likely combinations, n draws miss each with the chance exp(-n / c).
    """
    n_rows = len(table)
    combinations = 1.0
    for values in table.cells[:: n_rows // SAMPLE_ROWS + 1].T:
        shares = np.unique(values, return_counts=True)[1] / len(values)
        combinations /= float(shares @ shares)  # the effective number of values
        if combinations > AMPLE_COMBINATIONS * n_rows:
            return False
    missed = np.exp(-n_rows / combinations)
    expected_repeats = n_rows - combinations * (1 - missed)
    expected_singles = n_rows * missed
    n_singles = np.count_nonzero(sizes == 1)
    if expected_singles > FEWEST_SINGLES and n_singles < SINGLES_LEFT * expected_singles:
        return False
    return bool(expected_repeats >= EXPLAINED_BY_CHANCE * (n_rows - len(sizes)))


def merge_groups(first: np.ndarray | None, second: np.ndarray | None) -> np.ndarray | None:
    """Rows that share a group of either kind, directly or through other rows."""
    if first is None:
        return second
    if second is None:
        return first
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    # Each group of either kind is a node, and each row links its two.
    n_rows = len(first)
    links = coo_array((np.ones(n_rows, bool), (first, n_rows + second)), (2 * n_rows, 2 * n_rows))
    _, components = connected_components(links, directed=False)
    return components[first]
