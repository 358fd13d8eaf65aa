"""Columns as coordinates, for the models that need geometry. Learned from training rows alone.

A numeric column is standardised, after its far values are drawn in (see `fences`), and a missing
cell sits at its mean. A categorical cell becomes a *slot*: the position of the 1 in a one-hot row
that is seldom built. Missing is a value of its own if training had it; a value that training lacked
counts as missing.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from bakeoff.data.table import Table, Target
from bakeoff.models.compiled.jit import kernel
from bakeoff.models.fences import FARTHEST, GLANCE, Fences, tame
from bakeoff.models.storable import storable
from bakeoff.models.summaries import level_counts, level_index, level_starts, moments, select

MAX_LEVELS = 255  # a column's rarer values count as missing
NO_SLOT = -1


@storable
@dataclass(frozen=True, eq=False)
class Encoder:
    is_number: np.ndarray  # (columns,) bool; the others take slots
    origin: np.ndarray  # (numbers,) within the fences, coordinate = (value - origin) * factor
    factor: np.ndarray
    fill: np.ndarray  # (numbers,) the coordinate of a missing cell
    starts: np.ndarray  # see `level_starts`
    slot_of: np.ndarray  # (levels,) int32
    middle: np.ndarray | None = None  # (numbers,) the fences, as coordinates; None if unscaled
    reach: np.ndarray | None = None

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
        starts, slot_of = np.zeros(1, np.int64), np.zeros(0, np.int32)
        if not is_number.all():
            starts = level_starts(table.n_levels[~is_number])
            counts = level_counts(select(table.cells, ~is_number), starts, one_class)[:, 0]
            slot_of = _slots(counts, starts)

        numbers = select(table.cells, is_number)
        fences = Fences.fit(numbers) if scale else Fences.fit(numbers, FARTHEST, GLANCE)
        _, (offset,), (variance,) = moments(numbers, one_class, fences)  # in spreads
        mean = fences.centre + offset / fences.per_spread
        origin = mean if centre else np.zeros_like(mean)
        if not scale:
            return cls(is_number, origin, np.ones_like(mean), mean - origin, starts, slot_of)
        per_deviation = 1 / np.sqrt(np.where(variance > 0, variance, np.inf))
        factor = fences.per_spread * per_deviation
        middle = (fences.centre - origin) * factor
        reach = np.where(variance > 0, fences.reach * per_deviation, 1)
        fill = (mean - origin) * factor
        return cls(is_number, origin, factor, fill, starts, slot_of, middle, reach)

    @property
    def n_numbers(self) -> int:
        return len(self.origin)

    @cached_property
    def width(self) -> int:
        """The length of a row in one-hot form."""
        return self.n_numbers + int(self.slot_of.max(initial=NO_SLOT)) + 1

    def encode(self, table: Table) -> tuple[np.ndarray, np.ndarray]:
        """Numbers (rows, numeric columns) float32 and slots (rows, other columns) int32."""
        values, codes = select(table.cells, self.is_number), select(table.cells, ~self.is_number)
        numbers, slots = np.empty(values.shape, np.float32), np.empty(codes.shape, np.int32)
        if values.size:
            middle = np.zeros(self.n_numbers) if self.middle is None else self.middle
            reach = np.full(self.n_numbers, FARTHEST) if self.reach is None else self.reach
            _standardise(values, self.origin, self.factor, middle, reach, self.fill, numbers)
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


def _slots(counts: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Each level's slot: its own if training had it, and else that of its column's missing."""
    has_own, missing = counts > 0, starts[1:] - 1
    for column in np.flatnonzero(np.diff(starts) > MAX_LEVELS + 1):
        commonest_first = np.argsort(-counts[starts[column] : missing[column]], kind="stable")
        has_own[starts[column] + commonest_first[MAX_LEVELS:]] = False
        has_own[missing[column]] = True
    slots = np.where(has_own, np.cumsum(has_own) - 1, NO_SLOT)
    return np.where(has_own, slots, np.repeat(slots[missing], np.diff(starts))).astype(np.int32)


@kernel
def _standardise(
    values: np.ndarray,
    origin: np.ndarray,
    factor: np.ndarray,
    middle: np.ndarray,
    reach: np.ndarray,
    fill: np.ndarray,
    out: np.ndarray,
) -> None:
    for row in range(len(values)):
        for column in range(len(origin)):
            value = (values[row, column] - origin[column]) * factor[column]
            value = middle[column] + tame(value - middle[column], reach[column])
            out[row, column] = fill[column] if np.isnan(value) else value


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
