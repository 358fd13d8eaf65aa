"""The job that reads, checks and encodes a data set."""

from typing import Any

from bakeoff.data.prepare import prepare
from bakeoff.data.spec import DataSpec
from bakeoff.files import write_json


def encode(recipe: dict[str, Any], files: dict[str, str], table: str, profile: str) -> None:
    """The recipe knows its `files` by checksum only, so that moving them changes nothing."""
    spec = DataSpec(**recipe["spec"])
    spec.path = files.get("path")
    if spec.holdout:
        spec.holdout.path = files.get("holdout")
    dataset, facts = prepare(spec, recipe["seed"])
    dataset.save(table)
    write_json(profile, facts.as_json())
