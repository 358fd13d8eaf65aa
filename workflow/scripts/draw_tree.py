from bakeoff.files import write_json
from bakeoff.pipeline.job import Job
from bakeoff.pipeline.records import has_failed
from bakeoff.report.trees import draw_tree


def run(job: Job[None]) -> None:
    if has_failed(job.input.model):
        write_json(job.output.index, None)
    else:
        draw_tree(job.input.model, job.output.index)
