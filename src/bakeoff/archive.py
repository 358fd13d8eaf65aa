"""Nested dictionaries of arrays and JSON values in one .npz file, without pickle."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from bakeoff.files import PathLike, atomic


def write_archive(path: PathLike, content: dict[str, Any]) -> None:
    arrays: dict[str, Any] = {}

    def set_aside(value: np.ndarray | np.generic) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        name = f"array{len(arrays)}"
        arrays[name] = value
        return {"$array": name}

    index = np.frombuffer(json.dumps(content, default=set_aside).encode(), np.uint8)
    with atomic(path) as scratch, scratch.open("wb") as file:
        np.savez(file, allow_pickle=False, index=index, **arrays)


def read_archive(path: PathLike) -> dict[str, Any]:
    with Path(path).open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        return json.loads(
            arrays["index"].tobytes(),
            object_hook=lambda item: arrays[item["$array"]] if "$array" in item else item,
        )
