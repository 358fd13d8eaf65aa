"""Models whose scores are margins. They get probabilities by calibration, when first asked."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from bakeoff.data.table import Table, Target
from bakeoff.models.base import Classifier
from bakeoff.models.calibration import Calibration
from bakeoff.models.held_out import held_out_splits
from bakeoff.models.settings import Settings
from bakeoff.models.tuning import try_out


@dataclass(eq=False, kw_only=True)
class MarginClassifier(Classifier):
    gives_probabilities: ClassVar[bool] = False

    def learn(self, table: Table, target: Target, chosen: Settings | None = None) -> Self:
        super().learn(table, target, chosen)
        if not self.gives_probabilities:
            unfitted = self.with_settings(self.best_params_)
            self.calibration_ = PendingCalibration(unfitted, table, target, self.seen_)
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """Margins; for two classes one column, positive for `classes_[1]`."""
        scores = self.scores(self._encoded(X))
        return scores[:, 1] if len(self.classes_) == 2 else scores


@dataclass(eq=False)
class PendingCalibration:
    """It costs further fits, which a caller who wants only classes should not pay for."""

    model: Classifier
    table: Table
    target: Target
    seen: np.ndarray

    @cached_property
    def fitted(self) -> Calibration:
        splits = held_out_splits(self.target, self.model.seed)
        rows, margins = try_out(self.model, {}, self.table, self.target, splits)
        return Calibration.fit(margins, self.target.take(rows), True, self.seen)

    def __call__(self, margins: np.ndarray) -> np.ndarray:
        return self.fitted(margins)
