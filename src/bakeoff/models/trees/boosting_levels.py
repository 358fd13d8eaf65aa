"""Ordered target statistics (Prokhorenkova and others, 2018), for columns with many levels.

A split on "this level" needs many splits to sort many levels. So such a column is joined by one
that says how common a class is among the rows of each level, which a threshold cuts into two sets:

    rate = (the class's weight in the level + PRIOR_ROWS * its share of all rows)
           / (the level's weight + PRIOR_ROWS)

A training row's rate counts only the rows before it in a random order. Else it would hold the row's
own label, and an identifier would look like a perfect column.
"""

import math
from typing import NamedTuple

import numpy as np

from bakeoff.data.table import Table, Target
from bakeoff.models.compiled.jit import kernel
from bakeoff.models.storable import storable
from bakeoff.models.trees.bins import Bins

MANY_LEVELS = 12  # with fewer, the rates' noise costs more than they bring
PRIOR_ROWS = 3.0
MOST_RATES = 128  # columns that are added, if there are fewer columns to add them for
RATE_BINS = 48  # counting the unused one for missing cells
BINS_PER_LOG_ODDS = 6


@storable
class LevelRates(NamedTuple):
    """One class's rate in each level of one column, as a bin."""

    column: int
    bins: np.ndarray  # (levels + 1,) uint8; the last is for missing cells

    def apply(self, codes: np.ndarray) -> np.ndarray:
        return self.bins.take(codes)


def level_codes(table: Table, bins: Bins) -> dict[int, np.ndarray]:
    """Each row's level in the columns with many. Missing cells and unseen levels share the last."""
    codes = {}
    for column in np.flatnonzero(bins.is_categorical & (bins.n_bins > MANY_LEVELS)).tolist():
        is_seen = np.append(bins.of_levels(column), 0).astype(bool)
        last = len(is_seen) - 1
        levels = np.nan_to_num(table.cells[:, column], nan=last).astype(np.int32)
        codes[column] = np.where(is_seen[levels], levels, np.int32(last))
    return codes


def fit_rates(
    codes: dict[int, np.ndarray], n_levels: np.ndarray, target: Target, rng: np.random.Generator
) -> tuple[list[LevelRates], list[np.ndarray]]:
    """The rates for new rows, and beside each the training rows' own bins."""
    rates: list[LevelRates] = []
    training_bins: list[np.ndarray] = []
    if not codes:
        return rates, training_bins
    order = rng.permutation(len(target))
    weights = target.row_weights()
    shares = target.class_weights() / weights.sum()
    n_classes = 1 if target.n_classes == 2 else max(1, MOST_RATES // len(codes))
    for label in np.argsort(-shares, kind="stable")[:n_classes]:
        is_label = target.labels == label
        for column, levels in codes.items():
            row_bins = np.empty(len(target), np.uint8)
            level_bins = np.empty(n_levels[column] + 1, np.uint8)
            sums = np.zeros((2, len(level_bins)))
            _count_in_order(
                order, levels, is_label, weights, shares[label], *sums, row_bins, level_bins
            )
            rates.append(LevelRates(column, level_bins))
            training_bins.append(row_bins)
    return rates, training_bins


@kernel
def _count_in_order(
    order: np.ndarray,
    levels: np.ndarray,
    is_label: np.ndarray,
    weights: np.ndarray,
    share: float,
    hits: np.ndarray,
    misses: np.ndarray,
    row_bins: np.ndarray,
    level_bins: np.ndarray,
) -> None:
    for row in order:
        level = levels[row]
        row_bins[row] = _rate_bin(hits[level], misses[level], share)
        if is_label[row]:
            hits[level] += weights[row]
        else:
            misses[level] += weights[row]
    for level in range(len(level_bins)):
        level_bins[level] = _rate_bin(hits[level], misses[level], share)


@kernel
def _rate_bin(hits: float, misses: float, share: float) -> int:
    """Bins are even steps in the rate's log odds, with the class's overall share in the middle."""
    if hits + misses == 0 or share <= 0 or share >= 1:
        return RATE_BINS // 2
    odds = (hits + PRIOR_ROWS * share) / (misses + PRIOR_ROWS * (1 - share))
    steps = BINS_PER_LOG_ODDS * math.log(odds * (1 - share) / share)
    return max(1, min(RATE_BINS // 2 + math.floor(steps + 0.5), RATE_BINS - 1))
