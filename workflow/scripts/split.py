from bakeoff.archive import write_archive
from bakeoff.data.dataset import Dataset
from bakeoff.evaluation.protocol import make_protocol
from bakeoff.files import write_json
from bakeoff.pipeline.job import running

with running(snakemake) as recipe:
    data = Dataset.load(snakemake.input.table)
    folds, protocol = make_protocol(data, recipe)
    write_archive(snakemake.output.folds, {"folds": folds, "labels": data.target.labels})
    write_json(snakemake.output.protocol, protocol)
