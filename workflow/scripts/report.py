from pathlib import Path

from bakeoff.pipeline.job import running
from bakeoff.report.pages import write_report

with running(snakemake) as recipe:
    write_report(recipe, Path(snakemake.output.markdown).parent)
