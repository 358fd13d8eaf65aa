"""Per-class summaries of columns, in one pass over the rows. Missing cells are skipped."""

import numpy as np

from bakeoff.data.table import Target
from bakeoff.models.compiled.jit import kernel


def moments(numbers: np.ndarray, target: Target) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Count, mean and variance, each (classes, columns)."""
    # Measuring from a value of the column keeps large offsets exact, and a constant's variance 0.
    origin = numbers[0].copy()
    if (unknown := np.isnan(origin)).any():
        origin[unknown] = np.nan_to_num(np.fmin.reduce(numbers[:, unknown]))
    count, total, squares = np.zeros((3, target.n_classes, numbers.shape[1]))
    if numbers.size:
        _add_moments(numbers, target.labels, target.row_weights(), origin, count, total, squares)
    divisor = np.where(count > 0, count, 1)
    mean = total / divisor
    return count, origin + mean, np.maximum(squares / divisor - mean**2, 0)


def level_starts(n_levels: np.ndarray) -> np.ndarray:
    """Where each column begins in a list of all levels, each column's followed by `missing`."""
    return np.concatenate(([0], np.cumsum(n_levels + 1)))


def level_counts(codes: np.ndarray, starts: np.ndarray, target: Target) -> np.ndarray:
    """(levels, classes), laid out by `level_starts`."""
    counts = np.zeros((starts[-1], target.n_classes))
    if codes.size:
        _add_levels(codes, starts, target.labels, target.row_weights(), counts)
    return counts


def select(cells: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The columns under a mask, without a copy if that is all of them."""
    return cells if columns.all() else cells.compress(columns, axis=1)


@kernel
def level_index(code: float, starts: np.ndarray, column: int) -> int:
    if np.isnan(code):
        return starts[column + 1] - 1
    return starts[column] + int(code)


@kernel
def _add_moments(
    numbers: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    origin: np.ndarray,
    count: np.ndarray,
    total: np.ndarray,
    squares: np.ndarray,
) -> None:
    for row in range(len(numbers)):
        label, weight = np.uint32(y[row]), weights[row]
        for column in range(len(origin)):
            value = numbers[row, column] - origin[column]
            known = not np.isnan(value)
            value = value if known else 0.0
            count[label, column] += weight if known else 0.0
            total[label, column] += weight * value
            squares[label, column] += weight * value * value


@kernel
def _add_levels(
    codes: np.ndarray, starts: np.ndarray, y: np.ndarray, weights: np.ndarray, counts: np.ndarray
) -> None:
    for row in range(len(codes)):
        for column in range(codes.shape[1]):
            counts[level_index(codes[row, column], starts, column), y[row]] += weights[row]
