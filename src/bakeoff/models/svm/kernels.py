"""The SVM's kernel functions: dot products in a space that is never built."""

from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import vector_kernel
from bakeoff.models.compiled.vectors import exp, f32
from bakeoff.models.storable import storable

KERNELS = ("linear", "rbf", "poly")
LINEAR, RBF, POLY = range(3)


@storable
class KernelFunction(NamedTuple):
    kind: int
    gamma: float
    coef0: float
    degree: int
    standardised: bool  # only then is |a|^2 + |b|^2 - 2 a.b exact enough in float32


@vector_kernel
def rbf_kernel(squared_distance: float, gamma: float) -> float:
    """exp(-gamma |a - b|^2) (Boser, Guyon and Vapnik, 1992)."""
    return exp(-gamma * squared_distance)


@vector_kernel
def polynomial_kernel(product: float, gamma: float, coef0: float, degree: int) -> float:
    """(gamma a.b + coef0)^degree (Boser, Guyon and Vapnik, 1992)."""
    power = f32(1)
    for _ in range(degree):
        power *= gamma * product + coef0
    return power


@vector_kernel
def apply_kernel(kernel: KernelFunction, values: np.ndarray) -> None:
    """From squared distances (RBF) or dot products to kernel values. The linear kernel is a.b."""
    gamma = f32(kernel.gamma)
    if kernel.kind == RBF:
        for i in range(len(values)):
            values[i] = rbf_kernel(values[i], gamma)
    elif kernel.kind == POLY:
        for i in range(len(values)):
            values[i] = polynomial_kernel(values[i], gamma, f32(kernel.coef0), kernel.degree)
