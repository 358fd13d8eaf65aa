"""Counting a node's rows by class and bin, and listing the bins that hold any.

A histogram is (classes of the node, N_BINS) int32 weights, and all zero between columns. Most nodes
have far fewer rows than a column has bins, so no step here visits the empty bins of a small node.
"""

from typing import NamedTuple, Self

import numpy as np

from bakeoff.models.compiled.jit import inlined, kernel
from bakeoff.models.trees.forest_trees import N_BINS

ONE = np.uint64(1)
WORD_BITS = 64
# What it takes to find the occupied bins, in tenths of a nanosecond.
COST_OF_A_BIN = 5  # by looking at every bin; each class adds 1
COST_OF_A_ROW = 25  # by setting a bit for every row,
COST_OF_BITS = 300  # and reading the bits


class Histograms(NamedTuple):
    counts: np.ndarray  # (2, classes, bins): two columns are counted in one pass
    flat: np.ndarray  # the same memory as (2, classes * bins)
    starts: np.ndarray  # (rows of the node,) uint32: where each row's class starts in `flat`
    weights: np.ndarray  # (rows of the node,) int32
    occupied: np.ndarray  # uint8
    sizes: np.ndarray  # (bins,) int32, all zero between columns
    bits: np.ndarray  # a bit for each bin, in uint64 words, all zero between columns

    @classmethod
    def make(cls, n_rows: int, n_classes: int) -> Self:
        counts = np.zeros((2, n_classes, N_BINS), np.int32)
        return cls(
            counts=counts,
            flat=counts.reshape(2, -1),
            starts=np.empty(n_rows, np.uint32),
            weights=np.empty(n_rows, np.int32),
            occupied=np.empty(N_BINS, np.uint8),
            sizes=np.zeros(N_BINS, np.int32),
            bits=np.zeros(N_BINS // WORD_BITS, np.uint64),
        )


@inlined
def count(histograms: Histograms, codes: np.ndarray, columns: np.ndarray, rows: np.ndarray) -> None:
    """Fill the histograms of one column or two. Two take no longer than one, since each sum
    mostly waits for the one before.
    """
    flat, starts, weights = histograms.flat, histograms.starts, histograms.weights
    first, last = codes[columns[0]], codes[columns[-1]]
    if len(columns) == 1:
        for index in range(len(rows)):
            flat[0, starts[index] + first[rows[index]]] += weights[index]
    else:
        for index in range(len(rows)):
            row, start, weight = rows[index], starts[index], weights[index]
            first_code, last_code = first[row], last[row]
            flat[0, start + first_code] += weight
            flat[1, start + last_code] += weight


@inlined
def occupied_bins(
    histograms: Histograms, counts: np.ndarray, n_bins: int, codes: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    """The bins in which `counts`, the histogram of `codes[rows]`, has any weight, rising."""
    occupied = histograms.occupied
    if n_bins * (COST_OF_A_BIN + len(counts)) < COST_OF_BITS + COST_OF_A_ROW * len(rows):
        return occupied[: _list_by_bin(counts, n_bins, histograms.sizes, occupied)]
    return occupied[: _list_by_row(codes, rows, histograms.bits, occupied)]


@kernel
def clear(counts: np.ndarray, occupied: np.ndarray) -> None:
    for label in range(len(counts)):
        for code in occupied:
            counts[label, code] = 0


@kernel
def _list_by_bin(counts: np.ndarray, n_bins: int, sizes: np.ndarray, occupied: np.ndarray) -> int:
    for label in range(1, len(counts)):
        for code in range(n_bins):
            sizes[code] += counts[label, code]
    n_occupied = 0
    for code in range(n_bins):
        occupied[np.uint64(n_occupied)] = code
        n_occupied += int(counts[0, code] + sizes[code] > 0)
        sizes[code] = 0
    return n_occupied


@kernel
def _list_by_row(
    codes: np.ndarray, rows: np.ndarray, bits: np.ndarray, occupied: np.ndarray
) -> int:
    for row in rows:
        code = codes[row]
        bits[code // WORD_BITS] |= ONE << np.uint64(code % WORD_BITS)
    n_occupied = 0
    for word in range(len(bits)):
        rest = bits[word]
        bits[word] = 0
        while rest:
            without_lowest = rest & (rest - ONE)
            occupied[np.uint64(n_occupied)] = WORD_BITS * word + _log2(rest ^ without_lowest)
            n_occupied += 1
            rest = without_lowest
    return n_occupied


@kernel
def _log2(power_of_two: np.uint64) -> int:
    """Read from the exponent of the float."""
    return int(np.float64(power_of_two).view(np.int64) >> 52) - 1023
