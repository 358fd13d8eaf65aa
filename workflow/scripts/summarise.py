from bakeoff.evaluation.outcome import AlgorithmResult
from bakeoff.files import write_json
from bakeoff.pipeline.collecting import outcome_of
from bakeoff.pipeline.job import Job
from bakeoff.pipeline.recipes import Collection


def run(job: Job[Collection]) -> None:
    recipe = job.recipe
    outcomes = {
        dataset: outcome_of(job.root / folder / recipe.algorithm, job.input.records)
        for dataset, folder in recipe.folders.items()
    }
    result = AlgorithmResult(
        algorithm=recipe.algorithm,
        model=recipe.contender.model,
        settings=recipe.contender.settings,
        datasets=outcomes,
    )
    write_json(job.output.result, result.model_dump(mode="json"))
