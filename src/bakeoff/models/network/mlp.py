"""A feed-forward network with one softmax output for each class, trained on the cross-entropy."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from bakeoff.data.table import Table, Target
from bakeoff.errors import BakeoffError
from bakeoff.models.base import Classifier
from bakeoff.models.compiled.vectors import f32
from bakeoff.models.encoder import Encoder
from bakeoff.models.network.activations import ACTIVATIONS
from bakeoff.models.network.backpropagation import Rows, Workspace, forward_pass
from bakeoff.models.network.descent import Optimiser, run_epoch
from bakeoff.models.network.layers import glorot_network, unit_values
from bakeoff.models.settings import NOT_NEGATIVE, POSITIVE, one_of, setting, whole

PATIENCE = 10  # epochs without progress before training stops
STILL_FALLING = 0.01  # a loss that fell by more over the last five epochs has not converged
PREDICTED_AT_ONCE = 512  # rows


@dataclass(eq=False, kw_only=True)
class MLP(Classifier):
    """layers, units: the hidden layers and the size of each.
    alpha: the L2 penalty, alpha / 2 * |weights|^2 for each batch.
    tol: training stops once 10 epochs have each failed to lower the loss by this much; 0 never.
    """

    layers: int = setting(1, whole(0, 100))
    units: int = setting(64, whole(1, 10_000))
    activation: str = setting("relu", one_of(*ACTIVATIONS))
    optimizer: str = setting("adam", one_of("adam", "sgd"))
    learning_rate: float = setting(0.01, POSITIVE)
    batch_size: int = setting(64, whole(1))
    epochs: int = setting(100, whole(1))
    alpha: float = setting(1e-4, NOT_NEGATIVE)
    tol: float = setting(1e-3, NOT_NEGATIVE)

    swept: ClassVar[str] = "epochs"

    def learn(self, table: Table, target: Target, *tuned: Any, **named: Any) -> Self:
        super().learn(table, target, *tuned, **named)
        if self.best_params_.get("epochs", np.inf) < np.max(self.epochs):
            self.converged_ = True  # tuning chose to stop early
        return self

    def settings_at_an_edge(self) -> list[str]:
        stopped_early = (
            len(self.loss_curve_) < np.max(self.epochs) == self.best_params_.get("epochs")
        )
        return [s for s in super().settings_at_an_edge() if s != "epochs" or not stopped_early]

    def _fit(self, table: Table, target: Target) -> None:
        next(self._train(table, target, [self.epochs]))
        before, last = self.loss_curve_[-10:-5], self.loss_curve_[-5:]
        still_falling = not before or np.mean(before) - np.mean(last) > STILL_FALLING
        self.converged_ = len(self.loss_curve_) < self.epochs or not still_falling

    def _sweep(
        self, table: Table, target: Target, test: Table, values: list[Any]
    ) -> Iterator[np.ndarray]:
        """A long run passes through every shorter one."""
        return (self._scores(test) for _ in self._train(table, target, values))

    def _train(self, table: Table, target: Target, pauses: list[int]) -> Iterator[None]:
        """Yields after each of these numbers of epochs."""
        rng = np.random.default_rng(self.seed)
        self.encoder_ = Encoder.fit(table, ranks=False, weights=target.weights)
        rows = Rows(*self.encoder_.encode(table), target.labels, target.row_weights().astype(f32))
        sizes = [self.encoder_.width, *[self.units] * self.layers, target.n_classes]
        self.network_ = network = glorot_network(sizes, ACTIVATIONS.index(self.activation), rng)

        buffer = Rows(*(part[: self.batch_size].copy() for part in rows))
        gradient, mean, square = np.zeros((3, len(network.parameters)), f32)
        outputs = unit_values(network, len(buffer.y))
        work = Workspace(outputs, np.zeros_like(outputs), gradient)
        optimiser = Optimiser(
            self.optimizer == "adam", float(self.learning_rate), float(self.alpha), mean, square
        )

        self.loss_curve_: list[float] = []
        least_loss = np.inf
        n_stalled = 0
        for pause in pauses:
            while (epoch := len(self.loss_curve_)) < pause and n_stalled < PATIENCE:
                order = rng.permutation(len(table))
                loss = run_epoch(network, rows, order, buffer, epoch, optimiser, work)
                if not np.isfinite(network.parameters.sum()):
                    raise BakeoffError("The network's weights diverged; lower learning_rate.")
                n_stalled = n_stalled + 1 if self.tol and loss > least_loss - self.tol else 0
                least_loss = min(least_loss, loss)
                self.loss_curve_.append(loss)
            yield

    def _scores(self, table: Table) -> np.ndarray:
        numbers, slots = self.encoder_.encode(table)
        scores = np.empty((len(table), len(self.seen_)))
        outputs = unit_values(self.network_, PREDICTED_AT_ONCE)
        for start in range(0, len(table), PREDICTED_AT_ONCE):
            rows = slice(start, start + PREDICTED_AT_ONCE)
            forward_pass(self.network_, numbers[rows], slots[rows], outputs)
            scores[rows] = outputs[-1, : scores[rows].size].reshape(-1, len(self.seen_))
        return scores / scores.sum(axis=1, keepdims=True)

    def facts(self) -> dict[str, Any]:
        return {"weights": len(self.network_.parameters), "loss_curve": self.loss_curve_}
