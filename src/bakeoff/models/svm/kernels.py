"""The SVM's kernel functions: linear a.b, RBF exp(-gamma |a - b|^2), (gamma a.b + coef0)^degree."""

from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import vector_kernel
from bakeoff.models.compiled.vectors import exp, f32
from bakeoff.models.distances import PRODUCT, SQUARED, Points, measure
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

    def diagonal(self, points: Points) -> np.ndarray:
        if self.kind == RBF:
            return np.ones(len(points), f32)
        values = points.norms.copy()
        _apply(self, values)
        return values

    def by_product(self, points: Points) -> bool:
        return points.suit_matrix_product and (self.standardised or self.kind != RBF)

    def matrix(self, queries: Points, points: Points) -> np.ndarray:
        """(queries, points) float32."""
        if self.by_product(points):
            values = queries.one_hot @ points.one_hot.T
            _from_products(self, queries.norms, points.norms, values)
        else:
            values = np.empty((len(queries), len(points)), f32)
            _all_rows(self, queries.packed, points.by_column, points.encoder.n_numbers, values)
        return values


@vector_kernel
def kernel_row(
    kernel: KernelFunction,
    query: np.ndarray,
    by_column: np.ndarray,
    n_numbers: int,
    out: np.ndarray,
) -> None:
    how = SQUARED if kernel.kind == RBF else PRODUCT
    for start in range(0, len(out), 2048):  # a stretch that stays in the fastest cache
        measure(how, query, by_column, n_numbers, start, out[start : start + 2048])
        _apply(kernel, out[start : start + 2048])


@vector_kernel
def _apply(kernel: KernelFunction, values: np.ndarray) -> None:
    """From squared distances (RBF) or dot products to kernel values."""
    gamma = f32(kernel.gamma)
    if kernel.kind == RBF:
        for i in range(len(values)):
            values[i] = exp(-gamma * values[i])
    elif kernel.kind == POLY:
        for i in range(len(values)):
            base, power = gamma * values[i] + f32(kernel.coef0), f32(1)
            for _ in range(kernel.degree):
                power *= base
            values[i] = power


@vector_kernel
def _all_rows(
    kernel: KernelFunction,
    queries: np.ndarray,
    by_column: np.ndarray,
    n_numbers: int,
    out: np.ndarray,
) -> None:
    for row in range(len(queries)):
        kernel_row(kernel, queries[row], by_column, n_numbers, out[row])


@vector_kernel
def _from_products(
    kernel: KernelFunction, query_norms: np.ndarray, norms: np.ndarray, values: np.ndarray
) -> None:
    for row in range(len(values)):
        products, own = values[row], query_norms[row]
        for i in range(len(norms) if kernel.kind == RBF else 0):
            squared = own + norms[i] - f32(2) * products[i]
            products[i] = squared if squared > 0 else f32(0)
        _apply(kernel, products)
