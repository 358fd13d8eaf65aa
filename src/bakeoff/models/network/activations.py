"""What a unit does with its weighted sum z, and the loss at the end.

Each derivative is written in terms of the unit's output a, which the forward pass has kept.
"""

import numpy as np

from bakeoff.models.compiled.jit import vector_kernel
from bakeoff.models.compiled.vectors import exp, f32

ACTIVATIONS = ("relu", "sigmoid", "tanh")
RELU, SIGMOID, TANH = range(3)


@vector_kernel
def relu(z: float) -> float:
    """max(z, 0) (Nair and Hinton, 2010)."""
    return f32(0.5) * (z + abs(z))


@vector_kernel
def relu_derivative(a: float) -> float:
    return f32(a > 0)


@vector_kernel
def sigmoid(z: float) -> float:
    """1 / (1 + e^-z)."""
    return f32(1) / (f32(1) + exp(min(-z, f32(60))))


@vector_kernel
def sigmoid_derivative(a: float) -> float:
    return a * (f32(1) - a)


@vector_kernel
def tanh(z: float) -> float:
    """2 sigmoid(2 z) - 1."""
    return f32(2) * sigmoid(f32(2) * z) - f32(1)


@vector_kernel
def tanh_derivative(a: float) -> float:
    return f32(1) - a * a


@vector_kernel
def activate(activation: int, z: np.ndarray) -> None:
    """z = f(z)."""
    if activation == RELU:
        for i in range(len(z)):
            z[i] = relu(z[i])
    elif activation == SIGMOID:
        for i in range(len(z)):
            z[i] = sigmoid(z[i])
    else:
        for i in range(len(z)):
            z[i] = tanh(z[i])


@vector_kernel
def times_derivative(activation: int, a: np.ndarray, error: np.ndarray) -> None:
    """error = error * f'."""
    if activation == RELU:
        for i in range(len(a)):
            error[i] *= relu_derivative(a[i])
    elif activation == SIGMOID:
        for i in range(len(a)):
            error[i] *= sigmoid_derivative(a[i])
    else:
        for i in range(len(a)):
            error[i] *= tanh_derivative(a[i])


@vector_kernel
def softmax(z: np.ndarray) -> None:
    """In each row, z_c becomes e^z_c / sum(e^z) (Bridle, 1990)."""
    for row in range(len(z)):
        largest = z[row, 0]
        for label in range(z.shape[1]):
            largest = z[row, label] if z[row, label] > largest else largest
        for label in range(z.shape[1]):
            z[row, label] -= largest  # changes nothing, but e^z cannot overflow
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
def cross_entropy(p: np.ndarray, y: np.ndarray, weights: np.ndarray) -> float:
    """-sum(weight * log p_true) over the rows."""
    loss = 0.0
    for row in range(len(y)):
        loss -= weights[row] * np.log(p[row, y[row]])
    return loss


@vector_kernel
def cross_entropy_derivative(p: np.ndarray, y: np.ndarray, weights: np.ndarray) -> None:
    """With respect to the softmax's inputs: p becomes weight * (p - one-hot class)."""
    for row in range(len(y)):
        p[row, y[row]] -= f32(1)
        if weights[row] != 1:
            for label in range(p.shape[1]):
                p[row, label] *= weights[row]
