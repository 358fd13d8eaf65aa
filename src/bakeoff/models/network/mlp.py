"""A feed-forward network, trained by back-propagation.

Each layer computes a = f(a_before W + b), and the last one a softmax with one output per class. The
loss is the cross-entropy, so the error at the output is (probabilities - one-hot class). Going
back, a layer's gradient is a_before^T error, and the layer before it gets (error W^T) * f'.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from bakeoff.data.table import Table, Target
from bakeoff.errors import BakeoffError
from bakeoff.models.base import Classifier
from bakeoff.models.compiled.jit import inlined, vector_kernel
from bakeoff.models.compiled.vectors import exp, f32, multiply
from bakeoff.models.encoder import NO_SLOT, Encoder
from bakeoff.models.settings import NOT_NEGATIVE, POSITIVE, one_of, setting, whole
from bakeoff.models.storable import storable

ACTIVATIONS = ("relu", "sigmoid", "tanh")
RELU, SIGMOID, TANH = range(3)
PATIENCE = 10  # epochs without progress before training stops


@storable
class Network(NamedTuple):
    """All layers' parameters in one vector: each layer's weights (inputs, units), then biases."""

    sizes: np.ndarray  # inputs, units of each hidden layer, classes
    starts: np.ndarray  # where each layer begins in `parameters`
    parameters: np.ndarray
    activation: int


class Rows(NamedTuple):
    numbers: np.ndarray
    slots: np.ndarray
    y: np.ndarray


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
        y, n_classes = target.labels, target.n_classes
        for _ in self._train(table, y, n_classes, [self.epochs]):
            before, last = self.loss_curve_[-10:-5], self.loss_curve_[-5:]
            still_falling = not before or np.mean(before) - np.mean(last) > 0.01
            self.converged_ = len(self.loss_curve_) < self.epochs or not still_falling

    def _sweep(
        self, table: Table, target: Target, test: Table, values: list[Any]
    ) -> Iterator[np.ndarray]:
        """A long run passes through every shorter one."""
        y, n_classes = target.labels, target.n_classes
        return (self._scores(test) for _ in self._train(table, y, n_classes, values))

    def _train(
        self, table: Table, y: np.ndarray, n_classes: int, pauses: list[int]
    ) -> Iterator[None]:
        rng = np.random.default_rng(self.seed)
        self.encoder_ = Encoder.fit(table, ranks=False)
        numbers, slots = self.encoder_.encode(table)
        sizes = [self.encoder_.width, *[self.units] * self.layers, n_classes]
        self.network_ = network = _initial_network(sizes, self.activation, rng)
        size = min(self.batch_size, len(y))
        batch = Rows(numbers[:size].copy(), slots[:size].copy(), y[:size].copy())
        outputs, errors = _buffers(network, size, copies=2)
        state = np.zeros((3, len(network.parameters)), f32)  # the gradient, and Adam's moments
        rule = self.optimizer == "adam", float(self.learning_rate), float(self.alpha)

        self.loss_curve_: list[float] = []
        best, stalled = np.inf, 0
        for pause in pauses:
            while len(self.loss_curve_) < pause and stalled < PATIENCE:
                order, epoch = rng.permutation(len(y)), len(self.loss_curve_)
                rows = Rows(numbers, slots, y), order, batch
                loss = _epoch(network, *rows, epoch, *rule, outputs, errors, state)
                if not np.isfinite(network.parameters.sum()):
                    raise BakeoffError("The network's weights diverged; lower learning_rate.")
                stalled = stalled + 1 if self.tol and loss > best - self.tol else 0
                best = min(best, loss)
                self.loss_curve_.append(loss)
            yield

    def _scores(self, table: Table) -> np.ndarray:
        numbers, slots = self.encoder_.encode(table)
        scores = np.empty((len(table), len(self.seen_)))
        (outputs,) = _buffers(self.network_, 512, copies=1)
        for start in range(0, len(table), 512):
            rows = slice(start, start + 512)
            _forward(self.network_, numbers[rows], slots[rows], outputs)
            scores[rows] = outputs[-1, : scores[rows].size].reshape(-1, len(self.seen_))
        return scores / scores.sum(axis=1, keepdims=True)

    def facts(self) -> dict[str, Any]:
        return {"weights": len(self.network_.parameters), "loss_curve": self.loss_curve_}


def _initial_network(sizes: list[int], activation: str, rng: np.random.Generator) -> Network:
    """Glorot's uniform weights."""
    layers = [
        rng.uniform(-1, 1, (n_in + 1) * n_out) * np.sqrt(6 / (n_in + n_out))
        for n_in, n_out in pairwise(sizes)
    ]
    starts = np.cumsum([0, *map(len, layers)])
    parameters = np.concatenate(layers, dtype=f32)
    return Network(np.array(sizes), starts, parameters, ACTIVATIONS.index(activation))


