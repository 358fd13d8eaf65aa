"""A faster scan for Euclidean distances, which first rules out most points in 16-bit arithmetic.

Rounding to a grid moves each coordinate by at most half a step, and so changes a distance by at
most sqrt(coordinates) steps. A point that is out of reach by more than that on the grid needs no
measuring. The others are measured as usual, so the neighbours are exactly those of a plain scan.
"""

from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import inner_kernel, vector_kernel
from bakeoff.models.compiled.lanes import (
    LANES,
    Lanes,
    aligned_empty,
    first_lane,
    load,
    maximum,
    padded,
    pair_products,
    repeat,
    true_lanes,
)
from bakeoff.models.compiled.vectors import f32, f64, i32
from bakeoff.models.distances import Points, squared_distance
from bakeoff.models.neighbours.candidates import Candidates, admit

RADIUS = 15_000  # steps to the farthest point: for queries twice as far, all sums fit in int32
QUERIES, POINTS = 2 * LANES, 4  # compared at once
ALL_PASS, NONE_PASS = -(2**31), 2**31 - 1
ROUNDING = 1.001  # allows for float32's own errors


class Grid(NamedTuple):
    """Rows as whole numbers of steps."""

    pairs: np.ndarray  # (rows, coordinates / 2) int32, each holding two int16
    halves: np.ndarray  # (rows,) int32: |row|^2 / 2, rounded down
    packed: np.ndarray  # the rows themselves


class Tile(NamedTuple):
    """The queries that are being compared."""

    pairs: np.ndarray  # (coordinates / 2, QUERIES)
    bars: np.ndarray  # (QUERIES,) the least closeness a.b - |b|^2 / 2 of a point within reach
    steps_per_unit: float
    n_numbers: int


class Sieve:
    def __init__(self, points: Points, queries: Points) -> None:
        scale = RADIUS / max(float(np.sqrt(points.norms.max())), 1e-15)
        self.points = _on_grid(points, scale, POINTS)
        self.queries = _on_grid(queries, scale, QUERIES)
        self.tile = Tile(
            aligned_empty((self.points.pairs.shape[1], QUERIES), i32),
            aligned_empty((QUERIES,), i32),
            scale,
            points.encoder.n_numbers,
        )

    def search(self, batch: slice, found: Candidates) -> None:
        sift(self.points, self.queries, batch.start, batch.stop, self.tile, found)


def _on_grid(points: Points, scale: float, multiple: int) -> Grid:
    steps = np.zeros((padded(len(points), multiple), padded(points.encoder.width, 2)), np.int16)
    halves = np.zeros(len(steps), i32)
    _round_to_steps(points.one_hot, scale, steps, halves)
    return Grid(steps.view(i32), halves, points.packed)


@vector_kernel
def _round_to_steps(rows: np.ndarray, scale: float, steps: np.ndarray, halves: np.ndarray) -> None:
    """A far query is first pulled towards the origin, which takes it no farther from any point."""
    for row in range(len(rows)):
        values, out = rows[row], steps[row]
        square = f32(0)
        for column in range(len(values)):
            square += values[column] * values[column]
        factor = f32(scale / max(scale * np.sqrt(square) / (2 * RADIUS), 1.0))
        total = i32(0)
        for column in range(len(values)):
            step = i32(np.rint(values[column] * factor))
            out[column] = step
            total = i32(total + step * step)
        halves[row] = total // 2


@vector_kernel
def sift(points: Grid, queries: Grid, start: int, stop: int, tile: Tile, found: Candidates) -> None:
    for first in range(start, stop, QUERIES):
        for lane in range(QUERIES):
            tile.bars[lane] = ALL_PASS if first + lane < stop else NONE_PASS
            for pair in range(len(tile.pairs)):
                tile.pairs[pair, lane] = queries.pairs[first + lane, pair]
        for block in range(0, len(points.pairs), POINTS):
            passed = _compare(points, block, tile)
            while passed:
                place = first_lane(passed)
                passed &= passed - 1
                point, lane = block + place // QUERIES, place % QUERIES
                if point >= len(points.packed):
                    break
                row, query = first + lane, first + lane - start
                a, b = queries.packed[row], points.packed[point]
                distance = squared_distance(a, b, tile.n_numbers)
                if distance <= found.reach[query]:
                    admit(found, query, point, distance)
                    tile.bars[lane] = _bar(tile, queries.halves[row], found.reach[query])


@inner_kernel
def _bar(tile: Tile, half: int, reach: float) -> int:
    """On the grid, |a - b| <= limit implies a.b - |b|^2 / 2 >= (|a|^2 - limit^2) / 2."""
    steps = np.sqrt(f64(reach)) * tile.steps_per_unit + np.sqrt(2 * len(tile.pairs))
    limit = ROUNDING * steps + 1
    return int(max(half - limit * limit / 2 - 1, ALL_PASS))


@inner_kernel
def _passing(low: Lanes, high: Lanes, bars: np.ndarray) -> int:
    return true_lanes(low >= load(bars, 0)) | true_lanes(high >= load(bars, LANES)) << LANES


@inner_kernel
def _compare(points: Grid, first: int, tile: Tile) -> int:
    """Four points a to d with sixteen queries. Gives one bit for each pair that may be in reach."""
    a_low = a_high = 0 - repeat(points.halves, first)
    b_low = b_high = 0 - repeat(points.halves, first + 1)
    c_low = c_high = 0 - repeat(points.halves, first + 2)
    d_low = d_high = 0 - repeat(points.halves, first + 3)
    for pair in range(len(tile.pairs)):
        low, high = load(tile.pairs, (pair, 0)), load(tile.pairs, (pair, LANES))
        a = repeat(points.pairs, (first, pair))
        a_low, a_high = a_low + pair_products(a, low), a_high + pair_products(a, high)
        b = repeat(points.pairs, (first + 1, pair))
        b_low, b_high = b_low + pair_products(b, low), b_high + pair_products(b, high)
        c = repeat(points.pairs, (first + 2, pair))
        c_low, c_high = c_low + pair_products(c, low), c_high + pair_products(c, high)
        d = repeat(points.pairs, (first + 3, pair))
        d_low, d_high = d_low + pair_products(d, low), d_high + pair_products(d, high)
    low = maximum(maximum(a_low, b_low), maximum(c_low, d_low))
    high = maximum(maximum(a_high, b_high), maximum(c_high, d_high))
    if not _passing(low, high, tile.bars):
        return 0
    passed = _passing(a_low, a_high, tile.bars) | _passing(b_low, b_high, tile.bars) << QUERIES
    passed |= _passing(c_low, c_high, tile.bars) << 2 * QUERIES
    return passed | _passing(d_low, d_high, tile.bars) << 3 * QUERIES
