"""Growing one regression tree of a booster, best leaf first."""

from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import kernel
from bakeoff.models.compiled.vectors import f32, i32, i64
from bakeoff.models.trees.bins import MISSING
from bakeoff.models.trees.boosting_histograms import (
    GRADIENT,
    HESSIAN,
    Binned,
    Layout,
    describe,
    fill,
    gradient_of,
    hessian_of,
    partition,
    subtract,
)

MIN_HESSIAN = 1e-3  # in a leaf; with less, the Newton step would divide by next to nothing
CHUNK = 256  # candidates whose gains are worked out together
LEAF = np.dtype(
    [
        ("start", "i8"),  # its rows are rows[start:stop]
        ("stop", "i8"),
        ("g", "i8"),  # the sum of their scaled gradients
        ("h", "i8"),  # and hessians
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
    histograms: np.ndarray  # (leaves, 2, candidates) int32
    tally: np.ndarray
    gains: np.ndarray  # (CHUNK,) float32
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
    n_candidates = grower.layout.starts[-1]
    l2 = f32(max(grower.l2 * scale, 1.0))
    # Histograms hold no counts: a side's share of the hessian stands in for its share of the rows.
    least = f32(max(MIN_HESSIAN * scale, leaf["h"] * (grower.min_rows - 0.5) / n_rows))
    n_stretches = len(grower.noise) - CHUNK
    best = f32(0)
    for start in range(0, n_candidates, CHUNK):
        gains = grower.gains[: n_candidates - start]
        noise = grower.noise[(int(lot * n_stretches) + start) % n_stretches :]
        g_yes, h_yes = histogram[GRADIENT, start:], histogram[HESSIAN, start:]
        top = _noisy_gains(g_yes, h_yes, f32(leaf["g"]), f32(leaf["h"]), l2, least, noise, gains)
        if top > best:
            best = top
            place = 0
            while gains[place] != top:
                place += 1
            leaf["candidate"] = start + place
            leaf["gain"] = top / noise[place]


@kernel
def _noisy_gains(
    g_yes: np.ndarray,
    h_yes: np.ndarray,
    g: float,
    h: float,
    l2: float,
    least_hessian: float,
    noise: np.ndarray,
    gains: np.ndarray,
) -> float:
    """Fill in the gains, with 0 where a side would be too small, and give the largest."""
    top = i32(0)
    for i in range(len(gains)):
        gain = split_gain(f32(g_yes[i]), f32(h_yes[i]), g, h, l2) * noise[i]
        is_allowed = (f32(h_yes[i]) >= least_hessian) & (h - f32(h_yes[i]) >= least_hessian)
        gains[i] = gain if is_allowed else f32(0)
        top = max(top, f32(gains[i]).view(i32))  # as integers, a running maximum vectorises
    return i32(top).view(f32)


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
    _describe_leaf(leaves[0], i64(0), len(rows), i64(gradient_of(total)), i64(hessian_of(total)))
    leaves[0]["histogram"] = 0
    fill(grower.histograms[0], binned, layout, rows, grower.packed, grower.tally)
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
    inherited = yes["histogram"]
    parent, child = grower.histograms[inherited], grower.histograms[new]
    g_yes = i64(parent[GRADIENT, yes["candidate"]])
    h_yes = i64(parent[HESSIAN, yes["candidate"]])
    middle = yes["start"] + n_yes
    _describe_leaf(no, middle, yes["stop"], yes["g"] - g_yes, yes["h"] - h_yes)
    _describe_leaf(yes, yes["start"], middle, g_yes, h_yes)

    smaller, larger = (yes, no) if n_yes < no["stop"] - middle else (no, yes)
    smaller["histogram"] = new
    larger["histogram"] = inherited
    if larger["stop"] - larger["start"] >= 2 * grower.min_rows:  # else neither is split again
        own_rows = rows[smaller["start"] : smaller["stop"]]
        fill(child, grower.binned, grower.layout, own_rows, grower.packed, grower.tally)
        subtract(parent, child, grower.layout.starts[-1])


@kernel
def _describe_leaf(leaf: np.void, start: int, stop: int, g: int, h: int) -> None:
    leaf["start"] = start
    leaf["stop"] = stop
    leaf["g"] = g
    leaf["h"] = h
