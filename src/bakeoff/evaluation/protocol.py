"""The folds of a data set and the protocol in force, with the defaults that depend on its size."""

from typing import Any

import numpy as np

from bakeoff.data.dataset import Dataset
from bakeoff.data.splits import assign_folds
from bakeoff.errors import BakeoffError, suggest
from bakeoff.evaluation import metrics

REPEATS = ((2_000, 10), (5_000, 3), (15_000, 2))  # up to so many rows, so many repeats; then 1
FEWER_FOLDS_ABOVE = 200_000
TUNE_ROWS = 5_000
UNBALANCED = 0.85  # of the rows in one class


def make_protocol(data: Dataset, asked: dict[str, Any]) -> tuple[np.ndarray, dict[str, Any]]:
    """(repeats, rows) fold numbers and the protocol. `asked` has seed, cv, metric and costs."""
    rows, target = data.n_rows, data.target.take(np.arange(data.n_rows))
    by_size = {
        "folds": 10 if rows <= FEWER_FOLDS_ABOVE else 5,
        "repeats": next((repeats for most, repeats in REPEATS if rows <= most), 1),
        "tune_rows": TUNE_ROWS if rows > TUNE_ROWS else "all",
    }
    cv: dict[str, Any] = {
        name: by_size[name] if value == "auto" else value for name, value in asked["cv"].items()
    }
    usual = {"folds": 10, "repeats": 10, "tune_rows": "all"}
    eased = [name for name in usual if asked["cv"][name] == "auto" and cv[name] != usual[name]]
    cv["folds"] = min(cv["folds"], rows if target.groups is None else len(np.unique(target.groups)))
    rngs = (np.random.default_rng([asked["seed"], 0, repeat]) for repeat in range(cv["repeats"]))
    folds = np.array([assign_folds(target.labels, target.groups, cv["folds"], rng) for rng in rngs])

    counts = np.bincount(target.labels)
    costs = cost_matrix(asked["costs"], target.classes.tolist())
    metric, reason = _ranking_metric(asked["metric"], costs is not None, counts)
    holdout = None
    if data.held_out is not None:
        holdout = {"train_rows": int((~data.held_out).sum()), "test_rows": int(data.held_out.sum())}
    return folds, cv | {
        "tune_rows": None if cv["tune_rows"] == "all" else cv["tune_rows"],
        "by_size": eased,
        "seed": asked["seed"],
        "rows": rows,
        "class_counts": counts.tolist(),
        "grouped": target.groups is not None,
        "metric": metric,
        "metric_reason": reason,
        "costs": None if costs is None else costs.tolist(),
        "holdout": holdout,
        "baseline": _baseline(target.labels, folds, metric, costs),
    }


def cost_matrix(given: dict[str, dict[str, float]] | None, classes: list[str]) -> np.ndarray | None:
    """A mistake that is not listed costs 1."""
    if not given:
        return None
    costs = 1 - np.eye(len(classes))
    for true, row in given.items():
        for predicted, cost in row.items():
            for name in {true, predicted} - set(classes):
                raise BakeoffError(
                    f"costs names the unknown class {name!r}; {suggest(name, classes)}"
                )
            costs[classes.index(true), classes.index(predicted)] = cost
    return costs


def _ranking_metric(asked: str, has_costs: bool, counts: np.ndarray) -> tuple[str, str]:
    if asked != "auto":
        return asked, "chosen"
    if has_costs:
        return "cost", "costs"
    if counts.max() >= UNBALANCED * counts.sum():
        return "balanced_accuracy", "unbalanced"
    return "accuracy", "default"


def _baseline(
    labels: np.ndarray, folds: np.ndarray, metric: str, costs: np.ndarray | None
) -> dict[str, Any]:
    """The best constant guess, and its score in each fold: the mark to beat in every study."""
    counts = np.bincount(labels)
    shares = counts / len(labels)
    guess = int(
        (shares @ costs).argmin() if costs is not None and metric == "cost" else counts.argmax()
    )
    if metric in ("auc", "log_loss"):
        losses = -np.log(shares[labels])
        means = [np.bincount(fold_of, losses) / np.bincount(fold_of) for fold_of in folds]
        scores = np.concatenate(means) if metric == "log_loss" else np.full(np.size(means), 0.5)
    else:
        scores = metrics.by_fold(labels, np.full_like(folds, guess), folds, costs)[metric]
    return {"class": guess, "by_fold": scores.tolist()}
