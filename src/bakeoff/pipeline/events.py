"""What a running Snakemake tells `bakeoff run`."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from snakemake_interface_logger_plugins.common import LogEvent

from bakeoff.pipeline.job import Job


class Planned(NamedTuple):
    jobs: Sequence[Job[Any]]


class Started(NamedTuple):
    job: str


class Finished(NamedTuple):
    job: str


class Note(NamedTuple):
    line: str


class Stopped(NamedTuple):
    """A job could not be done, so there will be no report."""

    reason: str


Event = Planned | Started | Finished | Note | Stopped


def follow(jobs: Sequence[Job[Any]], tell: Callable[[Event], None]) -> None:
    """Tell of these jobs now, and whenever one starts or ends, here or on a cluster."""
    tell(Planned(jobs))
    logging.getLogger("snakemake.logging").addHandler(_Follower(jobs, tell))


class _Follower(logging.Handler):
    """Reads the fields of the events that Snakemake defines for its logger plugins."""

    def __init__(self, jobs: Sequence[Job[Any]], tell: Callable[[Event], None]) -> None:
        super().__init__()
        self.tell = tell
        self.by_log = {job.log: job.name for job in jobs}
        self.by_id: dict[int, str] = {}

    def emit(self, record: logging.LogRecord) -> None:
        fields = vars(record)
        if fields.get("event") == LogEvent.JOB_INFO and fields["log"]:
            name = self.by_id[fields["jobid"]] = self.by_log[Path(fields["log"][0]).absolute()]
            self.tell(Started(name))
        elif fields.get("event") == LogEvent.JOB_FINISHED and fields["job_id"] in self.by_id:
            self.tell(Finished(self.by_id[fields["job_id"]]))
