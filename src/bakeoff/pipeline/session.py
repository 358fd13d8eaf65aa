"""Starting a run: loading the study, taking the results folder, and bringing recipes up to date."""

import os
import shlex
import sys
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from bakeoff.bundle import PACKAGE, ROOT
from bakeoff.config import read_study, validate
from bakeoff.data.limits import check_limit
from bakeoff.errors import BakeoffError
from bakeoff.files import require_file
from bakeoff.pipeline.plan import STATE, Plan
from bakeoff.pipeline.recipes import write_recipes

COMMAND = "BAKEOFF_COMMAND"  # how `bakeoff run` tells the report what was typed
_locks: dict[Path, BaseFileLock] = {}  # held until the process ends, however it ends


def open_session(workflow: Any) -> Plan:
    """The plan for Snakemake's `workflow`. A bad study ends the process with one sentence."""
    try:
        files = [Path(file) for file in workflow.overwrite_configfiles]
        content: dict[str, Any] = {}
        for file in files or [ROOT / "config.yaml"]:
            content |= read_study(file)
        for key, value in workflow.config_settings.config.items():  # from --config
            both = isinstance(value, dict) and isinstance(content.get(key), dict)
            content[key] = content[key] | value if both else value
        command = ["snakemake", "--cores", "all"]
        command += ["--configfile", *(file.name for file in files)] if files else []
        plan = Plan(validate(content), os.environ.get(COMMAND) or shlex.join(command))
        if {"{", "}"} & set(plan.study.results):
            raise BakeoffError("Snakemake takes no braces in results; use `bakeoff run --out`.")
        if workflow.is_main_process:  # not a job on a cluster, which reads the Snakefile again
            check_files(plan)
            claim(plan.root)
            _forget_failures(plan)
            write_recipes(plan)
            if not os.access(PACKAGE / "models", os.W_OK):
                os.environ.setdefault(
                    "NUMBA_CACHE_DIR", str((plan.root / STATE / "kernels").absolute())
                )
    except (BakeoffError, OSError) as error:
        sys.exit(f"Error: {error}")
    return plan


def check_files(plan: Plan) -> None:
    for folder in plan.names:
        for path in map(Path, plan.local_files(folder).values()):
            require_file(path)
            check_limit("bytes", path.stat().st_size, str(path))


def check_folder(root: Path) -> None:
    if root.exists() and not root.is_dir():
        raise BakeoffError(f"{root} is a file; choose another output folder.")
    if root.exists() and not (root / STATE).is_dir():
        for name in sorted(path.name for path in root.iterdir() if not path.name.startswith(".")):
            raise BakeoffError(
                f"The folder {root} holds files that bakeoff did not write, such as {name!r}; "
                "choose a new or empty output folder."
            )


def claim(root: Path) -> None:
    """Lock a folder that is new, empty or ours, and clear what a killed run left half written."""
    check_folder(root)
    if (root := root.resolve()) in _locks:
        return
    (root / STATE).mkdir(parents=True, exist_ok=True)
    lock = FileLock(root / STATE / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise BakeoffError(
            f"Another run is using {root}; wait for it, or choose another folder."
        ) from None
    _locks[root] = lock
    for pattern in (".partial-*", "*/.partial-*", "*/*/.partial-*"):
        for scratch in root.glob(pattern):
            scratch.unlink(missing_ok=True)


def _forget_failures(plan: Plan) -> None:
    """Remove each record of a failure, so that Snakemake tries that job again."""
    for marker in plan.failures():
        from bakeoff.archive import read_archive

        (plan.root / f"{marker.parent.name}.json").unlink(missing_ok=True)
        for record in marker.parent.glob("*.npz"):
            if record.stat().st_size < 10_000 and "reason" in read_archive(record):
                record.unlink()
        marker.unlink()
