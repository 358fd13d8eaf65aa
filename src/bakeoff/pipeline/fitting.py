"""What the scripts that fit models share."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bakeoff import clock
from bakeoff.data.dataset import Dataset
from bakeoff.evaluation.outcome import Failure
from bakeoff.evaluation.protocol import Protocol
from bakeoff.evaluation.request import Contender
from bakeoff.evaluation.trial import Trial
from bakeoff.pipeline.job import Job
from bakeoff.pipeline.records import AnyRecord, read_records


@contextmanager
def timed_trial(job: Job[Any], contender: Contender) -> Iterator[tuple[Trial, Dataset]]:
    """The process is ended if the block passes the job's time limit."""
    trial = Trial(contender, Protocol.load(job.input.protocol))
    data = Dataset.load(job.input.table)
    with clock.limited(job.task.time_limit):
        yield trial, data


def records_by_member(job: Job[Any], kind: type[AnyRecord]) -> dict[str, list[AnyRecord]]:
    """The records of a blend's members, without those members that failed."""
    paths = defaultdict(list)
    for path in job.input.members:
        paths[path.parent.name].append(path)
    found = {member: read_records(theirs, kind) for member, theirs in paths.items()}
    return {member: theirs for member, theirs in found.items() if not isinstance(theirs, Failure)}
