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
from bakeoff.models.calibration_fit import Problem, most_likely
from bakeoff.models.compiled.vectors import f32
from bakeoff.models.decisions import softmax
from bakeoff.models.storable import storable

UNCHANGED = np.array([1.0, 0.0, 0.0])  # the slopes that leave probabilities as they are
FARTHEST_MARGIN = 30.0  # in units of a typical margin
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
        curves = _curves(scores, margin_unit).take(seen, axis=1).astype(f32)
        doubt = 1 / (len(target) + 2)  # Platt's softened labels keep the answer finite
        wanted = f32(1 - doubt) * (target.labels == seen[:, None]) + f32(doubt / len(seen))
        weights = target.relative_weights().astype(f32)
        neutral = np.append(UNCHANGED, np.zeros(len(seen)))
        parameters = most_likely(Problem(curves, wanted, weights, neutral))
        offsets = np.full(target.n_classes, -np.inf)
        offsets[seen] = parameters[len(curves) :]
        return cls(margin_unit, parameters[: len(curves)], offsets)

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        probabilities = np.empty(scores.shape)
        step = max(BLOCK // scores.shape[1], 1)
        for start in range(0, len(scores), step):
            curves = _curves(scores[start : start + step], self.margin_unit)
            logits = np.einsum("j,jkr->kr", self.slopes, curves) + self.offsets[:, None]
            probabilities[start : start + step] = softmax(logits.T)
        return probabilities


def _curves(scores: np.ndarray, margin_unit: float | None) -> np.ndarray:
    """(curves, classes, rows). NumPy sums over a few long rows far faster than over many short."""
    if margin_unit is None:
        p = np.ascontiguousarray(scores.T)
        # Plain temperature; a curve that forgives the zeros of trees and votes; and one that
        # tames the vast exponents of naive Bayes.
        return np.array([np.log(p + 1e-7), np.log(p + 0.05), -np.sqrt(1 - np.log(p + 1e-300))])
    margins = _from_the_boundary(scores) / margin_unit
    margins = margins.clip(-FARTHEST_MARGIN, FARTHEST_MARGIN)
    return np.array([margins, margins / (1 + abs(margins)), margins / (0.2 + abs(margins))])


def _from_the_boundary(margins: np.ndarray) -> np.ndarray:
    """(classes, rows): margins measured from halfway between a row's two best classes."""
    by_class = np.ascontiguousarray(margins.T)
    best, second = by_class[0], by_class.min(axis=0)
    for own in by_class[1:]:
        best, second = np.maximum(best, own), np.maximum(second, np.minimum(best, own))
    return by_class - (best + second) / 2


def _typical_margin(margins: np.ndarray) -> float:
    leads = _from_the_boundary(margins).max(axis=0)
    leads = leads[leads > 1e-30]  # a smaller lead only settles a tie
    return float(np.sort(leads)[len(leads) // 2]) if len(leads) else 1.0
