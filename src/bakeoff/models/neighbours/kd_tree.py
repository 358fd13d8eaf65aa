"""The kd-tree (Bentley, 1975): boxes within boxes, so that a search can pass over the far ones."""

from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import inner_kernel, vector_kernel
from bakeoff.models.compiled.vectors import f32
from bakeoff.models.distances import MISMATCH, SQUARED
from bakeoff.models.neighbours.candidates import TIE, Candidates
from bakeoff.models.neighbours.scan import Space, visit

BOX = np.dtype(
    [
        ("start", "i8"),  # its stretch of the points
        ("end", "i8"),
        ("lower", "i4"),  # its lower half, with the upper one next to it; 0 in a leaf
        ("axis", "i4"),
        ("below", "f4"),  # the largest value of the lower half on that axis
        ("above", "f4"),  # the smallest of the upper half: the median
    ]
)
LEAST_SHARE = 16  # a half has at least one in this many of a box's points,
MAX_DEPTH = 400  # which bounds the depth
SAMPLED_PAIRS = 48  # tell which column varies most
MISMATCH_SPREAD = f32(1.4)  # sqrt(2): two categories are as far apart as two numbers with this gap


class Stack(NamedTuple):
    """The boxes that a search has yet to look into."""

    boxes: np.ndarray
    gaps: np.ndarray  # (depth, columns) the query's distance from each, along each column
    distances: np.ndarray  # their sums


def build(packed: np.ndarray, n_numbers: int, leaf_size: int) -> tuple[np.ndarray, np.ndarray]:
    """The boxes, the first holding all points, and the order of the points."""
    size, width = packed.shape
    boxes = np.zeros(2 * size // max(leaf_size // LEAST_SHARE, 1) + 1, BOX)
    boxes["end"][0] = size
    order = np.arange(size)
    values, spreads = np.empty(size, f32), np.empty(width, f32)
    n_boxes = split_boxes(boxes, order, packed, n_numbers, leaf_size, values, spreads)
    return boxes[:n_boxes], order


def empty_stack(n_columns: int) -> Stack:
    gaps = np.empty((MAX_DEPTH, n_columns), f32)
    return Stack(np.empty(MAX_DEPTH, np.int64), gaps, np.empty(MAX_DEPTH, f32))


@vector_kernel
def split_boxes(
    boxes: np.ndarray,
    order: np.ndarray,
    packed: np.ndarray,
    n_numbers: int,
    leaf_size: int,
    all_values: np.ndarray,
    spreads: np.ndarray,
) -> int:
    """Cut each box at the median of its widest column (Friedman, Bentley and Finkel, 1977)."""
    n_boxes = 1
    for index in range(len(boxes)):
        if index == n_boxes:
            break
        box = boxes[index]
        points, values = order[box["start"] : box["end"]], all_values[box["start"] : box["end"]]
        if len(points) <= leaf_size:
            continue
        box["axis"] = widest_column(packed, points, n_numbers, spreads)
        for place in range(len(points)):
            values[place] = packed[points[place], box["axis"]]
        cut = cut_at_median(values, points)
        box["below"], box["above"] = values[0], values[cut]
        for value in values[:cut]:
            box["below"] = max(box["below"], value)
        box["lower"] = n_boxes
        lower, upper = boxes[n_boxes], boxes[n_boxes + 1]
        lower["start"], lower["end"] = box["start"], box["start"] + cut
        upper["start"], upper["end"] = box["start"] + cut, box["end"]
        n_boxes += 2
    return n_boxes


@vector_kernel
def widest_column(
    packed: np.ndarray, points: np.ndarray, n_numbers: int, spreads: np.ndarray
) -> int:
    for column in range(len(spreads)):
        spreads[column] = 0
    stride = len(points) // SAMPLED_PAIRS + 1
    for place in range(stride, len(points), stride):
        a, b = packed[points[place]], packed[points[place - stride]]
        for column in range(len(spreads)):
            gap = abs(a[column] - b[column])
            spreads[column] += gap if column < n_numbers else min(gap, MISMATCH_SPREAD)
    widest = 0
    for column in range(len(spreads)):
        if spreads[column] > spreads[widest]:
            widest = column
    return widest


@vector_kernel
def cut_at_median(values: np.ndarray, points: np.ndarray) -> int:
    """Arrange around the median; equal values go to one side if they can, which leaves a gap."""
    middle = len(values) // 2
    select(values, points, middle)
    smaller = not_larger = 0
    for value in values:
        smaller += value < values[middle]
        not_larger += value <= values[middle]
    cut = smaller if middle - smaller <= not_larger - middle else not_larger
    if cut == middle or min(cut, len(values) - cut) * LEAST_SHARE < len(values):
        return middle
    select(values, points, cut)
    return cut


@vector_kernel
def select(values: np.ndarray, points: np.ndarray, position: int) -> None:
    """Hoare's selection (1961): no value before `position` is larger, and none after it smaller."""
    low, high = 0, len(values) - 1
    while low < high:
        pivot = values[position]
        i, j = low, high
        while i <= j:
            while values[i] < pivot:
                i += 1
            while values[j] > pivot:
                j -= 1
            if i <= j:
                values[i], values[j] = values[j], values[i]
                points[i], points[j] = points[j], points[i]
                i, j = i + 1, j - 1
        if j < position:
            low = i
        if position < i:
            high = j


@vector_kernel
def search(
    space: Space, boxes: np.ndarray, stack: Stack, queries: np.ndarray, found: Candidates
) -> int:
    """Go down to each query's leaf, then back into every box that is within reach.

    Returns the number of points measured.
    """
    n_measured = 0
    for query in range(len(queries)):
        row = queries[query]
        stack.boxes[0] = 0
        stack.distances[0] = 0
        for column in range(len(row)):
            stack.gaps[0, column] = 0
        top = 0
        while top >= 0:
            box = boxes[stack.boxes[top]]
            if stack.distances[top] > found.reach[query] * TIE:
                top -= 1
            elif box["lower"] == 0:
                visit(space, row, box["start"], box["end"], found, query)
                n_measured += box["end"] - box["start"]
                top -= 1
            else:
                stack.distances[top + 1] = stack.distances[top]
                for column in range(len(row)):
                    stack.gaps[top + 1, column] = stack.gaps[top, column]
                axis = box["axis"]
                to_lower, to_upper = row[axis] - box["below"], box["above"] - row[axis]
                # The nearer half goes on top.
                lower, upper = (top + 1, top) if to_lower < to_upper else (top, top + 1)
                stack.boxes[lower], stack.boxes[upper] = box["lower"], box["lower"] + 1
                _widen_gap(space, stack, lower, axis, to_lower)
                _widen_gap(space, stack, upper, axis, to_upper)
                top += 1
    return n_measured


@inner_kernel
def _widen_gap(space: Space, stack: Stack, place: int, axis: int, beyond: float) -> None:
    """A box's distance changes along one column only (Arya and Mount, 1993)."""
    gap = max(beyond, f32(0))
    if space.how == SQUARED:
        gap *= gap
    if axis >= space.n_numbers:
        gap = min(gap, MISMATCH)
    gap = max(gap, stack.gaps[place, axis])
    stack.distances[place] += gap - stack.gaps[place, axis]
    stack.gaps[place, axis] = gap
