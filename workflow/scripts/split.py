from bakeoff.data.dataset import Dataset
from bakeoff.evaluation.protocol import make_protocol
from bakeoff.evaluation.request import Request
from bakeoff.files import write_json
from bakeoff.pipeline.job import Job


def run(job: Job[Request]) -> None:
    folds, protocol = make_protocol(Dataset.load(job.input.table), job.recipe)
    folds.save(job.output.folds)
    write_json(job.output.protocol, protocol.model_dump(mode="json"))
