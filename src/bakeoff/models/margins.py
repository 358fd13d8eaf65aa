"""Probabilities for models that give only margins.

A row's probabilities are softmax(sharpness * margins), with one sharpness for each predicted class.
It is fitted as in Platt scaling, on margins that training rows got while they were held out. Having
no intercept, it never makes another class the likeliest than the one predicted.
"""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from bakeoff.data.table import Table, Target
from bakeoff.models.base import Classifier
from bakeoff.models.tuning import Tuning

CALIBRATION = Tuning(max_rows=5000)


@dataclass(eq=False, kw_only=True)
class MarginClassifier(Classifier):
    gives_probabilities: ClassVar[bool] = False

    def learn(self, table: Table, target: Target, *tuned: Any, **named: Any) -> Self:
        self.sharpness_: np.ndarray | None = None
        self._training: tuple[Table, Target] | None = table, target
        return super().learn(table, target, *tuned, **named)

    def decision_function(self, X: Any) -> np.ndarray:
        """Margins; for two classes one column, positive for `classes_[1]`."""
        scores = self.scores(self._encoded(X))
        return scores[:, 1] if len(self.classes_) == 2 else scores

    def calibrate(self) -> np.ndarray:
        """Fit the sharpness when it is first needed, and let go of the training rows."""
        if self.sharpness_ is None:
            assert self._training is not None
            margins, y = self._held_out_margins(*self._training)
            predicted = margins.argmax(axis=1)
            overall = _sharpness(margins, y, 1.0)
            by_class = [predicted == label for label in range(len(self.seen_))]
            self.sharpness_ = np.array(
                [_sharpness(margins[rows], y[rows], overall) for rows in by_class]
            )
            self._training = None
        return self.sharpness_

    def _probabilities(self, table: Table) -> np.ndarray:
        margins = self._scores(table)
        return softmax(margins * self.calibrate()[margins.argmax(axis=1), None])

    def _held_out_margins(self, table: Table, target: Target) -> tuple[np.ndarray, np.ndarray]:
        margins, rows = [np.empty((0, len(self.classes_)))], [np.empty(0, int)]
        for train, test in CALIBRATION.splits(target, self.seed):
            model = self.with_settings(self.best_params_)
            model.learn(table.take(train), target.take(train))
            scores = model.scores(table.take(test))
            # A class that this fold lacked counts as the least likely of the others.
            margins.append(np.maximum(scores, scores[:, model.seen_].min(axis=1, keepdims=True)))
            rows.append(test)
        number_of = np.zeros(len(self.classes_), int)
        number_of[self.seen_] = np.arange(len(self.seen_))
        y = number_of[target.labels[np.concatenate(rows)]]
        return np.concatenate(margins)[:, self.seen_], y


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True), dtype=np.float64)
    return odds / odds.sum(axis=1, keepdims=True)


def _sharpness(margins: np.ndarray, y: np.ndarray, default: float) -> float:
    """Maximum likelihood by bisection: the log loss is convex in the sharpness."""
    if len(y) < 5 or np.ptp(margins, axis=1).max() < 1e-30:
        return default
    doubt = 2 / (len(y) + 2)  # Platt's softened labels keep the answer finite
    wanted = (1 - doubt) * margins[np.arange(len(y)), y].mean() + doubt * margins.mean()
    low, high = np.array([1e-3, 1e3]) / np.abs(margins).mean()
    for _ in range(16):
        middle = np.sqrt(low * high)
        expected = (softmax(middle * margins) * margins).sum() / len(y)
        low, high = (middle, high) if expected < wanted else (low, middle)
    return float(low)
