import pyarrow

from bakeoff.data.prepare import prepare
from bakeoff.files import write_json
from bakeoff.pipeline.job import Job
from bakeoff.pipeline.recipes import Encoding


def run(job: Job[Encoding]) -> None:
    spec = job.recipe.spec
    if spec.path:
        spec.path = str(job.task.data.get("path") or job.input.download[0])
    if spec.holdout and spec.holdout.path:
        spec.holdout.path = str(job.task.data["holdout"])
    pyarrow.set_cpu_count(job.threads)
    dataset, profile = prepare(spec, job.recipe.seed)
    dataset.save(job.output.table)
    write_json(job.output.profile, profile.as_json())
