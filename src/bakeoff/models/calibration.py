"""Calibration: from a model's scores to probabilities that can be taken at their word.

    P(k | x) = softmax over k of ( offset_k + sum over j of slope_j * curve_j(score_k) )

This is Platt scaling (Platt, 1999) for any number of classes, with three rising curves in place of
one straight line. No slope is negative, so a higher score never means a lower probability. The
parameters maximise the likelihood of training rows, scored while they were held out.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bakeoff.data.table import Target
from bakeoff.models.storable import storable

UNCHANGED = np.array([1.0, 0.0, 0.0])  # the slopes that leave probabilities as they are
LEAST_SLOPE = 1e-4  # above 0, so that the rows keep their order
STIFFNESS = 2.0  # of the penalty that pulls towards `UNCHANGED`; it matters on few rows only
FARTHEST_MARGIN = 30.0  # in units of a typical margin
MOST_STEPS = 30
SETTLED = 0.02  # a Newton step that would gain less log-likelihood is not taken
BLOCK = 1 << 16  # scores that are worked on at once


@storable
@dataclass(frozen=True, eq=False)
class Calibration:
    margin_unit: float | None  # None if the scores are probabilities
    slopes: np.ndarray  # (curves,)
    offsets: np.ndarray  # (classes,); -inf for a class that had no training row

    @classmethod
    def fit(cls, scores: np.ndarray, target: Target, are_margins: bool, seen: np.ndarray) -> Self:
        """`seen` lists the classes that the model can predict."""
        margin_unit = _typical_margin(scores) if are_margins else None
        curves = _curves(scores, margin_unit)[:, seen]
        is_true = target.labels == seen[:, None]
        doubt = 1 / (len(target) + 2)  # Platt's softened labels keep the answer finite
        wanted = (1 - doubt) * is_true + doubt / len(seen)
        weights = target.row_weights()
        parameters = _Likelihood(curves, wanted, weights * len(target) / (weights.sum() or 1)).fit()
        offsets = np.full(target.n_classes, -np.inf)
        offsets[seen] = parameters[len(curves) :]
        return cls(margin_unit, parameters[: len(curves)], offsets)

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        probabilities = np.empty(scores.shape)
        step = max(BLOCK // scores.shape[1], 1)
        for start in range(0, len(scores), step):
            curves = _curves(scores[start : start + step], self.margin_unit)
            logits = _logits(curves, self.slopes, self.offsets)
            probabilities[start : start + step] = _normalised(logits)[0].T
        return probabilities


def _curves(scores: np.ndarray, margin_unit: float | None) -> np.ndarray:
    """(curves, classes, rows). NumPy sums over a few long rows far faster than over many short."""
    if margin_unit is None:
        p = np.ascontiguousarray(scores.T)
        # Plain temperature; a curve that forgives the zeros of trees and votes; and one that
        # tames the vast exponents of naive Bayes.
        return np.array([np.log(p + 1e-7), np.log(p + 0.05), -np.sqrt(1 - np.log(p + 1e-300))])
    margins = np.ascontiguousarray(_from_the_boundary(scores).T) / margin_unit
    margins = margins.clip(-FARTHEST_MARGIN, FARTHEST_MARGIN)
    return np.array([margins, margins / (1 + abs(margins)), margins / (0.2 + abs(margins))])


def _from_the_boundary(margins: np.ndarray) -> np.ndarray:
    """Margins measured from halfway between a row's two best classes."""
    best_two = np.sort(margins, axis=1)[:, -2:]
    return margins - (best_two[:, :1] + best_two[:, -1:]) / 2


def _typical_margin(margins: np.ndarray) -> float:
    leads = _from_the_boundary(margins).max(axis=1)
    leads = leads[leads > 1e-30]  # a smaller lead only settles a tie
    return float(np.median(leads)) if len(leads) else 1.0


