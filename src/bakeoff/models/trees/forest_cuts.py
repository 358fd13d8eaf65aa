"""The Gini purity of cuts through a histogram.

`counts` is (classes, bins), `totals` its sum for each class, and `order` a list of bins.
"""

from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import inlined, kernel
from bakeoff.models.trees.criteria import purity


class Cut(NamedTuple):
    purity: float
    n_left: int  # the bins at the start of the order that go left
    left_weight: float


NO_CUT = Cut(0.0, 0, 0.0)


@kernel
def cut_at(
    n_left: int, order: np.ndarray, counts: np.ndarray, totals: np.ndarray, least_weight: int
) -> Cut:
    left = right = left_squares = right_squares = 0.0
    for label in range(len(totals)):
        on_left = 0
        for code in order[:n_left]:
            on_left += int(counts[label, code])
        on_right = totals[label] - on_left
        left += on_left
        right += on_right
        left_squares += on_left * on_left
        right_squares += on_right * on_right
    if min(left, right) < least_weight:
        return NO_CUT
    return Cut(purity(left, left_squares, right, right_squares), n_left, left)


@kernel
def best_cut(
    order: np.ndarray, counts: np.ndarray, totals: np.ndarray, least_weight: int, sums: np.ndarray
) -> Cut:
    """`sums` is (3, bins) of working space, all zero before and after."""
    if len(totals) == 2:
        return _best_cut_of_two_classes(order, counts, totals, least_weight)
    lefts, left_squares, right_squares = sums[0], sums[1], sums[2]
    weight = 0.0
    for label in range(len(totals)):
        on_left, total = 0.0, totals[label]
        weight += total
        for index in range(len(order) - 1):
            on_left += counts[label, order[index]]
            lefts[index] += on_left
            left_squares[index] += on_left**2
            right_squares[index] += (total - on_left) ** 2
    best = NO_CUT
    for index in range(len(order) - 1):
        left, right = lefts[index], weight - lefts[index]
        found = purity(left, left_squares[index], right, right_squares[index])
        if (found > best.purity) & (min(left, right) >= least_weight):
            best = Cut(found, index + 1, left)
        lefts[index] = left_squares[index] = right_squares[index] = 0
    return best


@inlined
def _best_cut_of_two_classes(
    order: np.ndarray, counts: np.ndarray, totals: np.ndarray, least_weight: int
) -> Cut:
    """Most nodes have two classes, whose sums fit the processor's registers."""
    best = NO_CUT
    left_a = left_b = 0.0
    total_a, total_b = totals[0], totals[1]
    for index in range(len(order) - 1):
        left_a += counts[0, order[index]]
        left_b += counts[1, order[index]]
        right_a, right_b = total_a - left_a, total_b - left_b
        left, right = left_a + left_b, right_a + right_b
        found = purity(left, left_a**2 + left_b**2, right, right_a**2 + right_b**2)
        if (found > best.purity) & (min(left, right) >= least_weight):
            best = Cut(found, index + 1, left)
    return best
