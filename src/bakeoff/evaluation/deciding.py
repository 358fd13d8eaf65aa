"""The decision rule that suits the ranking metric.

Every rule is Bayes' minimum-risk rule, and they differ only in their costs. Balanced accuracy
counts each class alike, so a mistake costs 1 / (the true class's share of the rows). Macro F1 and
kappa lie between that and plain accuracy, at a power of the share that held-out rows choose.
"""

import numpy as np

from bakeoff.data.table import Target
from bakeoff.evaluation import metrics
from bakeoff.evaluation.protocol import Protocol
from bakeoff.models.decisions import least_risk

POWERS = (0.5, 0.25, 0.75, 0.0, 1.0)  # the earlier wins a tie
WEIGHS_CLASSES = ("balanced_accuracy", "macro_f1", "kappa")


def weighs_mistakes(protocol: Protocol) -> bool:
    return protocol.costs is not None or protocol.metric in WEIGHS_CLASSES


def costs_for(
    protocol: Protocol, counts: np.ndarray, held_out: Target, probabilities: np.ndarray
) -> np.ndarray:
    """True class by predicted class. `counts` are the classes of all the training rows."""
    if (costs := protocol.cost_matrix) is not None:
        return costs
    if protocol.metric == "balanced_accuracy" or len(held_out) == 0:
        return class_costs(counts, 1.0)

    def merit(costs: np.ndarray) -> float:
        predicted = least_risk(probabilities, costs)
        return metrics.measure(protocol.metric, held_out.labels, predicted, probabilities, None)

    return max((class_costs(counts, power) for power in POWERS), key=merit)


def class_costs(counts: np.ndarray, power: float) -> np.ndarray:
    shares = np.where(counts > 0, counts / counts.sum(), 1)
    return (1 - np.eye(len(counts))) / shares[:, None] ** power
