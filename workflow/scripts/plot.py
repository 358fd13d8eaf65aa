from pathlib import Path

from bakeoff.pipeline.job import running
from bakeoff.report.figures import plot
from bakeoff.report.results import Results
from bakeoff.report.study import DataSetView

with running(snakemake) as recipe:
    figures = Path(snakemake.output.figures)
    plot(Results.load(figures.parents[1], DataSetView(**recipe)), figures)
