"""Sequential minimal optimisation of the SVM's dual, with second-order pair selection.

With beta = y * alpha, maximise sum(y beta) - beta' K beta / 2, where sum(beta) = 0 and each beta
lies between 0 and y C. The gradient is g = y - K beta. A step raises the beta with the largest g,
and lowers the one that then gains most: (g_i - g_j)^2 / (K_ii + K_jj - 2 K_ij). At the optimum, no
beta that can rise has a larger g than one that can fall, and the bias lies between the two.
"""

from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import vector_kernel
from bakeoff.models.compiled.vectors import bits_of, f32, ordinal
from bakeoff.models.distances import Points
from bakeoff.models.svm.kernels import KernelFunction, kernel_row

SOLVED, PAUSED = -1, -2  # any other outcome is the point whose kernel row is wanted
BARRED = f32(1e12)
FLAT = f32(1e-9)  # the curvature between two equal points
BLOCK = 1024
WIDE = 128  # from this many columns, kernel rows are computed in batches, by matrix product
BATCH = 256


class RowCache(NamedTuple):
    """The most recent rows of the kernel matrix, in a ring."""

    rows: np.ndarray  # (places, points) float32
    place_of: np.ndarray  # (points,) -1 if not cached
    owner: np.ndarray  # (places + 1,) the point at each place; the last entry is the next place
    kernel: KernelFunction
    packed: np.ndarray
    by_column: np.ndarray  # empty if rows come in batches
    n_numbers: int


