"""The log loss, and the steps of gradient boosting that are formulas.

Scores F and probabilities p are (classes, rows) float32. Two classes need one score, the log odds
of class 0, and so these arrays then hold class 0 alone.
"""

from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import kernel, vector_kernel
from bakeoff.models.compiled.vectors import exp as fused_exp
from bakeoff.models.compiled.vectors import f32, i32, i64
from bakeoff.models.trees.boosting_histograms import (
    TINY,
    gradient_of,
    hessian_of,
    pack,
    sum_by_leaf,
    total_size,
    u64,
)

ABSENT_CLASS_WEIGHT = 0.5  # a fold may lack a class, which must not become impossible
LARGEST_LOG_ODDS = 60  # beyond this, float32 would soon overflow
LEAST_PROBABILITY = 1e-7  # what float32 can tell from 0 in 1 - p
FOCUS = 0.8  # the part of a row's chance to be sampled that follows its gradient

# In exact arithmetic: one last digit that depends on the processor could change every later tree.
exp = kernel(fused_exp.function)


class Rows(NamedTuple):
    """A booster's training rows, with arrays for what it works out about each."""

    labels: np.ndarray  # int32
    weights: np.ndarray  # float32, like the next two
    gradients: np.ndarray
    hessians: np.ndarray
    packed: np.ndarray  # int64: those two in one


def first_scores(class_weights: np.ndarray) -> np.ndarray:
    """F_0, the constant with the least loss: the logarithms of the classes' shares."""
    logs = np.log(np.where(class_weights > 0, class_weights, ABSENT_CLASS_WEIGHT))
    scores = logs[:1] - logs[-1] if len(logs) <= 2 else logs - logs.mean()
    return scores.astype(np.float32)


@kernel
def sigmoid(log_odds: np.ndarray, p: np.ndarray) -> None:
    """p = 1 / (1 + e^-F)."""
    for row in range(len(log_odds)):
        p[row] = f32(1) / (f32(1) + exp(min(-log_odds[row], f32(LARGEST_LOG_ODDS))))


@vector_kernel
def _largest_scores(scores: np.ndarray, top: np.ndarray) -> None:
    for row in range(len(top)):
        top[row] = scores[0, row]
    for k in range(1, len(scores)):
        for row in range(len(top)):
            top[row] = max(top[row], scores[k, row])


@kernel
def softmax(scores: np.ndarray, p: np.ndarray, top: np.ndarray, total: np.ndarray) -> None:
    """p_k = e^F_k / sum_j e^F_j. Class by class, so that the loops over rows vectorise."""
    n_classes, n_rows = scores.shape
    _largest_scores(scores, top)  # taken from all, so that nothing overflows
    for row in range(n_rows):
        total[row] = 0
    for k in range(n_classes):
        for row in range(n_rows):
            p[k, row] = exp(scores[k, row] - top[row])
            total[row] += p[k, row]
    for k in range(n_classes):
        for row in range(n_rows):
            p[k, row] /= total[row]


def log_loss(p: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> float:
    """-sum w log p(the row's own class)."""
    if len(p) == 1:
        own = np.where(labels == 0, p[0], 1 - p[0])
    else:
        own = p[labels, np.arange(len(labels))]
    return -float((weights * np.log(np.maximum(own, LEAST_PROBABILITY))).sum(dtype=float))


@kernel
def derivatives(p: np.ndarray, labels: np.ndarray, label: int, rows: Rows) -> None:
    """g = w (p - y) and h = w p (1 - p): the loss's first two derivatives by one class's score.

    p is that class's probability, and y is 1 in its rows and else 0.
    """
    for row in range(len(labels)):
        y = f32(labels[row] == i32(label))
        rows.gradients[row] = rows.weights[row] * (p[row] - y)
        rows.hessians[row] = rows.weights[row] * p[row] * (f32(1) - p[row])


@kernel
def merge_classes(
    p: np.ndarray, labels: np.ndarray, sides: np.ndarray, side_p: np.ndarray, row_sides: np.ndarray
) -> None:
    """Make two classes of many: each row's side, 0 or 1, and its probability of side 0."""
    for row in range(len(labels)):
        row_sides[row] = sides[u64(labels[row])]
        side_p[row] = 0
    for k in range(len(sides)):
        if sides[k] == 0:
            for row in range(len(labels)):
                side_p[row] = min(side_p[row] + p[k, row], f32(1))


@kernel
def sample_by_gradient(rows: Rows, share: float, lots: np.ndarray, sampled: np.ndarray) -> int:
    """Draw at most about `share` of the rows, those with a large gradient more often.

    Dividing a drawn row's g and h by its chance keeps all sums unbiased (Ibragimov and Gusev,
    2019). Gives the number of rows in `sampled`.
    """
    gradients, hessians = rows.gradients, rows.hessians
    by_gradient = f32(share * FOCUS * len(gradients) / (total_size(gradients) + TINY))
    by_luck = f32(share * (1 - FOCUS))
    for row in range(len(gradients)):
        chance = min(by_luck + by_gradient * abs(gradients[row]), f32(1))
        factor = f32(1) / chance if lots[row] < chance else f32(0)
        gradients[row] *= factor
        hessians[row] *= factor
    n_sampled = u64(0)
    for row in range(len(gradients)):
        sampled[n_sampled] = row
        n_sampled += u64(gradients[row] != 0)
    return i64(n_sampled)


@kernel
def newton_step(g: float, h: float, l2: float) -> float:
    """-G / (H + l2): the leaf value with the least loss, to second order (Friedman, 2001)."""
    return -g / (h + l2)


@kernel
def fit_leaves(
    p: np.ndarray,
    first_class: int,
    rows: Rows,
    leaf_of: np.ndarray,
    l2: float,
    rate: float,
    longest_step: float,
    tally: np.ndarray,
    values: np.ndarray,
) -> None:
    """Each leaf's value for some classes: `rate` times the Newton step on all its rows."""
    n_classes, n_leaves = values.shape
    for k in range(n_classes):
        derivatives(p[first_class + k], rows.labels, first_class + k, rows)
        scale = pack(rows.gradients, rows.hessians, rows.packed)
        sum_by_leaf(rows.packed, leaf_of, tally)
        for leaf in range(n_leaves):
            g = float(gradient_of(tally[leaf])) / scale
            h = float(hessian_of(tally[leaf])) / scale
            tally[leaf] = 0
            step = newton_step(g, h, l2 + TINY)
            values[k, leaf] = rate * max(-longest_step, min(step, longest_step))
