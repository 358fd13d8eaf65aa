"""The linear SVM on many rows, from its primal. Its time grows with the rows, not their square.

With z = y (x, 1) and the bias as the last weight, a row's slack is 1 - w.z. Minimise
|w|^2 / 2 + C sum(max(0, slack)), where |w| leaves out the bias. The hinge has a corner, so the
method of multipliers (Hestenes, 1969; Powell, 1969) minimises a rounded version, in which a row
pulls on w with alpha = clip(lambda + sigma slack, 0, C). Then it sets lambda = alpha, raises sigma,
and goes again. Each round takes a few Newton steps (Yan and Li, 2020).
"""

from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import inner_kernel, vector_kernel
from bakeoff.models.compiled.lanes import aligned_empty, aligned_zeros, padded
from bakeoff.models.compiled.products import add_combination, dot, dot_rows
from bakeoff.models.compiled.vectors import f32, f64
from bakeoff.models.svm.newton import System, empty_system, newton_direction

MAX_ROUNDS, MAX_STEPS = 100, 60
FIRST_STIFFNESS = 10  # sigma |z|^2 at the start: the first steps are then well conditioned
GROWTH = 3.5  # of sigma in each round
MOST_SIGMA = 1000  # times C; float32 could not place a row in a narrower corner
ROUND_TOLERANCE = 0.07  # a round ends when a step gains this share of what is left to gain


class Problem(NamedTuple):
    z: np.ndarray  # (rows, padded coordinates) float32
    row_weights: np.ndarray
    w: np.ndarray  # (coordinates and bias,) float64
    slack: np.ndarray
    lambdas: np.ndarray  # per unit of a row's weight, like `alphas`
    alphas: np.ndarray
    pull: np.ndarray  # sum(weight alpha z), float64


class Workspace(NamedTuple):
    all_rows: np.ndarray
    picked: np.ndarray  # some rows
    amounts: np.ndarray  # one number for each of those, or for every row
    vector: np.ndarray  # (padded coordinates,) float32


class Primal:
    """One two-class problem. `solve` starts from the solution for the C before."""

    def __init__(
        self, points: np.ndarray, rows: np.ndarray, y: np.ndarray, row_weights: np.ndarray
    ) -> None:
        n_rows, size = len(rows), points.shape[1] + 1
        z = aligned_empty((n_rows, padded(size)))
        mean_square = _fill_signed_rows(points, rows, y, z)
        self.first_sigma = FIRST_STIFFNESS / mean_square / row_weights.mean()
        w, pull = np.zeros((2, size))
        slack = np.ones(n_rows, f32)
        lambdas, alphas, amounts = np.zeros((3, n_rows), f32)
        self.problem = Problem(z, row_weights.astype(f32), w, slack, lambdas, alphas, pull)
        all_rows = np.arange(n_rows, dtype=np.int32)
        self.work = Workspace(all_rows, all_rows.copy(), amounts, aligned_zeros((padded(size),)))
        self.system = empty_system(n_rows, size)

    def solve(self, C: float, tol: float) -> tuple[bool, int]:
        """Returns whether it converged, and the number of Newton steps."""
        sigma = min(C / 2, self.first_sigma)
        if self.problem.w.any():
            sigma *= GROWTH
        return method_of_multipliers(self.problem, self.work, self.system, C, sigma, tol)


@vector_kernel
def method_of_multipliers(
    problem: Problem, work: Workspace, system: System, C: float, sigma: float, tol: float
) -> tuple[bool, int]:
    """Ends when the duality gap is under `tol` of the objective."""
    n_steps = 0
    for _ in range(MAX_ROUNDS):
        update_alphas(problem, work, C, sigma)
        gap = gain = 1.0
        for _ in range(MAX_STEPS):
            gain = newton_step(problem, work, system, C, sigma)
            n_steps += 1
            objective, gap = objective_and_gap(problem, C)
            gain, gap = gain / objective, gap / objective
            if gain < ROUND_TOLERANCE * max(gap, tol):
                break
        moved = f32(0)
        for row in range(len(problem.slack)):
            moved += abs(problem.alphas[row] - problem.lambdas[row])
            problem.lambdas[row] = problem.alphas[row]
        # Where the classes are separable, rounding times a large C can hold the gap open. But
        # moved / sigma, the rows' summed distances from where they belong, still vanishes.
        if gain < ROUND_TOLERANCE * tol and (gap < tol or moved / sigma < tol):
            return True, n_steps
        sigma = min(sigma * GROWTH, MOST_SIGMA * C)
    return False, n_steps


