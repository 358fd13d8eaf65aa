from bakeoff.pipeline.fitting import cross_validate
from bakeoff.pipeline.supervision import supervise

supervise(snakemake, cross_validate)
