"""The sums of gradients and hessians that a split's gain needs, for all candidate splits at once.

Gradients and hessians are scaled and rounded to whole numbers, so that one sum can be taken from
another exactly. A row's two are packed into one int64, so that one addition sums both.

Every candidate split asks whether a column's bin lies in a range. A histogram is (2,
candidates) int32: the two sums over the rows to which each says yes, column after column.
- a categorical column has one candidate for each bin, "this level";
- any other has "up to this bin, or missing", and then, if it has missing cells, "up to this bin".
"""

import math
from typing import Any, NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import kernel, vector_kernel
from bakeoff.models.compiled.vectors import f32, f64, i32, i64
from bakeoff.models.trees.bins import MISSING, MOST_BINS
from bakeoff.models.trees.boosting_sparse import DENSE, Sparse, fill_usual_bin, sum_unusual

u64: Any = np.uint64  # as an index, it spares the test for a negative one
SUM_BITS = 29  # what rounding adds to a sum still leaves it within its half of an int64
TINY = 1e-9  # gradients that sum to less are as good as zero
GRADIENT, HESSIAN = 0, 1  # the two parts of a histogram
COLUMNS_AT_ONCE = 4  # one row's additions to different columns do not wait for each other
TALLY_WIDTH = MOST_BINS + 9  # past a multiple of 256, so that the columns share no cache sets


class Binned(NamedTuple):
    cells: np.ndarray  # (columns, rows) uint8
    n_bins: np.ndarray  # (columns,), like the next two
    is_categorical: np.ndarray
    has_missing: np.ndarray
    sparse: Sparse

    def n_candidates(self) -> np.ndarray:
        return self.n_bins * np.where(self.has_missing & ~self.is_categorical, 2, 1)


class Layout(NamedTuple):
    """The columns that a tree may use, and where the candidates of each start in a histogram."""

    columns: np.ndarray
    starts: np.ndarray  # one more than the columns


@kernel
def lay_out(
    columns: np.ndarray, usual_bins: np.ndarray, n_candidates: np.ndarray, starts: np.ndarray
) -> None:
    """Put the dense columns first, and work out the starts."""
    n_dense = 0
    for place in range(len(columns)):
        if usual_bins[columns[place]] == DENSE:
            columns[n_dense], columns[place] = columns[place], columns[n_dense]
            n_dense += 1
    for place in range(len(columns)):
        starts[place + 1] = starts[place] + n_candidates[columns[place]]


@kernel
def describe(candidate: int, binned: Binned, layout: Layout) -> tuple[int, int, int]:
    """A candidate's column, and the lowest and the highest bin of its range."""
    place = 0
    while layout.starts[place + 1] <= candidate:
        place += 1
    column = layout.columns[place]
    high = candidate - layout.starts[place]
    if binned.is_categorical[column]:
        return column, high, high
    if high < binned.n_bins[column]:
        return column, MISSING, high
    return column, MISSING + 1, high - binned.n_bins[column]


@vector_kernel
def total_size(gradients: np.ndarray) -> float:
    """Summed in float64 and then rounded, so that the order of the sum makes no difference."""
    total = f64(0)
    for row in range(len(gradients)):
        total += f64(abs(gradients[row]))
    return f64(f32(total))


@kernel
def pack(gradients: np.ndarray, hessians: np.ndarray, packed: np.ndarray) -> float:
    """Scale each row's pair by the largest power of two that is safe, and give that scale.

    The hessians need no look: under the log loss none is larger than its gradient.
    """
    scale = f32(2.0 ** (SUM_BITS - math.ceil(math.log2(total_size(gradients) + TINY))))
    for row in range(len(gradients)):
        gradient = i32(np.rint(gradients[row] * scale))
        hessian = i32(np.rint(hessians[row] * scale))
        packed[row] = (i64(gradient) << 32) + i64(hessian)
    return float(scale)


@kernel
def gradient_of(packed: int) -> int:
    return i32(packed >> 32)


@kernel
def hessian_of(packed: int) -> int:
    return i32(packed & 0x7FFFFFFF)


def new_tally() -> np.ndarray:
    """Packed sums by bin, for the columns being summed. Whoever reads it leaves it zero."""
    return np.zeros(COLUMNS_AT_ONCE * TALLY_WIDTH, np.int64)


