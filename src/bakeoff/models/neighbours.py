"""Finding the nearest neighbours, with all that tie for last place: by kd-tree or by a scan.

Both searches take their distances from `measure`, so they find the same neighbours.
"""

from typing import NamedTuple

import numpy as np

from bakeoff.models.distances import SQUARED, measure
from bakeoff.models.jit import vector_kernel
from bakeoff.models.vectors import f32

TIE = f32(1 + 2e-5)  # distances within this factor are equal: float32 cannot tell them apart
FAR = f32(1e37)
CHUNK = 32


class Search(NamedTuple):
    """One query's state. The points are in kd-tree order, if there is a tree."""

    how: int
    by_column: np.ndarray
    caps: np.ndarray
    nearest: np.ndarray  # the k smallest distances so far, rising
    measured: np.ndarray  # room for one stretch of distances
    found: np.ndarray  # points that were within reach when they were met
    found_at: np.ndarray  # their distances


class KDTree(NamedTuple):
    """A stretch of `order` is a node, cut in two just before its median point."""

    order: np.ndarray
    axes: np.ndarray  # at the position of a cut: the column,
    medians: np.ndarray  # and the value
    leaf_size: int

    @classmethod
    def build(cls, packed: np.ndarray, caps: np.ndarray, leaf_size: int) -> "KDTree":
        size = len(packed)
        tree = cls(np.arange(size), np.zeros(size, np.int64), np.zeros(size, f32), leaf_size)
        room = np.empty(size, f32), np.empty(len(caps), f32), np.empty((128, 2), np.int64)
        _build(tree, packed, caps, *room)
        return tree


@vector_kernel
def _build(
    tree: KDTree,
    packed: np.ndarray,
    caps: np.ndarray,
    values: np.ndarray,
    spreads: np.ndarray,
    stack: np.ndarray,
) -> None:
    order = tree.order
    stack[0, 0], stack[0, 1], height = 0, len(order), 1
    while height:
        height -= 1
        start, end = stack[height, 0], stack[height, 1]
        if end - start <= tree.leaf_size:
            continue
        for column in range(len(caps)):
            spreads[column] = 0
        stride = (end - start) // 48 + 1
        for index in range(start + stride, end, stride):  # how far apart a sample of pairs lies
            a, b = packed[order[index]], packed[order[index - stride]]
            for column in range(len(caps)):
                term = (a[column] - b[column]) * (a[column] - b[column])
                spreads[column] += term if term < caps[column] else caps[column]
        axis, middle = 0, (start + end) // 2
        for column in range(len(caps)):
            axis = column if spreads[column] > spreads[axis] else axis
        for index in range(start, end):
            values[index] = packed[order[index], axis]
        _select(values[start:end], order[start:end], middle - start)
        tree.axes[middle], tree.medians[middle] = axis, values[middle]
        stack[height, 1] = middle
        stack[height + 1, 0], stack[height + 1, 1] = middle, end
        height += 2


@vector_kernel
def _select(values: np.ndarray, order: np.ndarray, position: int) -> None:
    """Hoare's selection: no value before `position` is larger, and none after it smaller."""
    low, high = 0, len(values) - 1
    while low < high:
        pivot, i, j = values[position], low, high
        while i <= j:
            while values[i] < pivot:
                i += 1
            while values[j] > pivot:
                j -= 1
            if i <= j:
                values[i], values[j] = values[j], values[i]
                order[i], order[j] = order[j], order[i]
                i, j = i + 1, j - 1
        low, high = (i if j < position else low), (j if position < i else high)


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
    distances, closest = search.measured[: end - start], FAR
    measure(search.how, query, search.by_column, search.caps, start, distances)
    for index in range(len(distances)):
        closest = distances[index] if distances[index] < closest else closest
    reach = search.nearest[-1] * TIE
    for index in range(len(distances) if closest <= reach else 0):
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
    n_points, n_found = search.by_column.shape[1], np.int64(0)
    _forget(search.nearest)
    for estimate in estimates:
        _admit(search.nearest, estimate)
    reach, step = search.nearest[-1] + error, CHUNK if len(estimates) else len(search.measured)
    _forget(search.nearest)
    for chunk in range((n_points - 1) // step + 1):
        if len(estimates) == 0 or estimates[chunk] <= reach:
            start = chunk * step
            n_found = _visit(search, query, start, min(start + step, n_points), n_found)
    return n_found


@vector_kernel
def chunk_minima(products: np.ndarray, norms: np.ndarray, out: np.ndarray) -> None:
    """From (points, queries) values of -2 a.b to each chunk's least |b|^2 - 2 a.b."""
    for point in range(len(products)):
        least, row, norm = out[point // CHUNK], products[point], norms[point]
        for query in range(len(row)):
            value = row[query] + norm
            least[query] = value if value < least[query] else least[query]


@vector_kernel
def descend(
    search: Search, query: np.ndarray, tree: KDTree, stack: np.ndarray, gaps: np.ndarray
) -> tuple[int, int]:
    """Go down to the query's leaf, then back into each box that is within reach.

    A waiting box has (start, end) on the stack, and in `gaps` its distance along each column and
    in all. Returns the numbers of points found and of leaves visited.
    """
    _forget(search.nearest)
    for column in range(gaps.shape[1]):
        gaps[0, column] = 0
    stack[0, 0], stack[0, 1], height = 0, len(tree.order), 1
    n_found, n_leaves = np.int64(0), 0
    while height:
        top = height - 1
        start, end = stack[top, 0], stack[top, 1]
        if gaps[top, -1] > search.nearest[-1] * TIE * TIE:
            height -= 1
        elif end - start <= tree.leaf_size:
            n_found = _visit(search, query, start, end, n_found)
            height, n_leaves = height - 1, n_leaves + 1
        else:
            middle = (start + end) // 2
            axis = tree.axes[middle]
            offset = query[axis] - tree.medians[middle]
            for column in range(gaps.shape[1]):
                gaps[height, column] = gaps[top, column]
            gap = min(offset * offset if search.how == SQUARED else abs(offset), search.caps[axis])
            gaps[top, -1] += gap - gaps[top, axis]
            gaps[top, axis] = gap
            lower, upper = (height, top) if offset < 0 else (top, height)  # the near side on top
            stack[lower, 0], stack[lower, 1] = start, middle
            stack[upper, 0], stack[upper, 1] = middle, end
            height += 1
    return n_found, n_leaves
