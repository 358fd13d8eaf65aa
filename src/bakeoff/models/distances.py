"""Distances between mixed rows, for k-NN and the SVM's kernels.

Two different categories are as far apart as their one-hot rows: they add 2 to a squared or a
Manhattan distance. So a category needs just one coordinate, with its term capped at 2.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bakeoff.data.table import Table
from bakeoff.models.encoder import Encoder
from bakeoff.models.jit import vector_kernel
from bakeoff.models.vectors import f32

SQUARED, ABSOLUTE, PRODUCT = range(3)
UNCAPPED = 1e37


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

    @cached_property
    def caps(self) -> np.ndarray:
        caps = np.full(self.numbers.shape[1] + self.slots.shape[1], 2, f32)
        caps[: self.numbers.shape[1]] = UNCAPPED
        return caps

    @cached_property
    def packed(self) -> np.ndarray:
        """(rows, columns): the numbers, then the slots, 2 apart."""
        if not self.slots.shape[1]:
            return self.numbers
        return np.concatenate((self.numbers, 2 * self.slots), axis=1, dtype=f32)

    @cached_property
    def by_column(self) -> np.ndarray:
        """`packed`, transposed: what `measure` streams through."""
        return np.ascontiguousarray(self.packed.T)

    @cached_property
    def one_hot(self) -> np.ndarray:
        return self.encoder.one_hot(self.numbers, self.slots)

    @cached_property
    def norms(self) -> np.ndarray:
        """|a - b|^2 = norm(a) + norm(b) - 2 a.b on one-hot rows, also for a value with no slot."""
        return np.einsum("ij,ij->i", self.numbers, self.numbers) + f32(self.slots.shape[1])

    @property
    def suit_matrix_product(self) -> bool:
        """A product costs a third as much per coordinate as `measure`, but needs one-hot rows."""
        return self.encoder.width <= 2.5 * len(self.caps)


@vector_kernel
def _term(how: int, a: float, b: float, cap: float) -> float:
    if how == PRODUCT:
        return a * b if cap > 2 else f32(a == b)
    term = (a - b) * (a - b) if how == SQUARED else abs(a - b)
    return term if term < cap else cap


@vector_kernel
def measure(
    how: int, query: np.ndarray, by_column: np.ndarray, caps: np.ndarray, start: int, out: np.ndarray
) -> None:
    """Fill `out` with the distances (or dot products) from `query` to the points from `start`."""
    for index in range(len(out)):
        out[index] = 0
    in_fours = len(caps) - len(caps) % 4
    for j in range(0, in_fours, 4):  # four columns a pass, for fewer trips to `out`
        a, b = by_column[j, start:], by_column[j + 1, start:]
        c, d = by_column[j + 2, start:], by_column[j + 3, start:]
        qa, qb, qc, qd = query[j], query[j + 1], query[j + 2], query[j + 3]
        ca, cb, cc, cd = caps[j], caps[j + 1], caps[j + 2], caps[j + 3]
        for i in range(len(out)):
            out[i] += (_term(how, a[i], qa, ca) + _term(how, b[i], qb, cb)) + (
                _term(how, c[i], qc, cc) + _term(how, d[i], qd, cd)
            )
    for j in range(in_fours, len(caps)):
        a, qa, ca = by_column[j, start:], query[j], caps[j]
        for i in range(len(out)):
            out[i] += _term(how, a[i], qa, ca)
