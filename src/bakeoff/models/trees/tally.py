"""The inner loop of every tree: a node's class weights by the values of one column, in order."""

from typing import NamedTuple, Self

import numpy as np

from bakeoff.models.compiled.jit import kernel
from bakeoff.models.trees.nodes import i64, record, u32
from bakeoff.models.trees.sorting import MOST_DIGIT_BITS, sort_by_key

CASE = record(key="i4", label="i4", weight="f8")  # `key`: a row among cases, a rank in a tally
MISSING_RANK = 0
MOST_BINS = 1 << 15  # more would not stay in the cache
BINS_PER_CASE, FREE_BINS = 4, 32  # with more bins than this, sorting is quicker


class Scratch(NamedTuple):
    entries: np.ndarray
    spare: np.ndarray
    bins: np.ndarray  # all zero between calls
    places: np.ndarray

    @classmethod
    def for_rows(cls, n_rows: int) -> Self:
        entries, spare = np.empty((2, n_rows + 1), CASE)
        bins = np.zeros((min(MOST_BINS, BINS_PER_CASE * n_rows + FREE_BINS), 2))
        return cls(entries, spare, bins, np.empty(1 << MOST_DIGIT_BITS, np.int32))


@kernel
def tally(
    cases: np.ndarray, ranks: np.ndarray, top_rank: int, n_classes: int, scratch: Scratch
) -> int:
    """Fills `scratch.entries` with (rank, label, weight) by rising rank, and returns their
    number: 0 if the column is constant here.

    Few distinct values are counted in bins. Many are sorted, one entry per case.
    """
    entries, bins = scratch.entries, scratch.bins
    n_bins = (i64(top_rank) + 1) * n_classes
    if n_bins > min(BINS_PER_CASE * len(cases) + FREE_BINS, MOST_BINS):
        return _sort(cases, ranks, scratch)

    # Two sets of bins take turns, so that a run of equal cases need not wait for each sum.
    for index in range(len(cases)):
        case = cases[index]
        bins[u32(ranks[u32(case.key)] * n_classes + case.label), u32(index & 1)] += case.weight
    size = 0
    for rank in range(top_rank + 1):
        for label in range(n_classes):
            position = u32(rank * n_classes + label)
            weight = bins[position, 0] + bins[position, 1]
            bins[position, 0] = bins[position, 1] = 0
            entry = entries[u32(size)]
            entry.key, entry.label, entry.weight = rank, label, weight
            size += int(weight > 0)  # an empty bin's entry is written over
    return size if entries[0].key != entries[size - 1].key else 0


@kernel
def _sort(cases: np.ndarray, ranks: np.ndarray, scratch: Scratch) -> int:
    size = len(cases)
    unsorted = scratch.spare[:size]
    least = most = ranks[cases[0].key]
    for index in range(size):
        rank = ranks[u32(cases[index].key)]
        unsorted[index] = cases[index]
        unsorted[index].key = rank
        least, most = min(least, rank), max(most, rank)
    if least == most:
        return 0
    sort_by_key(unsorted, least, most, scratch.entries[:size], scratch.places)
    return size


@kernel
def count_missing(entries: np.ndarray) -> int:
    """How many entries, at the start of a tally, stand for missing cells."""
    return stretch_end(entries, i64(0)) if entries[0].key == MISSING_RANK else 0


@kernel
def stretch_end(entries: np.ndarray, start: int) -> int:
    """Where the entries with the rank of `entries[start]` end."""
    end = start + 1
    while end < len(entries) and entries[end].key == entries[start].key:
        end += 1
    return end


@kernel
def add_classes(entries: np.ndarray, sign: float, counts: np.ndarray) -> float:
    """Add the entries to `counts`, or take them out. Returns their weight."""
    weight = 0.0
    for entry in entries:
        counts[u32(entry.label)] += sign * entry.weight
        weight += entry.weight
    return weight


@kernel
def count_classes(cases: np.ndarray, counts: np.ndarray) -> None:
    for label in range(len(counts)):
        counts[label] = 0
    for case in cases:
        counts[u32(case.label)] += case.weight
