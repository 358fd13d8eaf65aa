"""A data set as the pipeline stores it: the table, its labels and how its rows may be split."""

from dataclasses import asdict, dataclass

import numpy as np

from bakeoff.archive import read_archive, write_archive
from bakeoff.data.table import Column, Table
from bakeoff.files import PathLike


@dataclass(frozen=True, eq=False)
class Dataset:
    table: Table  # the columns in use; rows of a separate hold-out file come last
    labels: np.ndarray  # (rows,) int32 index into `classes`
    classes: tuple[str, ...]  # as written in the file
    n_rows: int  # rows of the main file: those that are cross-validated
    groups: np.ndarray | None = None  # (rows,) int32: rows with one number share a fold
    held_out: np.ndarray | None = None  # (rows,) bool: the hold-out's test rows

    def save(self, path: PathLike) -> None:
        columns = [asdict(column) for column in self.table.columns]
        write_archive(path, vars(self) | {"table": self.table.cells, "columns": columns})

    @classmethod
    def load(cls, path: PathLike) -> "Dataset":
        stored = read_archive(path)
        columns = tuple(Column(**column) for column in stored.pop("columns"))
        table = Table(columns, stored["table"])
        return cls(**stored | {"table": table, "classes": tuple(stored["classes"])})
