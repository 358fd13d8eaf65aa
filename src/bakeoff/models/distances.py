"""Distances between mixed rows, for k-NN and the SVM's kernels.

Two different categories are as far apart as their one-hot rows: they add 2 to a squared or a
Manhattan distance. So a category needs just one coordinate, compared for equality.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bakeoff.data.table import Table
from bakeoff.models.compiled.jit import inner_kernel, vector_kernel
from bakeoff.models.compiled.lanes import (
    LANES,
    TILE,
    Lanes,
    aligned_empty,
    constant,
    load,
    padded,
    repeat,
    store,
    where,
)
from bakeoff.models.compiled.vectors import f32
from bakeoff.models.encoder import Encoder

SQUARED, ABSOLUTE, PRODUCT = range(3)  # the terms of a numeric column
_DIFFERENT, _SAME = 3, 4  # and of a categorical one
MISMATCH = f32(2)


@dataclass(frozen=True, eq=False)
class Points:
    encoder: Encoder
    numbers: np.ndarray
    slots: np.ndarray

    @classmethod
    def of(cls, encoder: Encoder, table: Table) -> "Points":
        return cls(encoder, *encoder.encode(table))

    def __len__(self) -> int:
        return len(self.numbers)

    def take(self, rows: np.ndarray) -> "Points":
        return Points(self.encoder, self.numbers.take(rows, axis=0), self.slots.take(rows, axis=0))

    @property
    def n_columns(self) -> int:
        return self.numbers.shape[1] + self.slots.shape[1]

    @cached_property
    def packed(self) -> np.ndarray:
        """(rows, columns): the numbers, then the slots, 2 apart."""
        if not self.slots.shape[1]:
            return self.numbers
        return np.concatenate((self.numbers, 2 * self.slots), axis=1, dtype=f32)

    @cached_property
    def tiles(self) -> np.ndarray:
        """(tiles, columns, TILE): `packed`, in the order in which `measure` reads it."""
        tiles = aligned_empty((padded(len(self), TILE) // TILE, self.n_columns, TILE))
        _fill_tiles(self.packed, tiles)
        return tiles

    @cached_property
    def one_hot(self) -> np.ndarray:
        return self.encoder.one_hot(self.numbers, self.slots)

    @cached_property
    def norms(self) -> np.ndarray:
        """|a - b|^2 = norm(a) + norm(b) - 2 a.b on one-hot rows, also for a value with no slot."""
        return np.einsum("ij,ij->i", self.numbers, self.numbers) + f32(self.slots.shape[1])


def in_whole_tiles(rows: np.ndarray) -> np.ndarray:
    """These row numbers, then the last again until they fill whole tiles."""
    return rows.take(np.arange(padded(len(rows), TILE)), mode="clip")


@vector_kernel
def _fill_tiles(packed: np.ndarray, tiles: np.ndarray) -> None:
    for tile in range(len(tiles)):
        for place in range(TILE):
            row = packed[min(tile * TILE + place, len(packed) - 1)]
            for column in range(len(row)):
                tiles[tile, column, place] = row[column]


@inner_kernel
def squared_distance(a: np.ndarray, b: np.ndarray, n_numbers: int) -> float:
    """Between two packed rows."""
    total = f32(0)
    for column in range(n_numbers):
        total += (a[column] - b[column]) ** 2
    for column in range(n_numbers, len(a)):
        if a[column] != b[column]:
            total += MISMATCH
    return total


@inner_kernel
def term(how: int, a: Lanes, b: Lanes) -> Lanes:
    """What one column adds to a distance or a dot product."""
    if how == SQUARED:
        return (a - b) * (a - b)
    if how == ABSOLUTE:
        return abs(a - b)
    if how == PRODUCT:
        return a * b
    if how == _DIFFERENT:
        return where(a == b, constant(0), MISMATCH)
    return where(a == b, constant(1), 0)


@vector_kernel
def measure(
    how: int, query: np.ndarray, tiles: np.ndarray, n_numbers: int, out: np.ndarray
) -> None:
    """Fill `out` with the distances (or dot products) from `query` to the points of whole tiles."""
    zero = constant(0)
    for tile in range(len(out) // TILE):
        points, sums = tiles[tile], (zero, zero, zero, zero)
        # Each call names its kind of term, so that it compiles to a loop without a branch.
        if how == SQUARED:
            sums = _add_terms(SQUARED, query, points, 0, n_numbers, sums)
        elif how == ABSOLUTE:
            sums = _add_terms(ABSOLUTE, query, points, 0, n_numbers, sums)
        else:
            sums = _add_terms(PRODUCT, query, points, 0, n_numbers, sums)
        if how == PRODUCT:
            sums = _add_terms(_SAME, query, points, n_numbers, len(query), sums)
        else:
            sums = _add_terms(_DIFFERENT, query, points, n_numbers, len(query), sums)
        for part in range(4):
            store(out, tile * TILE + part * LANES, sums[part])


@inner_kernel
def _add_terms(
    how: int, query: np.ndarray, points: np.ndarray, start: int, end: int, sums: tuple
) -> tuple:
    a, b, c, d = sums
    for column in range(start, end):
        own = repeat(query, column)
        a = a + term(how, own, load(points, (column, 0)))
        b = b + term(how, own, load(points, (column, LANES)))
        c = c + term(how, own, load(points, (column, 2 * LANES)))
        d = d + term(how, own, load(points, (column, 3 * LANES)))
    return a, b, c, d
