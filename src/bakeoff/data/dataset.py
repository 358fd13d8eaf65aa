"""A data set as the pipeline stores it: the table, its labels and how its rows may be split."""

from dataclasses import asdict, dataclass

import numpy as np

from bakeoff.archive import read_archive, write_archive
from bakeoff.data.splits import Split
from bakeoff.data.table import Column, Table, Target
from bakeoff.files import PathLike


@dataclass(frozen=True, eq=False)
class Dataset:
    table: Table  # the columns in use; rows of a separate hold-out file come last
    target: Target
    n_rows: int  # rows of the main file: those that are cross-validated
    held_out: np.ndarray | None = None  # (rows,) bool: the hold-out's test rows

    @property
    def holdout(self) -> Split | None:
        return None if self.held_out is None else Split.testing(self.held_out)

    def take(self, rows: np.ndarray) -> tuple[Table, Target]:
        return self.table.take(rows), self.target.take(rows)

    def save(self, path: PathLike) -> None:
        content = {
            "columns": [asdict(column) for column in self.table.columns],
            "cells": self.table.cells,
            "target": vars(self.target),
            "n_rows": self.n_rows,
            "held_out": self.held_out,
        }
        write_archive(path, content)

    @classmethod
    def load(cls, path: PathLike) -> "Dataset":
        stored = read_archive(path)
        table = Table(tuple(Column(**column) for column in stored["columns"]), stored["cells"])
        return cls(table, Target(**stored["target"]), stored["n_rows"], stored["held_out"])
