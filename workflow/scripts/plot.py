from bakeoff.pipeline.job import Job
from bakeoff.report.figures import plot
from bakeoff.report.results import Results
from bakeoff.report.study import DataSetView


def run(job: Job[DataSetView]) -> None:
    figures = job.output.figures
    plot(Results.load(job.root, job.recipe), figures[0].parent, [path.stem for path in figures])
