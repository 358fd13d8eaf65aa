from bakeoff.pipeline.encoding import encode
from bakeoff.pipeline.job import running

with running(snakemake) as recipe:
    encode(recipe, snakemake.params.files, snakemake.output.table, snakemake.output.profile)
