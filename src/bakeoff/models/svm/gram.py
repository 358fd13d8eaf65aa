"""Kernel values in bulk: a row of the Gram matrix, a block of it, or its diagonal."""

import numpy as np

from bakeoff.models.compiled.jit import vector_kernel
from bakeoff.models.compiled.lanes import TILE, aligned_empty
from bakeoff.models.compiled.vectors import f32
from bakeoff.models.distances import PRODUCT, SQUARED, Points, measure
from bakeoff.models.svm.kernels import RBF, KernelFunction, apply_kernel

STRETCH = 2048  # values that stay in the fastest cache
PRODUCT_COLUMNS = 32  # from here on, BLAS is faster than `measure`


def kernel_diagonal(kernel: KernelFunction, points: Points) -> np.ndarray:
    if kernel.kind == RBF:
        return np.ones(len(points), f32)
    values = points.norms.copy()
    apply_kernel(kernel, values)
    return values


def suits_product(kernel: KernelFunction, points: Points) -> bool:
    """A product costs half as much for each coordinate as `measure`, but needs one-hot rows."""
    is_exact = kernel.standardised or kernel.kind != RBF
    is_dense = points.encoder.width <= 2 * points.n_columns
    return points.n_columns >= PRODUCT_COLUMNS and is_exact and is_dense


def kernel_matrix(kernel: KernelFunction, queries: Points, points: Points) -> np.ndarray:
    """(queries, points) float32. The points must fill whole tiles."""
    values = aligned_empty((len(queries), len(points)))
    if suits_product(kernel, points):
        np.matmul(queries.one_hot, points.one_hot.T, out=values)
        _from_products(kernel, queries.norms, points.norms, values)
    else:
        _all_rows(kernel, queries.packed, points.tiles, points.encoder.n_numbers, values)
    return values


@vector_kernel
def kernel_row(
    kernel: KernelFunction, query: np.ndarray, tiles: np.ndarray, n_numbers: int, out: np.ndarray
) -> None:
    how = SQUARED if kernel.kind == RBF else PRODUCT
    for start in range(0, len(out), STRETCH):
        stretch = out[start : start + STRETCH]
        measure(how, query, tiles[start // TILE :], n_numbers, stretch)
        apply_kernel(kernel, stretch)


@vector_kernel
def _all_rows(
    kernel: KernelFunction, queries: np.ndarray, tiles: np.ndarray, n_numbers: int, out: np.ndarray
) -> None:
    for row in range(len(queries)):
        kernel_row(kernel, queries[row], tiles, n_numbers, out[row])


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
