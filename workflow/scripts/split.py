from bakeoff.data.dataset import Dataset
from bakeoff.evaluation.protocol import make_protocol
from bakeoff.evaluation.request import Request
from bakeoff.files import write_json
from bakeoff.pipeline.job import running

with running(snakemake) as recipe:
    data = Dataset.load(snakemake.input.table)
    folds, protocol = make_protocol(data, Request(**recipe))
    folds.save(snakemake.output.folds)
    write_json(snakemake.output.protocol, protocol.model_dump(mode="json"))
