from pathlib import Path

from bakeoff.data.reading.download import download
from bakeoff.pipeline.job import running

with running(snakemake) as recipe:
    download(recipe["url"], recipe["sha256"], recipe["member"], Path(snakemake.output.file))
