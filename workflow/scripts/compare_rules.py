from bakeoff.data.spec import Simulation
from bakeoff.evaluation.gaussians import compare_rules
from bakeoff.evaluation.protocol import Protocol
from bakeoff.pipeline.job import running

with running(snakemake) as recipe:
    protocol = Protocol.load(snakemake.input.protocol)
    rules = compare_rules(Simulation(**recipe["simulate"]), protocol.cost_matrix, protocol.seed)
    rules.save(snakemake.output.record)
