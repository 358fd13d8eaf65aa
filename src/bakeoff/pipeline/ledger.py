"""Which outputs are stale, judged by content alone. docs/pipeline.md explains the scheme."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from bakeoff.files import printable, sha256
from bakeoff.pipeline.job import Job, Task
from bakeoff.pipeline.sources import Sources
from bakeoff.receipts import Receipt, read_receipt, receipt_path


class Ledger:
    """One run's view of the files. It reads a file again only if it has been replaced."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.known: dict[tuple[Path, int, int, int], str] = {}

    def checksum(self, path: Path) -> str | None:
        if not path.is_file():
            return None
        status = path.stat()
        version = (path, status.st_ino, status.st_size, status.st_mtime_ns)
        if version not in self.known:
            self.known[version] = sha256(path)
        return self.known[version]

    def checksums(self, job: Job[Any], paths: Iterable[Path]) -> dict[str, str]:
        return {job.relative(path): self.checksum(path) or "missing" for path in paths}

    def fingerprint(self, task: Task[Any]) -> str:
        """A data file counts by its content and its ending, so it may be moved or renamed."""
        data = {
            role: (printable("".join(path.suffixes)), self.checksum(path))
            for role, path in task.data.items()
        }
        code = self.sources.checksums(task.script_path, task.models)
        return hashlib.sha256(to_json([task.recipe, data, code])).hexdigest()

    def is_current(self, job: Job[Any]) -> bool:
        """Whether the job's outputs are on disk, as it would write them from today's inputs."""
        receipt = read_receipt(receipt_path(job.root, job.name))
        return (
            receipt is not None
            and self.vouches_for(receipt, job)
            and receipt.outputs == self.checksums(job, job.outputs)
        )

    def vouches_for(self, receipt: Receipt, job: Job[Any]) -> bool:
        """Whether the receipt is of this very job, and it went well."""
        return (
            receipt.status == "ok"
            and receipt.fingerprint == self.fingerprint(job.task)
            and receipt.inputs == self.checksums(job, job.inputs)
        )

    def open_receipt(self, job: Job[Any]) -> Receipt:
        """To be taken before the job runs: what it is about to be made from."""
        return Receipt(
            fingerprint=self.fingerprint(job.task),
            inputs=self.checksums(job, job.inputs),
            outputs={},
            log=job.relative(job.log),
        )

    def close_receipt(self, job: Job[Any], receipt: Receipt) -> None:
        path = receipt_path(job.root, job.name)
        receipt.outputs = self.checksums(job, job.outputs)
        receipt.write(path)
        # Snakemake stops at an output that is older than an input, so none may be from the future.
        for file in job.inputs:
            if file.stat().st_mtime_ns > path.stat().st_mtime_ns:
                os.utime(file)
