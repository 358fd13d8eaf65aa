"""Columns as coordinates, for the models that need geometry. Learned from training rows alone.

A numeric column is standardised, and a missing cell sits at its mean. A categorical cell becomes a
*slot*: the position of the 1 in a one-hot row that is seldom built. Missing is a value of its own
if training had it; a value that training lacked counts as missing.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bakeoff.data.table import Table, Target
from bakeoff.models.compiled.jit import kernel
from bakeoff.models.storable import storable
from bakeoff.models.summaries import level_counts, level_index, level_starts, moments, select

MAX_LEVELS = 255  # a column's rarer values count as missing
NO_SLOT = -1
FARTHEST = 1e12  # coordinates are cut here, so that their squares fit in float32


@storable
@dataclass(frozen=True, eq=False)
class Encoder:
    is_number: np.ndarray  # (columns,) bool; the others take slots
    origin: np.ndarray  # (numbers,)
    factor: np.ndarray  # (numbers,)
    fill: np.ndarray  # (numbers,) the coordinate of a missing cell
    starts: np.ndarray  # see `level_starts`
    slot_of: np.ndarray  # (levels,) int32

    @classmethod
    def fit(
        cls,
        table: Table,
        *,
        ranks: bool,
        scale: bool = True,
        centre: bool = True,
        weights: np.ndarray | None = None,
    ) -> Self:
        """With `ranks`, an ordered column is a number; without, it is categorical."""
        is_number = table.is_kind("numeric", "ordered") if ranks else table.is_kind("numeric")
        one_class = Target(np.zeros(len(table), np.int32), np.zeros(1), weights=weights)
        _, (mean,), (variance,) = moments(select(table.cells, is_number), one_class)
        origin = mean if centre else np.zeros_like(mean)
        factor = np.ones_like(mean)
        if scale:
            factor = 1 / np.sqrt(np.where(variance > 0, variance, np.inf))

        starts = level_starts(table.n_levels[~is_number])
        counts = level_counts(select(table.cells, ~is_number), starts, one_class)[:, 0]
        missing = starts[1:] - 1
        for column in np.flatnonzero(np.diff(starts) > MAX_LEVELS + 1):
            values = counts[starts[column] : missing[column]]
            values[np.argsort(-values, kind="stable")[MAX_LEVELS:]] = 0
            counts[missing[column]] = 1
        slots = np.where(counts > 0, np.cumsum(counts > 0) - 1, NO_SLOT)
        slots = np.where(counts > 0, slots, np.repeat(slots[missing], np.diff(starts)))
        return cls(
            is_number, origin, factor, (mean - origin) * factor, starts, slots.astype(np.int32)
        )

    @property
    def n_numbers(self) -> int:
        return len(self.origin)

    @property
    def width(self) -> int:
        """The length of a row in one-hot form."""
        return self.n_numbers + int(self.slot_of.max(initial=NO_SLOT)) + 1

    def encode(self, table: Table) -> tuple[np.ndarray, np.ndarray]:
        """Numbers (rows, numeric columns) float32 and slots (rows, other columns) int32."""
        values, codes = select(table.cells, self.is_number), select(table.cells, ~self.is_number)
        numbers, slots = np.empty(values.shape, np.float32), np.empty(codes.shape, np.int32)
        if values.size:
            _standardise(values, self.origin, self.factor, self.fill, numbers)
        if codes.size:
            _look_up(codes, self.starts, self.slot_of, slots)
        return numbers, slots

    def one_hot(self, numbers: np.ndarray, slots: np.ndarray) -> np.ndarray:
        if not slots.shape[1]:
            return numbers
        matrix = np.zeros((len(numbers), self.width), np.float32)
        matrix[:, : self.n_numbers] = numbers
        _set_ones(slots, self.n_numbers, matrix)
        return matrix


@kernel
def _standardise(
    values: np.ndarray, origin: np.ndarray, factor: np.ndarray, fill: np.ndarray, out: np.ndarray
) -> None:
    for row in range(len(values)):
        for column in range(len(origin)):
            value = (values[row, column] - origin[column]) * factor[column]
            value = value if value == value else fill[column]
            value = value if value < FARTHEST else FARTHEST
            out[row, column] = value if value > -FARTHEST else -FARTHEST


@kernel
def _look_up(codes: np.ndarray, starts: np.ndarray, slot_of: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(codes)):
        for column in range(codes.shape[1]):
            out[row, column] = slot_of[level_index(codes[row, column], starts, column)]


@kernel
def _set_ones(slots: np.ndarray, first: int, matrix: np.ndarray) -> None:
    for row in range(len(slots)):
        for slot in slots[row]:
            if slot != NO_SLOT:
                matrix[row, first + slot] = 1
