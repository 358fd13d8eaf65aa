from bakeoff.pipeline.job import Job
from bakeoff.report.figures import plot
from bakeoff.report.results import Results
from bakeoff.report.study import DataSetView


def run(job: Job[DataSetView]) -> None:
    plot(Results.load(job.root, job.recipe), job.output.figures[0].parent)
