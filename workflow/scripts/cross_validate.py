from bakeoff.evaluation import runs
from bakeoff.evaluation.protocol import Folds
from bakeoff.evaluation.records import FoldRuns
from bakeoff.pipeline.fitting import records_by_member, timed_trial
from bakeoff.pipeline.job import Job
from bakeoff.pipeline.recipes import Share


def run(job: Job[Share]) -> None:
    folds = Folds.load(job.input.folds)
    numbers = range(job.recipe.part - 1, len(folds), job.recipe.parts)
    members = {
        name: [fold for share in shares for fold in share.folds]
        for name, shares in records_by_member(job, FoldRuns).items()
    }
    with timed_trial(job, job.recipe.contender) as (trial, data):
        record = runs.cross_validate(trial, data, folds, numbers, members)
    record.save(job.output.record)
