"""The job that gathers an algorithm's records into <algorithm>.json."""

from pathlib import Path
from typing import Any

from bakeoff.archive import read_archive
from bakeoff.evaluation.summary import summarise
from bakeoff.files import FORMAT, read_json, write_json


def collect(recipe: dict[str, Any], result: Path) -> None:
    datasets = {
        name: _entry(result.parent / place["folder"], recipe["algorithm"], place["records"])
        for name, place in recipe["datasets"].items()
    }
    about = {key: recipe[key] for key in ("algorithm", "model", "settings")}
    write_json(result, {"format": FORMAT, **about, "datasets": datasets})


def _entry(folder: Path, algorithm: str, names: list[str]) -> dict[str, Any]:
    records = {name: read_archive(folder / algorithm / name) for name in names}
    if failures := [record for record in records.values() if "reason" in record]:
        return failures[0]
    trained, holdout = records.pop("train.npz"), records.pop("holdout.npz", None)
    trained["facts"]["bytes"] = (folder / algorithm / "model.npz").stat().st_size
    split, protocol = read_archive(folder / "folds.npz"), read_json(folder / "protocol.json")
    folds = [fold for record in records.values() for fold in record["folds"]]
    return summarise(protocol, split["labels"], split["folds"], trained, folds, holdout)
