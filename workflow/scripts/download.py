from bakeoff.data.reading.download import download
from bakeoff.pipeline.job import Job
from bakeoff.pipeline.recipes import Download


def run(job: Job[Download]) -> None:
    download(job.recipe.url, job.recipe.sha256, job.recipe.member, job.output.file)
