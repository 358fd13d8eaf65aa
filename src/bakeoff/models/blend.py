"""A blend: the weighted mean of other models' calibrated probabilities.

    P(k | x) = sum over members m of weight_m * P_m(k | x)

The weights come from ensemble selection (Caruana and others, 2004) on training rows that the
members scored while they were held out. So rows that test the blend have no say in it.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from bakeoff.data.table import Column, Table, Target
from bakeoff.models.base import Classifier
from bakeoff.models.logistic.logistic import Logistic
from bakeoff.models.settings import Allowed, Settings, setting, whole
from bakeoff.models.training import Training, calibrate
from bakeoff.models.trees.boosting import Boosting
from bakeoff.models.trees.forest import Forest
from bakeoff.models.tuning import HeldOut

LEAST_PROBABILITY = 1e-7  # of the true class; it bounds what one row can weigh
HEAD_START = 10  # rows
WRONG = 0.01  # what the other members give the true class of such a row
MEMBERS = Allowed(
    "bakeoff models, by name",
    lambda value: (
        value is None
        or (isinstance(value, Mapping) and all(isinstance(m, Classifier) for m in value.values()))
    ),
)


@dataclass(eq=False, kw_only=True)
class Blend(Classifier):
    """members: {name: unfitted model}. In a study they are its other algorithms.
    picks: how many times a member is picked; the weights are multiples of 1 / picks.
    """

    members: Mapping[str, Classifier] | None = setting(None, MEMBERS, tunable=False)
    picks: int = setting(25, whole(1, 1000), tunable=False)

    def learn(self, table: Table, target: Target, chosen: Settings | None = None) -> Self:
        fits = {
            name: Training().fit(member.with_settings({"seed": self.seed}), table, target)
            for name, member in (self.members or _usual_members()).items()
        }
        held_out = {name: fit.held_out for name, fit in fits.items()}
        bagged = [name for name, fit in fits.items() if fit.is_bagged]
        self.weigh(held_out, bagged, table.columns, target)
        self.members_ = {name: fits[name].model for name in self.weights_}
        return self

    def weigh(
        self,
        held_out: Mapping[str, HeldOut],
        bagged: Collection[str],
        columns: tuple[Column, ...],
        target: Target,
    ) -> HeldOut:
        """Learn all but `members_`, from each member's probabilities for the same rows."""
        self._number_classes(columns, target)
        self.best_params_, self.converged_ = {}, True
        names = sorted(held_out)
        rows = held_out[names[0]].rows
        tested = target.take(rows)
        true_cells = np.arange(len(rows)), tested.labels
        of_the_truth = np.array([held_out[name].scores[true_cells] for name in names], float)
        # An ensemble scores a held-out row by a part of itself, and so seems worse than it is.
        # It gets a head start: some imagined rows that it alone has right.
        imagined = np.where(np.eye(len(names)), 1, WRONG)
        head_starts = [HEAD_START if name in bagged else 0 for name in names]
        row_weights = np.append(tested.relative_weights(), head_starts)
        weights = ensemble_selection(np.hstack((of_the_truth, imagined)), row_weights, self.picks)
        by_weight = np.argsort(-weights, kind="stable")
        self.weights_ = {names[m]: float(weights[m]) for m in by_weight if weights[m] > 0}
        mixed = self.mix({name: held_out[name].scores for name in names})
        return calibrate(self, HeldOut(rows, mixed), target)

    def mix(self, probabilities: Mapping[str, np.ndarray]) -> np.ndarray:
        """The blend's scores, from those that its members gave."""
        return self.in_class_order(self._mean(probabilities))

    def _scores(self, table: Table) -> np.ndarray:
        members = self.members_.items()
        return self._mean({name: model.calibrated(model.scores(table)) for name, model in members})

    def _mean(self, probabilities: Mapping[str, np.ndarray]) -> np.ndarray:
        terms = [
            weight * probabilities[name].astype(float) for name, weight in self.weights_.items()
        ]
        return np.sum(terms, axis=0)[:, self.seen_]

    def facts(self) -> dict[str, Any]:
        return {"members": self.weights_}


def ensemble_selection(of_the_truth: np.ndarray, row_weights: np.ndarray, picks: int) -> np.ndarray:
    """Pick, again and again and with replacement, the member that most lowers the mean's log loss.

    `of_the_truth` is (members, rows): the probability that each gave to the row's true class.
    """
    n_members, n_rows = of_the_truth.shape
    of_the_truth = np.maximum(of_the_truth, LEAST_PROBABILITY)
    total, times_picked = np.zeros(n_rows), np.zeros(n_members)
    for _ in range(picks):
        best = (np.log(total + of_the_truth) @ row_weights).argmax()
        total += of_the_truth[best]
        times_picked[best] += 1
    return times_picked / picks


def _usual_members() -> dict[str, Classifier]:
    return {"logistic": Logistic(), "forest": Forest(), "boosting": Boosting()}
