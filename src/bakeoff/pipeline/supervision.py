"""Running an algorithm in a process of its own, so that nothing it does can stop the study."""

import gc
import os
import signal
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bakeoff import clock
from bakeoff.archive import write_archive
from bakeoff.errors import BakeoffError
from bakeoff.files import read_json, write_json
from bakeoff.pipeline.job import describe, leave, running

FAILURE = "failed.json"  # beside the outputs of a job that failed, until the next run
Work = Callable[[Any, dict[str, Any]], dict[str, Any]]  # gives each named output's content
RAISED, CANNOT_WRITE = 3, 4


def supervise(job: Any, work: Work) -> None:
    with running(job) as recipe:
        marker = Path(job.output.record).with_name(FAILURE)
        failure = read_json(marker) if marker.exists() else None
        if not failure or failure["status"] != "timed_out":  # else its other jobs would, too
            failure = _attempt(job, recipe, work)
        if failure:
            print(failure["reason"])
            write_json(marker, failure)
            for output in job.output:
                write_archive(output, failure)


def _attempt(job: Any, recipe: dict[str, Any], work: Work) -> dict[str, str] | None:
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        try:
            _work_in_child(job, recipe, work, writer)
        finally:
            leave(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if code == 0:
        return None
    if code in (-signal.SIGINT, -signal.SIGTERM):
        raise KeyboardInterrupt
    reason = (
        os.read(reader, 4096).decode(errors="replace") if code in (RAISED, CANNOT_WRITE) else ""
    )
    if code == CANNOT_WRITE:
        raise BakeoffError(reason)
    log = "/".join(Path(job.log[0]).parts[-3:])
    if code == -signal.SIGALRM:
        reason = f"It was stopped at its time_limit of {recipe['time_limit']:g} s."
        return {"status": "timed_out", "reason": reason, "log": log}
    if code == -signal.SIGKILL:
        reason = "It was killed, most likely for running out of memory."
    return {"status": "failed", "reason": reason or f"It crashed with status {code}.", "log": log}


def _work_in_child(job: Any, recipe: dict[str, Any], work: Work, pipe: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler would wait for a kernel
    gc.set_threshold(200_000)  # importing Numba makes that many objects, and no garbage
    status, versions = RAISED, _versions(job)
    try:
        clock.limit(recipe["time_limit"])
        contents = work(job, recipe)
        clock.limit(0)
        status = CANNOT_WRITE
        # A job that outlived its run must not write into a later run with other settings.
        if _versions(job) != versions or read_json(job.input.recipe) != recipe:
            raise BakeoffError("The study changed while this job ran; run it again.")
        for name, write in contents.items():
            write(job.output[name])
    except Exception as error:
        os.write(pipe, describe(error).encode(errors="replace"))
        traceback.print_exc()
        leave(status)
    leave(0)


def _versions(job: Any) -> list[int]:
    return [Path(path).stat().st_mtime_ns for path in job.input]
