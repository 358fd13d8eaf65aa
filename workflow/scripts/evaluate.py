from bakeoff.pipeline.fitting import evaluate
from bakeoff.pipeline.supervision import supervise

supervise(snakemake, evaluate)