def _buffers(network: Network, batch_size: int, copies: int) -> np.ndarray:
    """Room for one value per layer, row and unit."""
    return np.zeros((copies, len(network.sizes) - 1, batch_size * network.sizes[1:].max()), f32)


@inlined
def _matrix(flat: np.ndarray, start: int, rows: int, columns: int) -> np.ndarray:
    return flat[start : start + rows * columns].reshape((rows, columns))


@vector_kernel
def _add(values: np.ndarray, total: np.ndarray) -> None:
    for index in range(len(values)):
        total[index] += values[index]


@vector_kernel
def _activate(activation: int, z: np.ndarray) -> None:
    if activation == RELU:
        for i in range(len(z)):
            z[i] = f32(0.5) * (z[i] + abs(z[i]))
    else:  # tanh z = 2 sigmoid(2 z) - 1
        gain = f32(2 if activation == TANH else 1)
        for i in range(len(z)):
            z[i] = gain / (f32(1) + exp(min(-gain * z[i], f32(60)))) + f32(1) - gain


@vector_kernel
def _times_slope(activation: int, a: np.ndarray, error: np.ndarray) -> None:
    """error *= f', written in terms of the unit's output a."""
    for i in range(len(a)):
        if activation == RELU:
            slope = f32(a[i] > 0)
        else:
            slope = (f32(1) - a[i]) * (a[i] + f32(activation == TANH))
        error[i] *= slope


@vector_kernel
def _softmax(z: np.ndarray) -> None:
    for row in range(len(z)):
        largest = z[row, 0]
        for label in range(z.shape[1]):
            largest = z[row, label] if z[row, label] > largest else largest
        for label in range(z.shape[1]):
            z[row, label] -= largest
    flat = z.reshape(z.size)
    for i in range(len(flat)):
        flat[i] = exp(flat[i])
    for row in range(len(z)):
        total = f32(0)
        for label in range(z.shape[1]):
            total += z[row, label]
        for label in range(z.shape[1]):
            z[row, label] /= total


@vector_kernel
def _forward(network: Network, numbers: np.ndarray, slots: np.ndarray, outputs: np.ndarray) -> None:
    """Fills in every layer's outputs. The last layer's are the probabilities."""
    sizes, starts, parameters, activation = network
    a, n_rows = numbers, len(numbers)
    for layer in range(len(sizes) - 1):
        weights = _matrix(parameters, starts[layer], sizes[layer] + 1, sizes[layer + 1])
        z = _matrix(outputs[layer], 0, n_rows, sizes[layer + 1])
        multiply(a, weights[: a.shape[1]], z)
        for row in range(n_rows):
            _add(weights[-1], z[row])
            for slot in slots[row, : slots.shape[1] if layer == 0 else 0]:
                if slot != NO_SLOT:  # a one-hot input picks one row of the weights
                    _add(weights[a.shape[1] + slot], z[row])
        if layer < len(sizes) - 2:
            _activate(activation, z.reshape(z.size))
        a = z
    _softmax(a)


