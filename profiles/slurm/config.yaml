# snakemake --profile profiles/slurm    (needs: the package snakemake-executor-plugin-slurm)
executor: slurm
jobs: 100
# The most that a group of short jobs may ask for.
resources:
  mem_mb: 1000000
local-cores: 2
latency-wait: 60
# Add your site's slurm_account and slurm_partition here.
default-resources:
  mem_mb: 1000
  runtime: 10
