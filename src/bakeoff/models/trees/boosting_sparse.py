"""Quicker sums for columns in which most cells share one bin, such as counts of words.

Only the other cells are listed and summed. The usual bin gets what is left of the rows' total.
"""

from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import kernel

DENSE = -1  # in place of a usual bin
SAMPLE_ROWS = 200  # that show which columns are sparse; a mistake costs only time
MOST_UNUSUAL = 0.3  # of a sparse column's cells
FEWEST_COLUMNS = 16  # that a tree sums, for the lists to pay


class Sparse(NamedTuple):
    usual_bins: np.ndarray  # (columns,)
    sums: np.ndarray  # int64: packed sums by bin, one sparse column after another
    starts: np.ndarray  # (columns + 1,): where each column's are
    places: np.ndarray  # uint32: where in `sums` each unusual cell belongs, row after row
    row_starts: np.ndarray  # (rows + 1,): where each row's are

    @classmethod
    def of(cls, cells: np.ndarray, n_bins: np.ndarray, n_rows: int, used: float) -> "Sparse":
        """For the first `n_rows` rows, if a tree uses that share of the columns."""
        sample = np.sort(cells[:, : n_rows : max(1, n_rows // SAMPLE_ROWS)], axis=1)
        usual_bins = sample[:, sample.shape[1] // 2].astype(np.int64)
        # All listed cells are summed, also those of columns that the tree does not use.
        is_sparse = (sample != usual_bins[:, None]).mean(axis=1) < MOST_UNUSUAL * used
        if is_sparse.sum() * used < FEWEST_COLUMNS:
            is_sparse[:] = False
        usual_bins[~is_sparse] = DENSE
        starts = np.append(0, np.cumsum(n_bins * is_sparse))

        row_starts = np.zeros(n_rows + 1, np.int64)
        _count_unusual(cells, usual_bins, row_starts[1:])
        np.cumsum(row_starts, out=row_starts)
        places = np.empty(row_starts[-1], np.uint32)
        _list_unusual(cells, usual_bins, starts, row_starts[:-1].copy(), places)
        return cls(usual_bins, np.zeros(starts[-1], np.int64), starts, places, row_starts)


@kernel
def _count_unusual(cells: np.ndarray, usual_bins: np.ndarray, counts: np.ndarray) -> None:
    for column, usual in enumerate(usual_bins):
        if usual != DENSE:
            for row in range(len(counts)):
                counts[row] += int(cells[column, row] != usual)


@kernel
def _list_unusual(
    cells: np.ndarray,
    usual_bins: np.ndarray,
    starts: np.ndarray,
    next_free: np.ndarray,
    places: np.ndarray,
) -> None:
    for column, usual in enumerate(usual_bins):
        if usual != DENSE:
            for row in range(len(next_free)):
                if cells[column, row] != usual:
                    places[next_free[row]] = starts[column] + cells[column, row]
                    next_free[row] += 1


@kernel
def sum_unusual(sparse: Sparse, rows: np.ndarray, packed: np.ndarray) -> int:
    """Sum these rows by bin, but for the usual bins. Gives their total."""
    sums = sparse.sums
    for place in range(len(sums)):
        sums[place] = 0
    total = 0
    for row in rows:
        pair = packed[row]
        total += pair
        places = sparse.places[sparse.row_starts[row] : sparse.row_starts[row + 1]]
        for i in range(len(places)):
            sums[places[i]] += pair
    return total


@kernel
def fill_usual_bin(sums: np.ndarray, usual_bin: int, total: int) -> None:
    for b in range(len(sums)):
        total -= sums[b]
    sums[usual_bin] = total
