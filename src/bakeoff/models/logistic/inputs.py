"""The matrix X of a linear model, without building it: numbers, one-hot slots, and a last 1."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from bakeoff.data.table import Table
from bakeoff.models.compiled.jit import vector_kernel
from bakeoff.models.compiled.vectors import f32
from bakeoff.models.encoder import NO_SLOT, Encoder


@dataclass(frozen=True, eq=False)
class Inputs:
    encoder: Encoder
    numbers: np.ndarray
    slots: np.ndarray

    @classmethod
    def of(cls, encoder: Encoder, table: Table) -> Self:
        return cls(encoder, *encoder.encode(table))

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def width(self) -> int:
        return self.encoder.width + 1

    def times(self, weights: np.ndarray, out: np.ndarray) -> None:
        """out = weights X'"""
        weights, n_numbers = weights.astype(f32), self.encoder.n_numbers
        if n_numbers:
            np.matmul(weights[:, :n_numbers], self.numbers.T, out=out)
            out += weights[:, -1:]
        else:
            out[:] = weights[:, -1:]
        if self.slots.size:
            _add_slot_weights(self.slots, n_numbers, weights, out)

    def weighted_sums(self, factors: np.ndarray) -> np.ndarray:
        """factors X, for training rows."""
        sums, n_numbers = np.zeros((len(factors), self.width)), self.encoder.n_numbers
        if n_numbers:
            sums[:, :n_numbers] = factors @ self.numbers
        sums[:, -1] = factors.sum(axis=1)
        if self.slots.size:
            _add_to_slots(self.slots, n_numbers, factors, sums)
        return sums

    def weighted_squares(self, factors: np.ndarray) -> np.ndarray:
        """factors X^2, roughly: the mean square of a scaled number is 1."""
        squares = np.zeros((len(factors), self.width))
        if self.slots.size:
            _add_to_slots(self.slots, self.encoder.n_numbers, factors, squares)
        squares[:, -1] = factors.sum(axis=1)
        squares[:, : self.encoder.n_numbers] = squares[:, -1:]
        return squares

    def dense(self, rows: np.ndarray) -> np.ndarray:
        one_hot = self.encoder.one_hot(self.numbers[rows], self.slots[rows])
        return np.column_stack((one_hot, np.ones(len(rows), f32)))


@vector_kernel
def _add_slot_weights(slots: np.ndarray, first: int, weights: np.ndarray, out: np.ndarray) -> None:
    for logit in range(len(out)):
        own = weights[logit, first:]
        for row in range(len(slots)):
            total = f32(0)
            for slot in slots[row]:
                if slot != NO_SLOT:
                    total += own[np.uint32(slot)]
            out[logit, row] += total


@vector_kernel
def _add_to_slots(slots: np.ndarray, first: int, factors: np.ndarray, sums: np.ndarray) -> None:
    for logit in range(len(sums)):
        own = sums[logit, first:]
        for row in range(len(slots)):
            factor = factors[logit, row]
            for slot in slots[row]:
                own[np.uint32(slot)] += factor
