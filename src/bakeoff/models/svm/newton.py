"""Newton's direction for the primal: solve H d = -gradient, with H = I + sigma sum(weight z z').

The sum runs over the rows in the hinge's rounded corner, since no others bend the objective. For
the bias, which has no penalty, the 1 in I only damps the step.
"""

from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import inner_kernel, vector_kernel
from bakeoff.models.compiled.lanes import aligned_zeros, padded
from bakeoff.models.compiled.products import add_combination, dot_rows
from bakeoff.models.compiled.vectors import f32, multiply

LEAST_SAMPLE, SAMPLE_PER_COORDINATE = 2000, 50  # so many rows steer as well as all
NARROW = 64  # up to this many coordinates, an exact direction costs no more than a rough one
OVERLAP = 1.5  # separable classes have at most one support vector for each coordinate
TRUNCATION = 0.5
# With correlated columns, a few large gains and a lull come first. These two sit the lull out.
LEAST_ITERATIONS, RESIDUAL_LEFT = 10, 0.1
CHUNK = 16  # rows that stay in the cache between their two uses


class System(NamedTuple):
    gradient: np.ndarray
    direction: np.ndarray
    # For Cholesky's method. Memory that is never touched costs nothing.
    bent: np.ndarray  # (sample, coordinates)
    hessian: np.ndarray
    # For conjugate gradients, in float32 and padded.
    residual: np.ndarray
    search: np.ndarray
    product: np.ndarray
    diagonal: np.ndarray
    along: np.ndarray  # (CHUNK,)


def empty_system(n_rows: int, size: int) -> System:
    sample = min(n_rows, max(LEAST_SAMPLE, SAMPLE_PER_COORDINATE * size))
    gradient, direction = np.zeros((2, size))
    residual, search, product, diagonal = aligned_zeros((4, padded(size)))
    bent, hessian = np.empty((sample, size)), np.empty((size, size))
    along = np.empty(CHUNK, f32)
    return System(gradient, direction, bent, hessian, residual, search, product, diagonal, along)


@vector_kernel
def newton_direction(
    system: System,
    z: np.ndarray,
    weights: np.ndarray,
    rows: np.ndarray,
    sigma: float,
    n_pulling: int,
) -> None:
    """Conjugate gradients suit a wide table whose classes overlap. Where few rows pull on w,
    the classes are nearly separable, and only an exact direction finds the widest margin.
    """
    stride = max(len(rows) - 1, 0) // len(system.bent) + 1
    n_sampled = (len(rows) + stride - 1) // stride
    for place in range(n_sampled):
        rows[place] = rows[place * stride]
    size = len(system.gradient)
    if size > NARROW and n_pulling > OVERLAP * size:
        conjugate_gradients(system, z, weights, rows[:n_sampled], sigma * stride)
    else:
        fill_hessian(system, z, weights, rows[:n_sampled], sigma * stride)
        cholesky(system.hessian)
        substitute(system.hessian, system.gradient, system.direction)


@vector_kernel
def fill_hessian(
    system: System, z: np.ndarray, weights: np.ndarray, rows: np.ndarray, sigma: float
) -> None:
    bent = system.bent[: len(rows)]
    for place in range(len(rows)):
        row, factor = z[rows[place]], np.sqrt(sigma * weights[rows[place]])
        for j in range(bent.shape[1]):
            bent[place, j] = factor * row[j]
    multiply(bent.T, bent, system.hessian)
    for j in range(len(system.hessian)):
        system.hessian[j, j] += 1


@vector_kernel
def cholesky(matrix: np.ndarray) -> None:
    """H = L L', with L left in the lower triangle. H >= I, so only rounding gives a pivot < 1."""
    for j in range(len(matrix)):
        pivot = np.sqrt(max(matrix[j, j] - _dot(matrix[j], matrix[j], j), 1.0))
        matrix[j, j] = pivot
        for i in range(j + 1, len(matrix)):
            matrix[i, j] = (matrix[i, j] - _dot(matrix[i], matrix[j], j)) / pivot


@vector_kernel
def substitute(lower: np.ndarray, gradient: np.ndarray, d: np.ndarray) -> None:
    """Solve L L' d = -gradient: forwards through L, then backwards through L'."""
    for i in range(len(d)):
        d[i] = (-gradient[i] - _dot(lower[i], d, i)) / lower[i, i]
    for i in range(len(d) - 1, -1, -1):
        d[i] = solved = d[i] / lower[i, i]
        for j in range(i):
            d[j] -= lower[i, j] * solved


@vector_kernel
def conjugate_gradients(
    system: System, z: np.ndarray, weights: np.ndarray, rows: np.ndarray, sigma: float
) -> None:
    """Needs only products with H (Hestenes and Stiefel, 1952), whose diagonal preconditions it.

    It stops once an iteration gains much less than the mean so far (Nash and Sofer, 1990).
    """
    d, residual, search = system.direction, system.residual, system.search
    product, diagonal = system.product, system.diagonal
    size = len(d)
    _fill_diagonal(z, weights, rows, sigma, diagonal)
    for j in range(size):
        d[j] = 0
        residual[j] = -system.gradient[j]
        search[j] = residual[j] / diagonal[j]
    square = _dot(residual, search, size)
    enough = RESIDUAL_LEFT * square
    total_gain = 0.0
    for iteration in range(1, size):
        if square <= 0:
            break
        _times_hessian(system, z, weights, rows, sigma)
        length = square / _dot(search, product, size)
        total_gain += length * square
        next_square = 0.0
        for j in range(size):
            d[j] += length * search[j]
            residual[j] -= length * product[j]
            next_square += residual[j] * (residual[j] / diagonal[j])
        is_slow = iteration * length * square < TRUNCATION * total_gain
        if is_slow and iteration >= LEAST_ITERATIONS and next_square < enough:
            break
        for j in range(size):
            search[j] = residual[j] / diagonal[j] + next_square / square * search[j]
        square = next_square


@vector_kernel
def _times_hessian(
    system: System, z: np.ndarray, weights: np.ndarray, rows: np.ndarray, sigma: float
) -> None:
    """product = H search."""
    for j in range(len(system.product)):
        system.product[j] = system.search[j]
    for start in range(0, len(rows), CHUNK):
        chunk = rows[start : start + CHUNK]
        dot_rows(z, chunk, system.search, system.along)
        for place in range(len(chunk)):
            system.along[place] *= f32(sigma) * weights[chunk[place]]
        add_combination(z, chunk, system.along, system.product)


@vector_kernel
def _fill_diagonal(
    z: np.ndarray, weights: np.ndarray, rows: np.ndarray, sigma: float, diagonal: np.ndarray
) -> None:
    for j in range(len(diagonal)):
        diagonal[j] = 1
    for row in rows:
        values, factor = z[row], f32(sigma) * weights[row]
        for j in range(len(diagonal)):
            diagonal[j] += factor * values[j] * values[j]


@inner_kernel
def _dot(a: np.ndarray, b: np.ndarray, size: int) -> float:
    total = 0.0
    for j in range(size):
        total += a[j] * b[j]
    return total
