"""The log loss, and the steps of gradient boosting that are formulas.

Scores F and probabilities p are (classes, rows) float32. Two classes need one score, the log odds
of class 0, and so these arrays then hold class 0 alone.
"""

from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import kernel
from bakeoff.models.compiled.vectors import exp, f32, i32, i64
from bakeoff.models.trees.boosting_histograms import (
    TINY,
    gradient_of,
    hessian_of,
    pack,
    total_size,
    u64,
)

ABSENT_CLASS_WEIGHT = 0.5  # a fold may lack a class, which must not become impossible
LARGEST_LOG_ODDS = 60  # beyond this, float32 would soon overflow
LEAST_PROBABILITY = 1e-7  # what float32 can tell from 0 in 1 - p
FOCUS = 0.8  # the part of a row's chance to be sampled that follows its gradient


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


@kernel
def softmax(scores: np.ndarray, p: np.ndarray, top: np.ndarray, total: np.ndarray) -> None:
    """p_k = e^F_k / sum_j e^F_j. Class by class, so that the loops over rows vectorise."""
    n_classes, n_rows = scores.shape
    for row in range(n_rows):
        top[row] = scores[0, row]
        total[row] = 0
    for k in range(1, n_classes):
        for row in range(n_rows):
            top[row] = max(top[row], scores[k, row])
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
def derivatives(p: np.ndarray, classes: np.ndarray, rows: Rows) -> None:
    """g = w (P - y) and h = w P (1 - P): the loss's first two derivatives by a score.

    That score is common to `classes`: P is their probability, and y is 1 if the row is of one.
    """
    labels, weights, gradients, hessians, _ = rows
    is_among, chance = gradients, hessians  # y and P are gathered where g and h will be
    for row in range(len(labels)):
        is_among[row] = 0
        chance[row] = 0
    for k in classes:
        for row in range(len(labels)):
            is_among[row] += f32(labels[row] == i32(k))
            chance[row] += p[k, row]
    for row in range(len(labels)):
        probability = min(chance[row], f32(1))
        gradients[row] = weights[row] * (probability - is_among[row])
        hessians[row] = weights[row] * probability * (f32(1) - probability)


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
    classes: np.ndarray,
    rows: Rows,
    leaf_of: np.ndarray,
    l2: float,
    rate: float,
    longest_step: float,
    totals: np.ndarray,
    values: np.ndarray,
) -> None:
    """Each leaf's value for each of `classes`: `rate` times the Newton step on all its rows."""
    for k in range(len(classes)):
        derivatives(p, classes[k : k + 1], rows)
        scale = pack(rows.gradients, rows.hessians, rows.packed)
        for leaf in range(values.shape[1]):
            totals[leaf] = 0
        for row in range(len(rows.packed)):
            totals[leaf_of[row]] += rows.packed[row]
        for leaf in range(values.shape[1]):
            g = float(gradient_of(totals[leaf])) / scale
            h = float(hessian_of(totals[leaf])) / scale
            step = newton_step(g, h, l2 + TINY)
            values[k, leaf] = rate * max(-longest_step, min(step, longest_step))
