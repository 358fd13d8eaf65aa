from bakeoff.data.spec import Simulation
from bakeoff.evaluation.gaussians import compare_rules
from bakeoff.evaluation.protocol import Protocol
from bakeoff.pipeline.job import Job


def run(job: Job[Simulation]) -> None:
    protocol = Protocol.load(job.input.protocol)
    compare_rules(job.recipe, protocol.cost_matrix, protocol.seed).save(job.output.record)
