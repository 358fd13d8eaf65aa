"""The files of the jobs that fit models. Each holds what the job made, or why it failed."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from bakeoff.archive import Record, read_archive, write_archive
from bakeoff.evaluation.outcome import Failure

AnyRecord = TypeVar("AnyRecord", bound=Record)


def write_failure(path: Path, failure: Failure) -> None:
    write_archive(path, failure.model_dump())


def has_failed(path: Path) -> bool:
    return _is_failure(read_archive(path))


def read_records(paths: Iterable[Path], kind: type[AnyRecord]) -> list[AnyRecord] | Failure:
    """All the records, or the first failure among them."""
    records = []
    for path in paths:
        content = read_archive(path)
        if _is_failure(content):
            return Failure.model_validate(content)
        records.append(kind.model_validate(content))
    return records


def _is_failure(content: dict[str, Any]) -> bool:
    return content.get("status", "ok") != "ok"
