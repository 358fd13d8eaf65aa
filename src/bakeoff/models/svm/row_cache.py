"""The most recent rows of the kernel matrix, in a ring, so that SMO seldom computes one twice."""

from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import inner_kernel, vector_kernel
from bakeoff.models.compiled.lanes import aligned_empty
from bakeoff.models.compiled.vectors import f32
from bakeoff.models.distances import Points
from bakeoff.models.svm.gram import kernel_matrix, kernel_row, suits_product
from bakeoff.models.svm.kernels import KernelFunction

NONE = -1
WIDE = 128  # from this many columns, kernel rows are computed in batches, by matrix product
BATCH = 256


class RowCache(NamedTuple):
    rows: np.ndarray  # (places, points) float32
    place_of: np.ndarray  # (points,) or NONE
    owner: np.ndarray  # (places,) the point at each place, or NONE
    next_place: np.ndarray  # (1,)
    kernel: KernelFunction
    packed: np.ndarray
    tiles: np.ndarray  # empty if rows come in batches
    n_numbers: int


def empty_cache(kernel: KernelFunction, points: Points, megabytes: float) -> RowCache:
    size = len(points)
    places = min(size, max(int(megabytes * 2**20 / 4 / size), 2))
    in_batches = (
        points.n_columns >= WIDE
        and places >= min(size, 2 * BATCH)
        and suits_product(kernel, points)
    )
    return RowCache(
        aligned_empty((places, size)),
        np.full(size, NONE),
        np.full(places, NONE),
        np.zeros(1, int),
        kernel,
        points.packed,
        np.empty((0, 0, 0), f32) if in_batches else points.tiles,
        points.encoder.n_numbers,
    )


def with_batch(cache: RowCache, points: Points, wanted: int, urgency: np.ndarray) -> RowCache:
    """Add the wanted row, and with it those most likely to be wanted next."""
    absent = np.flatnonzero(cache.place_of == NONE)
    if len(absent) == len(cache.rows) == len(points):  # all fit: symmetry halves the work
        cache.place_of[:] = cache.owner[:] = absent
        return cache._replace(rows=kernel_matrix(cache.kernel, points, points))
    urgency[wanted] = np.inf
    batch = absent[np.argsort(-urgency[absent], kind="stable")[:BATCH]]
    places = [_claim_place(cache, point, NONE) for point in batch.tolist()]
    cache.rows[places] = kernel_matrix(cache.kernel, points.take(batch), points)
    return cache


@inner_kernel
def place_of_row(cache: RowCache, point: int, spared: int) -> int:
    """Where a point's kernel row is; NONE if it must come with a batch."""
    if cache.place_of[point] == NONE and len(cache.tiles):
        row = cache.rows[_claim_place(cache, point, spared)]
        kernel_row(cache.kernel, cache.packed[point], cache.tiles, cache.n_numbers, row)
    return cache.place_of[point]


@vector_kernel
def _claim_place(cache: RowCache, point: int, spared: int) -> int:
    """The place for a new row: that of the oldest one, unless that is the `spared` point's."""
    place = cache.next_place[0]
    if spared != NONE and cache.owner[place] == spared:
        place = (place + 1) % len(cache.rows)
    if cache.owner[place] != NONE:
        cache.place_of[cache.owner[place]] = NONE
    cache.place_of[point] = place
    cache.owner[place] = point
    cache.next_place[0] = (place + 1) % len(cache.rows)
    return place


@vector_kernel
def add_rows(cache: RowCache, changes: np.ndarray, total: np.ndarray) -> int:
    """total += K changes, clearing each change as it goes. Gives the row that it lacks, or NONE."""
    for point in range(len(changes)):
        if changes[point]:
            place = place_of_row(cache, point, np.int64(NONE))
            if place == NONE:
                return point
            row, change = cache.rows[place], changes[point]
            for index in range(len(total)):
                total[index] += change * row[index]
            changes[point] = 0
    return NONE
