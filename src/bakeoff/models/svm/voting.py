"""Prediction: each pair's machine gives a margin, and the class with most votes wins."""

from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import kernel
from bakeoff.models.distances import Points
from bakeoff.models.svm.gram import kernel_matrix
from bakeoff.models.svm.kernels import KernelFunction
from bakeoff.models.svm.one_against_one import Machines

BLOCK = 1 << 20  # kernel values held at once


class SupportVectors(NamedTuple):
    kernel: KernelFunction
    points: Points  # class by class
    class_ends: np.ndarray


def class_scores(
    queries: Points, support: SupportVectors | None, solutions: list[Machines], n_classes: int
) -> np.ndarray:
    """(solutions, queries, classes). Linear machines need no support vectors."""
    scores = np.zeros((len(solutions), len(queries), n_classes))
    if n_classes == 1:
        return scores
    coefficients = np.concatenate([machines.coefficients for machines in solutions], axis=1)
    biases = np.array([machines.biases for machines in solutions])
    step = max(BLOCK // (len(coefficients) + len(solutions) * n_classes**2), 128)
    for start in range(0, len(queries), step):
        block = queries.part(slice(start, start + step))
        if support is None:
            sums = (block.one_hot @ coefficients).reshape(len(block), len(solutions), -1)
        else:
            sums = _kernel_sums(block, support, coefficients)
        max_wins(np.ascontiguousarray(sums + biases), start, scores, np.empty(n_classes))
    return scores


def _kernel_sums(queries: Points, support: SupportVectors, coefficients: np.ndarray) -> np.ndarray:
    """sum(y_i alpha_i K(x_i, x)), as (queries, solutions, pairs)."""
    values = kernel_matrix(support.kernel, queries, support.points)
    n_classes = len(support.class_ends)
    sums = np.stack(  # what each class's support vectors say about each other class
        [values[:, a:b] @ coefficients[a:b] for a, b in pairwise([0, *support.class_ends])]
    ).reshape(n_classes, len(queries), -1, n_classes - 1)
    i, j = np.array(list(combinations(range(n_classes), 2))).T
    return (sums[i, :, :, j - 1] + sums[j, :, :, i]).transpose(1, 2, 0)


@kernel
def max_wins(margins: np.ndarray, start: int, scores: np.ndarray, votes: np.ndarray) -> None:
    """Each machine votes for one of its two classes (Friedman, 1996).

    A class's score is its margin against its strongest rival. If no class beats all others, the
    one with most votes is put on top; as in LIBSVM, the first to appear wins a tie.
    """
    for row in range(len(margins)):
        for solution in range(len(scores)):
            worst = scores[solution, start + row]
            for i in range(len(votes)):
                worst[i] = np.inf
                votes[i] = 0
            pair = 0
            for i in range(len(votes)):
                for j in range(i + 1, len(votes)):
                    margin = margins[row, solution, pair]
                    worst[i] = margin if margin < worst[i] else worst[i]
                    worst[j] = -margin if -margin < worst[j] else worst[j]
                    votes[i if margin > 0 else j] += 1
                    pair += 1
            winner, top = 0, worst[0]
            for i in range(1, len(votes)):
                top = worst[i] if worst[i] > top else top
                winner = i if votes[i] > votes[winner] else winner
            if worst[winner] < top:
                worst[winner] = top + 1e-6
