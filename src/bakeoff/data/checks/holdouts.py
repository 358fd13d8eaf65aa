"""A hold-out that overlaps its training rows, or is unlike them."""

from typing import NamedTuple

import numpy as np

from bakeoff.data.findings import Finding, counted, quoted
from bakeoff.data.table import Column, Table

SAMPLE_ROWS = 20_000  # of each side
CUTS = 21  # of a numeric column: at every twentieth of its values
NOTABLE_GAP = 0.15  # between two shares, beyond what chance explains
CHANCE_GAP = 2  # times sqrt(1/m + 1/n): four standard errors, as many conditions are tried


class Shift(NamedTuple):
    gap: float
    column: str
    description: str


def overlap(groups: np.ndarray | None, held_out: np.ndarray) -> list[Finding]:
    if groups is None:
        return []
    n_shared = int(np.isin(groups[held_out], groups[~held_out]).sum())
    if n_shared == 0:
        return []
    message = (
        f"The hold-out has {counted(n_shared, 'test row')} with a copy or a group member "
        "among its training rows, which can flatter its score."
    )
    return [Finding("holdout_overlap", message)]


def shift(table: Table, target: Column, labels: np.ndarray, held_out: np.ndarray) -> list[Finding]:
    train, test = _sample(~held_out), _sample(held_out)
    pairs = [*zip(table.columns, table.cells.T, strict=True), (target, labels)]
    widest = max(_widest_shift(column, values[train], values[test]) for column, values in pairs)
    if widest.gap <= NOTABLE_GAP + CHANCE_GAP * np.sqrt(1 / len(train) + 1 / len(test)):
        return []
    message = (
        f"The hold-out is unlike its training rows: {quoted(widest.column)} is "
        f"{widest.description}, so its score measures extrapolation and can lie far from the "
        "cross-validated one."
    )
    return [Finding("holdout_shift", message, widest.column)]


def _sample(mask: np.ndarray) -> np.ndarray:
    rows = np.flatnonzero(mask)
    return rows[:: len(rows) // SAMPLE_ROWS + 1]


def _widest_shift(column: Column, train: np.ndarray, test: np.ndarray) -> Shift:
    """The condition on a column whose share differs most between the two sets of rows."""
    if column.kind == "numeric":
        both = np.sort(np.concatenate((train, test)))
        cuts = both[np.linspace(0, len(both) - 1, CUTS, dtype=int)]
        conditions = [f"at most {cut:g}" for cut in cuts]
        in_train = (train[:, None] <= cuts).mean(axis=0)
        in_test = (test[:, None] <= cuts).mean(axis=0)
    else:
        conditions = [*map(quoted, column.levels), "missing"]
        in_train = _level_shares(train, len(column.levels))
        in_test = _level_shares(test, len(column.levels))
    gaps = np.abs(in_test - in_train)
    widest = gaps.argmax()
    description = (
        f"{conditions[widest]} in {in_test[widest]:.0%} of its test rows "
        f"and {in_train[widest]:.0%} of its training rows"
    )
    return Shift(float(gaps[widest]), column.name, description)


def _level_shares(values: np.ndarray, n_levels: int) -> np.ndarray:
    """The last share is that of missing cells."""
    codes = np.nan_to_num(values, nan=n_levels).astype(int)
    return np.bincount(codes, minlength=n_levels + 1) / len(values)
