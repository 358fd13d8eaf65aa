"""Finding the nearest neighbours, with all that tie for last place: by kd-tree or by a scan.

Both searches take their distances from `measure`, so they find the same neighbours.
"""

from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import vector_kernel
from bakeoff.models.compiled.vectors import bits_of, f32, from_ordinal, ordinal
from bakeoff.models.distances import SQUARED, measure

TIE = f32(1 + 2e-5)  # distances within this factor are equal: float32 cannot tell them apart
FAR = f32(1e37)


class Search(NamedTuple):
    """One query's state. The points are in kd-tree order, if there is a tree."""

    how: int
    tiles: np.ndarray  # (tiles, columns, points): one tile of all points, or one for each chunk
    n_points: int
    chunk: int
    n_numbers: int
    nearest: np.ndarray  # the k smallest distances so far, rising
    measured: np.ndarray  # room for one stretch of distances
    found: np.ndarray  # points that were within reach when they were met
    found_at: np.ndarray  # their distances


@vector_kernel
def _admit(nearest: np.ndarray, distance: float) -> None:
    place = len(nearest) - 1
    if distance < nearest[place]:
        while place and nearest[place - 1] > distance:
            nearest[place] = nearest[place - 1]
            place -= 1
        nearest[place] = distance


@vector_kernel
def _forget(nearest: np.ndarray) -> None:
    for place in range(len(nearest)):
        nearest[place] = FAR


@vector_kernel
def _visit(search: Search, query: np.ndarray, start: int, end: int, n_found: int) -> int:
    """Measure a stretch of points and note those within reach. Returns the new `n_found`."""
    distances, closest = search.measured[: end - start], bits_of(FAR)
    tile, offset = divmod(start, search.tiles.shape[2]) if len(search.tiles) > 1 else (0, start)
    whole_vectors = min((end - start + 7) // 8 * 8, search.tiles.shape[2] - offset)
    room = search.measured[:whole_vectors]  # a few points too many cost less than a ragged end
    measure(search.how, query, search.tiles[tile], search.n_numbers, offset, room)
    for index in range(len(distances)):
        closest = min(closest, bits_of(distances[index]))
    reach = search.nearest[-1] * TIE
    for index in range(len(distances) if closest <= bits_of(reach) else 0):
        if distances[index] <= reach:
            search.found[n_found], search.found_at[n_found] = start + index, distances[index]
            n_found += 1
            _admit(search.nearest, distances[index])
            reach = search.nearest[-1] * TIE
    return n_found


@vector_kernel
def scan(search: Search, query: np.ndarray, estimates: np.ndarray, error: float) -> int:
    """Visit every point. Given `estimates` of each chunk's least distance (but for a constant, and
    good to `error`), visit only the chunks that can hold a neighbour.
    """
    n_points, n_found = search.n_points, np.int64(0)
    _forget(search.nearest)
    for estimate in estimates:
        _admit(search.nearest, estimate)
    reach, step = (
        search.nearest[-1] + error,
        search.chunk if len(estimates) else len(search.measured),
    )
    _forget(search.nearest)
    for chunk in range((n_points - 1) // step + 1):
        if len(estimates) == 0 or estimates[chunk] <= reach:
            start = chunk * step
            n_found = _visit(search, query, start, min(start + step, n_points), n_found)
    return n_found


@vector_kernel
def chunk_minima(
    products: np.ndarray, norms: np.ndarray, width: int, start: int, out: np.ndarray
) -> None:
    """From (queries, points) values of -2 a.b to each chunk's least |b|^2 - 2 a.b."""
    for chunk in range((len(norms) - 1) // width + 1):
        first, size = chunk * width, min(width, len(norms) - chunk * width)
        own = norms[first:]
        for query in range(len(products)):
            row, least = products[query, first:], ordinal(FAR)
            for point in range(size):
                least = min(least, ordinal(row[point] + own[point]))
            out[query, start + chunk] = from_ordinal(least)


@vector_kernel
def descend(
    search: Search, query: np.ndarray, boxes: np.ndarray, stack: np.ndarray, gaps: np.ndarray
) -> tuple[int, int]:
    """Go down a kd-tree to the query's leaf, then back into each box that is within reach.

    For each box on the stack, `gaps` has its distance along each column, then their sum. Returns
    the numbers of points found and of leaves visited.
    """
    _forget(search.nearest)
    for column in range(gaps.shape[1]):
        gaps[0, column] = 0
    stack[0], height, n_found, n_leaves = 0, 1, np.int64(0), 0
    while height:
        top = height - 1
        box = boxes[stack[top]]
        if gaps[top, -1] > search.nearest[-1] * TIE * TIE:
            height -= 1
        elif box.lower == 0:
            n_found = _visit(search, query, box.start, box.end, n_found)
            height, n_leaves = height - 1, n_leaves + 1
        else:
            for column in range(gaps.shape[1]):
                gaps[height, column] = gaps[top, column]
            to_lower, to_upper = query[box.axis] - box.below, box.above - query[box.axis]
            for side in range(2):
                place = height if (to_lower < to_upper) == (side == 0) else top  # nearer on top
                gap = max(to_upper if side else to_lower, f32(0))
                gap = gap * gap if search.how == SQUARED else gap
                gap = gap if box.axis < search.n_numbers else min(gap, f32(2))
                gap = max(gap, gaps[place, box.axis])
                gaps[place, -1] += gap - gaps[place, box.axis]
                stack[place], gaps[place, box.axis] = box.lower + side, gap
            height += 1
    return n_found, n_leaves
