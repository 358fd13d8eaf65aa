"""Back-propagation (Rumelhart, Hinton and Williams, 1986), on a batch of rows at a time."""

from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import vector_kernel
from bakeoff.models.compiled.vectors import multiply
from bakeoff.models.encoder import NO_SLOT
from bakeoff.models.network.activations import (
    activate,
    cross_entropy,
    cross_entropy_derivative,
    softmax,
    times_derivative,
)
from bakeoff.models.network.layers import Network, as_matrix


class Rows(NamedTuple):
    numbers: np.ndarray
    slots: np.ndarray
    y: np.ndarray
    weights: np.ndarray


class Workspace(NamedTuple):
    outputs: np.ndarray  # of each layer's units
    errors: np.ndarray  # the loss's derivatives with respect to their weighted sums
    gradient: np.ndarray  # laid out like the parameters


@vector_kernel
def forward_pass(
    network: Network, numbers: np.ndarray, slots: np.ndarray, outputs: np.ndarray
) -> None:
    """Layer by layer, a = f(a_before W + b). The last layer's f is the softmax."""
    sizes, starts, parameters, activation = network
    a = numbers
    for layer in range(len(sizes) - 1):
        weights = as_matrix(parameters, starts[layer], sizes[layer] + 1, sizes[layer + 1])
        z = as_matrix(outputs[layer], 0, len(a), sizes[layer + 1])
        multiply(a, weights[: a.shape[1]], z)
        for row in range(len(a)):
            _add(weights[-1], z[row])
            if layer == 0:
                for slot in slots[row]:
                    if slot != NO_SLOT:  # a one-hot input picks one row of the weights
                        _add(weights[a.shape[1] + slot], z[row])
        if layer < len(sizes) - 2:
            activate(activation, z.reshape(z.size))
        a = z
    softmax(a)


@vector_kernel
def backward_pass(network: Network, batch: Rows, work: Workspace) -> float:
    """From the last layer back, gradient = a_before^T error, and error_before = error W^T * f'.

    Follows `forward_pass`, and returns the batch's summed loss.
    """
    sizes, starts, parameters, activation = network
    n_rows = len(batch.y)
    last = len(sizes) - 2
    error = as_matrix(work.outputs[last], 0, n_rows, sizes[-1])
    loss = cross_entropy(error, batch.y, batch.weights)
    cross_entropy_derivative(error, batch.y, batch.weights)
    for index in range(len(work.gradient)):
        work.gradient[index] = 0
    for layer in range(last, -1, -1):
        n_in, n_out = sizes[layer], sizes[layer + 1]
        a = as_matrix(work.outputs[layer - 1], 0, n_rows, n_in) if layer else batch.numbers
        gradient = as_matrix(work.gradient, starts[layer], n_in + 1, n_out)
        multiply(a.T, error, gradient[: a.shape[1]])
        for row in range(n_rows):
            _add(error[row], gradient[-1])
            if layer == 0:
                for slot in batch.slots[row]:
                    _add(error[row], gradient[a.shape[1] + slot])
        if layer > 0:
            before = as_matrix(work.errors[layer], 0, n_rows, n_in)
            multiply(error, as_matrix(parameters, starts[layer], n_in, n_out).T, before)
            times_derivative(activation, a.reshape(a.size), before.reshape(a.size))
            error = before
    return loss


@vector_kernel
def _add(values: np.ndarray, total: np.ndarray) -> None:
    for index in range(len(values)):
        total[index] += values[index]
