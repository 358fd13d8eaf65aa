# Snakemake loads this profile by itself.
cores: all
scheduler: greedy
# A rule's `run:` only hands its job to a warm worker, so it needs no process of its own.
force-use-threads: true
# Receipts decide what is stale or unfinished (docs/pipeline.md), so Snakemake's own checks are off.
rerun-triggers: mtime
max-checksum-file-size: 0
ignore-incomplete: true
# bakeoff locks the results folder itself, with a lock that ends with its process.
nolock: true
