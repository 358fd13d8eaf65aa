"""What surrounds every job: its recipe, its log, and one clear line if it fails."""

import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from bakeoff.errors import BakeoffError
from bakeoff.files import read_json


@contextmanager
def running(job: Any) -> Iterator[dict[str, Any]]:
    """Yield the recipe of Snakemake's `job`, and end the process when the block ends."""
    terminal = os.fdopen(os.dup(2), "w", errors="backslashreplace")
    try:
        log = os.open(job.log[0], os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND, 0o666)
        os.dup2(log, 1)
        os.dup2(log, 2)
        print(f"Rule {job.rule}, making {list(job.output)!a}", flush=True)
        yield read_json(job.input.recipe)
    except KeyboardInterrupt:
        leave(130)
    except Exception as error:
        subject = f"{dataset}: " if (dataset := job.wildcards.get("dataset")) else ""
        hint = "" if isinstance(error, BakeoffError | OSError) else f" (see {job.log[0]})"
        print(f"Error: {subject}{describe(error)}{hint}", file=terminal, flush=True)
        traceback.print_exc()
        leave(1)
    leave(0)


def describe(error: BaseException) -> str:
    text = " ".join(str(error).split())[:500]
    if isinstance(error, MemoryError):
        return "It ran out of memory."
    return text if isinstance(error, BakeoffError) else f"{type(error).__name__}: {text}"


def leave(status: int) -> NoReturn:
    """Tearing down Numba or Matplotlib would take longer than most jobs on a small table."""
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(status)
