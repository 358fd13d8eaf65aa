from bakeoff.pipeline.job import Job
from bakeoff.report.trees import draw_tree


def run(job: Job[None]) -> None:
    draw_tree(job.input.model, job.output.index)
