from bakeoff.evaluation import runs
from bakeoff.evaluation.records import HoldoutRun
from bakeoff.evaluation.request import Contender
from bakeoff.pipeline.fitting import records_by_member, timed_trial
from bakeoff.pipeline.job import Job


def run(job: Job[Contender]) -> None:
    members = {name: theirs for name, (theirs,) in records_by_member(job, HoldoutRun).items()}
    with timed_trial(job, job.recipe) as (trial, data):
        record = runs.hold_out(trial, data, members)
    record.save(job.output.record)
