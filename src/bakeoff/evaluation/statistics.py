"""How sure a cross-validated score is, and whether two models differ.

Folds share training rows, so their scores are not independent. The corrected resampled t-test
allows for that: the variance of a mean of J fold scores is s^2 (1/J + test rows / training rows).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

LEVEL = 0.05
Z = 1.959963984540054  # the normal quantile for that level
RANGES = {"kappa": (-1.0, 1.0), "log_loss": (0.0, np.inf), "cost": (0.0, np.inf)}


@dataclass(frozen=True)
class Design:
    """What the statistics need to know of a cross-validation."""

    folds: int
    class_counts: Sequence[int]

    def interval(self, metric: str, scores: Sequence[float | None]) -> tuple[float, float, float]:
        """The mean and its 95% interval."""
        known = _known(np.array(scores, float))
        if len(known) < 2:
            return np.nan, np.nan, np.nan
        mean = known.mean()
        margin = stdtrit(len(known) - 1, 1 - LEVEL / 2) * np.sqrt(self._variance(known))
        low, high = mean - margin, mean + margin
        least, most = RANGES.get(metric, (0.0, 1.0))
        if most == 1:  # folds that all agree still rest on only so many rows
            floor = wilson(max(mean, 0), self._rows(metric))
            low, high = min(low, floor[0]), max(high, floor[1])
        return float(mean), float(max(low, least)), float(min(high, most))

    def p_value(self, metric: str, a: Sequence[float | None], b: Sequence[float | None]) -> float:
        """Two-sided, for two models on the same folds."""
        gaps = _known(np.array(a, float) - np.array(b, float))
        if len(gaps) < 2 or (gap := abs(gaps.mean())) < 1e-12:
            return 1.0
        variance = self._variance(gaps)
        if RANGES.get(metric, (0, 1))[1] == 1:  # a gap needs that share of the rows to differ
            variance = max(variance, gap / self._rows(metric))
        return float(2 * stdtr(len(gaps) - 1, -gap / np.sqrt(variance))) if variance else 0.0

    def _variance(self, scores: np.ndarray) -> float:
        return float(scores.var(ddof=1) * (1 / len(scores) + 1 / (self.folds - 1)))

    def _rows(self, metric: str) -> float:
        """A mean over classes is as sure as a share of this many rows."""
        counts = np.array(self.class_counts)
        return float(
            counts.sum() if metric == "accuracy" else len(counts) ** 2 / (1 / counts).sum()
        )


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
