"""The baseline: always guess the commonest class."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bakeoff.data.table import Table, Target
from bakeoff.models import scikit_learn
from bakeoff.models.base import Classifier


@dataclass(eq=False, kw_only=True)
class Majority(Classifier):
    """Gives every row the class shares of the training rows."""

    def _fit(self, table: Table, target: Target) -> None:
        counts = target.class_weights()
        self.shares_ = counts / counts.sum()

    def _scores(self, table: Table) -> np.ndarray:
        return np.tile(self.shares_, (len(table), 1))

    @property
    def may_be_calibrated(self) -> bool:
        return False

    def __sklearn_tags__(self) -> Any:
        return scikit_learn.tags(is_baseline=True)
