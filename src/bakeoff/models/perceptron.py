"""The perceptron: on a mistake, move the weights towards the row.

With two classes, a row with y (w.x + b) <= 0 gives w += rate y x and b += rate y. With more, each
class has its weights: the true class gains the row, and its strongest rival loses it. Averaging the
weights over all steps makes the answer steady when no hyperplane separates the classes.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bakeoff.data.table import Table, Target
from bakeoff.models.compiled.jit import vector_kernel
from bakeoff.models.encoder import NO_SLOT, Encoder
from bakeoff.models.margins import MarginClassifier
from bakeoff.models.settings import FLAG, POSITIVE, setting, whole


@dataclass(eq=False, kw_only=True)
class Perceptron(MarginClassifier):
    """epochs: the most passes over the rows.
    average: predict with the mean of the weights over all steps, not the last ones.
    shuffle: visit the rows in a random order, not as given.
    scale: false keeps raw values, and ranks for ordered columns.
    """

    epochs: int = setting(20, whole(1))
    learning_rate: float = setting(1.0, POSITIVE)
    average: bool = setting(True, FLAG)
    shuffle: bool = setting(True, FLAG)
    scale: bool = setting(True, FLAG)

    def _fit(self, table: Table, target: Target) -> None:
        y, n_classes = target.labels, target.n_classes
        self.encoder_ = Encoder.fit(
            table, ranks=not self.scale, scale=self.scale, centre=self.scale
        )
        numbers, slots = self.encoder_.encode(table)
        if self.shuffle:  # once: every pass then reads memory in order
            order = np.random.default_rng(self.seed).permutation(len(y))
            numbers, slots, y = numbers.take(order, axis=0), slots.take(order, axis=0), y[order]
        # (classes, coordinates and bias); of two classes, the second is minus the first.
        shape = (1 if n_classes == 2 else n_classes, self.encoder_.width + 1)
        weights, timed_changes = np.zeros(shape, np.float32), np.zeros(shape)
        epochs = int(self.epochs) if n_classes > 1 else 0
        _train(numbers, slots, y, epochs, weights, timed_changes)
        # The mean of all steps' weights, from each change and the step at which it came.
        mean = weights - timed_changes / (self.epochs * len(y)) if self.average else weights
        self.weights_ = np.float32(self.learning_rate) * mean.astype(np.float32)

    def _scores(self, table: Table) -> np.ndarray:
        margins = np.empty((len(table), len(self.weights_)))
        _all_margins(*self.encoder_.encode(table), self.weights_, margins)
        return margins * [1, -1] if len(self.seen_) == 2 else margins

    @property
    def coef_(self) -> np.ndarray:
        """Weights of the encoded coordinates; for two classes one row, for `classes_[1]`."""
        return self._in_class_order()[:, :-1]

    @property
    def intercept_(self) -> np.ndarray:
        return self._in_class_order()[:, -1]

    def _in_class_order(self) -> np.ndarray:
        if len(self.seen_) == 2:
            return self.weights_ if self.seen_[0] > self.seen_[1] else -self.weights_
        return self.weights_[self.seen_.argsort()]

    def facts(self) -> dict[str, Any]:
        return {"weights": self.weights_.size}


@vector_kernel
def _margin(numbers: np.ndarray, slots: np.ndarray, weights: np.ndarray) -> float:
    total = weights[-1]
    for column in range(len(numbers)):
        total += weights[column] * numbers[column]
    for slot in slots:
        if slot != NO_SLOT:
            total += weights[np.uint32(len(numbers) + slot)]
    return total


@vector_kernel
def _add_row(numbers: np.ndarray, slots: np.ndarray, amount: float, weights: np.ndarray) -> None:
    weights[-1] += amount
    for column in range(len(numbers)):
        weights[column] += amount * numbers[column]
    for slot in slots:
        weights[np.uint32(len(numbers) + slot)] += amount  # training rows always have a slot


@vector_kernel
def _train(
    numbers: np.ndarray,
    slots: np.ndarray,
    y: np.ndarray,
    epochs: int,
    weights: np.ndarray,
    timed_changes: np.ndarray,
) -> None:
    for epoch in range(epochs):
        mistakes = 0
        for row in range(len(y)):
            x, hot, step = numbers[row], slots[row], np.float64(epoch * len(y) + row)
            if len(weights) == 1:
                own, rival, sign = 0, -1, np.float32(1 - 2 * y[row])
                is_wrong = sign * _margin(x, hot, weights[0]) <= 0
            else:
                own, rival, sign = y[row], -1, np.float32(1)
                own_margin = rival_margin = np.float32(0)
                for label in range(len(weights)):
                    margin = _margin(x, hot, weights[label])
                    if label == own:
                        own_margin = margin
                    elif rival < 0 or margin > rival_margin:
                        rival, rival_margin = label, margin
                is_wrong = own_margin <= rival_margin
            if is_wrong:
                mistakes += 1
                _add_row(x, hot, sign, weights[own])
                _add_row(x, hot, sign * step, timed_changes[own])
                if rival >= 0:
                    _add_row(x, hot, -sign, weights[rival])
                    _add_row(x, hot, -sign * step, timed_changes[rival])
        if mistakes == 0:  # the weights would stay as they are for all the steps to come
            break


@vector_kernel
def _all_margins(
    numbers: np.ndarray, slots: np.ndarray, weights: np.ndarray, out: np.ndarray
) -> None:
    for row in range(len(out)):
        for label in range(len(weights)):
            out[row, label] = _margin(numbers[row], slots[row], weights[label])
