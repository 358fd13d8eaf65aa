"""Scores of predictions. A figure that the rows at hand leave undefined is NaN."""

from collections import defaultdict

import numpy as np

LOWER_IS_BETTER = ("log_loss", "cost")


def confusion(labels: np.ndarray, predicted: np.ndarray, n_classes: int) -> np.ndarray:
    """Counts: true class by predicted class."""
    cells = labels.astype(np.int64) * n_classes + predicted
    return np.bincount(cells, minlength=n_classes**2).reshape(n_classes, n_classes)


def ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.where(whole > 0, whole, np.nan)


def from_confusion(counts: np.ndarray, costs: np.ndarray | None = None) -> dict[str, float]:
    """Averages over classes take those that have a row here."""
    right, true, predicted, size = counts.diagonal(), counts.sum(1), counts.sum(0), counts.sum()
    present, accuracy, chance = true > 0, right.sum() / size, (true / size) @ (predicted / size)
    scores = {
        "accuracy": accuracy,
        "balanced_accuracy": np.mean(right[present] / true[present]),
        "macro_f1": np.mean(2 * right[present] / (true + predicted)[present]),
        "kappa": (accuracy - chance) / (1 - chance) if chance < 1 else np.nan,
    }
    return scores if costs is None else scores | {"cost": (counts * costs).sum() / size}


def by_fold(
    labels: np.ndarray, predicted: np.ndarray, folds: np.ndarray, costs: np.ndarray | None
) -> dict[str, np.ndarray]:
    """Each metric of `from_confusion`, one value per fold. `predicted` is (repeats, rows).

    A small fold may lack a class, so a mean of the folds' own scores would be biased. These are
    jackknife pseudo-values: their mean is the score of a repeat's pooled predictions, and they
    spread as fold scores do. For accuracy on folds of one size, they are the folds' accuracies.
    """
    n_classes, n_folds, found = labels.max() + 1, folds.max() + 1, defaultdict(list)
    for said, fold_of in zip(predicted, folds, strict=True):
        whole = confusion(labels, said, n_classes)
        parts = (
            confusion(labels[fold_of == k], said[fold_of == k], n_classes) for k in range(n_folds)
        )
        others = [from_confusion(whole - part, costs) for part in parts]
        for metric, pooled in from_confusion(whole, costs).items():
            without = np.nan_to_num([scores[metric] for scores in others], nan=pooled)
            found[metric].append(pooled + (n_folds - 1) * (without.mean() - without))
    return {metric: np.concatenate(values) for metric, values in found.items()}


def auc(labels: np.ndarray, scores: np.ndarray) -> float:
    """The chance that a row of a class outscores a row of another, averaged over the classes."""
    areas = []
    for label in np.flatnonzero(np.bincount(labels)):
        own, others = (
            np.sort(scores[labels == label, label]),
            np.sort(scores[labels != label, label]),
        )
        if len(others):
            beaten = others.searchsorted(own, "left") + others.searchsorted(own, "right")
            areas.append(beaten.mean() / 2 / len(others))
    return float(np.mean(areas)) if areas else np.nan


def log_loss(labels: np.ndarray, probabilities: np.ndarray) -> float:
    """A probability below 1e-15 counts as that."""
    return float(-np.log(np.maximum(probabilities[np.arange(len(labels)), labels], 1e-15)).mean())


def roc_curve(is_positive: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """False and true positive rates at up to 200 thresholds."""
    order = np.argsort(-scores, kind="stable")
    ends = np.append(np.flatnonzero(np.diff(scores[order])), len(order) - 1)
    ends = ends[np.unique(np.linspace(0, len(ends) - 1, 200, dtype=int))]
    true, false = np.cumsum(is_positive[order])[ends], np.cumsum(~is_positive[order])[ends]
    return np.append(0, false / false[-1]), np.append(0, true / true[-1])


def least_risk(probabilities: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """The prediction j with the least risk: the sum over i of P(i | x) * costs[i, j]."""
    return (probabilities @ costs).argmin(axis=1)
