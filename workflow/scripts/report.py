from pathlib import Path

from bakeoff.pipeline.job import running
from bakeoff.report.pages import write_report
from bakeoff.report.study import StudyView

with running(snakemake) as recipe:
    write_report(StudyView(**recipe), Path(snakemake.output.markdown).parent)
