from bakeoff.archive import write_archive
from bakeoff.data.spec import Simulation
from bakeoff.evaluation.decision_rules import compare_rules
from bakeoff.files import read_json
from bakeoff.pipeline.job import running

with running(snakemake) as recipe:
    protocol = read_json(snakemake.input.protocol)
    pairs = compare_rules(Simulation(**recipe["simulate"]), protocol["costs"], protocol["seed"])
    write_archive(snakemake.output.record, {"pairs": pairs})
