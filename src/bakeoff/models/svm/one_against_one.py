"""Training one two-class machine for each pair of classes (Knerr, Personnaz and Dreyfus, 1990)."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from bakeoff.data.table import Target
from bakeoff.models.compiled.vectors import f32
from bakeoff.models.distances import Points
from bakeoff.models.storable import storable
from bakeoff.models.svm.dual import Dual
from bakeoff.models.svm.kernels import LINEAR, KernelFunction
from bakeoff.models.svm.primal import Primal

SMO_ROWS = 2000  # `solver: auto` takes the primal for a larger pair of classes
ON_THE_MARGIN = 0.01  # the primal counts rows that are this close to it as support vectors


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


class Trained(NamedTuple):
    machines: list[Machines]  # for each C
    support: np.ndarray  # the rows that are a support vector of any machine, class by class
    class_ends: np.ndarray  # in `support`
    objectives: list[float]
    converged: bool


def train_pairs(
    kernel: KernelFunction, points: Points, target: Target, Cs: list[float], solver: Solver
) -> Trained:
    members = [np.flatnonzero(target.labels == label) for label in range(target.n_classes)]
    pairs = list(combinations(range(target.n_classes), 2))
    is_linear = kernel.kind == LINEAR
    shape = (points.encoder.width, len(pairs)) if is_linear else (len(points), len(members) - 1)
    coefficients = np.zeros((len(Cs), *shape), f32)
    biases = np.zeros((len(Cs), len(pairs)))
    is_support = np.zeros(len(points), bool)
    row_weights = target.row_weights()
    objectives = []
    converged = True
    for pair, (i, j) in enumerate(pairs):
        rows = np.concatenate((members[i], members[j]))
        n_first = len(members[i])
        y = np.ones(len(rows))
        y[n_first:] = -1
        solutions = _solve(kernel, points.take(rows), y, row_weights[rows], Cs, solver)
        for index, solution in enumerate(solutions):
            if is_linear:
                coefficients[index, :, pair] = solution.coefficients
            else:
                coefficients[index, members[i], j - 1] = solution.coefficients[:n_first]
                coefficients[index, members[j], i] = solution.coefficients[n_first:]
            biases[index, pair] = solution.bias
            is_support[rows[solution.is_support]] = True
            converged &= solution.converged
            if solution.objective is not None:
                objectives.append(solution.objective)

    support = np.concatenate([rows[is_support[rows]] for rows in members])
    class_ends = np.cumsum([is_support[rows].sum() for rows in members])
    if not is_linear:
        coefficients = coefficients.take(support, axis=1)
    machines = [Machines(*parts) for parts in zip(coefficients, biases, strict=True)]
    return Trained(machines, support, class_ends, objectives, converged)


def _solve(
    kernel: KernelFunction,
    points: Points,
    y: np.ndarray,
    row_weights: np.ndarray,
    Cs: list[float],
    solver: Solver,
) -> Iterator[Solution]:
    is_linear = kernel.kind == LINEAR
    if is_linear and not solver.always_smo and len(y) > max(SMO_ROWS, 2 * points.encoder.width):
        primal = Primal(points.one_hot, y, row_weights)
        for C in Cs:
            converged = primal.solve(C, solver.tol)
            is_support = primal.slack > -ON_THE_MARGIN
            yield Solution(primal.weights, primal.bias, is_support, None, converged)
    else:
        dual = Dual(kernel, points, y, row_weights, solver.cache_mb)
        for C in Cs:
            converged = dual.solve(C, solver.tol, solver.max_steps)
            beta = dual.problem.beta
            coefficients = beta @ points.one_hot if is_linear else beta
            yield Solution(coefficients, dual.bias, beta != 0, dual.objective, converged)
