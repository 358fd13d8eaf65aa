"""What every classifier shares: scikit-learn's conventions, tuning and class bookkeeping."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self

import numpy as np

from bakeoff.data.frames import to_table, to_target
from bakeoff.data.limits import check_limit
from bakeoff.data.table import Table, Target
from bakeoff.errors import BakeoffError, suggest
from bakeoff.models.settings import is_number, setting, whole
from bakeoff.models.tuning import Tuning


@dataclass(eq=False, kw_only=True)
class Classifier:
    """A model implements `_fit` and `_scores`, and `_sweep` if its candidates can share work.

    Those three see classes numbered in order of appearance in the training rows. So every class
    has a row, and no tie or random draw depends on what the classes are called.
    Attributes that end in `_` are what it has learned, and are saved. A fit that scores every row
    without having learned from it, as a forest does, leaves those scores in `held_out_`.
    """

    seed: int = setting(0, whole(0), tunable=False)

    gives_probabilities: ClassVar[bool] = True  # else its scores are margins
    tunes_on_a_sample: ClassVar[bool] = True  # of a large table
    is_quadratic: ClassVar[bool] = False  # in the rows; such a model learns from a sample of many
    swept: ClassVar[str | None] = None  # the setting whose values `_sweep` tries at once

    def _fit(self, table: Table, target: Target) -> None:
        raise NotImplementedError

    def _scores(self, table: Table) -> np.ndarray:
        """(rows, classes); the largest in a row is the prediction."""
        raise NotImplementedError

    def _sweep(
        self, table: Table, target: Target, test: Table, values: list[Any]
    ) -> Iterator[np.ndarray]:
        """The scores on `test` of one fit for each value of `swept`, in rising order."""
        raise NotImplementedError

    def facts(self) -> dict[str, Any]:
        """Figures that describe the fitted model, such as its size."""
        return {}

    # scikit-learn's interface

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, groups: Any = None) -> Self:
        self.check_settings()
        table, target = to_table(X), to_target(y, groups)
        if not table.cells.size:
            raise BakeoffError("X is empty; give at least one row and one column.")
        if len(table) != len(target.labels):
            raise BakeoffError(f"X has {len(table)} rows and y has {len(target.labels)}.")
        check_limit("classes", len(target.classes), "y")
        if sample_weight is not None:
            weights = np.array(sample_weight, float)
            rows = np.flatnonzero(weights > 0)
            table, target = table.take(rows), replace(target, weights=weights).take(rows)
        return self.learn(table, target, Tuning().choose(self, table, target).settings)

    def predict(self, X: Any) -> np.ndarray:
        best = self._scores(self._encoded(X)).argmax(axis=1)
        return self.classes_[self.seen_].take(best)

    def predict_proba(self, X: Any) -> np.ndarray:
        return self._widen(self._probabilities(self._encoded(X)), absent=0.0)

    def score(self, X: Any, y: Any) -> float:
        return float(np.mean(self.predict(X) == np.asarray(y)))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **settings: Any) -> Self:
        known = self.get_params()
        for name, value in settings.items():
            if name not in known:
                raise BakeoffError(f"Unknown setting {name!r}; {suggest(name, known)}")
            setattr(self, name, value)
        return self

    @property
    def n_features_in_(self) -> int:
        return len(self.columns_)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        inputs = InputTags(allow_nan=True, categorical=True, string=True)
        return Tags("classifier", TargetTags(True), None, ClassifierTags(), input_tags=inputs)

    # The same steps on the table type, for the tuner and the pipeline

    def check_settings(self) -> None:
        grid = self.grid()
        for field in fields(self):
            allowed = field.metadata["allowed"]
            for value in grid.get(field.name, [getattr(self, field.name)]) or [[]]:
                if not allowed.accepts(value):
                    raise BakeoffError(f"{field.name} must be {allowed.description}, not {value}.")

    def grid(self) -> dict[str, list[Any]]:
        """The settings that were given as lists."""
        tunable = (field.name for field in fields(self) if field.metadata["tunable"])
        given = {name: getattr(self, name) for name in tunable}
        return {name: list(v) for name, v in given.items() if isinstance(v, list | tuple)}

    def settings_at_an_edge(self) -> list[str]:
        """Tuned settings whose choice is an end of their list that a longer list could pass."""
        return [
            name
            for name, values in self.grid().items()
            if len(values) > 1 and all(map(is_number, values))
            if (chosen := self.best_params_[name]) == max(values)
            or (chosen == min(values) and chosen != 0 and self._allows(name, chosen / 2))
        ]

    def _allows(self, name: str, value: float) -> bool:
        allowed = {field.name: field.metadata.get("allowed") for field in fields(self)}.get(name)
        return allowed is None or allowed.accepts(value) or allowed.accepts(int(value))

    def with_settings(self, settings: dict[str, Any]) -> Self:
        return replace(self, **settings)

    def learn(
        self,
        table: Table,
        target: Target,
        chosen: dict[str, Any] | None = None,
    ) -> Self:
        """Fit with the `chosen` value of each tuned setting."""
        self.best_params_: dict[str, Any] = chosen or {}
        model = self.with_settings(self.best_params_)
        target = model._number_classes(table, target)
        model.converged_ = True
        model._fit(table, target)
        vars(self).update({name: v for name, v in vars(model).items() if name.endswith("_")})
        return self

    def scores(self, table: Table) -> np.ndarray:
        """Probabilities or margins, one column for each of `classes_`."""
        return self._widen(self._scores(table))

    def sweep(
        self, table: Table, target: Target, test: Table, values: list[Any]
    ) -> Iterator[np.ndarray]:
        target = self._number_classes(table, target)
        return map(self._widen, self._sweep(table, target, test, values))

    def decide(self, scores: np.ndarray) -> np.ndarray:
        """From what `scores` gives to each row's class, as an index into `classes_`."""
        return scores.argmax(axis=1)

    def _probabilities(self, table: Table) -> np.ndarray:
        return self._scores(table)

    def _number_classes(self, table: Table, target: Target) -> Target:
        n_rows, n_classes = len(table), len(target.classes)
        first_row = np.full(n_classes, n_rows)
        np.minimum.at(first_row, target.labels, np.arange(n_rows))
        order = first_row.argsort()
        self.columns_, self.classes_ = table.columns, target.classes
        self.seen_ = order[first_row[order] < n_rows]  # our numbers, as indices into classes_
        self.converged_: bool
        labels = order.argsort().astype(np.int32).take(target.labels)
        return replace(target, labels=labels, classes=target.classes[self.seen_])

    def _widen(self, scores: np.ndarray, absent: float | None = None) -> np.ndarray:
        if absent is None:
            absent = 0.0 if self.gives_probabilities else -1e30
        wide = np.full((len(scores), len(self.classes_)), absent)
        wide[:, self.seen_] = scores
        # The last bit settles a tie for the winner, whatever the order of the columns.
        winners = np.arange(len(scores)), self.seen_[scores.argmax(axis=1)]
        wide[winners] = np.where(wide[winners] == 1, 1, np.nextafter(wide[winners], np.inf))
        return wide

    def require_fitted(self) -> None:
        if not hasattr(self, "columns_"):
            raise BakeoffError(f"This {type(self).__name__} is not fitted; call fit first.")

    def _encoded(self, X: Any) -> Table:
        self.require_fitted()
        return to_table(X, self.columns_)
