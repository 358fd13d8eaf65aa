"""Kernel values in bulk: a row of the Gram matrix, a block of it, or its diagonal."""

import numpy as np

from bakeoff.models.compiled.jit import vector_kernel
from bakeoff.models.compiled.vectors import f32
from bakeoff.models.distances import PRODUCT, SQUARED, Points, measure
from bakeoff.models.svm.kernels import RBF, KernelFunction, apply_kernel

STRETCH = 2048  # values that stay in the fastest cache


def kernel_diagonal(kernel: KernelFunction, points: Points) -> np.ndarray:
    if kernel.kind == RBF:
        return np.ones(len(points), f32)
    values = points.norms.copy()
    apply_kernel(kernel, values)
    return values


def suits_product(kernel: KernelFunction, points: Points) -> bool:
    return points.suit_matrix_product and (kernel.standardised or kernel.kind != RBF)


def kernel_matrix(kernel: KernelFunction, queries: Points, points: Points) -> np.ndarray:
    """(queries, points) float32."""
    if suits_product(kernel, points):
        values = queries.one_hot @ points.one_hot.T
        _from_products(kernel, queries.norms, points.norms, values)
    else:
        values = np.empty((len(queries), len(points)), f32)
        _all_rows(kernel, queries.packed, points.by_column, points.encoder.n_numbers, values)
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
    for start in range(0, len(out), STRETCH):
        measure(how, query, by_column, n_numbers, start, out[start : start + STRETCH])
        apply_kernel(kernel, out[start : start + STRETCH])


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
        if kernel.kind == RBF:
            for i in range(len(norms)):
                squared = own + norms[i] - f32(2) * products[i]
                products[i] = squared if squared > 0 else f32(0)
        apply_kernel(kernel, products)
