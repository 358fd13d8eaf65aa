"""Products of small float32 matrices, for which a call to BLAS would cost more than the work.

Each keeps a tile of its result in registers. Rows are padded to whole lanes. Where a tile overhangs
the last row, it computes that row again.
"""

import numpy as np

from bakeoff.models.compiled.jit import Options, inner_kernel, kernel_with, vector_kernel
from bakeoff.models.compiled.lanes import LANES, constant, load, repeat, store, sum_of

BLAS_WIDTH = 256  # a product this wide outgrows the cache, and BLAS copes with that better


@vector_kernel
def matrix_product(a: np.ndarray, b: np.ndarray, out: np.ndarray) -> None:
    """out = a b. `a` may have any layout, and more rows or columns than are needed."""
    n_rows, width = out.shape
    if width >= BLAS_WIDTH and len(b) >= LANES:
        _by_blas(a, b, out)
        return
    for row in range(0, n_rows, 4):
        for column in range(0, width - LANES, 2 * LANES):
            _four_by_sixteen(a, b, out, row, column)
    if width % (2 * LANES):
        for row in range(0, n_rows, 8):
            _eight_by_eight(a, b, out, row, width - LANES)


@kernel_with(Options(allocates=True))
def _by_blas(a: np.ndarray, b: np.ndarray, out: np.ndarray) -> None:
    unpadded = np.empty((len(out), len(b)), np.float32)
    for row in range(len(out)):
        for k in range(len(b)):
            unpadded[row, k] = a[row, k]
    np.dot(unpadded, b, out)


@inner_kernel
def _four_by_sixteen(a: np.ndarray, b: np.ndarray, out: np.ndarray, row: int, left: int) -> None:
    r0, r1, r2, r3 = _four_from(row, len(out))
    right = left + LANES
    left0 = left1 = left2 = left3 = right0 = right1 = right2 = right3 = constant(0)
    for k in range(len(b)):
        p, q = load(b, (k, left)), load(b, (k, right))
        a0, a1 = repeat(a, (r0, k)), repeat(a, (r1, k))
        a2, a3 = repeat(a, (r2, k)), repeat(a, (r3, k))
        left0, right0 = left0 + a0 * p, right0 + a0 * q
        left1, right1 = left1 + a1 * p, right1 + a1 * q
        left2, right2 = left2 + a2 * p, right2 + a2 * q
        left3, right3 = left3 + a3 * p, right3 + a3 * q
    _store_four(out, (r0, r1, r2, r3), left, (left0, left1, left2, left3))
    _store_four(out, (r0, r1, r2, r3), right, (right0, right1, right2, right3))


@inner_kernel
def _eight_by_eight(a: np.ndarray, b: np.ndarray, out: np.ndarray, row: int, column: int) -> None:
    r0, r1, r2, r3 = _four_from(row, len(out))
    r4, r5, r6, r7 = _four_from(row + 4, len(out))
    s0 = s1 = s2 = s3 = s4 = s5 = s6 = s7 = constant(0)
    for k in range(len(b)):
        p = load(b, (k, column))
        s0, s1 = s0 + repeat(a, (r0, k)) * p, s1 + repeat(a, (r1, k)) * p
        s2, s3 = s2 + repeat(a, (r2, k)) * p, s3 + repeat(a, (r3, k)) * p
        s4, s5 = s4 + repeat(a, (r4, k)) * p, s5 + repeat(a, (r5, k)) * p
        s6, s7 = s6 + repeat(a, (r6, k)) * p, s7 + repeat(a, (r7, k)) * p
    _store_four(out, (r0, r1, r2, r3), column, (s0, s1, s2, s3))
    _store_four(out, (r4, r5, r6, r7), column, (s4, s5, s6, s7))


@inner_kernel
def _four_from(first: int, size: int) -> tuple[int, int, int, int]:
    last = size - 1
    return min(first, last), min(first + 1, last), min(first + 2, last), min(first + 3, last)


@inner_kernel
def _store_four(out: np.ndarray, rows: tuple[int, ...], column: int, values: tuple) -> None:
    for which in range(4):
        store(out, (rows[which], column), values[which])


@vector_kernel
def dot_rows(matrix: np.ndarray, rows: np.ndarray, vector: np.ndarray, out: np.ndarray) -> None:
    """out = matrix[rows] vector."""
    for first in range(0, len(rows), 4):
        i0, i1, i2, i3 = _four_from(first, len(rows))
        r0, r1, r2, r3 = rows[i0], rows[i1], rows[i2], rows[i3]
        s0 = s1 = s2 = s3 = constant(0)
        for column in range(0, len(vector), LANES):
            v = load(vector, column)
            s0, s1 = s0 + load(matrix, (r0, column)) * v, s1 + load(matrix, (r1, column)) * v
            s2, s3 = s2 + load(matrix, (r2, column)) * v, s3 + load(matrix, (r3, column)) * v
        out[i0], out[i1], out[i2], out[i3] = sum_of(s0), sum_of(s1), sum_of(s2), sum_of(s3)


@vector_kernel
def add_combination(
    matrix: np.ndarray, rows: np.ndarray, factors: np.ndarray, out: np.ndarray
) -> None:
    """out += factors matrix[rows]."""
    in_fours = len(rows) // 4 * 4
    for i in range(0, in_fours, 4):
        r0, r1, r2, r3 = rows[i], rows[i + 1], rows[i + 2], rows[i + 3]
        f0, f1 = repeat(factors, i), repeat(factors, i + 1)
        f2, f3 = repeat(factors, i + 2), repeat(factors, i + 3)
        for column in range(0, len(out), LANES):
            total = f0 * load(matrix, (r0, column)) + f1 * load(matrix, (r1, column))
            total += f2 * load(matrix, (r2, column)) + f3 * load(matrix, (r3, column))
            store(out, column, load(out, column) + total)
    for i in range(in_fours, len(rows)):
        add_multiple(factors[i], matrix[rows[i]], out)


@vector_kernel
def sum_rows(matrix: np.ndarray, out: np.ndarray) -> None:
    for column in range(0, len(out), LANES):
        total = constant(0)
        for row in range(len(matrix)):
            total += load(matrix, (row, column))
        store(out, column, total)


@vector_kernel
def transpose(matrix: np.ndarray, out: np.ndarray) -> None:
    """Leaves out the padding of `matrix`, and pads with 0."""
    for column in range(len(out)):
        store(out, (column, out.shape[1] - LANES), constant(0))
    for first in range(0, len(matrix), LANES):  # a few rows at a time stay in the cache
        rows = matrix[first : first + LANES]
        for column in range(len(out)):
            target = out[column, first:]
            for row in range(len(rows)):
                target[row] = rows[row, column]


@inner_kernel
def dot(a: np.ndarray, b: np.ndarray) -> float:
    """Over the length of `a`."""
    total = constant(0)
    for column in range(0, len(a), LANES):
        total += load(a, column) * load(b, column)
    return sum_of(total)


@inner_kernel
def add_multiple(factor: float, values: np.ndarray, total: np.ndarray) -> None:
    """total += factor values, over the length of `values`."""
    for column in range(0, len(values), LANES):
        store(total, column, load(total, column) + factor * load(values, column))


@inner_kernel
def scale(factor: float, values: np.ndarray) -> None:
    for column in range(0, len(values), LANES):
        store(values, column, factor * load(values, column))
