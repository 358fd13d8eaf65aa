"""Sequential minimal optimisation (Platt, 1998): improve two of the dual's multipliers at a time.

With beta = y alpha (Bottou and Lin, 2007), maximise sum(y beta) - beta' K beta / 2, where
sum(beta) = 0 and each beta lies between 0 and y C. The gradient is g = y - K beta. At the optimum,
no beta that can rise has a larger g than one that can fall, and the bias lies between the two.
"""

from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.argmax import consider, end_tile, position_of_largest, start_search
from bakeoff.models.compiled.jit import inner_kernel, vector_kernel
from bakeoff.models.compiled.lanes import (
    LANES,
    TILE,
    Lanes,
    constant,
    largest_of,
    load,
    maximum,
    store,
)
from bakeoff.models.compiled.vectors import f32, f64, i64
from bakeoff.models.svm.row_cache import NONE, RowCache, place_of_row

BARRED = f32(1e12)
FLAT = f32(1e-9)  # the curvature between two equal points
OVERSHOOT = 1.25  # any factor under 2 still gains, and going a little too far saves steps
ROUNDING = 1e-12  # a multiplier within this share of C from its bound is put on it


class Problem(NamedTuple):
    """One entry for each point. Padding has C = 0, and so never moves."""

    y: np.ndarray  # 1 or -1
    C: np.ndarray  # the price of violating the margin
    diagonal: np.ndarray  # K_ii
    beta: np.ndarray
    gradient: np.ndarray
    rise_bar: np.ndarray  # 0 if beta can rise, else BARRED: adding it spares the loops a branch
    fall_bar: np.ndarray
    merits: np.ndarray  # space for what a selection compares


class Progress(NamedTuple):
    highest: float  # the largest g whose beta can rise
    lowest: float  # the smallest whose beta can fall
    steps_left: int
    solved: bool
    wanted: int  # the point whose kernel row must be fetched to go on, or NONE


@vector_kernel
def smo(problem: Problem, cache: RowCache, tol: float, steps_left: int) -> Progress:
    """Take steps until no pair violates optimality by `tol`, or none are left."""
    highest = lowest = 0.0
    g = problem.gradient
    for point in range(len(g)):
        _mark_bounds(problem, point)
    change = f32(0)
    row_i = row_j = problem.diagonal  # any values do, times no change
    while True:
        i = update_gradient_and_select_first(problem, change, row_i, row_j)
        place = place_of_row(cache, i, i64(NONE))
        if place == NONE:
            return Progress(highest, lowest, steps_left, False, i)
        row_i = cache.rows[place]
        j, violation = select_second(problem, i, row_i)
        highest, lowest = f64(g[i]), f64(g[i] - violation)
        if violation < tol or steps_left <= 0:
            return Progress(highest, lowest, steps_left, violation < tol, i64(NONE))
        place = place_of_row(cache, j, i)
        if place == NONE:
            return Progress(highest, lowest, steps_left, False, j)
        row_j = cache.rows[place]
        change = f32(update_pair(problem, i, j, row_i[j]))
        steps_left -= 1


@inner_kernel
def update_gradient_and_select_first(
    problem: Problem, change: float, K_i: np.ndarray, K_j: np.ndarray
) -> int:
    """g -= change (K_i - K_j) for the last step. Then the largest g whose beta can rise."""
    search = start_search()
    for tile in range(0, len(K_i), TILE):
        for part in range(TILE // LANES):
            t = tile + part * LANES
            g = load(problem.gradient, t) - change * (load(K_i, t) - load(K_j, t))
            store(problem.gradient, t, g)
            search = consider(search, g - load(problem.rise_bar, t), problem.merits, t)
        search = end_tile(search)
    return position_of_largest(search, problem.merits)


@inner_kernel
def curvature(K_ii: float, K_jj: Lanes, K_ij: Lanes) -> Lanes:
    """Of the objective, as beta_i rises and beta_j falls: K_ii + K_jj - 2 K_ij."""
    return abs(K_ii + K_jj - f32(2) * K_ij) + FLAT


@inner_kernel
def select_second(problem: Problem, i: int, K_i: np.ndarray) -> tuple[int, float]:
    """The partner that gains most, (g_i - g_j)^2 / curvature (Fan, Chen and Lin, 2005).

    Also gives the largest violation g_i - g_j.
    """
    g_i, K_ii = problem.gradient[i], problem.diagonal[i]
    search = start_search()
    violation = constant(0)
    for tile in range(0, len(K_i), TILE):
        for part in range(TILE // LANES):
            t = tile + part * LANES
            gap = maximum(g_i - load(problem.gradient, t) - load(problem.fall_bar, t), 0)
            gain = gap * gap / curvature(K_ii, load(problem.diagonal, t), load(K_i, t))
            search = consider(search, gain, problem.merits, t)
            violation = maximum(violation, gap)
        search = end_tile(search)
    return position_of_largest(search, problem.merits), largest_of(violation)


@inner_kernel
def update_pair(problem: Problem, i: int, j: int, K_ij: float) -> float:
    """Raise beta_i and lower beta_j by (g_i - g_j) / curvature, within bounds (Platt, 1998).

    The step is over-relaxed (Young, 1950). Returns the change.
    """
    beta, g, diagonal = problem.beta, problem.gradient, problem.diagonal
    top, bottom = upper_bound(problem, i), lower_bound(problem, j)
    to_top, to_bottom = top - beta[i], beta[j] - bottom
    unclipped = OVERSHOOT * (g[i] - g[j]) / curvature(diagonal[i], diagonal[j], K_ij)
    change = min(unclipped, min(to_top, to_bottom))
    beta[i] = top if change >= to_top - ROUNDING * problem.C[i] else beta[i] + change
    beta[j] = bottom if change >= to_bottom - ROUNDING * problem.C[j] else beta[j] - change
    _mark_bounds(problem, i)
    _mark_bounds(problem, j)
    return change


@inner_kernel
def upper_bound(problem: Problem, point: int) -> float:
    return problem.C[point] if problem.y[point] > 0 else 0.0


@inner_kernel
def lower_bound(problem: Problem, point: int) -> float:
    return 0.0 if problem.y[point] > 0 else -problem.C[point]


@inner_kernel
def _mark_bounds(problem: Problem, point: int) -> None:
    beta = problem.beta[point]
    problem.rise_bar[point] = 0 if beta < upper_bound(problem, point) else BARRED
    problem.fall_bar[point] = 0 if beta > lower_bound(problem, point) else BARRED


@vector_kernel
def bias_and_objective(problem: Problem) -> tuple[float, float]:
    return bias_of(problem), dual_objective(problem)


@vector_kernel
def bias_of(problem: Problem) -> float:
    """g at every beta between its bounds; without one, the middle of what optimality allows."""
    g = problem.gradient
    total, n_free = 0.0, 0
    highest, lowest = -BARRED, BARRED
    for point in range(len(g)):
        if problem.rise_bar[point] == problem.fall_bar[point] == 0:
            total += g[point]
            n_free += 1
        highest = max(highest, g[point] - problem.rise_bar[point])
        lowest = min(lowest, g[point] + problem.fall_bar[point])
    return total / n_free if n_free else (highest + lowest) / 2


@vector_kernel
def dual_objective(problem: Problem) -> float:
    """sum(y beta) - beta' K beta / 2, which is sum(beta (y + g)) / 2."""
    total = 0.0
    for point in range(len(problem.y)):
        total += problem.beta[point] * (problem.y[point] + problem.gradient[point])
    return total / 2
