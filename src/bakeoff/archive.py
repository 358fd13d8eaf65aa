"""Nested dictionaries of arrays and JSON values in one .npz file, without pickle."""

import json
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict

from bakeoff.files import PathLike, atomic

SMALL = 1 << 16  # bytes; such arrays share one member of the zip, since each member costs time


class Record(BaseModel):
    """A typed record that may hold arrays, and that one job hands to another as a file."""

    model_config = ConfigDict(arbitrary_types_allowed=True, frozen=True)

    def save(self, path: PathLike) -> None:
        write_archive(path, self.model_dump())

    @classmethod
    def load(cls, path: PathLike) -> Self:
        return cls.model_validate(read_archive(path))


def write_archive(path: PathLike, content: dict[str, Any]) -> None:
    members: dict[str, Any] = {}
    pool = bytearray()

    def set_aside(value: np.ndarray | np.generic) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if value.dtype.kind in "fiub" and value.nbytes < SMALL:
            place = [len(pool), value.dtype.str, value.shape]
            pool.extend(value.tobytes())
            return {"$pooled": place}
        name = f"array{len(members)}"
        members[name] = value
        return {"$array": name}

    index = json.dumps(content, default=set_aside).encode()
    members |= {"index": np.frombuffer(index, np.uint8), "pool": np.frombuffer(pool, np.uint8)}
    with atomic(path) as scratch, scratch.open("wb") as file:
        np.savez(file, allow_pickle=False, **members)


def read_archive(path: PathLike) -> dict[str, Any]:
    with Path(path).open("rb") as file, np.load(file, allow_pickle=False) as members:
        pool = members.get("pool")

        def fetch(item: dict[str, Any]) -> Any:
            if isinstance(item.get("$array"), str):
                return members[item["$array"]]
            if isinstance(item.get("$pooled"), list):
                offset, dtype, shape = item["$pooled"]
                return np.ndarray(shape, dtype, pool, offset).copy()
            return item

        return json.loads(members["index"].tobytes(), object_hook=fetch)
