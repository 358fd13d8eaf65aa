"""bakeoff: from a table to results/report.md. docs/pipeline.md explains the rules."""

from snakemake.utils import min_version

from bakeoff.pipeline.session import open_session

min_version("9.27")

# The study is read by bakeoff, not by `configfile:`, which would merge the default study into a
# user's and read labels such as `yes` or `010` as other things.
plan = open_session(workflow)


wildcard_constraints:
    dataset=r"[\w-]+",
    algorithm=r"[\w-]+",
    part=r"\d+",


rule all:
    input:
        plan.report,
        plan.algorithm_results,
    localrule: True


include: "workflow/rules/data.smk"
include: "workflow/rules/models.smk"
include: "workflow/rules/report.smk"


onstart:
    plan.start()


onsuccess:
    plan.exit_if_any_failed()
