# snakemake --profile profiles/slurm    (needs: the package snakemake-executor-plugin-slurm)
executor: slurm
jobs: 100
local-cores: 2
latency-wait: 60
# Add your site's slurm_account and slurm_partition here.
default-resources:
  mem_mb: 1000
  runtime: 10