@vector_kernel
def _backward(
    network: Network,
    numbers: np.ndarray,
    slots: np.ndarray,
    y: np.ndarray,
    outputs: np.ndarray,
    errors: np.ndarray,
    gradient: np.ndarray,
) -> float:
    """After `_forward`: returns the batch's summed loss, and fills in its gradient."""
    sizes, starts, parameters, activation = network
    n_rows, last, loss = len(y), len(sizes) - 2, 0.0
    error = _matrix(outputs[last], 0, n_rows, sizes[-1])
    for row in range(n_rows):
        loss -= np.log(error[row, y[row]])
        error[row, y[row]] -= f32(1)
    for index in range(len(gradient)):
        gradient[index] = 0
    for layer in range(last, -1, -1):
        n_in, n_out = sizes[layer], sizes[layer + 1]
        a = _matrix(outputs[layer - 1], 0, n_rows, n_in) if layer else numbers
        slopes = _matrix(gradient, starts[layer], n_in + 1, n_out)
        multiply(a.T, error, slopes[: a.shape[1]])
        for row in range(n_rows):
            _add(error[row], slopes[-1])
            for slot in slots[row, : slots.shape[1] if layer == 0 else 0]:
                _add(error[row], slopes[a.shape[1] + slot])
        if layer:
            earlier = _matrix(errors[layer], 0, n_rows, n_in)
            multiply(error, _matrix(parameters, starts[layer], n_in, n_out).T, earlier)
            _times_slope(activation, a.reshape(a.size), earlier.reshape(a.size))
            error = earlier
    return loss


@vector_kernel
def _descend(
    parameters: np.ndarray, state: np.ndarray, n_rows: int, step: int, adam: bool, rate: float
) -> None:
    gradient, mean, square, per_row = state[0], state[1], state[2], f32(1 / n_rows)
    if not adam:
        for i in range(len(parameters)):
            parameters[i] -= f32(rate) * per_row * gradient[i]
        return
    unbiased_rate = f32(rate * np.sqrt(1 - 0.999 ** float(step)) / (1 - 0.9 ** float(step)))
    for i in range(len(parameters)):
        g = gradient[i] * per_row + f32(1e-15)  # keeps idle moments from going subnormal
        mean[i] = f32(0.9) * mean[i] + f32(0.1) * g
        square[i] = f32(0.999) * square[i] + f32(0.001) * g * g
        parameters[i] -= unbiased_rate * mean[i] / (np.sqrt(square[i]) + f32(1e-8))


@vector_kernel
def _epoch(
    network: Network,
    rows: Rows,
    order: np.ndarray,
    batch: Rows,
    epoch: int,
    adam: bool,
    rate: float,
    alpha: float,
    outputs: np.ndarray,
    errors: np.ndarray,
    state: np.ndarray,
) -> float:
    """One pass over the rows, in this order. Returns the mean cross-entropy."""
    sizes, starts, parameters, _ = network
    n_batches, loss = (len(order) - 1) // len(batch.y) + 1, 0.0
    for number in range(n_batches):
        size = min(len(batch.y), len(order) - number * len(batch.y))
        numbers, slots, y = batch.numbers[:size], batch.slots[:size], batch.y[:size]
        for place in range(size):
            row = np.uint32(order[number * len(batch.y) + place])
            y[place] = rows.y[row]
            for column in range(numbers.shape[1]):
                numbers[place, column] = rows.numbers[row, column]
            for column in range(slots.shape[1]):
                slots[place, column] = rows.slots[row, column]
        _forward(network, numbers, slots, outputs)
        loss += _backward(network, numbers, slots, y, outputs, errors, state[0])
        for layer in range(len(sizes) - 1):  # the penalty spares the biases
            weights = parameters[starts[layer] : starts[layer + 1] - sizes[layer + 1]]
            slopes = state[0, starts[layer] :]
            for i in range(len(weights)):
                slopes[i] += f32(alpha) * weights[i]
        _descend(parameters, state, size, epoch * n_batches + number + 1, adam, rate)
    return loss / len(order)
