"""The inner loop of every tree: a node's class weights by the values of one column, in order."""

from typing import NamedTuple, Self

import numpy as np

from bakeoff.models.compiled.jit import kernel

# `key` is a row in a node's cases, and a rank (0 for missing) in a tally.
CASE = np.dtype([("key", "i4"), ("label", "i4"), ("weight", "f8")])
MOST_BINS = 1 << 15
DIGIT_BITS = 11


class Scratch(NamedTuple):
    entries: np.ndarray
    spare: np.ndarray
    bins: np.ndarray  # all zero between calls
    places: np.ndarray
    branches: np.ndarray

    @classmethod
    def for_rows(cls, n_rows: int) -> Self:
        entries, spare = np.empty((2, n_rows + 1), CASE)
        bins = np.zeros((min(MOST_BINS, 4 * n_rows + 32), 2))
        places, branches = np.empty(1 << DIGIT_BITS, np.int32), np.empty(n_rows, np.int32)
        return cls(entries, spare, bins, places, branches)


@kernel
def tally(
    cases: np.ndarray, ranks: np.ndarray, top_rank: int, n_classes: int, scratch: Scratch
) -> int:
    """Fills `scratch.entries` with (rank, label, weight) by rising rank, and returns their
    number: 0 if the column is constant here.

    Few distinct values are counted in bins. Many are sorted, one entry per case.
    """
    entries, bins = scratch.entries, scratch.bins
    n_bins = (top_rank + 1) * n_classes
    if n_bins > min(4 * len(cases) + 32, MOST_BINS):
        return _sort(cases, ranks, scratch)

    # Two sets of bins take turns, so that a run of equal cases need not wait for each sum.
    for index in range(len(cases)):
        case = cases[index]
        position = np.uint32(ranks[np.uint32(case.key)] * n_classes + case.label)
        bins[position, np.uint32(index & 1)] += case.weight
    size, position = np.uint64(0), np.uint32(0)
    for rank in range(top_rank + 1):
        for label in range(n_classes):
            entry, weight = entries[size], bins[position, 0] + bins[position, 1]
            entry.key, entry.label, entry.weight = rank, label, weight
            bins[position, 0] = bins[position, 1] = 0
            size, position = size + np.uint64(weight > 0), np.uint32(position + 1)
    return np.int64(size) if entries[0].key != entries[np.int64(size) - 1].key else 0


@kernel
def _sort(cases: np.ndarray, ranks: np.ndarray, scratch: Scratch) -> int:
    size, least, most = len(cases), np.int32(2**31 - 1), np.int32(0)
    entries, source = scratch.entries[:size], scratch.spare[:size]
    for index in range(size):
        rank = ranks[np.uint32(cases[index].key)]
        source[index] = cases[index]
        source[index].key = rank
        least, most = min(least, rank), max(most, rank)
    if least >= most:
        return 0
    if size <= 16:  # each entry's place is the number of entries before it: no branch to miss
        for index in range(size):
            place, key = 0, source[index].key * 16 + index
            for other in range(size):
                place += source[other].key * 16 + other < key
            entries[place] = source[index]
        return size

    # Radix sort, lowest digit first, with digits small enough for the number of entries.
    bits, widest, target = 1, 5, entries
    while (most - least) >> bits:
        bits += 1
    while widest < DIGIT_BITS and size >> widest:
        widest += 1
    passes = (bits - 1) // widest + 1
    width = (bits - 1) // passes + 1
    places, mask = scratch.places[: 1 << width], (1 << width) - 1
    for digit in range(passes):
        shift = digit * width
        for index in range(len(places)):
            places[index] = 0
        for entry in source:
            places[np.uint32((entry.key - least) >> shift & mask)] += 1
        before = 0
        for index in range(len(places)):
            places[index], before = before, before + places[index]
        for entry in source:
            index = np.uint32((entry.key - least) >> shift & mask)
            target[np.uint32(places[index])] = entry
            places[index] += 1
        source, target = target, source
    for index in range(0 if passes % 2 else size):
        entries[index] = source[index]
    return size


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
        counts[np.uint32(entry.label)] += sign * entry.weight
        weight += entry.weight
    return weight
