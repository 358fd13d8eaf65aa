"""A job: what a rule asks for, and the files that Snakemake gives it."""

from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Generic, TypeVar

from bakeoff.bundle import ROOT

Recipe = TypeVar("Recipe")


@dataclass(frozen=True)
class Task(Generic[Recipe]):
    """All that a job's outputs depend on, besides the outputs of other jobs."""

    script: str  # its name in workflow/scripts
    recipe: Recipe  # the job's slice of the study
    models: tuple[str, ...] = ()  # those whose code it runs, its own first
    data: dict[str, Path] = field(default_factory=dict)  # the user's files, by role
    time_limit: float | None = None  # for the jobs that fit models; it changes no result

    @property
    def script_path(self) -> Path:
        return ROOT / "workflow" / "scripts" / f"{self.script}.py"

    @property
    def fits_a_model(self) -> bool:
        return self.time_limit is not None


@dataclass(frozen=True)
class Job(Generic[Recipe]):
    """What a script's `run` gets. As in Snakemake, `job.input.table` is a path or a list."""

    name: str  # such as car/cart/train
    task: Task[Recipe]
    root: Path  # the results folder
    input: SimpleNamespace
    output: SimpleNamespace  # without the receipt
    log: Path
    threads: int = 1

    @property
    def recipe(self) -> Recipe:
        return self.task.recipe

    @property
    def inputs(self) -> list[Path]:
        return _flat(self.input)

    @property
    def outputs(self) -> list[Path]:
        return _flat(self.output)

    def relative(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()


def _flat(files: SimpleNamespace) -> list[Path]:
    paths = []
    for named in vars(files).values():
        paths += named if isinstance(named, list) else [named]
    return paths
