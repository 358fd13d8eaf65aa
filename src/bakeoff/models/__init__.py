"""The classifiers. They know nothing of files, configuration or Snakemake."""
