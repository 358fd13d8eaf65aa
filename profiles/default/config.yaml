# Snakemake loads this profile by itself.
cores: all
scheduler: greedy
# Settings, data and code reach a job through its recipe, which is an input (docs/pipeline.md).
rerun-triggers: mtime
max-checksum-file-size: 0
rerun-incomplete: true
# bakeoff locks the results folder itself, with a lock that ends with its process.
nolock: true
