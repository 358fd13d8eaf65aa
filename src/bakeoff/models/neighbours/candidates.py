"""The points that a search has met so far and that could be among a query's k nearest."""

from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import inner_kernel, vector_kernel
from bakeoff.models.compiled.vectors import f32

TIE = f32(1 + 2e-5)  # distances within this factor are equal: float32 cannot tell them apart
FAR = f32(1e37)


class Candidates(NamedTuple):
    """For each query of a batch: its k nearest points so far, nearest first, then others."""

    k: int
    points: np.ndarray  # (queries, all points)
    distances: np.ndarray  # likewise
    counts: np.ndarray  # (queries,)
    reach: np.ndarray  # (queries,) no point that is farther can be a neighbour


def no_candidates(k: int, n_queries: int, n_points: int) -> Candidates:
    shape = (n_queries, n_points)
    counts, reach = np.zeros(n_queries, np.int64), np.full(n_queries, FAR)
    return Candidates(int(k), np.empty(shape, np.int32), np.empty(shape, f32), counts, reach)


@vector_kernel
def forget(found: Candidates) -> None:
    for query in range(len(found.counts)):
        found.counts[query] = 0
        found.reach[query] = FAR


@inner_kernel
def admit(found: Candidates, query: int, point: int, distance: float) -> None:
    """Add a point that is within reach. One that it pushes out is kept, since it may tie."""
    points, distances = found.points[query], found.distances[query]
    place = found.counts[query]
    found.counts[query] += 1
    while place > 0:
        before = min(place, found.k) - 1
        if distances[before] <= distance:
            break
        points[place] = points[before]
        distances[place] = distances[before]
        place = before
    points[place] = point
    distances[place] = distance
    if found.counts[query] >= found.k:
        found.reach[query] = distances[found.k - 1] * TIE


@vector_kernel
def keep_within_reach(found: Candidates, query: int) -> int:
    """Leaves the k nearest and all that tie with the last, and returns their number."""
    points, distances = found.points[query], found.distances[query]
    count = 0
    for index in range(found.counts[query]):
        points[count] = points[index]
        distances[count] = distances[index]
        count += distances[index] <= found.reach[query]
    found.counts[query] = count
    return count
