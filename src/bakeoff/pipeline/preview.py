"""Reading new files ahead of a run, so that bad input ends it before anything is overwritten."""

from pathlib import Path
from types import SimpleNamespace

from bakeoff.data.profile import Profile
from bakeoff.errors import BakeoffError
from bakeoff.evaluation.outcome import Failure
from bakeoff.evaluation.protocol import cost_matrix
from bakeoff.files import read_json
from bakeoff.pipeline.job import Job, Task
from bakeoff.pipeline.ledger import Ledger
from bakeoff.pipeline.plan import Plan
from bakeoff.pipeline.recipes import Encoding
from bakeoff.pipeline.sources import Sources
from bakeoff.pipeline.supervision import attempt
from bakeoff.pipeline.tasks import Tasks
from bakeoff.pipeline.workers import Workers
from bakeoff.receipts import Receipt


def read_ahead(plan: Plan, scratch: Path, workers: Workers, cores: int) -> dict[str, Receipt]:
    """Run the stale `encode` jobs of local data in `scratch`, and give their receipts by name."""
    ledger, receipts = Ledger(Sources()), {}
    tasks = Tasks(plan, ledger, command="")
    for folder, name in plan.names.items():
        dataset = plan.dataset(folder)
        if dataset.url:
            continue
        task = tasks.encode(SimpleNamespace(dataset=folder))
        job = _encoding_job(task, folder, Path(plan.study.results).absolute(), cores)
        try:
            if not ledger.is_current(job):
                job = _encoding_job(task, folder, scratch, cores)
                receipts[job.name] = _read(job, ledger, workers)
            profile = Profile.model_validate(read_json(job.output.profile))
            cost_matrix(dataset.costs, list(profile.classes))
        except BakeoffError as error:
            raise BakeoffError(f"{name}: {error}" if len(plan.names) > 1 else str(error)) from None
    return receipts


def _encoding_job(task: Task[Encoding], folder: str, root: Path, threads: int) -> Job[Encoding]:
    """As the rule `encode` declares it."""
    output = SimpleNamespace(
        table=root / folder / "table.npz", profile=root / folder / "dataset.json"
    )
    log = root / folder / "logs" / "encode.log"
    return Job(f"{folder}/encode", task, root, SimpleNamespace(download=[]), output, log, threads)


def _read(job: Job[Encoding], ledger: Ledger, workers: Workers) -> Receipt:
    job.log.parent.mkdir(parents=True)
    receipt = ledger.open_receipt(job)
    outcome = attempt(job, workers)
    if isinstance(outcome, Failure):
        raise BakeoffError(f"The table could not be read. {outcome.reason}")
    receipt.seconds = outcome
    ledger.close_receipt(job, receipt)
    return receipt
