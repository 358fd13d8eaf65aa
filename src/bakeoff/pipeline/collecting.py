"""The job that gathers an algorithm's records into <algorithm>.json."""

from pathlib import Path
from typing import Any

from bakeoff.archive import read_archive
from bakeoff.evaluation.outcome import AlgorithmResult, Failure, Success
from bakeoff.evaluation.protocol import Folds, Protocol
from bakeoff.evaluation.records import FinalRun, FoldRuns, HoldoutRun
from bakeoff.evaluation.summary import summarise
from bakeoff.files import write_json


def collect(recipe: dict[str, Any], result: Path) -> None:
    datasets = {
        name: _entry(result.parent / place["folder"], recipe["algorithm"], place["records"])
        for name, place in recipe["datasets"].items()
    }
    about = {key: recipe[key] for key in ("algorithm", "model", "settings")}
    write_json(result, AlgorithmResult(**about, datasets=datasets).model_dump(mode="json"))


def _entry(folder: Path, algorithm: str, names: list[str]) -> Success | Failure:
    records = {name: read_archive(folder / algorithm / name) for name in names}
    if failures := [record for record in records.values() if "reason" in record]:
        return Failure(**failures[0])
    final, holdout = FinalRun(**records.pop("train.npz")), records.pop("holdout.npz", None)
    return summarise(
        Protocol.load(folder / "protocol.json"),
        Folds.load(folder / "folds.npz"),
        final,
        [run for record in records.values() for run in FoldRuns(**record).folds],
        HoldoutRun(**holdout) if holdout else None,
        (folder / algorithm / "model.npz").stat().st_size,
    )
