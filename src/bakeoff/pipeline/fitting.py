"""The jobs that fit models. Each returns the content of its outputs."""

from typing import Any

from bakeoff.archive import read_archive
from bakeoff.data.dataset import Dataset
from bakeoff.evaluation import runs
from bakeoff.evaluation.trial import Trial
from bakeoff.files import read_json
from bakeoff.serving.storage import pack

Content = dict[str, Any]


def train(job: Any, recipe: Content) -> Content:
    trial, data = _load(job, recipe)
    model, record = runs.train(trial, data)
    # With these, the saved model alone is enough to predict from a file.
    usage = {
        "layout": read_json(job.input.profile)["layout"],
        "costs": trial.costs if trial.decision == "min_risk" else None,
    }
    return {"model": pack(model) | usage, "record": record}


def evaluate(job: Any, recipe: Content) -> Content:
    return {"record": runs.hold_out(*_load(job, recipe))}


def cross_validate(job: Any, recipe: Content) -> Content:
    trial, data = _load(job, recipe)
    folds = read_archive(job.input.folds)["folds"]
    n_folds = trial.protocol["folds"] * trial.protocol["repeats"]
    numbers = range(int(job.wildcards.part) - 1, n_folds, int(job.wildcards.parts))
    return {"record": {"folds": runs.cross_validate(trial, data, folds, numbers)}}


def _load(job: Any, recipe: Content) -> tuple[Trial, Dataset]:
    return Trial(recipe, read_json(job.input.protocol)), Dataset.load(job.input.table)
