"""The sums of gradients and hessians that a split's gain needs, for all candidate splits at once.

A row's gradient and hessian are rounded to whole numbers and packed into one int64, so that one
addition sums both, and one sum can be taken from another exactly.

Every candidate split asks whether a column's bin lies in a range. A histogram holds, column after
column, the sum over the rows to which each candidate says yes:
- a categorical column has one candidate for each bin, "this level";
- any other has "up to this bin, or missing", and then, if it has missing cells, "up to this bin".
"""

import math
from typing import Any, NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import kernel, vector_kernel
from bakeoff.models.compiled.vectors import f32, i32, i64
from bakeoff.models.trees.bins import MISSING

u64: Any = np.uint64  # as an index, it spares the test for a negative one
SUM_BITS = 29  # what rounding adds to a sum still leaves it within its half of an int64
TINY = 1e-9  # gradients that sum to less are as good as zero
COLUMNS_AT_ONCE = 4  # one row's additions to different columns do not wait for each other


class Binned(NamedTuple):
    cells: np.ndarray  # (columns, rows) uint8
    n_bins: np.ndarray  # (columns,), like the next two
    is_categorical: np.ndarray
    has_missing: np.ndarray

    def n_candidates(self) -> np.ndarray:
        return self.n_bins * np.where(self.has_missing & ~self.is_categorical, 2, 1)


class Layout(NamedTuple):
    """The columns that a tree may use, and where the candidates of each start in a histogram."""

    columns: np.ndarray
    starts: np.ndarray  # one more than the columns


@kernel
def lay_out(columns: np.ndarray, n_candidates: np.ndarray, starts: np.ndarray) -> None:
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
    total = f32(0)
    for row in range(len(gradients)):
        total += abs(gradients[row])
    return total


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
def gradient_of(packed: int) -> float:
    return f32(i32(packed >> 32))


@kernel
def hessian_of(packed: int) -> float:
    return f32(i32(packed & 0x7FFFFFFF))


@kernel
def fill(
    histogram: np.ndarray, binned: Binned, layout: Layout, rows: np.ndarray, packed: np.ndarray
) -> None:
    """Make the histogram of these rows."""
    columns, starts = layout
    for candidate in range(starts[-1]):
        histogram[candidate] = 0
    n_together = len(columns) - len(columns) % COLUMNS_AT_ONCE
    for j in range(0, n_together, COLUMNS_AT_ONCE):
        bins0, sums0 = binned.cells[columns[j]], histogram[starts[j] :]
        bins1, sums1 = binned.cells[columns[j + 1]], histogram[starts[j + 1] :]
        bins2, sums2 = binned.cells[columns[j + 2]], histogram[starts[j + 2] :]
        bins3, sums3 = binned.cells[columns[j + 3]], histogram[starts[j + 3] :]
        for i in range(len(rows)):
            row = rows[i]
            pair = packed[row]
            bin0, bin1, bin2, bin3 = bins0[row], bins1[row], bins2[row], bins3[row]
            sums0[bin0] += pair
            sums1[bin1] += pair
            sums2[bin2] += pair
            sums3[bin3] += pair
    for j in range(n_together, len(columns)):
        bins, sums = binned.cells[columns[j]], histogram[starts[j] :]
        for i in range(len(rows)):
            sums[bins[rows[i]]] += packed[rows[i]]
    for j in range(len(columns)):
        if not binned.is_categorical[columns[j]]:
            _accumulate(histogram[starts[j] : starts[j + 1]], binned.n_bins[columns[j]])


@kernel
def _accumulate(sums: np.ndarray, n_bins: int) -> None:
    """From the sum in each bin to the sums up to each bin, with and without the missing cells."""
    running = 0
    for b in range(n_bins):
        running += sums[b]
        sums[b] = running
    without_missing = sums[n_bins:]
    for b in range(len(without_missing)):
        without_missing[b] = sums[b] - sums[MISSING]


@kernel
def subtract(parent: np.ndarray, child: np.ndarray) -> None:
    """Turn a parent's histogram into that of its other child."""
    for candidate in range(len(parent)):
        parent[candidate] -= child[candidate]


@kernel
def partition(rows: np.ndarray, bins: np.ndarray, low: int, high: int, spare: np.ndarray) -> int:
    """Put the rows with a bin in the range first, keeping their order. Gives their number."""
    n_inside = u64(0)
    for i in range(len(rows)):
        row = rows[i]
        rows[n_inside] = row  # writing to both sides is cheaper than a mispredicted branch
        spare[u64(i) - n_inside] = row
        n_inside += u64((bins[row] >= low) & (bins[row] <= high))
    outside = rows[i64(n_inside) :]
    for i in range(len(outside)):
        outside[i] = spare[i]
    return len(rows) - len(outside)


@kernel
def first_largest(gains: np.ndarray) -> int:
    """`argmax` of float32 from 0 up. Read as integers they keep their order, and it vectorises."""
    largest = i32(0)
    for candidate in range(len(gains)):
        largest = max(largest, f32(gains[candidate]).view(i32))
    first = last = i32(len(gains) - 1)
    for candidate in range(len(gains)):
        first = min(first, i32(candidate) if f32(gains[candidate]).view(i32) == largest else last)
    return first
