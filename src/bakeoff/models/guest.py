"""A scikit-learn classifier, named by its import path, among ours."""

import inspect
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from typing import Any, ClassVar, Self

import numpy as np

from bakeoff import clock
from bakeoff.data.table import Table, Target
from bakeoff.errors import BakeoffError, suggest
from bakeoff.models.encoder import Encoder
from bakeoff.models.margins import MarginClassifier
from bakeoff.models.settings import Settings


@dataclass(eq=False, kw_only=True)
class Guest(MarginClassifier):
    """It sees scaled numbers and one-hot categories, learned from its training rows."""

    path: str
    settings: Settings = field(default_factory=dict)

    # Only pickle could store a stranger's model, so a saved guest is fitted again.
    unsaved: ClassVar[tuple[str, ...]] = ("fitted_",)

    @cached_property
    def gives_probabilities(self) -> bool:  # type: ignore[override]
        first = {name: values[0] for name, values in self.grid().items()}
        estimator = self.with_settings(first)._estimator()
        return hasattr(estimator, "predict_proba") or not hasattr(estimator, "decision_function")

    def check_settings(self) -> None:
        cls = self._class()
        for name, value in self.settings.items():
            if name not in (known := cls().get_params()):
                raise BakeoffError(f"{self.path} has no setting {name!r}; {suggest(name, known)}")
            if value == []:
                raise BakeoffError(f"{name} is an empty list; give it a value.")

    def grid(self) -> dict[str, list[Any]]:
        return {name: value for name, value in self.settings.items() if isinstance(value, list)}

    def with_settings(self, settings: Settings) -> Self:
        # A list inside a list, such as one choice of layer sizes, is a single value.
        chosen = {name: tuple(v) if isinstance(v, list) else v for name, v in settings.items()}
        return replace(self, settings=self.settings | chosen)

    def _class(self) -> Any:
        module, _, name = self.path.rpartition(".")
        try:
            with clock.paused():
                found = getattr(import_module(module), name)
        except (ImportError, AttributeError, ValueError) as error:
            raise BakeoffError(
                f"Cannot import {self.path} ({error}); check the path and install its package."
            ) from error
        if not all(hasattr(found, method) for method in ("fit", "predict", "get_params")):
            raise BakeoffError(f"{self.path} is no scikit-learn classifier; name one that is.")
        return found

    def _estimator(self) -> Any:
        estimator = self._class()(**self.settings)
        if estimator.get_params().get("random_state", 0) is None:
            estimator.set_params(random_state=self.seed)
        return estimator

    def _fit(self, table: Table, target: Target) -> None:
        self.encoder_ = Encoder.fit(table, ranks=False, weights=target.weights)
        # Labels go in as the user wrote them only if a setting, such as class_weight, names them.
        names_labels = any(isinstance(value, dict) for value in self.settings.values())
        self.labels_ = target.classes if names_labels else np.arange(target.n_classes)
        self.matrix_, self.y_ = self._matrix(table), target.labels
        self.settings_, self.weights_ = self.settings, target.weights
        self.fitted_ = self._fitted_estimator()

    def _fitted_estimator(self) -> Any:
        estimator, extras = replace(self, settings=self.settings_)._estimator(), {}
        if self.weights_ is not None:
            if "sample_weight" not in inspect.signature(estimator.fit).parameters:
                raise BakeoffError(f"{self.path} takes no row weights; leave it out.")
            extras["sample_weight"] = self.weights_
        estimator.fit(self.matrix_, self.labels_[self.y_], **extras)
        return estimator

    def _scores(self, table: Table) -> np.ndarray:
        if not hasattr(self, "fitted_"):
            self.fitted_ = self._fitted_estimator()
        matrix, estimator = self._matrix(table), self.fitted_
        if hasattr(estimator, "predict_proba"):
            scores = estimator.predict_proba(matrix)
        elif hasattr(estimator, "decision_function"):
            scores = estimator.decision_function(matrix)
        else:
            scores = estimator.predict(matrix)[:, None] == np.sort(self.labels_)
        if scores.ndim == 1:
            scores = np.column_stack((-scores, scores))
        return scores[:, self.labels_.argsort().argsort()].astype(float)

    def _matrix(self, table: Table) -> np.ndarray:
        return self.encoder_.one_hot(*self.encoder_.encode(table)).astype(float)
