"""Bringing what a saved model of an earlier format has learned up to date."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bakeoff.models.decisions import softmax
from bakeoff.models.storable import storable


@storable
@dataclass(frozen=True, eq=False)
class Sharpness:
    """The calibration of format 1: softmax(sharpness * margins), by the predicted class."""

    by_class: np.ndarray

    def __call__(self, margins: np.ndarray) -> np.ndarray:
        return softmax(margins * self.by_class[margins.argmax(axis=1), None])


def from_format_1(learned: dict[str, Any], costs: np.ndarray | None) -> dict[str, Any]:
    """Format 1 kept a study's costs beside the model, not in it."""
    learned = learned | {"costs_": costs}
    learned.pop("tuning_scores_", None)
    if "log_prior_" in learned:  # naive Bayes
        learned["fences_"] = None
    if "matrix_" in learned:  # a guest
        learned["weights_"] = None
    if (sharpness := learned.pop("sharpness_", None)) is not None:
        by_class = np.ones(len(learned["classes_"]))
        by_class[learned["seen_"]] = sharpness
        learned["calibration_"] = Sharpness(by_class)
    return learned
