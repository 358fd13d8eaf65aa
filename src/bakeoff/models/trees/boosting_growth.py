"""Growing one regression tree of a booster, best leaf first."""

from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import kernel
from bakeoff.models.compiled.vectors import f32, i64
from bakeoff.models.trees.bins import MISSING
from bakeoff.models.trees.boosting_histograms import (
    Binned,
    Layout,
    describe,
    fill,
    first_largest,
    gradient_of,
    hessian_of,
    partition,
    subtract,
)

MIN_HESSIAN = 1e-3  # in a leaf; with less, the Newton step would divide by next to nothing
LEAF = np.dtype(
    [
        ("start", "i8"),  # its rows are rows[start:stop]
        ("stop", "i8"),
        ("total", "i8"),  # their packed gradients and hessians
        ("histogram", "i8"),  # which one is theirs
        ("candidate", "i8"),  # its best split
        ("gain", "f8"),
    ]
)


class Grower(NamedTuple):
    """What a booster's trees are grown from, and the arrays that they reuse."""

    binned: Binned
    layout: Layout
    l2: float
    min_rows: int
    packed: np.ndarray  # (rows,) int64: each row's gradient and hessian
    leaves: np.ndarray  # of LEAF
    histograms: np.ndarray  # (leaves, candidates) int64
    gains: np.ndarray  # (candidates,) float32
    noise: np.ndarray  # float32 factors for the gains, of which each leaf reads a random stretch
    spare_rows: np.ndarray  # (rows,) uint32


@kernel
def split_gain(g_yes: float, h_yes: float, g: float, h: float, l2: float) -> float:
    """G_yes² / (H_yes + l2) + G_no² / (H_no + l2) - G² / (H + l2) (Chen and Guestrin, 2016).

    G and H are sums of gradients and hessians. To second order, it is twice the fall in the loss.
    """
    g_no = g - g_yes
    h_no = h - h_yes
    return g_yes * g_yes / (h_yes + l2) + g_no * g_no / (h_no + l2) - g * g / (h + l2)


@kernel
def find_best_split(leaf: np.void, grower: Grower, scale: float, lot: float) -> None:
    """Note in the leaf the candidate with the largest gain times noise, and its gain."""
    n_rows = leaf["stop"] - leaf["start"]
    leaf["gain"] = 0.0
    if n_rows < 2 * grower.min_rows:
        return
    histogram = grower.histograms[leaf["histogram"]]
    gains = grower.gains[: grower.layout.starts[-1]]
    noise = grower.noise[int(lot * (len(grower.noise) - len(gains))) :]
    g = gradient_of(leaf["total"])
    h = hessian_of(leaf["total"])
    l2 = f32(max(grower.l2 * scale, 1.0))
    # Histograms hold no counts: a side's share of the hessian stands in for its share of the rows.
    least = f32(max(MIN_HESSIAN * scale, float(h) * (grower.min_rows - 0.5) / n_rows))
    for candidate in range(len(gains)):
        h_yes = hessian_of(histogram[candidate])
        gain = split_gain(gradient_of(histogram[candidate]), h_yes, g, h, l2)
        is_allowed = (h_yes >= least) & (h - h_yes >= least)
        gains[candidate] = gain * noise[candidate] if is_allowed else f32(0)
    best = first_largest(gains)
    leaf["candidate"] = best
    leaf["gain"] = gains[best] / noise[best]


@kernel
def grow(
    grower: Grower, rows: np.ndarray, scale: float, lots: np.ndarray, splits: np.ndarray
) -> int:
    """Split the leaf that gains most, again and again (Friedman, Hastie and Tibshirani, 2000).

    `scale` is that of the packed pairs, and `lots` has two random numbers for each leaf.
    Fills in `splits`, and gives their number.
    """
    binned, layout, leaves = grower.binned, grower.layout, grower.leaves
    total = 0
    for i in range(len(rows)):
        total += grower.packed[rows[i]]
    _describe_leaf(leaves[0], i64(0), len(rows), total, i64(0))
    fill(grower.histograms[0], binned, layout, rows, grower.packed)
    find_best_split(leaves[0], grower, scale, lots[0])

    for new in range(1, len(leaves)):
        old = _most_promising(leaves[:new])
        parent = leaves[old]
        if parent["gain"] <= 0:
            return new - 1
        column, low, high = describe(parent["candidate"], binned, layout)
        own_rows = rows[parent["start"] : parent["stop"]]
        n_yes = partition(own_rows, binned.cells[column], low, high, grower.spare_rows)
        if low == MISSING and not binned.has_missing[column] and 2 * n_yes < len(own_rows):
            low += 1  # missing cells that training never saw go where most rows go
        split = splits[new - 1]
        split["leaf"], split["column"], split["low"], split["high"] = old, column, low, high
        if new < len(splits):
            _divide_leaf(old, new, n_yes, rows, grower)
            find_best_split(leaves[old], grower, scale, lots[2 * new - 1])
            find_best_split(leaves[new], grower, scale, lots[2 * new])
    return len(splits)


@kernel
def _most_promising(leaves: np.ndarray) -> int:
    best = 0
    for number in range(len(leaves)):
        if leaves[number]["gain"] > leaves[best]["gain"]:
            best = number
    return best


@kernel
def _divide_leaf(old: int, new: int, n_yes: int, rows: np.ndarray, grower: Grower) -> None:
    """Only the smaller child's rows are summed: the larger's histogram is the parent's less it."""
    yes, no = grower.leaves[old], grower.leaves[new]
    start, stop, total, inherited = yes["start"], yes["stop"], yes["total"], yes["histogram"]
    middle = start + n_yes
    total_yes = grower.histograms[inherited, yes["candidate"]]
    if n_yes < stop - middle:
        smaller = rows[start:middle]
        _describe_leaf(yes, start, middle, total_yes, new)
        _describe_leaf(no, middle, stop, total - total_yes, inherited)
    else:
        smaller = rows[middle:stop]
        _describe_leaf(yes, start, middle, total_yes, inherited)
        _describe_leaf(no, middle, stop, total - total_yes, new)
    if stop - start - len(smaller) >= 2 * grower.min_rows:  # else neither can be split again
        fill(grower.histograms[new], grower.binned, grower.layout, smaller, grower.packed)
        subtract(grower.histograms[inherited, : grower.layout.starts[-1]], grower.histograms[new])


@kernel
def _describe_leaf(leaf: np.void, start: int, stop: int, total: int, histogram: int) -> None:
    leaf["start"] = start
    leaf["stop"] = stop
    leaf["total"] = total
    leaf["histogram"] = histogram