@kernel
def fill(
    histogram: np.ndarray,
    binned: Binned,
    layout: Layout,
    rows: np.ndarray,
    packed: np.ndarray,
    tally: np.ndarray,
) -> None:
    """Make the histogram of these rows."""
    sparse = binned.sparse
    total = sum_unusual(sparse, rows, packed) if len(sparse.sums) else 0
    n_dense = 0
    for column in layout.columns:
        n_dense += int(sparse.usual_bins[column] == DENSE)
    for place, column in enumerate(layout.columns):
        if place < n_dense:
            part = place % COLUMNS_AT_ONCE
            if part == 0:
                together = layout.columns[place : min(place + COLUMNS_AT_ONCE, n_dense)]
                _sum_by_bin(binned.cells, together, rows, packed, tally)
            sums = tally[part * TALLY_WIDTH : part * TALLY_WIDTH + binned.n_bins[column]]
        else:
            sums = sparse.sums[sparse.starts[column] : sparse.starts[column + 1]]
            fill_usual_bin(sums, sparse.usual_bins[column], total)
        start, stop = layout.starts[place], layout.starts[place + 1]
        g, h = histogram[GRADIENT, start:stop], histogram[HESSIAN, start:stop]
        _sum_by_candidate(sums, binned.is_categorical[column], g, h)


@kernel
def _sum_by_bin(
    cells: np.ndarray, columns: np.ndarray, rows: np.ndarray, packed: np.ndarray, tally: np.ndarray
) -> None:
    sums0, sums1 = tally, tally[TALLY_WIDTH:]
    sums2, sums3 = tally[2 * TALLY_WIDTH :], tally[3 * TALLY_WIDTH :]
    if len(columns) == COLUMNS_AT_ONCE:
        bins0, bins1 = cells[columns[0]], cells[columns[1]]
        bins2, bins3 = cells[columns[2]], cells[columns[3]]
        for i in range(len(rows)):
            row = rows[i]
            pair = packed[row]
            bin0, bin1, bin2, bin3 = bins0[row], bins1[row], bins2[row], bins3[row]
            sums0[bin0] += pair
            sums1[bin1] += pair
            sums2[bin2] += pair
            sums3[bin3] += pair
    else:
        for j, column in enumerate(columns):
            bins, sums = cells[column], tally[j * TALLY_WIDTH :]
            for i in range(len(rows)):
                sums[bins[rows[i]]] += packed[rows[i]]


@kernel
def _sum_by_candidate(sums: np.ndarray, is_categorical: bool, g: np.ndarray, h: np.ndarray) -> None:
    """From one column's sums by bin to its part of the histogram."""
    total = 0
    for b in range(len(sums)):
        total = sums[b] if is_categorical else total + sums[b]
        g[b] = gradient_of(total)
        h[b] = hessian_of(total)
        sums[b] = 0
    g_known, h_known = g[len(sums) :], h[len(sums) :]
    g_missing, h_missing = g[MISSING], h[MISSING]
    for b in range(len(g_known)):
        g_known[b] = g[b] - g_missing
        h_known[b] = h[b] - h_missing


@kernel
def subtract(parent: np.ndarray, child: np.ndarray, n_candidates: int) -> None:
    """Turn a parent's histogram into that of its other child."""
    for part in range(len(parent)):
        for candidate in range(n_candidates):
            parent[part, candidate] -= child[part, candidate]


@kernel
def sum_by_leaf(packed: np.ndarray, leaf_of: np.ndarray, tally: np.ndarray) -> None:
    """Leave each leaf's sum at the start of the tally."""
    for row in range(len(packed)):
        tally[leaf_of[row]] += packed[row]


@kernel
def partition(rows: np.ndarray, bins: np.ndarray, low: int, high: int, spare: np.ndarray) -> int:
    """Put the rows with a bin in the range first, keeping their order. Gives their number."""
    n_inside = n_outside = u64(0)
    width = u64(high - low)
    for i in range(len(rows)):
        row = rows[i]
        is_inside = u64(u64(i64(bins[row]) - low) <= width)  # below the range is a huge number
        rows[n_inside] = row  # writing to both sides is cheaper than a mispredicted branch
        spare[n_outside] = row
        n_inside += is_inside
        n_outside += u64(1) - is_inside
    outside = rows[i64(n_inside) :]
    for i in range(len(outside)):
        outside[i] = spare[i]
    return len(rows) - len(outside)
