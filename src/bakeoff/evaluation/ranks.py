"""Comparing algorithms over many data sets: Friedman's test and Nemenyi's critical difference."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc


@dataclass(frozen=True)
class Friedman:
    """Without a correction for ties, as in Demšar (2006)."""

    ranks: np.ndarray  # (data sets, algorithms)

    @classmethod
    def of(cls, scores: np.ndarray) -> "Friedman":
        """The highest score of a row gets rank 1; ties share their ranks."""
        from scipy.stats import rankdata  # slow to import, and most studies have one data set

        return cls(rankdata(-scores, axis=1))

    @property
    def average_ranks(self) -> np.ndarray:
        return self.ranks.mean(axis=0)

    @property
    def chi_square(self) -> float:
        n, k = self.ranks.shape
        return float(12 * n / (k * (k + 1)) * ((self.average_ranks - (k + 1) / 2) ** 2).sum())

    @property
    def f(self) -> float:
        """Iman and Davenport's statistic."""
        n, k = self.ranks.shape
        rest = n * (k - 1) - self.chi_square
        return (n - 1) * self.chi_square / rest if rest > 1e-9 else np.inf

    @property
    def p_value(self) -> float:
        n, k = self.ranks.shape
        return float(fdtrc(k - 1, (k - 1) * (n - 1), self.f))

    def critical_difference(self, level: float = 0.05) -> float:
        from scipy.stats import studentized_range

        n, k = self.ranks.shape
        q = studentized_range.ppf(1 - level, k, np.inf) / np.sqrt(2)
        return float(q * np.sqrt(k * (k + 1) / (6 * n)))
