from bakeoff.pipeline.fitting import train
from bakeoff.pipeline.supervision import supervise

supervise(snakemake, train)
