"""CART's search for the best split of one column: a threshold, or a set of categories.

Both searches return (purity, where, side of missing cells), and the purity that they were given
if no split beats it. Where no row is missing, that side is the larger one.
"""

from typing import NamedTuple, Self

import numpy as np

from bakeoff.models.compiled.jit import kernel
from bakeoff.models.trees.tally import add_classes, stretch_end

TIE = 1 + 1e-13  # the earlier of two equal splits wins
MOST_FOR_ALL_SUBSETS = 8


class Search(NamedTuple):
    min_rows: float
    left: np.ndarray  # (classes,)
    by_level: np.ndarray  # (levels here, classes)
    sizes: np.ndarray  # (levels here,)
    shares: np.ndarray
    order: np.ndarray
    sides: np.ndarray  # (levels here, 2): rank and side
    best_sides: np.ndarray  # the same for the best split so far

    @classmethod
    def make(cls, n_classes: int, n_levels: int, min_rows: int) -> Self:
        room = n_levels + 1
        sizes, shares = np.empty((2, room))
        sides, best_sides = np.empty((2, room, 2), np.int64)
        counts = np.empty(n_classes), np.empty((room, n_classes))
        order = np.empty(room, np.int64)
        return cls(float(min_rows), *counts, sizes, shares, order, sides, best_sides)


@kernel
def best_threshold(
    entries: np.ndarray, counts: np.ndarray, search: Search, best: float
) -> tuple[float, int, int]:
    """Moves the entries to the left side one by one, keeping the sums of squares up to date."""
    left, best_rank, best_side = search.left, 0, 0
    n_missing = stretch_end(entries, np.int64(0)) if entries[0].key == 0 else 0
    for skipped in range(2 if n_missing else 1):  # missing cells go left, then right
        n_left = n_right = left_squares = right_squares = 0.0
        for label in range(len(counts)):
            left[label] = 0
            n_right, right_squares = n_right + counts[label], right_squares + counts[label] ** 2
        moving = entries[skipped * n_missing :]
        for index in range(len(moving) - 1 + skipped):
            label, weight = np.uint32(moving[index].label), moving[index].weight
            left_squares += weight * (2 * left[label] + weight)
            right_squares -= weight * (2 * (counts[label] - left[label]) - weight)
            left[label] += weight
            n_left, n_right = n_left + weight, n_right - weight
            if left_squares * n_right + right_squares * n_left > best * TIE * n_left * n_right:
                rank = moving[index].key
                at_a_gap = index + 1 == len(moving) or moving[index + 1].key != rank
                if rank and at_a_gap and min(n_left, n_right) >= search.min_rows:
                    best, best_rank = left_squares / n_left + right_squares / n_right, rank
                    best_side = skipped if n_missing else np.int64(n_right > n_left)
    return best, best_rank, best_side


@kernel
def best_subset(
    entries: np.ndarray, counts: np.ndarray, search: Search, best: float
) -> tuple[float, int, int]:
    """Missing counts as a category. A better split is left in `search.best_sides`.

    With two classes, the best set is a run of the categories sorted by class share. With more, all
    sets are tried; for over 8 categories, the runs by each class's share.
    """
    n_levels = start = np.int64(0)
    while start < len(entries):
        end, row = stretch_end(entries, start), search.by_level[n_levels]
        for label in range(len(counts)):
            row[label] = 0
        search.sizes[n_levels] = add_classes(entries[start:end], 1.0, row)
        search.sides[n_levels, 0] = entries[start].key
        n_levels, start = n_levels + 1, end
    n_classes = 0
    for count in counts:
        n_classes += count > 0

    try_all = n_levels == 2 or (n_classes > 2 and n_levels <= MOST_FOR_ALL_SUBSETS)
    missing_side = 0
    for label in range(len(counts)):
        if counts[label] == 0:
            continue
        for level in range(n_levels):
            search.sides[level, 1] = 1
        for other in range(len(counts)):
            search.left[other] = 0
        if not try_all:
            _sort_by_share(search, n_levels, label)
        for step in range(1, 1 << (n_levels - 1) if try_all else n_levels):
            level = 0 if try_all else search.order[step - 1]
            while try_all and not step >> level & 1:  # a Gray code: one category moves a step
                level += 1
            purity, larger_side = _move(search, level, counts)
            if purity > best * TIE:
                best = purity
                missing_side = search.sides[0, 1] if entries[0].key == 0 else larger_side
                for index in range(n_levels):
                    search.best_sides[index, 0] = search.sides[index, 0]
                    search.best_sides[index, 1] = search.sides[index, 1]
        if try_all or n_classes == 2:
            break
    return best, n_levels, missing_side


@kernel
def _move(search: Search, level: int, counts: np.ndarray) -> tuple[float, int]:
    """Move a category to the other side. Returns the purity then, and the larger side."""
    sign = 2.0 * search.sides[level, 1] - 1
    search.sides[level, 1] ^= 1
    n_left = n_right = left_squares = right_squares = 0.0
    for label in range(len(counts)):
        search.left[label] = left = search.left[label] + sign * search.by_level[level, label]
        right = counts[label] - left
        n_left, left_squares = n_left + left, left_squares + left * left
        n_right, right_squares = n_right + right, right_squares + right * right
    if min(n_left, n_right) < search.min_rows:
        return 0.0, 0
    return left_squares / n_left + right_squares / n_right, np.int64(n_right > n_left)


@kernel
def _sort_by_share(search: Search, n_levels: int, label: int) -> None:
    """Shell's sort, which needs no extra room."""
    order, shares = search.order, search.shares
    for level in range(n_levels):
        order[level], shares[level] = level, search.by_level[level, label] / search.sizes[level]
    gap = n_levels
    while gap > 1:
        gap = gap // 3 + 1 if gap > 2 else 1
        for index in range(gap, n_levels):
            level = order[index]
            while index >= gap and shares[order[index - gap]] > shares[level]:
                order[index] = order[index - gap]
                index -= gap
            order[index] = level
