"""The baseline: always guess the commonest class."""

from dataclasses import dataclass

import numpy as np

from bakeoff.data.table import Table, Target
from bakeoff.models.base import Classifier


@dataclass(eq=False, kw_only=True)
class Majority(Classifier):
    """Gives every row the class shares of the training rows."""

    def _fit(self, table: Table, target: Target) -> None:
        self.shares_ = target.class_weights() / target.class_weights().sum()

    def _scores(self, table: Table) -> np.ndarray:
        return np.tile(self.shares_, (len(table), 1))
