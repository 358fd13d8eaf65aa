"""Naive Bayes: P(class | x) is proportional to P(class) times the product of P(x_j | class).

A numeric column is Gaussian within each class; any other is counted. A missing cell, or a value
that training never saw, drops out of the product. The estimates follow Li Hang, Statistical
Learning Methods, chapter 4.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from bakeoff.data.table import Table, Target
from bakeoff.errors import BakeoffError
from bakeoff.models.base import Classifier
from bakeoff.models.compiled.jit import kernel
from bakeoff.models.decisions import softmax
from bakeoff.models.fences import FARTHEST, GLANCE, Fences
from bakeoff.models.settings import NONE, NOT_NEGATIVE, NUMBER, POSITIVE, Allowed, setting
from bakeoff.models.summaries import (
    Moments,
    level_counts,
    level_index,
    level_starts,
    moments,
    select,
)

VARIANCE_FLOOR = 1e-9  # of the column's own variance, so that units do not matter
IMPOSSIBLE = 1e-300  # stands in for probability 0, so that some class is always the likeliest
LEAST_LOG = -1e300
WILD = 10.0  # a standard deviation of this many spreads comes from a few far cells
WILD_REACH = 2.0  # spreads, for such a column; a Gaussian forgives less than a distance does
FINEST = 1e100  # spreads to a unit; with more, a variance in the table's units would vanish
PRIORS = Allowed(
    "a positive share for each class, by name",
    lambda value: isinstance(value, Mapping) and all(map(POSITIVE.accepts, value.values())),
)


@dataclass(eq=False, kw_only=True)
class NaiveBayes(Classifier):
    """alpha: 0 is maximum likelihood, 1 is Laplace smoothing.
    priors: {class: share}, in place of the training shares.
    binarize: numeric cells become "above this value" or not, as for pixels.
    """

    alpha: float = setting(1.0, NOT_NEGATIVE)
    priors: Mapping[Any, float] | None = setting(None, PRIORS | NONE, tunable=False)
    binarize: float | None = setting(None, NUMBER | NONE)

    def _fit(self, table: Table, target: Target) -> None:
        self.binarize_ = self.binarize
        numbers, codes = self._parts(table)
        self.log_prior_ = np.log(self._prior(target))
        if codes.size:
            self._fit_levels(table, codes, target)
        if numbers.size:
            self._fit_gaussians(numbers, target)

    def _prior(self, target: Target) -> np.ndarray:
        """P(class) = (its rows + alpha) / (all rows + classes * alpha)"""
        weights = target.class_weights() + self.alpha
        if self.priors is not None:
            given = {str(name): share for name, share in self.priors.items()}
            names = [str(name) for name in target.classes]
            if lacking := [name for name in names if name not in given]:
                raise BakeoffError(f"priors lacks the class {lacking[0]!r}; give it a share.")
            weights = np.array([given[name] for name in names])
        return weights / weights.sum()

    def _fit_levels(self, table: Table, codes: np.ndarray, target: Target) -> None:
        """P(value | class) = (count + alpha) / (class count + values * alpha)"""
        is_binarized = table.is_kind("numeric")
        n_levels = np.where(is_binarized, 2, table.n_levels)
        if self.binarize is None:
            n_levels, is_binarized = n_levels[~is_binarized], is_binarized[~is_binarized]
        self.starts_ = level_starts(n_levels)
        counts = level_counts(codes, self.starts_, target)
        is_value = counts.any(axis=1) | np.repeat(is_binarized, n_levels + 1)
        is_value[self.starts_[1:] - 1] = False  # missing
        smoothed = (counts + max(self.alpha, IMPOSSIBLE)) * is_value[:, None]
        totals = np.repeat(np.add.reduceat(smoothed, self.starts_[:-1]), n_levels + 1, axis=0)
        self.log_likelihood_ = np.zeros_like(counts)
        self.log_likelihood_[is_value] = np.log(smoothed[is_value] / totals[is_value])

    def _fit_gaussians(self, numbers: np.ndarray, target: Target) -> None:
        """A column is fenced only where far cells would swamp it. Else the textbook holds."""
        fences = Fences.fit(numbers, FARTHEST, GLANCE)
        by_class = moments(numbers, target, fences)
        deviation = np.sqrt(by_class.pooled().variance) / fences.per_spread
        is_wild = deviation * fences.per_spread > WILD
        if is_wild.any():  # at a glance; look again
            fences.per_spread[is_wild] = Fences.fit(select(numbers, is_wild)).per_spread
            is_wild = deviation * fences.per_spread > WILD
            fences.reach[is_wild] = WILD_REACH
            by_class = moments(numbers, target, fences)
        mean, variance = _gaussians(by_class)
        is_used = np.isfinite(variance)
        self.log_scale_ = np.where(is_used, np.log(fences.per_spread), 0)
        self.log_scale_[is_used] -= 0.5 * np.log(2 * np.pi * variance[is_used])
        self.fences_: Fences | None = fences
        self.mean_, self.precision_ = mean, 1 / variance
        if not is_wild.any() and (fences.per_spread < FINEST).all():  # table units will do
            self.fences_ = None
            self.mean_ = fences.centre + mean / fences.per_spread
            self.precision_ *= fences.per_spread**2

    def log_joint(self, X: Any) -> np.ndarray:
        """log P(class) P(x | class), one column for each of `classes_`."""
        own = self._log_joint(self._encoded(X))
        joint = np.full((len(own), len(self.classes_)), -np.inf)
        joint[:, self.seen_] = own
        return joint

    @property
    def may_be_calibrated(self) -> bool:
        return self.priors is None  # calibration would bring back the training rows' shares

    def _own_choice(self, table: Table) -> np.ndarray:
        return self._log_joint(table).argmax(axis=1)  # no need to normalise

    def _scores(self, table: Table) -> np.ndarray:
        return softmax(self._log_joint(table))

    def _log_joint(self, table: Table) -> np.ndarray:
        numbers, codes = self._parts(table)
        joint = np.tile(self.log_prior_, (len(table), 1))
        if codes.size:
            _add_level_terms(codes, self.starts_, self.log_likelihood_, joint)
        if numbers.size:
            numbers = self.fences_.apply(numbers) if self.fences_ else numbers
            _add_gaussian_terms(numbers, self.mean_, self.precision_, self.log_scale_, joint)
        return np.maximum(joint, LEAST_LOG, out=joint)

    def _parts(self, table: Table) -> tuple[np.ndarray, np.ndarray]:
        """The Gaussian columns and the counted ones."""
        numeric, cells = table.is_kind("numeric"), table.cells
        if self.binarize_ is not None:
            return cells[:, :0], np.where(numeric & ~np.isnan(cells), cells > self.binarize_, cells)
        return select(cells, numeric), select(cells, ~numeric)


def _gaussians(by_class: Moments) -> tuple[np.ndarray, np.ndarray]:
    """Each class's mean and variance. A constant column says nothing: its variance is infinite."""
    overall = by_class.pooled()
    # A class without a value in a column borrows the distribution of all classes.
    mean = np.where(by_class.weight > 0, by_class.mean, overall.mean)
    variance = np.where(by_class.weight > 0, by_class.variance, overall.variance)
    variance += VARIANCE_FLOOR * overall.variance
    variance[:, overall.variance == 0] = np.inf
    return mean, variance


@kernel
def _add_level_terms(
    codes: np.ndarray, starts: np.ndarray, log_likelihood: np.ndarray, joint: np.ndarray
) -> None:
    for row in range(len(codes)):
        for column in range(codes.shape[1]):
            terms = log_likelihood[level_index(codes[row, column], starts, column)]
            for label in range(len(terms)):
                joint[row, label] += terms[label]


@kernel
def _add_gaussian_terms(
    numbers: np.ndarray,
    mean: np.ndarray,
    precision: np.ndarray,
    log_scale: np.ndarray,
    joint: np.ndarray,
) -> None:
    """log density = -log(2 pi variance) / 2 - (x - mean)^2 / (2 variance)"""
    for row in range(len(numbers)):
        for label in range(len(mean)):
            total = 0.0
            for column in range(numbers.shape[1]):
                gap = numbers[row, column] - mean[label, column]
                term = log_scale[label, column] - 0.5 * gap * gap * precision[label, column]
                total += 0.0 if np.isnan(gap) else term
            joint[row, label] += total
