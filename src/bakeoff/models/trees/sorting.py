"""Sorting inside kernels, where nothing may be allocated."""

import numpy as np

from bakeoff.models.compiled.jit import kernel
from bakeoff.models.trees.nodes import u32

FEW = 16  # entries; up to here, comparing all pairs is quickest
FEWEST_DIGIT_BITS, MOST_DIGIT_BITS = 5, 11  # the counts of the widest digit still fit the cache


@kernel
def sort_by_key(
    source: np.ndarray, least: int, most: int, result: np.ndarray, places: np.ndarray
) -> None:
    """A stable sort of records with keys from `least` to `most`. It overwrites `source`."""
    size = len(source)
    if size <= FEW:  # each entry's place is the number of entries before it: no branch to miss
        for index in range(size):
            place, key = 0, source[index].key * FEW + index
            for other in range(size):
                place += int(source[other].key * FEW + other < key)
            result[place] = source[index]
        return

    # Radix sort, lowest digit first, with digits small enough for the number of entries.
    key_bits = 1
    while (most - least) >> key_bits:
        key_bits += 1
    widest = FEWEST_DIGIT_BITS
    while widest < MOST_DIGIT_BITS and size >> widest:
        widest += 1
    n_digits = (key_bits - 1) // widest + 1
    width = (key_bits - 1) // n_digits + 1
    places, mask = places[: 1 << width], (1 << width) - 1
    target = result
    for shift in range(0, n_digits * width, width):
        for digit in range(len(places)):
            places[digit] = 0
        for entry in source:
            places[u32((entry.key - least) >> shift & mask)] += 1
        before = 0
        for digit in range(len(places)):
            count = places[digit]
            places[digit] = before
            before += count
        for entry in source:
            bucket = u32((entry.key - least) >> shift & mask)
            target[u32(places[bucket])] = entry
            places[bucket] += 1
        source, target = target, source
    if n_digits % 2 == 0:
        for index in range(size):
            result[index] = source[index]


@kernel
def shell_sort(order: np.ndarray, keys: np.ndarray) -> None:
    """Sort the indices in `order` by their keys (Shell, 1959)."""
    gap = len(order)
    while gap > 1:
        gap = gap // 3 + 1 if gap > 2 else 1
        for index in range(gap, len(order)):
            moving, place = order[index], index
            while place >= gap and keys[order[place - gap]] > keys[moving]:
                order[place] = order[place - gap]
                place -= gap
            order[place] = moving
