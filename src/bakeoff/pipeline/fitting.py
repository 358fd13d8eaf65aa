"""The jobs that fit models. Each returns the content of its outputs."""

from collections.abc import Callable
from functools import partial
from typing import Any

from bakeoff.data.dataset import Dataset
from bakeoff.data.profile import Profile
from bakeoff.evaluation import runs
from bakeoff.evaluation.protocol import Folds, Protocol
from bakeoff.evaluation.request import Contender
from bakeoff.evaluation.trial import Trial
from bakeoff.files import read_json
from bakeoff.serving.storage import save

Content = dict[str, Callable[[str], None]]  # what writes each named output


def train(job: Any, recipe: dict[str, Any]) -> Content:
    model, record = runs.train(*_load(job, recipe))
    layout = Profile.model_validate(read_json(job.input.profile)).layout
    return {"model": partial(save, model, layout=layout), "record": record.save}


def evaluate(job: Any, recipe: dict[str, Any]) -> Content:
    return {"record": runs.hold_out(*_load(job, recipe)).save}


def cross_validate(job: Any, recipe: dict[str, Any]) -> Content:
    folds = Folds.load(job.input.folds)
    numbers = range(int(job.wildcards.part) - 1, len(folds), int(job.wildcards.parts))
    return {"record": runs.cross_validate(*_load(job, recipe), folds, numbers).save}


def _load(job: Any, recipe: dict[str, Any]) -> tuple[Trial, Dataset]:
    trial = Trial(Contender.model_validate(recipe), Protocol.load(job.input.protocol))
    return trial, Dataset.load(job.input.table)
