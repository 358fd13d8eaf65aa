"""One algorithm under one protocol: tuning, fitting, deciding and scoring, with the times."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bakeoff import clock
from bakeoff.data.table import Table, Target
from bakeoff.evaluation import metrics
from bakeoff.models.registry import build
from bakeoff.models.tuning import Tuning


@dataclass(frozen=True)
class Trial:
    algorithm: dict[str, Any]  # model, settings and decision
    protocol: dict[str, Any]

    def new_model(self) -> Any:
        return build(self.algorithm["model"], self.algorithm["settings"], self.protocol["seed"])

    @cached_property
    def costs(self) -> np.ndarray | None:
        return None if self.protocol["costs"] is None else np.array(self.protocol["costs"])

    @property
    def decision(self) -> str:
        return "min_error" if self.costs is None else self.algorithm["decision"]

    @cached_property
    def tuning_metric(self) -> str:
        """The ranking metric, unless it needs a calibration, which tuning cannot afford."""
        metric = self.protocol["metric"]
        needs_probabilities = metric == "log_loss" or (metric, self.decision) == (
            "cost",
            "min_risk",
        )
        return "auc" if needs_probabilities and not self._has_probabilities else metric

    @cached_property
    def _has_probabilities(self) -> bool:
        return self.new_model().gives_probabilities

    def fit(self, table: Table, target: Target) -> tuple[Any, dict[str, float]]:
        """A tuned and fitted model, and the seconds for each step."""
        model, started = self.new_model(), clock.now()
        most_rows = self.protocol["tune_rows"] if model.tunes_on_a_sample else None
        tuning = Tuning(self.protocol["inner_folds"], most_rows, self._merit)
        choice, tuned = tuning.choose(model, table, target), clock.now()
        model.learn(table, target, choice.settings)
        model.tuning_scores_ = choice.merits
        if self._wants_probabilities and not self._has_probabilities:
            model.calibrate()
        return model, {"tune": tuned - started, "fit": clock.now() - tuned}

    def predict(self, model: Any, table: Table) -> tuple[np.ndarray, np.ndarray]:
        """Each row's class, and its probabilities or margins."""
        scores = model.predict_proba(table) if self._wants_probabilities else model.scores(table)
        return self._decide(scores), scores

    def measure(self, labels: np.ndarray, scores: np.ndarray) -> dict[str, float]:
        """The metrics that need a fold's scores, and not only its predictions."""
        found = {"auc": metrics.auc(labels, scores)}
        if self.protocol["metric"] == "log_loss":
            found["log_loss"] = metrics.log_loss(labels, scores)
        return found

    @property
    def _wants_probabilities(self) -> bool:
        return self.decision == "min_risk" or self.protocol["metric"] == "log_loss"

    def _decide(self, scores: np.ndarray) -> np.ndarray:
        if self.costs is not None and self.decision == "min_risk":
            return metrics.least_risk(scores, self.costs)
        return scores.argmax(axis=1)

    def _merit(self, target: Target, scores: np.ndarray) -> float:
        labels, metric = target.labels, self.tuning_metric
        if metric in ("auc", "log_loss"):
            value = getattr(metrics, metric)(labels, scores)
        else:
            predicted = self._decide(scores) if self._has_probabilities else scores.argmax(axis=1)
            counts = metrics.confusion(labels, predicted, scores.shape[1])
            value = metrics.from_confusion(counts, self.costs)[metric]
        return float(np.nan_to_num(-value if metric in metrics.LOWER_IS_BETTER else value))
