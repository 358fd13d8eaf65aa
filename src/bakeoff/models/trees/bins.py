"""Cells as small whole numbers, so that a tree can count rows in place of sorting them.

Bin 0 holds the missing cells. A numeric or ordered column is cut into bins 1, 2, ... of rising
values, with about as many rows in each. In a categorical column each level has a bin, the
commonest first; if they are too many the rarest share the last, and one that training never saw
counts as missing.
"""

from dataclasses import dataclass

import numpy as np

from bakeoff.data.table import Table, transposed
from bakeoff.models.compiled.jit import kernel
from bakeoff.models.compiled.vectors import f64, i64
from bakeoff.models.storable import storable

MISSING = 0
MOST_BINS = 255  # beside the missing cells' own, so that a bin fits a byte
SAMPLE_ROWS = 100_000  # enough to place 255 quantiles
BLOCK_ROWS = 256  # rows that stay in the cache while their columns are binned one by one
# Not quite one half, or rounding would decide the side of a value midway between two others.
MIDWAY = 0.500001


@storable
@dataclass(frozen=True, eq=False)
class Bins:
    """Column j has the cuts `cuts[cut_starts[j] : cut_starts[j + 1]]`, and likewise level bins."""

    n_bins: np.ndarray  # (columns,) int64, counting the missing cells' bin
    is_categorical: np.ndarray  # (columns,) bool
    cuts: np.ndarray  # a value is in bin b or lower if it is at most the column's b-th cut
    cut_starts: np.ndarray
    level_bins: np.ndarray  # uint8: the bin of each level of a categorical column
    level_starts: np.ndarray

    @classmethod
    def fit(cls, table: Table, most: int = MOST_BINS) -> "Bins":
        """At most `most` bins a column for the cells that are not missing."""
        is_categorical = table.is_kind("categorical")
        ordered = transposed(_sample(table.cells))
        ordered.sort(axis=1)
        cuts = np.empty(len(ordered) * min(most, len(table)))
        cut_starts = np.zeros(len(ordered) + 1, np.int64)
        _cut_columns(ordered, is_categorical, most, cuts, cut_starts)
        n_bins = np.diff(cut_starts) + 2

        level_starts = np.append(0, np.cumsum(table.n_levels * is_categorical))
        level_bins = np.empty(level_starts[-1], np.uint8)
        for column in np.flatnonzero(is_categorical):
            bins = _bin_levels(table.cells[:, column], table.n_levels[column], most)
            level_bins[level_starts[column] : level_starts[column + 1]] = bins
            n_bins[column] = bins.max(initial=1) + 1
        cuts = cuts[: cut_starts[-1]].copy()
        return cls(n_bins, is_categorical, cuts, cut_starts, level_bins, level_starts)

    def of_levels(self, column: int) -> np.ndarray:
        return self.level_bins[self.level_starts[column] : self.level_starts[column + 1]]

    def apply(self, table: Table) -> np.ndarray:
        """(columns, rows) uint8: the bin of each cell."""
        binned = np.empty(table.cells.shape[::-1], np.uint8)
        _bin_cells(
            table.cells,
            self.is_categorical,
            self.cuts,
            self.cut_starts,
            self.level_bins,
            self.level_starts,
            np.empty(BLOCK_ROWS),
            binned,
        )
        return binned


def _sample(cells: np.ndarray) -> np.ndarray:
    if len(cells) <= SAMPLE_ROWS:
        return cells
    rows = np.random.default_rng(0).choice(len(cells), SAMPLE_ROWS, replace=False)
    return cells.take(np.sort(rows), axis=0)


def _bin_levels(codes: np.ndarray, n_levels: int, most: int) -> np.ndarray:
    counts = np.bincount(codes[~np.isnan(codes)].astype(np.intp), minlength=n_levels)
    place = np.argsort(-counts, kind="stable").argsort()
    return np.where(counts > 0, np.minimum(place + 1, most), MISSING)


@kernel
def _cut_columns(
    ordered: np.ndarray, is_categorical: np.ndarray, most: int, cuts: np.ndarray, starts: np.ndarray
) -> None:
    for column in range(len(ordered)):
        starts[column + 1] = starts[column]
        if not is_categorical[column]:
            starts[column + 1] += _cut_at_quantiles(ordered[column], most, cuts[starts[column] :])


@kernel
def _cut_at_quantiles(values: np.ndarray, most: int, cuts: np.ndarray) -> int:
    """Cut sorted values (NaN last) into bins of about equal counts. Gives the number of cuts."""
    n_values = len(values)
    while n_values > 0 and np.isnan(values[n_values - 1]):
        n_values -= 1
    gaps_left = 0
    for i in range(1, n_values):
        gaps_left += int(values[i] != values[i - 1])

    n_cuts = 0
    bin_start = 0
    for i in range(1, n_values):
        if values[i] == values[i - 1]:
            continue
        bins_left = most - n_cuts
        is_full = (i - bin_start) * bins_left >= n_values - bin_start
        # A value that fills a bin by itself, as zero often does, gets one to itself.
        next_fills_a_bin = values[i] == values[min(i + n_values // most + 1, n_values - 1)]
        if bins_left > 1 and (is_full or next_fills_a_bin or gaps_left < bins_left):
            cut = values[i - 1] + MIDWAY * (values[i] - values[i - 1])
            cuts[n_cuts] = cut if cut < values[i] else values[i - 1]
            n_cuts += 1
            bin_start = i
        gaps_left -= 1
    return n_cuts


@kernel
def _bin_cells(
    cells: np.ndarray,
    is_categorical: np.ndarray,
    cuts: np.ndarray,
    cut_starts: np.ndarray,
    level_bins: np.ndarray,
    level_starts: np.ndarray,
    block: np.ndarray,
    binned: np.ndarray,
) -> None:
    for start in range(0, len(cells), BLOCK_ROWS):
        for column in range(cells.shape[1]):
            bins = binned[column, start : start + BLOCK_ROWS]
            values = block[: len(bins)]
            for row in range(len(bins)):
                values[row] = cells[start + row, column]
            if is_categorical[column]:
                _look_up(values, level_bins[level_starts[column] :], bins)
            else:
                _search(values, cuts[cut_starts[column] : cut_starts[column + 1]], bins)


@kernel
def _look_up(codes: np.ndarray, level_bins: np.ndarray, bins: np.ndarray) -> None:
    for row in range(len(codes)):
        bins[row] = MISSING if np.isnan(codes[row]) else level_bins[int(codes[row])]


@kernel
def _search(values: np.ndarray, cuts: np.ndarray, bins: np.ndarray) -> None:
    """Binary search for all values in step: none waits for another, and nothing is mispredicted."""
    for row in range(len(values)):
        bins[row] = 0
    n_possible = len(cuts) + 1
    while n_possible > 1:
        half = n_possible // 2
        middles = cuts[half - 1 :]
        for row in range(len(values)):
            # All ones if the value is above the middle cut. A comparison would become a branch.
            is_above = f64(middles[bins[row]] - values[row]).view(i64) >> 63
            bins[row] += half & is_above
        n_possible -= half
    for row in range(len(values)):
        bins[row] = MISSING if np.isnan(values[row]) else bins[row] + 1
