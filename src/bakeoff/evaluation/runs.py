"""The three ways in which an algorithm is run: on all rows, on the hold-out, and on folds."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from bakeoff import clock
from bakeoff.data.dataset import Dataset
from bakeoff.evaluation import explain, metrics
from bakeoff.evaluation.trial import Trial
from bakeoff.models.registry import entry_of
from bakeoff.models.tuning import candidates

CURVE_ROWS = 2000  # test rows, summed over folds, after which no more learning curves are drawn


def train(trial: Trial, data: Dataset) -> tuple[Any, dict[str, Any]]:
    """The final model, and what there is to say about it."""
    table, target = data.take(np.arange(data.n_rows))
    model, _ = trial.fit(table, target)
    facts = model.facts() | {"converged": model.converged_}
    if entry_of(trial.algorithm["model"]).has_rules:
        facts["rules"] = model.count_rules()
    return model, {
        "decision": trial.decision,
        "facts": facts,
        "candidates": candidates(model.grid()),
        "chosen": model.best_params_,
        "edges": model.settings_at_an_edge(),
        "tuning_metric": trial.tuning_metric,
        "regions": explain.regions(trial, model, table),
    }


def hold_out(trial: Trial, data: Dataset) -> dict[str, Any]:
    assert data.held_out is not None
    known, unseen = (data.take(np.flatnonzero(rows)) for rows in (~data.held_out, data.held_out))
    started = clock.now()
    model, _ = trial.fit(*known)
    predicted, seconds = trial.predict(model, unseen[0])[0], clock.now() - started
    counts = metrics.confusion(unseen[1].labels, predicted, len(data.target.classes))
    scores = metrics.from_confusion(counts, trial.costs)
    return {
        "predicted": predicted,
        "seconds": seconds,
        "scores": {
            "train_accuracy": explain.sample_accuracy(trial, model, *known, 100_000),
            "test_accuracy": scores["accuracy"],
            "cost": scores.get("cost"),
            "confusion": counts.tolist(),
        },
    }


def cross_validate(
    trial: Trial, data: Dataset, folds: np.ndarray, numbers: Iterable[int]
) -> list[dict[str, Any]]:
    """A record for each of these folds, which are numbered through all repeats."""
    n_folds, records = trial.protocol["folds"], []
    columns = explain.columns_to_explain(data.table, data.target)
    for number in numbers:
        repeat, fold = divmod(number, n_folds)
        known, unseen = (
            data.take(np.flatnonzero((folds[repeat] == fold) == is_test))
            for is_test in (False, True)
        )
        model, seconds = trial.fit(*known)
        started = clock.now()
        predicted, scores = trial.predict(model, unseen[0])
        record = {
            "number": number,
            "seconds": seconds | {"predict": clock.now() - started},
            "predicted": predicted.astype(np.int16),
            "metrics": trial.measure(unseen[1].labels, scores),
            "chosen": model.best_params_,
            "merits": model.tuning_scores_,
            "converged": model.converged_,
        }
        if repeat == 0:
            started = clock.now()
            record["scores"] = scores if scores.shape[1] == 2 else None
            record["train_accuracy"] = explain.sample_accuracy(
                trial, model, *known, 3000 // n_folds + 1
            )
            drops = explain.importance(trial, model, *unseen, columns)
            record["importance"] = {
                data.table.columns[c].name: d for c, d in zip(columns, drops, strict=True)
            }
            if fold < 5 and fold * data.n_rows / n_folds < CURVE_ROWS:
                record["curve"] = explain.learning_curve(
                    trial, model, seconds["fit"], known, unseen
                )
            record["seconds"]["explain"] = clock.now() - started
        records.append(record)
    return records
