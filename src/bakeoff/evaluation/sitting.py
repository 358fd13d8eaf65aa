"""One fit of an algorithm, and the questions that it is then asked.

A blend fits nothing: it takes the runs that its members made on the same rows, and mixes the
answers that they gave to the same questions.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from bakeoff import clock
from bakeoff.data.table import Table, Target
from bakeoff.errors import BakeoffError
from bakeoff.evaluation.records import Run, Seconds
from bakeoff.evaluation.trial import Trial
from bakeoff.models.blend import Blend
from bakeoff.models.registry import entry_of

TEST = "test"  # the question that is timed and scored; the others serve explanations


class Answer(NamedTuple):
    classes: np.ndarray
    scores: np.ndarray


class Sitting:
    def __init__(
        self, trial: Trial, table: Table, target: Target, members: Mapping[str, Run]
    ) -> None:
        self.members = members
        if not entry_of(trial.contender.model).combines_others:
            self.fit = trial.fit(table, target)
        elif members:
            self.fit = trial.combine(members, table, target)
        else:
            raise BakeoffError("None of its members finished.")
        self.model = self.fit.model
        self.answers: dict[str, np.ndarray] = {}
        self.predict_seconds = 0.0

    def ask(self, question: str, table: Table) -> Answer:
        started = clock.now()
        if isinstance(self.model, Blend):
            given = {name: run.answers[question] for name, run in self.members.items()}
            scores = self.model.mix(given)
        else:
            scores = self.model.scores(table)
        classes = self.model.decide(scores)
        if question == TEST:
            self.predict_seconds = clock.now() - started
        precision = np.float32 if question == TEST else np.float16
        self.answers[question] = self.model.calibrated(scores).astype(precision)
        return Answer(classes, scores)

    def as_run(self) -> dict[str, Any]:
        """The fields of `Run`."""
        return {
            "seconds": self._seconds(),
            "held_out_rows": self.fit.held_out.rows.astype(np.int32),
            "held_out_probabilities": self.fit.held_out.scores.astype(np.float16),
            "is_bagged": self.fit.is_bagged,
            "answers": self.answers,
        }

    def _seconds(self) -> Seconds:
        """A blend needs all its members fitted, and predictions from those that it uses."""
        fitted = [run.seconds for run in self.members.values()]
        used = self.model.weights_ if isinstance(self.model, Blend) else {}
        return Seconds(
            tune=self.fit.tune_seconds + sum(seconds.tune for seconds in fitted),
            fit=self.fit.fit_seconds + sum(seconds.fit for seconds in fitted),
            predict=self.predict_seconds + sum(self.members[name].seconds.predict for name in used),
        )
