"""`bakeoff run`: check the input, then start the Snakefile and show its progress."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, redirect_stderr
from pathlib import Path

from bakeoff.bundle import ROOT
from bakeoff.config import Study
from bakeoff.errors import BakeoffError
from bakeoff.files import write_json
from bakeoff.pipeline.plan import STATE, Plan
from bakeoff.pipeline.recipes import changed_recipes
from bakeoff.pipeline.session import COMMAND, check_files, check_folder, claim


def launch(study: Study, command: str, cores: int | None, profile: str | None) -> bool:
    """Returns whether every job went well."""
    from snakemake.cli import main

    plan = Plan(study, command)
    root = plan.root.absolute()
    check_files(plan)
    check_folder(plan.root)
    _check_data(plan)
    claim(root)
    # Snakemake works inside the folder, so that it never has to spell the folder's name.
    write_json(root / STATE / "study.json", study.model_dump() | {"results": "."})
    arguments = ["--snakefile", str(ROOT / "Snakefile"), "--cores", str(cores or "all")]
    arguments += ["--configfile", f"{STATE}/study.json"]
    if profile:
        shipped = ROOT / "profiles" / profile
        arguments += ["--profile", str(shipped if shipped.is_dir() else Path(profile).absolute())]
    os.environ[COMMAND] = command
    with _progress() as show, chdir(root), redirect_stderr(_Relay(show)) as relay:
        try:
            main(arguments)
        except SystemExit as end:
            if isinstance(end.code, str):
                raise BakeoffError(end.code.removeprefix("Error: ")) from None
            if relay.was_interrupted:
                raise KeyboardInterrupt from None
            if end.code and not relay.is_complete:
                where = plan.root / ".snakemake" / "log"
                raise BakeoffError(
                    f"The run stopped before its report; its log is in {where}."
                ) from None
            return not end.code
    return True


def _check_data(plan: Plan) -> None:
    """Read each new file now, so that bad input ends the run before anything is overwritten."""
    changed = changed_recipes(plan)
    for folder, name in plan.names.items():
        is_new = any(
            Path(plan.recipe(f"{folder}/{rule}")) in changed for rule in ("encode", "split")
        )
        if is_new and not plan.dataset(folder).url:
            from bakeoff.data.prepare import prepare
            from bakeoff.evaluation.protocol import cost_matrix

            try:
                profile = prepare(plan.dataset(folder), plan.study.seed)[1]
                cost_matrix(plan.dataset(folder).costs, list(profile.classes))
            except BakeoffError as error:
                raise BakeoffError(
                    f"{name}: {error}" if len(plan.names) > 1 else str(error)
                ) from None


class _Relay(io.TextIOBase):
    """Stands in for standard error, and passes on only progress and bakeoff's own lines."""

    def __init__(self, show: Callable[[int, int], None]) -> None:
        self.show, self.terminal = show, sys.stderr
        self.is_complete = self.was_interrupted = False

    def write(self, text: str) -> int:
        if steps := re.search(r"(\d+) of (\d+) steps", text):
            self.show(int(steps[1]), int(steps[2]))
            self.is_complete = steps[1] == steps[2]
        elif text.startswith(("Error: ", "Compiling ", "WorkflowError")) and "At least" not in text:
            print(text.strip(), file=self.terminal)
        self.was_interrupted |= "on user request" in text
        return len(text)


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None]]:
    """A bar in a terminal, and elsewhere a line for each tenth of the jobs."""
    terminal = sys.stderr
    if not terminal.isatty():

        def line(done: int, total: int) -> None:
            if 10 * done // total > 10 * (done - 1) // total:
                print(f"{done} of {total} jobs done", file=terminal, flush=True)

        yield line
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(file=terminal), transient=True) as bar:
        task = bar.add_task("Comparing", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
