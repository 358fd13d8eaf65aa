"""How sure a cross-validated score is, and whether two models differ.

Folds share training rows, so their scores are not independent. The corrected resampled t-test
(Nadeau and Bengio, 2003) allows for that: the variance of a mean of J fold scores is
s^2 (1/J + test rows / training rows).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

LEVEL = 0.05
Z = 1.959963984540054  # the normal quantile for that level


@dataclass(frozen=True)
class Design:
    """What the statistics need to know of a cross-validation.

    Folds that all agree, as at 100%, still rest on only so many rows. So no interval is narrower
    than Wilson's for that many rows, and no gap surer than the rows that must differ to make it.
    """

    folds: int
    class_counts: Sequence[int]
    largest_cost: float = 1.0  # of one row

    def interval(self, metric: str, scores: Sequence[float]) -> tuple[float, float, float]:
        """The mean and its 95% interval."""
        known = _known(np.array(scores, float))
        if len(known) < 2:
            return np.nan, np.nan, np.nan
        mean, unit = round(known.mean(), 14), self._unit(metric)
        margin = stdtrit(len(known) - 1, 1 - LEVEL / 2) * np.sqrt(self._variance(known))
        low, high = mean - margin, mean + margin
        if metric == "log_loss":
            return float(mean), float(max(low, 0)), float(high)
        floor = wilson(max(mean / unit, 0), self._rows(metric))
        low, high = min(low, unit * floor[0]), max(high, unit * floor[1])
        return float(mean), float(max(low, -1 if metric == "kappa" else 0)), float(min(high, unit))

    def p_value(self, metric: str, a: Sequence[float], b: Sequence[float]) -> float:
        """Two-sided, for two models on the same folds."""
        gaps = _known(np.array(a, float) - np.array(b, float)) / self._unit(metric)
        if len(gaps) < 2 or (gap := abs(gaps.mean())) < 1e-12:
            return 1.0
        variance = max(self._variance(gaps), min(gap, 1) / self._rows(metric))
        return float(2 * stdtr(len(gaps) - 1, -gap / np.sqrt(variance)))

    def _variance(self, scores: np.ndarray) -> float:
        return float(scores.var(ddof=1) * (1 / len(scores) + 1 / (self.folds - 1)))

    def _unit(self, metric: str) -> float:
        return self.largest_cost if metric == "cost" else 1.0

    def _rows(self, metric: str) -> float:
        """A mean over classes is as sure as a share of fewer rows. A class of a few rows counts
        as having one in each fold, or it alone would hide every difference between models.
        """
        counts = np.array(self.class_counts)
        if metric in ("accuracy", "cost", "log_loss"):
            return float(counts.sum())
        effective = len(counts) ** 2 / (1 / np.maximum(counts, self.folds)).sum()
        return float(min(effective, counts.sum()))


def _known(scores: np.ndarray) -> np.ndarray:
    return scores[~np.isnan(scores)]


def wilson(share: float, rows: float) -> tuple[float, float]:
    centre = share + Z**2 / (2 * rows)
    margin = Z * np.sqrt(max(share * (1 - share), 0) / rows + Z**2 / (4 * rows**2))
    return (centre - margin) / (1 + Z**2 / rows), (centre + margin) / (1 + Z**2 / rows)


def holm(p_values: Sequence[float]) -> list[float]:
    """P-values adjusted so that the chance of any false claim among them stays below the level."""
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()
