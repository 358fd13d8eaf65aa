"""Scores of predictions. A figure that the rows at hand leave undefined is NaN."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

LOWER_IS_BETTER = ("log_loss", "cost")
LEAST_PROBABILITY = 1e-15  # so that one sure mistake does not make a log loss infinite
ROC_POINTS = 200


def confusion(labels: np.ndarray, predicted: np.ndarray, n_classes: int) -> np.ndarray:
    """Counts: true class by predicted class."""
    cells = labels.astype(np.int64) * n_classes + predicted
    return np.bincount(cells, minlength=n_classes**2).reshape(n_classes, n_classes)


def ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.where(whole > 0, whole, np.nan)


def from_confusion(counts: np.ndarray, costs: np.ndarray | None = None) -> dict[str, float]:
    """Averages over classes take those that have a row here."""
    right, true, predicted = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    size = counts.sum()
    present = true > 0
    accuracy = right.sum() / size
    chance = (true / size) @ (predicted / size)  # the accuracy of guessing in these proportions
    scores = {
        "accuracy": accuracy,
        "balanced_accuracy": np.mean(right[present] / true[present]),
        "macro_f1": np.mean(2 * right[present] / (true + predicted)[present]),
        "kappa": (accuracy - chance) / (1 - chance) if chance < 1 else np.nan,
    }
    return scores if costs is None else scores | {"cost": (counts * costs).sum() / size}


def pseudo_values(
    confusions: Sequence[Sequence[np.ndarray]], costs: np.ndarray | None
) -> dict[str, list[float]]:
    """Each metric of `from_confusion`, one value per fold, from each repeat's folds.

    A small fold may lack a class, so a mean of the folds' own scores would be biased. These are
    jackknife pseudo-values: their mean is the score of a repeat's pooled predictions, and they
    spread as fold scores do. For accuracy on folds of one size, they are the folds' accuracies.
    """
    found: dict[str, list[float]] = defaultdict(list)
    for folds in confusions:
        whole = np.sum(folds, axis=0)
        others = [from_confusion(whole - fold, costs) for fold in folds]
        for metric, pooled in from_confusion(whole, costs).items():
            without = np.nan_to_num([scores[metric] for scores in others], nan=pooled)
            found[metric] += (pooled + (len(folds) - 1) * (without.mean() - without)).tolist()
    return found


def measure(
    metric: str,
    labels: np.ndarray,
    predicted: np.ndarray,
    probabilities: np.ndarray,
    costs: np.ndarray | None,
) -> float:
    if metric == "auc":
        return auc(labels, probabilities)
    if metric == "log_loss":
        return log_loss(labels, probabilities)
    return from_confusion(confusion(labels, predicted, probabilities.shape[1]), costs)[metric]


def signed(metric: str, value: float) -> float:
    """So that higher is better."""
    return -value if metric in LOWER_IS_BETTER else value


def auc(labels: np.ndarray, scores: np.ndarray) -> float:
    """The chance that a row of a class outscores a row of another, averaged over the classes."""
    areas = []
    for label in np.flatnonzero(np.bincount(labels)):
        own = np.sort(scores[labels == label, label])
        others = np.sort(scores[labels != label, label])
        if len(others):
            beaten = others.searchsorted(own, "left") + others.searchsorted(own, "right")
            areas.append(beaten.mean() / 2 / len(others))
    return float(np.mean(areas)) if areas else np.nan


def log_loss(labels: np.ndarray, probabilities: np.ndarray) -> float:
    of_the_truth = probabilities[np.arange(len(labels)), labels]
    return float(-np.log(np.maximum(of_the_truth, LEAST_PROBABILITY)).mean())


def roc_curve(is_positive: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """False and true positive rates at up to `ROC_POINTS` thresholds."""
    order = np.argsort(-scores, kind="stable")
    ends = np.append(np.flatnonzero(np.diff(scores[order])), len(order) - 1)
    ends = ends[np.unique(np.linspace(0, len(ends) - 1, ROC_POINTS, dtype=int))]
    true, false = np.cumsum(is_positive[order])[ends], np.cumsum(~is_positive[order])[ends]
    return np.append(0, false / false[-1]), np.append(0, true / true[-1])
