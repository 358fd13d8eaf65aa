"""From the runs of an algorithm on a data set to its entry in <algorithm>.json."""

from collections import defaultdict

import numpy as np

from bakeoff.evaluation import metrics
from bakeoff.evaluation.outcome import (
    Candidate,
    CrossValidated,
    CurvePoint,
    HoldoutScores,
    Importance,
    Roc,
    Score,
    Success,
    Timing,
    Tuned,
)
from bakeoff.evaluation.protocol import Folds, Protocol
from bakeoff.evaluation.records import CurveStep, Explanation, FinalRun, FoldRun, HoldoutRun
from bakeoff.evaluation.sitting import TEST


def summarise(
    protocol: Protocol,
    folds: Folds,
    final: FinalRun,
    runs: list[FoldRun],
    holdout: HoldoutRun | None = None,
    model_bytes: int = 0,
) -> Success:
    runs = sorted(runs, key=lambda run: run.number)
    explanations = [run.explanation for run in runs if run.explanation]
    curve = _mean_curve(explanations)
    return Success(
        decision=final.decision,
        sampled_rows=final.sampled_rows,
        cv=_cross_validated(protocol, folds, runs, explanations),
        holdout=_holdout_scores(protocol, holdout) if holdout else None,
        tuning=_tuned(final, runs),
        model=final.facts | {"bytes": model_bytes},
        importance=_importance(explanations),
        learning_curve=[CurvePoint(rows=s.rows, train=s.train, test=s.test) for s in curve],
        timing=Timing(
            tune=_mean([run.seconds.tune for run in runs]),
            fit=_mean([run.seconds.fit for run in runs]),
            predict=_mean([run.seconds.predict for run in runs]),
            explain=sum(explanation.seconds for explanation in explanations),
            holdout=holdout.seconds.total if holdout else None,
            curve=[step.seconds for step in curve],
            growth=_growth(curve),
        ),
    )


def _mean(values: list[float]) -> float:
    return float(np.mean(values))


def _cross_validated(
    protocol: Protocol, folds: Folds, runs: list[FoldRun], explanations: list[Explanation]
) -> CrossValidated:
    n_classes, n_folds = len(protocol.class_counts), protocol.folds
    truths = [folds.labels[folds.split(run.number).test] for run in runs]
    pairs = zip(truths, runs, strict=True)
    confusions = [metrics.confusion(truth, run.predicted, n_classes) for truth, run in pairs]
    by_repeat = [confusions[start : start + n_folds] for start in range(0, len(runs), n_folds)]
    by_fold = metrics.pseudo_values(by_repeat, protocol.cost_matrix)
    by_fold["auc"] = [run.auc for run in runs]
    by_fold["log_loss"] = [run.log_loss for run in runs]
    scores = {}
    for metric, values in by_fold.items():
        mean, low, high = protocol.design.interval(metric, values)
        scores[metric] = Score(mean=mean, low=low, high=high, by_fold=values)

    counts = np.sum(confusions, axis=0) / protocol.repeats
    return CrossValidated(
        **scores,
        confusion=counts.tolist(),
        precision=metrics.ratio(counts.diagonal(), counts.sum(axis=0)).tolist(),
        recall=metrics.ratio(counts.diagonal(), counts.sum(axis=1)).tolist(),
        roc=_roc(protocol, truths[:n_folds], runs[:n_folds]) if n_classes == 2 else None,
        train_accuracy=_mean([explanation.train_accuracy for explanation in explanations]),
        unconverged=sum(not run.converged for run in runs),
    )


def _roc(protocol: Protocol, truths: list[np.ndarray], runs: list[FoldRun]) -> Roc:
    """The rarer class is the positive one."""
    positive = int(protocol.class_counts[1] <= protocol.class_counts[0])
    pooled = np.concatenate([run.answers[TEST][:, positive] for run in runs])
    fpr, tpr = metrics.roc_curve(np.concatenate(truths) == positive, pooled)
    return Roc(positive=positive, fpr=fpr.round(4).tolist(), tpr=tpr.round(4).tolist())


def _holdout_scores(protocol: Protocol, run: HoldoutRun) -> HoldoutScores:
    scores = metrics.from_confusion(run.confusion, protocol.cost_matrix)
    return HoldoutScores(
        train_accuracy=run.train_accuracy,
        test_accuracy=scores["accuracy"],
        cost=scores.get("cost"),
        confusion=run.confusion.tolist(),
    )


def _tuned(final: FinalRun, runs: list[FoldRun]) -> Tuned | None:
    merits = [run.merits for run in runs if run.merits]
    if not merits:
        return None
    choices, metric = [run.chosen for run in runs], final.tuning_metric
    candidates = [
        Candidate(settings=tried, score=metrics.signed(metric, merit), wins=choices.count(tried))
        for tried, merit in zip(final.candidates, np.mean(merits, axis=0), strict=True)
    ]
    return Tuned(metric=metric, chosen=final.chosen, edges=final.edges, candidates=candidates)


def _importance(explanations: list[Explanation]) -> list[Importance]:
    """Largest first."""
    found = []
    for column in explanations[0].importance:
        drops = np.array([explanation.importance[column] for explanation in explanations])
        error = drops.std(ddof=1) / np.sqrt(len(drops))
        found.append(Importance(column=column, drop=drops.mean(), error=error))
    return sorted(found, key=lambda importance: -importance.drop)


def _mean_curve(explanations: list[Explanation]) -> list[CurveStep]:
    by_share = defaultdict(list)
    for explanation in explanations:
        for step in explanation.curve:
            by_share[step.share].append(step)
    return [
        CurveStep(
            share=share,
            rows=round(_mean([step.rows for step in steps])),
            train=_mean([step.train for step in steps]),
            test=_mean([step.test for step in steps]),
            seconds=_mean([step.seconds for step in steps]),
        )
        for share, steps in sorted(by_share.items())
    ]


def _growth(curve: list[CurveStep]) -> float:
    """b in time = a * rows^b, over the largest three sizes."""
    if len(curve) < 3:
        return np.nan
    small, large = curve[-3], curve[-1]
    return float(np.log(large.seconds / small.seconds) / np.log(large.rows / small.rows))
