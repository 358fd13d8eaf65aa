from pathlib import Path

from bakeoff.pipeline.job import running
from bakeoff.report.trees import draw_tree

with running(snakemake):
    draw_tree(Path(snakemake.input.model), Path(snakemake.output.index))
