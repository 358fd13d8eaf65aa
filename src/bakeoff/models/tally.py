"""The inner loop of every tree: a node's class weights by the values of one column, in order."""

from typing import NamedTuple, Self

import numpy as np

from bakeoff.models.jit import kernel

# `key` is a row in a node's cases, and a rank (0 for missing) in a tally.
CASE = np.dtype([("key", "i4"), ("label", "i4"), ("weight", "f8")])
MOST_BINS = 1 << 16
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
        bins = np.zeros(min(MOST_BINS, 4 * n_rows + 32))
        places, branches = np.empty(1 << DIGIT_BITS, np.int32), np.empty(n_rows, np.int32)
        return cls(entries, spare, bins, places, branches)


@kernel
def tally(cases: np.ndarray, ranks: np.ndarray, n_classes: int, scratch: Scratch) -> int:
    """Fills `scratch.entries` with (rank, label, weight) by rising rank, and returns their
    number: 0 if the column is constant here.

    Few distinct values are counted in bins. Many are sorted, one entry per case.
    """
    entries, bins = scratch.entries, scratch.bins
    least, most = np.int32(2**31 - 1), np.int32(0)
    for index in range(len(cases)):
        rank = ranks[np.uint32(cases[index].key)]
        entries[index] = cases[index]
        entries[index].key = rank
        least, most = min(least, rank), max(most, rank)
    if least >= most:
        return 0
    if (most - least + 1) * n_classes > min(4 * len(cases) + 32, MOST_BINS):
        _sort(entries[: len(cases)], np.int64(least), most - least, scratch)
        return len(cases)

    for entry in entries[: len(cases)]:
        bins[np.uint32((entry.key - least) * n_classes + entry.label)] += entry.weight
    size, position = np.uint64(0), np.uint64(0)
    for rank in range(least, most + 1):
        for label in range(n_classes):
            entry = entries[size]
            entry.key, entry.label, entry.weight = rank, label, bins[position]
            size += np.uint64(bins[position] > 0)
            bins[position] = 0
            position += np.uint64(1)
    return np.int64(size)


@kernel
def _sort(entries: np.ndarray, least: int, reach: int, scratch: Scratch) -> None:
    size = len(entries)
    source, target = entries, scratch.spare[:size]
    if size <= 16:  # each entry's place is the number of entries before it: no branch to miss
        for index in range(size):
            target[index] = entries[index]
        for index in range(size):
            place, key = 0, target[index].key * 16 + index
            for other in range(size):
                place += target[other].key * 16 + other < key
            entries[place] = target[index]
        return

    # Radix sort, lowest digit first, with digits small enough for the number of entries.
    bits, widest = 1, 5
    while reach >> bits:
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
    for index in range(size if passes % 2 else 0):
        entries[index] = source[index]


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
