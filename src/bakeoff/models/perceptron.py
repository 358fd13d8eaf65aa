"""The perceptron (Rosenblatt, 1958): on a mistake, move the weights towards the row.

Where no hyperplane separates the classes the weights never settle. Their mean over all steps does
(Freund and Schapire, 1999).
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from bakeoff.data.table import Table, Target
from bakeoff.models.compiled.jit import vector_kernel
from bakeoff.models.compiled.vectors import f32
from bakeoff.models.encoder import NO_SLOT, Encoder
from bakeoff.models.margins import MarginClassifier
from bakeoff.models.settings import FLAG, POSITIVE, setting, whole


class Examples(NamedTuple):
    numbers: np.ndarray
    slots: np.ndarray
    y: np.ndarray
    step_sizes: np.ndarray  # the rows' weights


class Hyperplanes(NamedTuple):
    """(classes, coordinates and bias). Of two classes, the second is minus the first."""

    weights: np.ndarray
    timed_changes: np.ndarray  # the sum of each change times the step at which it came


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
        self.encoder_ = Encoder.fit(
            table, ranks=not self.scale, scale=self.scale, centre=self.scale, weights=target.weights
        )
        rows = Examples(*self.encoder_.encode(table), target.labels, f32(target.row_weights()))
        if self.shuffle:  # once: every pass then reads memory in order
            order = np.random.default_rng(self.seed).permutation(len(table))
            rows = Examples(*(part.take(order, axis=0) for part in rows))
        shape = (1 if target.n_classes == 2 else target.n_classes, self.encoder_.width + 1)
        planes = Hyperplanes(np.zeros(shape, f32), np.zeros(shape))
        if target.n_classes > 1:
            run_epoch = two_class_epoch if target.n_classes == 2 else multiclass_epoch
            for epoch in range(self.epochs):
                if run_epoch(rows, planes, epoch * len(table)) == 0:
                    break  # the weights would stay as they are for all the steps to come
        weights = mean_weights(planes, self.epochs * len(table)) if self.average else planes.weights
        self.weights_ = f32(self.learning_rate) * weights.astype(f32)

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
def two_class_epoch(rows: Examples, planes: Hyperplanes, first_step: int) -> int:
    """A row with y (w.x + b) <= 0 is a mistake. Returns their number."""
    mistakes = 0
    for row in range(len(rows.y)):
        sign = f32(1 - 2 * rows.y[row])
        if sign * margin(rows.numbers[row], rows.slots[row], planes.weights[0]) <= 0:
            update(rows, row, sign, planes, np.int64(0), first_step + row)
            mistakes += 1
    return mistakes


@vector_kernel
def multiclass_epoch(rows: Examples, planes: Hyperplanes, first_step: int) -> int:
    """The true class gains a mistaken row, and its strongest rival loses it (Collins, 2002)."""
    mistakes = 0
    for row in range(len(rows.y)):
        own, own_margin = np.int64(rows.y[row]), f32(0)
        rival, rival_margin = -1, f32(0)
        for label in range(len(planes.weights)):
            value = margin(rows.numbers[row], rows.slots[row], planes.weights[label])
            if label == own:
                own_margin = value
            elif rival < 0 or value > rival_margin:
                rival, rival_margin = label, value
        if own_margin <= rival_margin:
            update(rows, row, f32(1), planes, own, first_step + row)
            update(rows, row, f32(-1), planes, rival, first_step + row)
            mistakes += 1
    return mistakes


@vector_kernel
def update(
    rows: Examples, row: int, sign: float, planes: Hyperplanes, label: int, step: int
) -> None:
    """w += y x and b += y, times the row's weight."""
    amount = sign * rows.step_sizes[row]
    _add_row(rows.numbers[row], rows.slots[row], amount, planes.weights[label])
    _add_row(rows.numbers[row], rows.slots[row], amount * float(step), planes.timed_changes[label])


def mean_weights(planes: Hyperplanes, n_steps: int) -> np.ndarray:
    """Over all steps: a change at step t was absent from t of them (Daumé, 2006)."""
    return planes.weights - planes.timed_changes / n_steps


@vector_kernel
def margin(numbers: np.ndarray, slots: np.ndarray, weights: np.ndarray) -> float:
    """w.x + b."""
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
def _all_margins(
    numbers: np.ndarray, slots: np.ndarray, weights: np.ndarray, out: np.ndarray
) -> None:
    for row in range(len(out)):
        for label in range(len(weights)):
            out[row, label] = margin(numbers[row], slots[row], weights[label])