@inner_kernel
def clip(value: float, C: float) -> float:
    value = value if value > 0 else f32(0)
    return value if value < C else C


@vector_kernel
def update_alphas(problem: Problem, work: Workspace, C: float, sigma: float) -> None:
    """Also brings `pull` up to date, from the few rows whose alpha changes."""
    amounts, picked = work.amounts, work.picked
    for row in range(len(amounts)):
        alpha = clip(problem.lambdas[row] + f32(sigma) * problem.slack[row], f32(C))
        amounts[row] = problem.row_weights[row] * (alpha - problem.alphas[row])
        problem.alphas[row] = alpha
    count = np.uint64(0)
    for row in range(len(amounts)):
        amount = amounts[row]
        picked[count], amounts[count] = row, amount
        count += np.uint64(amount != 0)
    for j in range(len(work.vector)):
        work.vector[j] = 0
    add_combination(problem.z, picked[:count], amounts, work.vector)
    for j in range(len(problem.pull)):
        problem.pull[j] += work.vector[j]


@vector_kernel
def newton_step(problem: Problem, work: Workspace, system: System, C: float, sigma: float) -> float:
    """The gradient is w - pull. Returns an estimate of how far the objective fell."""
    w, gradient, direction = problem.w, system.gradient, system.direction
    bias = len(w) - 1
    for j in range(bias):
        gradient[j] = w[j] - problem.pull[j]
    gradient[bias] = -problem.pull[bias]

    n_bending = np.uint64(0)
    n_pulling = 0
    for row in range(len(problem.alphas)):
        alpha = problem.alphas[row]
        work.picked[n_bending] = row
        n_bending += np.uint64((alpha > 0) & (alpha < f32(C)))
        n_pulling += alpha > 0
    bending = work.picked[:n_bending]
    newton_direction(system, problem.z, problem.row_weights, bending, sigma, n_pulling)

    slope = square = 0.0
    for j in range(len(w)):
        work.vector[j] = direction[j]
        slope += gradient[j] * direction[j]
        square += direction[j] ** 2 if j < bias else 0.0
    changes = work.amounts  # of the margins w.z, in a whole step
    dot_rows(problem.z, work.all_rows, work.vector, changes)
    length = line_search(problem, changes, C, sigma, slope, square)
    for j in range(len(w)):
        w[j] += length * direction[j]
    for row in range(len(changes)):
        problem.slack[row] -= f32(length) * changes[row]
    update_alphas(problem, work, C, sigma)
    return -max(length, 1.0) * slope / 2  # a short step met a corner, and is no sign of the end


@vector_kernel
def line_search(
    problem: Problem, changes: np.ndarray, C: float, sigma: float, slope: float, square: float
) -> float:
    """The length at which the objective's slope has all but vanished: doubling, then bisection."""
    low, high = 0.0, -1.0
    length = 1.0
    for _ in range(40):
        eased = f32(0)
        for row in range(len(changes)):
            slack = problem.slack[row] - f32(length) * changes[row]
            alpha = clip(problem.lambdas[row] + f32(sigma) * slack, f32(C))
            eased += problem.row_weights[row] * changes[row] * (problem.alphas[row] - alpha)
        slope_there = slope + length * square + eased
        if abs(slope_there) <= -0.05 * slope:
            return length
        if slope_there < 0:
            low = length
        else:
            high = length
        length = 2 * length if high < 0 else (low + high) / 2
    return low


@vector_kernel
def objective_and_gap(problem: Problem, C: float) -> tuple[float, float]:
    """Once w = pull, the primal exceeds the dual by sum(C max(0, slack) - alpha slack)."""
    loss = gap = f32(0)
    for row in range(len(problem.slack)):
        slack = problem.slack[row]
        hinge = f32(C) * (slack if slack > 0 else f32(0))
        loss += problem.row_weights[row] * hinge
        gap += problem.row_weights[row] * (hinge - problem.alphas[row] * slack)
    square = 0.0
    for weight in problem.w[:-1]:
        square += weight * weight
    return square / 2 + loss, f64(gap)


@vector_kernel
def _fill_signed_rows(points: np.ndarray, rows: np.ndarray, y: np.ndarray, z: np.ndarray) -> float:
    """Returns the mean of |z|^2."""
    total = 0.0
    for place in range(len(rows)):
        x, out = points[rows[place]], z[place]
        for column in range(len(x)):
            out[column] = y[place] * x[column]
        for column in range(len(x), len(out)):
            out[column] = y[place] if column == len(x) else 0
        total += dot(out, out)
    return total / len(rows)
