"""CART's search for the best split of one column: a threshold, or a set of categories.

Both searches read a tally of the column, and give NO_SPLIT unless they beat the purity `to_beat`.
"""

from typing import NamedTuple, Self

import numpy as np

from bakeoff.models.compiled.jit import inlined, kernel
from bakeoff.models.trees.criteria import purity
from bakeoff.models.trees.nodes import i64, u32
from bakeoff.models.trees.sorting import shell_sort
from bakeoff.models.trees.tally import MISSING_RANK, add_classes, count_missing, stretch_end

TIE = 1 + 1e-13  # the earlier of two equal splits wins
MOST_FOR_ALL_SUBSETS = 8  # categories: 127 splits
LEFT, RIGHT = 0, 1


class Split(NamedTuple):
    purity: float
    missing_side: int  # if no row is missing, the larger side
    last_rank: int  # on the left of a threshold
    n_levels: int  # of a set: how many of `best_ranks` and `best_sides` describe it


NO_SPLIT = Split(0.0, LEFT, 0, 0)


class Search(NamedTuple):
    """Working space. A level is one of the categories that the node has."""

    least: float  # the weight of a leaf
    counts: np.ndarray  # (classes,) of the node
    left: np.ndarray  # (classes,)
    by_level: np.ndarray  # (levels, classes)
    sizes: np.ndarray  # (levels,), as are the rest
    shares: np.ndarray
    ranks: np.ndarray
    sides: np.ndarray
    best_ranks: np.ndarray
    best_sides: np.ndarray
    moves: np.ndarray  # the levels that change sides, one after the other

    @classmethod
    def make(cls, n_classes: int, n_levels: int, least: float) -> Self:
        n_levels += 1  # missing
        return cls(
            least=float(least),
            counts=np.empty(n_classes),
            left=np.empty(n_classes),
            by_level=np.empty((n_levels, n_classes)),
            sizes=np.empty(n_levels),
            shares=np.empty(n_levels),
            ranks=np.empty(n_levels, np.int64),
            sides=np.empty(n_levels, np.int64),
            best_ranks=np.empty(n_levels, np.int64),
            best_sides=np.empty(n_levels, np.int64),
            moves=np.empty(max(n_levels, 1 << MOST_FOR_ALL_SUBSETS), np.int64),
        )


@kernel
def best_threshold(
    entries: np.ndarray, counts: np.ndarray, left: np.ndarray, least: float, to_beat: float
) -> Split:
    """Moves the entries to the left side one by one, keeping the sums of squares up to date."""
    best, n_missing = NO_SPLIT, count_missing(entries)
    for missing_side in (LEFT, RIGHT):
        if missing_side == LEFT:
            moving, n_moves = entries, len(entries) - 1
        elif n_missing:
            moving, n_moves = entries[n_missing:], len(entries) - n_missing
        else:
            break
        n_left = n_right = left_squares = right_squares = 0.0
        for label in range(len(counts)):
            left[label] = 0
            n_right += counts[label]
            right_squares += counts[label] ** 2
        for index in range(n_moves):
            label, weight = u32(moving[index].label), moving[index].weight
            left_squares += weight * (2 * left[label] + weight)
            right_squares -= weight * (2 * (counts[label] - left[label]) - weight)
            left[label] += weight
            n_left += weight
            n_right -= weight
            # purity > to_beat, without the division
            if left_squares * n_right + right_squares * n_left > to_beat * TIE * n_left * n_right:
                rank = moving[index].key
                at_a_gap = index + 1 == len(moving) or moving[index + 1].key != rank
                if rank != MISSING_RANK and at_a_gap and min(n_left, n_right) >= least:
                    to_beat = purity(n_left, left_squares, n_right, right_squares)
                    side = missing_side if n_missing else _larger_side(n_left, n_right)
                    best = Split(to_beat, i64(side), i64(rank), 0)
    return best


@kernel
def best_subset(entries: np.ndarray, search: Search, to_beat: float) -> Split:
    """Missing counts as a category.

    With two classes, the best set is a run of the categories sorted by class share (Breiman et al.,
    1984). With more, all sets are tried; for many categories, the runs by each class's share.
    """
    n_levels = _count_levels(entries, search)
    n_classes = 0
    for count in search.counts:
        n_classes += int(count > 0)
    try_all = n_levels == 2 or (n_classes > 2 and n_levels <= MOST_FOR_ALL_SUBSETS)

    best = NO_SPLIT
    for label in range(len(search.counts)):
        if search.counts[label] == 0:
            continue
        moves = _all_subsets(search, n_levels) if try_all else _by_share(search, n_levels, label)
        split = _best_after_moves(moves, search, n_levels, max(to_beat, best.purity))
        if split.purity > 0:
            best = split
        if try_all or n_classes == 2:
            break
    return best


@inlined
def _count_levels(entries: np.ndarray, search: Search) -> int:
    n_levels = start = i64(0)
    while start < len(entries):
        end, counts = stretch_end(entries, start), search.by_level[n_levels]
        for label in range(len(counts)):
            counts[label] = 0
        search.sizes[n_levels] = add_classes(entries[start:end], 1.0, counts)
        search.ranks[n_levels] = entries[start].key
        n_levels += 1
        start = end
    return n_levels


@inlined
def _all_subsets(search: Search, n_levels: int) -> np.ndarray:
    """A Gray code: moves that pass through every split once."""
    moves = search.moves[: (1 << (n_levels - 1)) - 1]
    for step in range(len(moves)):
        level = 0
        while step >> level & 1:
            level += 1
        moves[step] = level
    return moves


@inlined
def _by_share(search: Search, n_levels: int, label: int) -> np.ndarray:
    """Moves that take the levels to the left by their rising share of this class."""
    for level in range(n_levels):
        search.moves[level] = level
        search.shares[level] = search.by_level[level, label] / search.sizes[level]
    shell_sort(search.moves[:n_levels], search.shares)
    return search.moves[: n_levels - 1]


@inlined
def _best_after_moves(moves: np.ndarray, search: Search, n_levels: int, to_beat: float) -> Split:
    """Start with all levels on the right, and rate the split after each move."""
    counts, left, sides = search.counts, search.left, search.sides
    for level in range(n_levels):
        sides[level] = RIGHT
    for label in range(len(counts)):
        left[label] = 0
    n_best_moves, larger_side = 0, LEFT
    for step in range(len(moves)):
        level = moves[step]
        sign = 1.0 if sides[level] == RIGHT else -1.0
        sides[level] = 1 - sides[level]
        n_left = n_right = left_squares = right_squares = 0.0
        for label in range(len(counts)):
            left[label] += sign * search.by_level[level, label]
            right = counts[label] - left[label]
            n_left += left[label]
            n_right += right
            left_squares += left[label] ** 2
            right_squares += right**2
        if min(n_left, n_right) >= search.least:
            found = purity(n_left, left_squares, n_right, right_squares)
            if found > to_beat * TIE:
                to_beat, n_best_moves = found, step + 1
                larger_side = _larger_side(n_left, n_right)
    if n_best_moves == 0:
        return NO_SPLIT

    for level in range(n_levels):
        search.best_ranks[level] = search.ranks[level]
        search.best_sides[level] = RIGHT
    for level in moves[:n_best_moves]:
        search.best_sides[level] = 1 - search.best_sides[level]
    missing_side = search.best_sides[0] if search.ranks[0] == MISSING_RANK else larger_side
    return Split(to_beat, missing_side, 0, n_levels)


@kernel
def _larger_side(n_left: float, n_right: float) -> int:
    return RIGHT if n_right > n_left else LEFT
