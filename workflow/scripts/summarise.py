from pathlib import Path

from bakeoff.pipeline.collecting import collect
from bakeoff.pipeline.job import running

with running(snakemake) as recipe:
    collect(recipe, Path(snakemake.output.result))
