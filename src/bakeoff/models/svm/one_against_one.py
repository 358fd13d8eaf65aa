"""Training one two-class machine for each pair of classes (Knerr, Personnaz and Dreyfus, 1990)."""

from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from bakeoff.data.table import Target
from bakeoff.models.compiled.vectors import f32
from bakeoff.models.distances import Points
from bakeoff.models.storable import storable
from bakeoff.models.svm.dual import Dual
from bakeoff.models.svm.kernels import LINEAR, KernelFunction
from bakeoff.models.svm.newton import NARROW
from bakeoff.models.svm.primal import Primal

FEW_ROWS, MANY_ROWS = 250, 2000  # in a pair of classes


@storable
class Machines(NamedTuple):
    """The machine of classes i < j is positive for i. Pairs go in the order of `combinations`."""

    coefficients: np.ndarray  # linear: (coordinates, pairs); else y alpha: (points, other classes)
    biases: np.ndarray  # (pairs,)


class Solver(NamedTuple):
    always_smo: bool
    tol: float
    max_steps: int
    cache_mb: float


class Solution(NamedTuple):
    """Of one pair of classes, for one C."""

    coefficients: np.ndarray  # the weights if the kernel is linear, else y alpha
    bias: float
    is_support: np.ndarray
    objective: float | None  # the dual's, if SMO solved it
    converged: bool
    n_steps: int


class Trained(NamedTuple):
    machines: list[Machines]  # for each C
    support: np.ndarray  # the rows that are a support vector of any machine, class by class
    class_ends: np.ndarray  # in `support`
    objectives: list[float]
    converged: bool
    most_steps: int  # of any one machine


def train_pairs(
    kernel: KernelFunction, points: Points, target: Target, Cs: list[float], solver: Solver
) -> Trained:
    order = np.argsort(target.labels, kind="stable")
    ends = np.cumsum(np.bincount(target.labels))
    members = [slice(start, end) for start, end in pairwise([0, *ends.tolist()])]  # of `order`
    pairs = list(combinations(range(target.n_classes), 2))
    is_linear = kernel.kind == LINEAR
    shape = (len(pairs), points.encoder.width) if is_linear else (len(members) - 1, len(points))
    coefficients = np.zeros((len(Cs), *shape), f32)
    biases = np.zeros((len(Cs), len(pairs)))
    is_support = np.zeros(len(points), bool)
    row_weights = target.row_weights()
    objectives = []
    converged = True
    most_steps = 1
    for pair, (i, j) in enumerate(pairs):
        rows = np.concatenate((order[members[i]], order[members[j]]))
        n_first = members[i].stop - members[i].start
        y = np.ones(len(rows), f32)
        y[n_first:] = -1
        solutions = _solve(kernel, points, rows, y, row_weights[rows], Cs, solver)
        for index, solution in enumerate(solutions):
            if is_linear:
                coefficients[index, pair] = solution.coefficients
            else:
                coefficients[index, j - 1, members[i]] = solution.coefficients[:n_first]
                coefficients[index, i, members[j]] = solution.coefficients[n_first:]
            biases[index, pair] = solution.bias
            is_support[members[i]] |= solution.is_support[:n_first]
            is_support[members[j]] |= solution.is_support[n_first:]
            converged &= solution.converged
            most_steps = max(most_steps, solution.n_steps)
            if solution.objective is not None:
                objectives.append(solution.objective)

    if not is_linear:
        coefficients = coefficients.compress(is_support, axis=2)
    machines = [Machines(each.T, bias) for each, bias in zip(coefficients, biases, strict=True)]
    class_ends = np.cumsum(is_support)[ends - 1]
    return Trained(machines, order[is_support], class_ends, objectives, converged, most_steps)


def suits_primal(n_rows: int, width: int) -> bool:
    """SMO is the faster on few rows, and on not many more rows than coordinates."""
    if width <= NARROW:
        return n_rows > max(FEW_ROWS, 10 * width)
    return n_rows > max(MANY_ROWS, 2 * width)


def _solve(
    kernel: KernelFunction,
    points: Points,
    rows: np.ndarray,
    y: np.ndarray,
    row_weights: np.ndarray,
    Cs: list[float],
    solver: Solver,
) -> Iterator[Solution]:
    is_linear = kernel.kind == LINEAR
    if is_linear and not solver.always_smo and suits_primal(len(rows), points.encoder.width):
        primal = Primal(points.one_hot, rows, y, row_weights)
        for C in Cs:
            converged, n_steps = primal.solve(C, solver.tol)
            w, alphas = primal.problem.w, primal.problem.alphas
            yield Solution(w[:-1], w[-1], alphas > 0, None, converged, n_steps)
    else:
        dual = Dual(kernel, points, rows, y, row_weights, solver.cache_mb)
        for C in Cs:
            converged, n_steps = dual.solve(C, solver.tol, solver.max_steps)
            beta = dual.problem.beta[: len(rows)]
            coefficients = dual.problem.beta @ dual.points.one_hot if is_linear else beta
            yield Solution(coefficients, dual.bias, beta != 0, dual.objective, converged, n_steps)
