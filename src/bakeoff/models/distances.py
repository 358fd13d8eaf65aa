"""Distances between mixed rows, for k-NN and the SVM's kernels.

Two different categories are as far apart as their one-hot rows: they add 2 to a squared or a
Manhattan distance. So a category needs just one coordinate, compared for equality.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bakeoff.data.table import Table, transposed
from bakeoff.models.compiled.jit import inner_kernel, vector_kernel
from bakeoff.models.compiled.vectors import f32, i32
from bakeoff.models.encoder import Encoder

SQUARED, ABSOLUTE, PRODUCT = range(3)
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

    def part(self, rows: slice) -> "Points":
        return Points(self.encoder, self.numbers[rows], self.slots[rows])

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
    def by_column(self) -> np.ndarray:
        """`packed`, transposed: what `measure` streams through."""
        return transposed(self.packed)

    @cached_property
    def one_hot(self) -> np.ndarray:
        return self.encoder.one_hot(self.numbers, self.slots)

    @cached_property
    def norms(self) -> np.ndarray:
        """|a - b|^2 = norm(a) + norm(b) - 2 a.b on one-hot rows, also for a value with no slot."""
        return np.einsum("ij,ij->i", self.numbers, self.numbers) + f32(self.slots.shape[1])

    @property
    def suit_matrix_product(self) -> bool:
        """A product costs half as much per coordinate as `measure`, but needs one-hot rows."""
        return self.encoder.width <= 2 * self.n_columns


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


@vector_kernel
def measure(
    how: int, query: np.ndarray, by_column: np.ndarray, n_numbers: int, start: int, out: np.ndarray
) -> None:
    """Fill `out` with the distances (or dot products) from `query` to the points from `start`.

    Each case has its own loop, free of branches. The commonest take four columns a pass.
    """
    # A dot product starts at 1 for each category and loses it where they differ.
    mismatch = f32(-1 if how == PRODUCT else 2)
    for i in range(len(out)):
        out[i] = len(query) - n_numbers if how == PRODUCT else 0
    j = 0
    while j < len(query):
        a, p, is_number = by_column[j, start:], query[j], j < n_numbers
        if j + 4 <= (n_numbers if is_number else len(query)) and (how == SQUARED or not is_number):
            b, c, d = by_column[j + 1, start:], by_column[j + 2, start:], by_column[j + 3, start:]
            q, r, s, j = query[j + 1], query[j + 2], query[j + 3], j + 4
            if is_number:
                for i in range(len(out)):
                    out[i] += (a[i] - p) ** 2 + (b[i] - q) ** 2 + (c[i] - r) ** 2 + (d[i] - s) ** 2
            else:
                for i in range(len(out)):
                    differing = i32(a[i] != p) + i32(b[i] != q) + i32(c[i] != r) + i32(d[i] != s)
                    out[i] += mismatch * f32(i32(differing))
            continue
        j += 1
        if not is_number:
            for i in range(len(out)):
                out[i] += mismatch * f32(a[i] != p)
        elif how == SQUARED:
            for i in range(len(out)):
                out[i] += (a[i] - p) ** 2
        elif how == ABSOLUTE:
            for i in range(len(out)):
                out[i] += abs(a[i] - p)
        else:
            for i in range(len(out)):
                out[i] += a[i] * p
