"""How a network's weights are stored, and how they start."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import inlined
from bakeoff.models.compiled.vectors import f32
from bakeoff.models.storable import storable


@storable
class Network(NamedTuple):
    """All layers' parameters in one vector: each layer's weights (inputs, units), then biases."""

    sizes: np.ndarray  # inputs, units of each hidden layer, classes
    starts: np.ndarray  # where each layer begins in `parameters`
    parameters: np.ndarray
    activation: int


def glorot_network(sizes: list[int], activation: int, rng: np.random.Generator) -> Network:
    """Weights uniform within ±sqrt(6 / (inputs + units)) (Glorot and Bengio, 2010)."""
    layers = [
        rng.uniform(-1, 1, (n_in + 1) * n_out) * np.sqrt(6 / (n_in + n_out))
        for n_in, n_out in pairwise(sizes)
    ]
    starts = np.cumsum([0, *map(len, layers)])
    return Network(np.array(sizes), starts, np.concatenate(layers, dtype=f32), activation)


def unit_values(network: Network, n_rows: int) -> np.ndarray:
    """Space for one value for each layer, row and unit."""
    return np.zeros((len(network.sizes) - 1, n_rows * network.sizes[1:].max()), f32)


@inlined
def as_matrix(flat: np.ndarray, start: int, rows: int, columns: int) -> np.ndarray:
    return flat[start : start + rows * columns].reshape((rows, columns))