def _logits(curves: np.ndarray, slopes: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    return (slopes @ curves.reshape(len(slopes), -1)).reshape(curves.shape[1:]) + offsets[:, None]


def _normalised(logits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The softmax of each column, and the logarithm of what it was divided by."""
    largest = logits.max(axis=0)
    odds = np.exp(logits - largest)
    total = odds.sum(axis=0)
    return odds / total, largest + np.log(total)


class _Likelihood:
    """The penalised log loss of the parameters: the slopes, then the offsets. It is convex."""

    def __init__(self, curves: np.ndarray, wanted: np.ndarray, weights: np.ndarray) -> None:
        self.curves, self.weights, self.n_slopes = curves, weights, len(curves)
        self.neutral = np.append(UNCHANGED, np.zeros(len(wanted)))
        self.lowest = np.append(np.full(len(curves), LEAST_SLOPE), np.full(len(wanted), -np.inf))
        self.observed = self._totals(wanted * weights)

    def fit(self) -> np.ndarray:
        """Newton's method. A slope that presses against its bound sits a step out."""
        # From flat probabilities, where no curvature has vanished yet.
        parameters = np.maximum(0.2 * self.neutral, self.lowest)
        loss, shares = self._loss(parameters)
        for _ in range(MOST_STEPS):
            gradient, hessian = self._derivatives(parameters, shares)
            step = self._newton_step(parameters, gradient, hessian)
            if -gradient @ step / 2 < SETTLED:
                break
            parameters, loss, shares = self._line_search(parameters, step, loss)
        return parameters

    def _newton_step(
        self, parameters: np.ndarray, gradient: np.ndarray, hessian: np.ndarray
    ) -> np.ndarray:
        free = np.ones(len(parameters), bool)
        while True:
            step = np.zeros(len(parameters))
            step[free] = -np.linalg.solve(hessian[free][:, free], gradient[free])
            pressing = (parameters <= self.lowest) & (step < 0)
            if not pressing.any():
                return step
            free &= ~pressing

    def _line_search(
        self, parameters: np.ndarray, step: np.ndarray, loss: float
    ) -> tuple[np.ndarray, float, np.ndarray]:
        for halvings in range(MOST_STEPS):
            tried = np.maximum(parameters + step / 2**halvings, self.lowest)
            tried_loss, shares = self._loss(tried)
            if tried_loss < loss:
                break
        return tried, tried_loss, shares

    def _loss(self, parameters: np.ndarray) -> tuple[float, np.ndarray]:
        slopes, offsets = parameters[: self.n_slopes], parameters[self.n_slopes :]
        shares, log_totals = _normalised(_logits(self.curves, slopes, offsets))
        away = parameters - self.neutral
        penalty = STIFFNESS / 2 * away @ away
        return log_totals @ self.weights - self.observed @ parameters + penalty, shares

    def _derivatives(
        self, parameters: np.ndarray, shares: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Expected minus observed totals, and their covariance under the model."""
        expected = shares * self.weights
        totals = self._totals(expected)
        gradient = totals - self.observed + STIFFNESS * (parameters - self.neutral)

        n = self.n_slopes
        weighted = self.curves * expected
        row_means = np.concatenate(((self.curves * shares).sum(axis=1), shares))
        second_moments = np.diag(totals)
        second_moments[:n, :n] = weighted.reshape(n, -1) @ self.curves.reshape(n, -1).T
        second_moments[:n, n:] = weighted.sum(axis=2)
        second_moments[n:, :n] = second_moments[:n, n:].T
        covariance = second_moments - (row_means * self.weights) @ row_means.T
        return gradient, covariance + STIFFNESS * np.eye(len(parameters))

    def _totals(self, shares: np.ndarray) -> np.ndarray:
        """What each parameter multiplies, summed over rows and classes with these shares."""
        on_curves = self.curves.reshape(self.n_slopes, -1) @ shares.ravel()
        return np.append(on_curves, shares.sum(axis=1))
