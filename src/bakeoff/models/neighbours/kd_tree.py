"""Building a kd-tree: cut each box of points at the median of the column that varies most."""

import numpy as np

from bakeoff.models.compiled.jit import vector_kernel
from bakeoff.models.compiled.vectors import f32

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


def build(packed: np.ndarray, n_numbers: int, leaf_size: int) -> tuple[np.ndarray, np.ndarray]:
    """The boxes, the first holding all points, and the order of the points."""
    size, width = packed.shape
    boxes, order = np.zeros(2 * size // max(leaf_size // LEAST_SHARE, 1) + 1, BOX), np.arange(size)
    boxes["end"][0] = size
    room = np.empty(size, f32), np.empty(width, f32)
    return boxes[: _build(boxes, order, packed, n_numbers, leaf_size, *room)], order


@vector_kernel
def _build(
    boxes: np.ndarray,
    order: np.ndarray,
    packed: np.ndarray,
    n_numbers: int,
    leaf_size: int,
    room: np.ndarray,
    spreads: np.ndarray,
) -> int:
    n_boxes, index = 1, 0
    while index < n_boxes:
        box, index = boxes[index], index + 1
        points, values = order[box.start : box.end], room[box.start : box.end]
        if len(points) <= leaf_size:
            continue
        for column in range(len(spreads)):
            spreads[column] = 0
        stride = len(points) // 48 + 1
        for place in range(stride, len(points), stride):  # how far apart a sample of pairs lies
            a, b = packed[points[place]], packed[points[place - stride]]
            for column in range(len(spreads)):
                gap = abs(a[column] - b[column])
                spreads[column] += gap if column < n_numbers else min(gap, f32(1.4))
        for column in range(len(spreads)):
            box.axis = column if spreads[column] > spreads[box.axis] else box.axis
        for place in range(len(points)):
            values[place] = packed[points[place], box.axis]

        cut = _cut(values, points)
        box.lower, box.below, box.above = n_boxes, values[0], values[cut]
        for value in values[:cut]:
            box.below = max(box.below, value)
        lower, upper = boxes[n_boxes], boxes[n_boxes + 1]
        lower.start, lower.end = box.start, box.start + cut
        upper.start, upper.end = box.start + cut, box.end
        n_boxes += 2
    return n_boxes


@vector_kernel
def _cut(values: np.ndarray, points: np.ndarray) -> int:
    """Arrange around the median; equal values go to one side if they can, which leaves a gap."""
    middle, smaller, not_larger = len(values) // 2, 0, 0
    _select(values, points, middle)
    for value in values:
        smaller += value < values[middle]
        not_larger += value <= values[middle]
    cut = smaller if middle - smaller <= not_larger - middle else not_larger
    if cut == middle or min(cut, len(values) - cut) * LEAST_SHARE < len(values):
        return middle
    _select(values, points, cut)
    return cut


@vector_kernel
def _select(values: np.ndarray, points: np.ndarray, position: int) -> None:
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
                points[i], points[j] = points[j], points[i]
                i, j = i + 1, j - 1
        low, high = (i if j < position else low), (j if position < i else high)
