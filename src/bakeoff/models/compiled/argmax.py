"""Finding the position of the largest value, eight values at a time.

Positions are noted only once for each tile, and made exact at the end from the stored values.
"""

from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import inner_kernel
from bakeoff.models.compiled.lanes import (
    LANES,
    TILE,
    Lanes,
    constant,
    largest_of,
    load,
    maximum,
    store,
    where,
)
from bakeoff.models.compiled.vectors import i64

FIRST_POSITIONS = np.arange(LANES, dtype=np.int32)
LOWEST = -1e37


class Search(NamedTuple):
    in_tile: Lanes  # the largest value in each lane, with the current tile
    largest: Lanes  # and without it
    found_at: Lanes  # the position of that lane in the first part of its tile
    positions: Lanes  # likewise, of the current tile


@inner_kernel
def start_search() -> Search:
    positions = load(FIRST_POSITIONS, 0)
    return Search(constant(LOWEST), constant(LOWEST), positions, positions)


@inner_kernel
def consider(search: Search, values: Lanes, all_values: np.ndarray, position: int) -> Search:
    store(all_values, position, values)
    return Search(
        maximum(search.in_tile, values), search.largest, search.found_at, search.positions
    )


@inner_kernel
def end_tile(search: Search) -> Search:
    found_at = where(search.in_tile > search.largest, search.positions, search.found_at)
    largest = maximum(search.largest, search.in_tile)
    return Search(largest, largest, found_at, search.positions + TILE)


@inner_kernel
def position_of_largest(search: Search, all_values: np.ndarray) -> int:
    largest = largest_of(search.largest)
    first = np.uint32(largest_of(where(search.largest == largest, search.found_at, 0)))
    offset = 0
    for step in range(LANES, TILE, LANES):
        offset = step if all_values[first + step] == largest else offset
    return i64(first + offset)
