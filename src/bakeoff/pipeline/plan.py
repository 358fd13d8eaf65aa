"""The jobs of a study: their files, how they are split up, and what they need."""

import os
import sys
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from bakeoff.bundle import PACKAGE
from bakeoff.config import DataSet, Study, folder_name
from bakeoff.files import read_json
from bakeoff.models.registry import entry_of
from bakeoff.pipeline.supervision import FAILURE

STATE = ".bakeoff"  # in the results folder: the lock and the recipes
SMALL, MEDIUM, LARGE = 30_000, 300_000, 3_000_000  # bytes of a data set as text
UNKNOWN_SIZE = 1_000_000  # of a download, which is planned before it is fetched


class Plan:
    """Methods that take `wildcards` are for the rules."""

    def __init__(self, study: Study, command: str = "") -> None:
        self.study, self.command, self.root = study, command, Path(study.results)
        self.names = {folder_name(name): name for name in study.datasets}
        used = {algorithm for name in study.datasets for algorithm in study.algorithms_of(name)}
        self.algorithms = [name for name in study.algorithms if name in used]
        self.has_started = False
        self.report = self.path("report.md")
        self.algorithm_results = [self.path(f"{name}.json") for name in self.algorithms]

    def path(self, name: str) -> str:
        return str(self.root / name)

    def recipe(self, name: str) -> str:
        return self.path(f"{STATE}/recipes/{name}.json")

    def dataset(self, folder: str) -> DataSet:
        return self.study.datasets[self.names[folder]]

    def algorithms_on(self, folder: str) -> list[str]:
        return self.study.algorithms_of(self.names[folder])

    def folders_of(self, algorithm: str) -> list[str]:
        return [folder for folder in self.names if algorithm in self.algorithms_on(folder)]

    # Inputs

    def download(self, wildcards: Any) -> list[str]:
        has_url = self.dataset(wildcards.dataset).url
        return [self.path(f"{wildcards.dataset}/download")] if has_url else []

    def files(self, wildcards: Any) -> dict[str, str]:
        fetched = dict(zip(["path"], self.download(wildcards), strict=False))
        return self.local_files(wildcards.dataset) | fetched

    def local_files(self, folder: str) -> dict[str, str]:
        dataset = self.dataset(folder)
        paths = {"path": dataset.path, "holdout": dataset.holdout and dataset.holdout.path}
        return {role: path for role, path in paths.items() if isinstance(path, str)}

    def record_names(self, folder: str, algorithm: str) -> list[str]:
        parts = self._parts(folder, algorithm)
        names = ["train.npz", *(f"cv-{part + 1}-of-{parts}.npz" for part in range(parts))]
        return names + ["holdout.npz"] * bool(self.dataset(folder).holdout)

    def records(self, wildcards: Any) -> list[str]:
        algorithm = wildcards.algorithm
        return [
            self.path(f"{folder}/{algorithm}/{name}")
            for folder in self.folders_of(algorithm)
            for name in ["model.npz", *self.record_names(folder, algorithm)]
        ]

    def compares_rules(self, folder: str) -> bool:
        """Two simulated classes in a plane, with costs."""
        dataset = self.dataset(folder)
        gaussians = dataset.simulate.classes.values() if dataset.simulate else ()
        return bool(dataset.costs) and [len(gaussian.mean) for gaussian in gaussians] == [2, 2]

    def results_on(self, wildcards: Any) -> list[str]:
        folder = wildcards.dataset
        names = [f"{algorithm}.json" for algorithm in self.algorithms_on(folder)]
        names += [f"{folder}/decision_rules.npz"] * self.compares_rules(folder)
        return [self.path(name) for name in names]

    @property
    def pictures(self) -> list[str]:
        trees = [
            name
            for name in self.algorithms
            if entry_of(self.study.algorithms[name].model).has_rules
        ]
        names = [f"{folder}/{tree}/tree.json" for tree in trees for folder in self.folders_of(tree)]
        return [self.path(name) for name in names + [f"{folder}/figures" for folder in self.names]]

    # Sizes. They decide how work is shared out, and never a result.

    @cached_property
    def _bytes(self) -> dict[str, int]:
        sizes = {}
        for folder in self.names:
            dataset = self.dataset(folder)
            if dataset.simulate:
                sizes[folder] = sum(
                    8 * c.rows * len(c.mean) for c in dataset.simulate.classes.values()
                )
            elif dataset.path:
                packed = dataset.path.lower().endswith((".gz", ".parquet", ".xlsx"))
                sizes[folder] = Path(dataset.path).stat().st_size * (4 if packed else 1)
            else:
                sizes[folder] = UNKNOWN_SIZE
        return sizes

    def _slowness(self, algorithm: str) -> int:
        return entry_of(self.study.algorithms[algorithm].model).slowness

    def _parts(self, folder: str, algorithm: str) -> int:
        """Into how many jobs the folds go. Each job costs half a second to start."""
        size, slowness = self._bytes[folder], self._slowness(algorithm)
        if slowness >= 8:
            parts = 1 if size < SMALL else 2 if size < MEDIUM else 5 if size < LARGE else 10
        else:
            parts = 5 if size >= 10 * LARGE or (slowness >= 6 and size >= LARGE) else 1
        folds, repeats = self.study.cv.folds, self.study.cv.repeats
        return parts if folds == "auto" or repeats == "auto" else min(parts, folds * repeats)

    def priority(self, base: int) -> Callable[[Any], int]:
        """Slow jobs first, so that the run does not end on one of them."""
        return lambda wildcards: base + self._slowness(wildcards.algorithm)

    def group(self, wildcards: Any) -> str | None:
        """On a cluster, all the jobs of a small data set travel as one."""
        return wildcards.dataset if self._bytes[wildcards.dataset] < MEDIUM else None

    def reading_threads(self, wildcards: Any) -> int:
        return 2 if self._bytes[wildcards.dataset] >= 10 * LARGE else 1

    def memory(self, wildcards: Any) -> int:
        """Megabytes."""
        size = self._bytes[wildcards.dataset]
        return 600 + min(size // 1000, 900) + size // 100_000

    def minutes(self, wildcards: Any) -> int:
        megabytes = self._bytes[wildcards.dataset] / 1e6
        if (algorithm := wildcards.get("algorithm")) is None:
            return int(2 + megabytes / 50)
        guess = 3 + megabytes * (20 if self._slowness(algorithm) >= 6 else 0.5)
        return int(min(guess, self.time_limit(algorithm) / 60 + 3))

    def time_limit(self, algorithm: str) -> float:
        return self.study.algorithms[algorithm].time_limit or self.study.time_limit

    # Before and after the run

    def start(self) -> None:
        self.has_started = True
        cache = Path(os.environ.get("NUMBA_CACHE_DIR") or PACKAGE / "models")
        if not any(cache.rglob("*.nbi")):
            print("Compiling the classifiers: this first run is slower.", file=sys.stderr)

    def failures(self) -> list[Path]:
        pairs = ((folder, name) for folder in self.names for name in self.algorithms_on(folder))
        markers = (self.root / folder / name / FAILURE for folder, name in pairs)
        return [marker for marker in markers if marker.exists()]

    def exit_if_any_failed(self) -> None:
        for marker in (markers := self.failures()):
            failure, (folder, algorithm) = read_json(marker), marker.parts[-3:-1]
            status = failure["status"].replace("_", " ")
            print(
                f"Error: {algorithm} {status} on {self.names[folder]}. {failure['reason']}",
                file=sys.stderr,
            )
        if markers:
            sys.exit(1)
