"""What SMO needs to be quick on a whole problem: a warm start, shrinking, and its kernel rows."""

import numpy as np

from bakeoff.models.compiled.jit import vector_kernel
from bakeoff.models.compiled.lanes import aligned_zeros
from bakeoff.models.distances import Points, in_whole_tiles
from bakeoff.models.svm.gram import kernel_diagonal
from bakeoff.models.svm.kernels import KernelFunction
from bakeoff.models.svm.row_cache import NONE, add_rows, empty_cache, with_batch
from bakeoff.models.svm.smo import Problem, Progress, bias_and_objective, smo

LEAST_STEPS = 1000  # between two attempts to shrink
LEAST_TO_SHRINK = 64  # points
SHRUNKEN_GAIN = 30  # a shrunken problem is solved until its violation is this much smaller


class Dual:
    """One two-class problem. `solve` starts from the solution for the C before."""

    def __init__(
        self,
        kernel: KernelFunction,
        points: Points,
        rows: np.ndarray,
        y: np.ndarray,
        row_weights: np.ndarray,
        cache_mb: float,
    ) -> None:
        self.points = points.take(in_whole_tiles(rows))
        self.cache_mb = cache_mb
        self.cache = empty_cache(kernel, self.points, cache_mb)
        C, beta, self.row_weights = np.zeros((3, len(self.points)))
        signs, gradient, diagonal, *others = aligned_zeros((6, len(self.points)))
        self.row_weights[: len(rows)] = row_weights
        signs[: len(rows)] = gradient[: len(rows)] = y
        diagonal[:] = kernel_diagonal(kernel, self.points)
        self.problem = Problem(signs, C, diagonal, beta, gradient, *others)

    def solve(self, C: float, tol: float, max_steps: int) -> tuple[bool, int]:
        """Returns whether it converged, and the number of steps."""
        warm_start(self.problem, C, self.row_weights)
        steps_left = self._optimise(tol, max_steps)
        self.bias, self.objective = bias_and_objective(self.problem)
        return self.progress.solved, max_steps - steps_left

    def _optimise(self, tol: float, budget: int) -> int:
        """Returns what is left of the budget of steps."""
        size = len(self.points)
        while budget > 0:
            steps = min(budget, max(size // 2, LEAST_STEPS))
            self.progress = self._run(tol, steps)
            budget -= steps - self.progress.steps_left
            if self.progress.solved:
                break
            active = shrink(self.problem, self.progress)
            if budget > 0 and size > LEAST_TO_SHRINK and len(active) < size / 2:
                violation = self.progress.highest - self.progress.lowest
                budget = self._optimise_part(active, max(tol, violation / SHRUNKEN_GAIN), budget)
        return budget

    def _optimise_part(self, rows: np.ndarray, tol: float, budget: int) -> int:
        whole = self.problem
        y, weights = whole.y[rows], self.row_weights[rows]
        part = Dual(self.cache.kernel, self.points, rows, y, weights, self.cache_mb / 3)
        for own, inherited in zip(part.problem, whole, strict=True):
            own[: len(rows)] = inherited[rows]
        budget = part._optimise(tol, budget)

        beta = part.problem.beta[: len(rows)]
        changes, shift = np.zeros((2, len(whole.y)))
        changes[rows] = beta - whole.beta[rows]
        whole.beta[rows] = beta
        while (wanted := add_rows(self.cache, changes, shift)) != NONE:
            self.cache = with_batch(self.cache, self.points, wanted, np.abs(changes))
        whole.gradient[:] -= shift
        return budget

    def _run(self, tol: float, steps: int) -> Progress:
        problem = self.problem
        progress = smo(problem, self.cache, tol, steps)
        while progress.wanted != NONE:
            excess = (problem.gradient - bias_and_objective(problem)[0]) * problem.y
            urgency = np.where(problem.beta == 0, excess, np.abs(excess))
            urgency[problem.C == 0] = -np.inf
            self.cache = with_batch(self.cache, self.points, progress.wanted, urgency)
            progress = smo(problem, self.cache, tol, progress.steps_left)
        return progress


def shrink(problem: Problem, progress: Progress) -> np.ndarray:
    """The points that are part of a violating pair. The others sit out (Joachims, 1999)."""
    could_rise = (problem.rise_bar == 0) & (problem.gradient >= progress.lowest)
    could_fall = (problem.fall_bar == 0) & (problem.gradient <= progress.highest)
    return np.flatnonzero(could_rise | could_fall)


@vector_kernel
def warm_start(problem: Problem, C: float, row_weights: np.ndarray) -> None:
    """Move to a larger C. If most multipliers are at the old bound, they mostly belong at the new
    one, so all are scaled up (DeCoste and Wagstaff, 2000).
    """
    y, old_C, beta, g = problem.y, problem.C, problem.beta, problem.gradient
    n_support = n_at_bound = 0
    for point in range(len(y)):
        if beta[point] != 0:
            n_support += 1
            n_at_bound += abs(beta[point]) == old_C[point]
    if 2 * n_at_bound > n_support:
        factor = C * row_weights[0] / old_C[0]
        for point in range(len(y)):
            is_at_bound = abs(beta[point]) == old_C[point]
            beta[point] = (
                y[point] * (C * row_weights[point]) if is_at_bound else beta[point] * factor
            )
            g[point] = y[point] - factor * (y[point] - g[point])
    for point in range(len(y)):
        old_C[point] = C * row_weights[point]
