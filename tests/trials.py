"""Running the evaluation in this process, as the pipeline's jobs do."""

import numpy as np

from bakeoff.data.dataset import Dataset
from bakeoff.data.frames import to_table
from bakeoff.data.labels import to_target
from bakeoff.evaluation import runs
from bakeoff.evaluation.comparison import Comparison, Entrant
from bakeoff.evaluation.outcome import CrossValidated, Score, Success
from bakeoff.evaluation.protocol import Baseline, Protocol, make_protocol
from bakeoff.evaluation.request import Contender, CrossValidation, Request
from bakeoff.evaluation.summary import summarise
from bakeoff.evaluation.trial import Trial
from bakeoff.models.registry import DEFAULT_ALGORITHMS


def dataset(X, y, groups=None, held_out=None):
    return Dataset(to_table(X), to_target(y, groups=groups), len(y), held_out)


def protocol_of(data, metric="auto", costs=None, sample_rows="auto", **cv):
    request = Request(cv=CrossValidation(**cv), metric=metric, costs=costs, sample_rows=sample_rows)
    return make_protocol(data, request)


def trial_of(name, protocol, decision="min_risk", **settings):
    settings = DEFAULT_ALGORITHMS.get(name, {"model": name}) | settings
    model = settings.pop("model")
    return Trial(Contender(model=model, settings=settings, decision=decision), protocol)


def fold_runs(names, data, folds, protocol, decision="min_risk"):
    """{name: its run on each fold}. A blend's members are the algorithms before it."""
    found = {}
    for name in names:
        trial, members = trial_of(name, protocol, decision), found if name == "blend" else {}
        found[name] = runs.cross_validate(trial, data, folds, range(len(folds)), members).folds
    return found


def final_runs(names, data, protocol, decision="min_risk"):
    """{name: model} and {name: its run on all rows}."""
    models, found = {}, {}
    for name in names:
        trial, members = trial_of(name, protocol, decision), found if name == "blend" else {}
        models[name], found[name] = runs.train(trial, data, members, models.get)
    return models, found


def outcomes(names, data, metric="auto", decision="min_risk", **asked):
    """{name: its entry in <algorithm>.json}"""
    folds, protocol = protocol_of(data, metric, **{"folds": 3, "repeats": 1} | asked)
    by_fold = fold_runs(names, data, folds, protocol, decision)
    final = final_runs(names, data, protocol, decision)[1]
    return {name: summarise(protocol, folds, final[name], by_fold[name]) for name in names}


def comparison_of(
    by_fold, guessed, class_counts=(500, 500), metric="accuracy", log_losses=None, reason="default"
):
    """From made-up scores on ten folds: {model: scores}."""

    def score(values):
        return Score.model_construct(mean=float(np.mean(values)), by_fold=list(values))

    entrants = []
    for model, values in by_fold.items():
        losses = (log_losses or {}).get(model, np.ones(len(values)))
        cv = CrossValidated.model_construct(**{"log_loss": score(losses), metric: score(values)})
        entrants.append(Entrant(model, model, Success.model_construct(cv=cv, model={"bytes": 1})))
    baseline = Baseline.model_construct(by_fold=list(guessed))
    protocol = Protocol.model_construct(
        metric=metric,
        metric_reason=reason,
        folds=10,
        class_counts=class_counts,
        costs=None,
        baseline=baseline,
    )
    return Comparison(protocol, entrants)
