"""From the records of an algorithm's runs on a data set to its entry in <algorithm>.json."""

from collections import defaultdict
from typing import Any

import numpy as np

from bakeoff.evaluation import metrics
from bakeoff.evaluation.statistics import Design

Record = dict[str, Any]


def summarise(
    protocol: Record,
    labels: np.ndarray,
    folds: np.ndarray,
    trained: Record,
    records: list[Record],
    holdout: Record | None,
) -> Record:
    records = sorted(records, key=lambda record: record["number"])
    first_repeat = records[: protocol["folds"]]
    curve = _learning_curve(first_repeat)
    timing = {
        step: np.mean([record["seconds"][step] for record in records])
        for step in ("tune", "fit", "predict")
    }
    timing["explain"] = sum(record["seconds"]["explain"] for record in first_repeat)
    timing |= {
        "holdout": holdout and holdout["seconds"],
        "curve": curve[:, 3],
        "growth": _growth(curve),
    }
    return _as_json(
        {
            "status": "ok",
            "decision": trained["decision"],
            "cv": _cross_validation(protocol, labels, folds, records),
            "holdout": holdout and holdout["scores"],
            "tuning": _tuning(trained, records),
            "model": trained["facts"],
            "importance": _importance(first_repeat),
            "learning_curve": [
                {"rows": round(rows), "train": train, "test": test}
                for rows, train, test, _ in curve
            ],
            "timing": timing,
        }
    )


def _cross_validation(
    protocol: Record, labels: np.ndarray, folds: np.ndarray, records: list[Record]
) -> Record:
    design, result = Design.of(protocol), dict[str, Any]()
    # Records list their rows fold by fold, as a stable sort of the fold numbers does.
    order, predicted = np.argsort(folds, axis=1, kind="stable"), np.empty_like(folds)
    listed = np.concatenate([record["predicted"] for record in records]).reshape(folds.shape)
    np.put_along_axis(predicted, order, listed, axis=1)
    labels, costs = labels[: protocol["rows"]], protocol["costs"] and np.array(protocol["costs"])
    from_scores = {m: [record["metrics"][m] for record in records] for m in records[0]["metrics"]}
    for metric, scores in (metrics.by_fold(labels, predicted, folds, costs) | from_scores).items():
        mean, low, high = design.interval(metric, list(scores))
        result[metric] = {"mean": mean, "low": low, "high": high, "by_fold": scores}

    true = labels[order]
    counts = metrics.confusion(true.ravel(), listed.ravel(), len(design.class_counts)) / len(folds)
    first_repeat, roc = records[: design.folds], None
    if len(counts) == 2:
        positive = int(design.class_counts[1] <= design.class_counts[0])
        pooled = np.concatenate([record["scores"][:, positive] for record in first_repeat])
        fpr, tpr = metrics.roc_curve(true[0] == positive, pooled)
        roc = {"positive": positive, "fpr": fpr.round(4), "tpr": tpr.round(4)}
    return result | {
        "confusion": counts,
        "precision": metrics.ratio(counts.diagonal(), counts.sum(axis=0)),
        "recall": metrics.ratio(counts.diagonal(), counts.sum(axis=1)),
        "roc": roc,
        "train_accuracy": np.mean([record["train_accuracy"] for record in first_repeat]),
        "unconverged": sum(not record["converged"] for record in records),
    }


def _tuning(trained: Record, records: list[Record]) -> Record | None:
    merits = [record["merits"] for record in records if record["merits"]]
    if not merits:
        return None
    sign = -1 if trained["tuning_metric"] in metrics.LOWER_IS_BETTER else 1
    choices = [record["chosen"] for record in records]
    return {
        "metric": trained["tuning_metric"],
        "chosen": trained["chosen"],
        "edges": trained["edges"],
        "candidates": [
            {"settings": settings, "score": sign * merit, "wins": choices.count(settings)}
            for settings, merit in zip(trained["candidates"], np.mean(merits, axis=0), strict=True)
        ],
    }


def _importance(records: list[Record]) -> list[Record]:
    found = []
    for column in records[0]["importance"]:
        drops = np.array([record["importance"][column] for record in records])
        error = drops.std(ddof=1) / np.sqrt(len(drops))
        found.append({"column": column, "drop": drops.mean(), "error": error})
    return sorted(found, key=lambda entry: -entry["drop"])


def _learning_curve(records: list[Record]) -> np.ndarray:
    """(sizes, 4): rows, training and test accuracy, and seconds."""
    by_share = defaultdict(list)
    for record in records:
        for share, *point in record.get("curve", []):
            by_share[share].append(point)
    return np.array([np.mean(by_share[share], axis=0) for share in sorted(by_share)])


def _growth(curve: np.ndarray) -> float | None:
    """b in time = a * rows^b, over the largest three sizes."""
    if len(curve) < 3:
        return None
    rows, seconds = np.log(curve[-3:, [0, 3]]).T
    return float((seconds[-1] - seconds[0]) / (rows[-1] - rows[0]))


def _as_json(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return _as_json(value.tolist())
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    return None if isinstance(value, float) and not np.isfinite(value) else value