class Dual:
    """One two-class problem. `solve` starts from the solution for the C before."""

    def __init__(self, kernel: KernelFunction, points: Points, y: np.ndarray, cache_mb: float):
        self.kernel, self.points, self.y, self.cache_mb = kernel, points, y, cache_mb
        size = len(y)
        self.beta, self.gradient, self.C = np.zeros(size), y.astype(f32), 0.0
        self.diagonal = kernel.diagonal(points)
        places = min(size, max(int(cache_mb * 2**20 / 4 / size), 2))
        batched = points.n_columns >= WIDE and places >= min(size, 2 * BATCH)
        nowhere = np.full(size + places + 1, -1)
        nowhere[-1] = 0
        self.cache = RowCache(
            np.empty((places, size), f32),
            nowhere[:size],
            nowhere[size:],
            kernel,
            points.packed,
            np.empty((0, 0), f32) if batched and kernel.by_product(points) else points.by_column,
            points.encoder.n_numbers,
        )
        self.work = np.empty((2, size), f32)
        self.ends = np.zeros(3)  # largest g that can rise, smallest that can fall, steps left

    def solve(self, C: float, tol: float, max_steps: int) -> bool:
        """Returns whether it converged."""
        _carry_over(self.y, self.beta, self.gradient, self.C, C)
        self.C = C
        converged = self._optimise(tol, max_steps) > 0
        self.bias, self.objective = _conclude(self.y, self.beta, self.gradient, self.work)
        return converged

    def _optimise(self, tol: float, budget: int) -> int:
        """Returns what is left of the budget of steps."""
        size = len(self.y)
        while budget > 0:
            steps = min(budget, max(size // 2, 1000))
            solved = self._run(tol, steps)
            budget -= steps - int(self.ends[2])
            if solved:
                return max(budget, 1)
            # Shrinking: points at a bound, and far from violating it, sit out for a while.
            highest, lowest = self.ends[:2]
            rise, fall = self.work[0] == 0, self.work[1] == 0
            active = (rise & (self.gradient >= lowest)) | (fall & (self.gradient <= highest))
            if size > 64 and active.sum() < 0.5 * size:
                loose = max(tol, (highest - lowest) / 30)
                budget = self._optimise_part(np.flatnonzero(active), loose, budget)
        return 0

    def _optimise_part(self, rows: np.ndarray, tol: float, budget: int) -> int:
        part = Dual(self.kernel, self.points.take(rows), self.y[rows], self.cache_mb / 3)
        part.beta, part.gradient, part.C = self.beta[rows], self.gradient[rows], self.C
        budget = part._optimise(tol, budget)
        changes = np.zeros(len(self.y))
        changes[rows] = part.beta - self.beta[rows]
        self.beta[rows] = part.beta
        shift = np.zeros(len(self.y))
        while (wanted := _add_rows(self.cache, changes, shift)) >= 0:
            self._fill(wanted, np.abs(changes))
        self.gradient -= shift
        return budget

    def _run(self, tol: float, steps: int) -> bool:
        self.ends[2] = steps
        state = self.y, self.beta, self.gradient, self.diagonal, self.work, self.ends
        while (outcome := _steps(self.cache, *state, self.C, tol)) >= 0:
            excess = (self.gradient - self.ends[:2].mean()) * self.y
            self._fill(outcome, np.where(self.beta == 0, excess, np.abs(excess)))
        return outcome == SOLVED

    def _fill(self, wanted: int, urgency: np.ndarray) -> None:
        """Cache the wanted row, and with it those most likely to be wanted next."""
        absent = np.flatnonzero(self.cache.place_of < 0)
        if len(absent) == len(self.cache.rows) == len(self.y):  # all fit: symmetry halves the work
            self.cache = self.cache._replace(rows=self.kernel.matrix(self.points, self.points))
            self.cache.place_of[:] = self.cache.owner[:-1] = absent
            return
        urgency[wanted] = np.inf
        batch = absent[np.argsort(-urgency[absent], kind="stable")[:BATCH]]
        places = [_make_room(self.cache, point, -1) for point in batch.tolist()]
        self.cache.rows[places] = self.kernel.matrix(self.points.take(batch), self.points)


@vector_kernel
def _carry_over(y: np.ndarray, beta: np.ndarray, g: np.ndarray, old_C: float, C: float) -> None:
    """If most multipliers are at the old bound, they mostly belong at the new one."""
    lead = 0
    for value in beta:
        lead += 0 if value == 0 else 1 if abs(value) == old_C else -1
    for point in range(len(y) if lead > 0 else 0):
        beta[point] = y[point] * C if abs(beta[point]) == old_C else beta[point] * C / old_C
        g[point] = y[point] - C / old_C * (y[point] - g[point])


@vector_kernel
def _conclude(
    y: np.ndarray, beta: np.ndarray, g: np.ndarray, bars: np.ndarray
) -> tuple[float, float]:
    """The bias, which is g at every beta between its bounds, and the dual objective."""
    free, n_free, highest, lowest, objective = 0.0, 0, -BARRED, BARRED, 0.0
    for point in range(len(y)):
        if bars[0, point] == bars[1, point] == 0:
            free, n_free = free + g[point], n_free + 1
        highest = max(highest, g[point] - bars[0, point])
        lowest = min(lowest, g[point] + bars[1, point])
        objective += beta[point] * (y[point] + g[point]) / 2
    return free / n_free if n_free else (highest + lowest) / 2, objective


@vector_kernel
def _make_room(cache: RowCache, point: int, spared: int) -> int:
    """The place for a new row: that of the oldest one, unless that is the `spared` point's."""
    place = cache.owner[-1]
    if spared >= 0 and cache.owner[place] == spared:
        place = (place + 1) % len(cache.rows)
    if cache.owner[place] >= 0:
        cache.place_of[cache.owner[place]] = -1
    cache.place_of[point], cache.owner[place] = place, point
    cache.owner[-1] = (place + 1) % len(cache.rows)
    return place


@vector_kernel
def _place_of_row(cache: RowCache, point: int, spared: int) -> int:
    """Where a point's kernel row is; -1 if it must come with a batch."""
    if cache.place_of[point] < 0 and len(cache.by_column):
        row = cache.rows[_make_room(cache, point, spared)]
        kernel_row(cache.kernel, cache.packed[point], cache.by_column, cache.n_numbers, row)
    return cache.place_of[point]


@vector_kernel
def _add_rows(cache: RowCache, changes: np.ndarray, total: np.ndarray) -> int:
    """total += K changes, clearing each change as it is added."""
    for point in range(len(changes)):
        if changes[point]:
            place = _place_of_row(cache, point, np.int64(-1))
            if place < 0:
                return point
            row, change = cache.rows[place], changes[point]
            for index in range(len(total)):
                total[index] += change * row[index]
            changes[point] = 0
    return SOLVED


@vector_kernel
def _tagged(key: int, position: int) -> int:
    """A key with its position in place of its last bits, so that one maximum finds both."""
    return np.int32(key & -BLOCK | position)


@vector_kernel
def _update_and_pick_first(
    g: np.ndarray, step: float, row_i: np.ndarray, row_j: np.ndarray, bars: np.ndarray, near: float
) -> int:
    """Bring g up to date with the last step, and find the largest g whose beta can rise."""
    best, where = np.int32(-(2**31)), 0
    for start in range(0, len(g), BLOCK):
        part, a, b, bar = g[start : start + BLOCK], row_i[start:], row_j[start:], bars[start:]
        top = np.int32(-(2**31))
        for t in range(len(part)):
            part[t] = value = part[t] - step * (a[t] - b[t])
            top = max(top, _tagged(ordinal(value - near - bar[t]), t))
        if top > best:
            best, where = top, start + (top & BLOCK - 1)
    return where


@vector_kernel
def _pick_second(
    g: np.ndarray, i: int, row_i: np.ndarray, diagonal: np.ndarray, bars: np.ndarray
) -> tuple[int, float]:
    """The partner with the largest gain, and the largest violation g_i - g_j."""
    best, where, widest, highest, own = np.int32(0), 0, np.int32(0), g[i], diagonal[i]
    for start in range(0, len(g), BLOCK):
        part, row, bar = g[start : start + BLOCK], row_i[start:], bars[start:]
        others, top = diagonal[start:], np.int32(0)
        for t in range(len(part)):
            gap = highest - part[t] - bar[t]
            curvature = abs(own + others[t] - f32(2) * row[t]) + FLAT
            top = max(top, _tagged(bits_of(gap * abs(gap) / curvature), t))
            widest = max(widest, bits_of(gap))
        if top > best:
            best, where = top, start + (top & BLOCK - 1)
    return where, np.int32(widest).view(f32)


@vector_kernel
def _bar(point: int, y: np.ndarray, beta: np.ndarray, C: float, work: np.ndarray) -> None:
    """Mark whether a beta can rise and fall by numbers to add, so that loops need no branch."""
    work[0, point] = 0 if beta[point] < (C if y[point] > 0 else 0) else BARRED
    work[1, point] = 0 if beta[point] > (0 if y[point] > 0 else -C) else BARRED


@vector_kernel
def _steps(
    cache: RowCache,
    y: np.ndarray,
    beta: np.ndarray,
    g: np.ndarray,
    diagonal: np.ndarray,
    work: np.ndarray,
    ends: np.ndarray,
    C: float,
    tol: float,
) -> int:
    for point in range(len(y)):
        _bar(point, y, beta, C, work)
    step, row_i, row_j = f32(0), diagonal, diagonal
    while True:
        i = _update_and_pick_first(g, step, row_i, row_j, work[0], f32(ends[0]))
        place = _place_of_row(cache, i, np.int64(-1))
        if place < 0:
            return i
        row_i = cache.rows[place]
        j, violation = _pick_second(g, i, row_i, diagonal, work[1])
        ends[0], ends[1] = g[i], g[i] - violation
        if violation < tol:
            return SOLVED
        if ends[2] <= 0:
            return PAUSED
        place = _place_of_row(cache, j, i)
        if place < 0:
            return j
        row_j = cache.rows[place]

        top, bottom = (C if y[i] > 0 else 0.0), (0.0 if y[j] > 0 else -C)
        curvature = abs(diagonal[i] + diagonal[j] - f32(2) * row_i[j]) + FLAT
        room_i, room_j = top - beta[i], beta[j] - bottom
        change = min(np.float64((g[i] - g[j]) / curvature), min(room_i, room_j))
        beta[i] = top if change >= room_i - 1e-12 * C else beta[i] + change
        beta[j] = bottom if change >= room_j - 1e-12 * C else beta[j] - change
        _bar(i, y, beta, C, work)
        _bar(j, y, beta, C, work)
        step = f32(change)
        ends[2] -= 1
