"""Choosing among a model's candidate settings by cross-validation on its training rows."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from bakeoff.data.splits import Split, fold_splits, sample_rows
from bakeoff.data.table import Table, Target
from bakeoff.models.settings import Settings

Merit = Callable[[Target, np.ndarray], float]  # of scores on held-out rows; higher is better
TIE_DIGITS = 12  # merits that agree this far are equal


class Tunable(Protocol):
    """All that the tuner knows of a model."""

    seed: int

    @property
    def swept(self) -> str | None: ...
    def grid(self) -> dict[str, list[Any]]: ...
    def with_settings(self, settings: Settings) -> Self: ...
    def learn(self, table: Table, target: Target) -> Self: ...
    def scores(self, table: Table) -> np.ndarray: ...
    def sweep(
        self, table: Table, target: Target, test: Table, values: list[Any]
    ) -> Iterator[np.ndarray]: ...


class HeldOut(NamedTuple):
    """Scores that training rows got from fits that did not see them."""

    rows: np.ndarray
    scores: np.ndarray  # (rows, classes)


@dataclass(frozen=True)
class Choice:
    settings: Settings
    merits: list[float] = field(default_factory=list)  # of each candidate, if they were compared
    held_out: HeldOut | None = None  # the chosen candidate's


def share_right(target: Target, scores: np.ndarray) -> float:
    return float(np.average(scores.argmax(axis=1) == target.labels, weights=target.weights))


def candidates(grid: dict[str, list[Any]]) -> list[Settings]:
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


@dataclass(frozen=True)
class Tuning:
    folds: int = 3
    max_rows: int | None = None  # tune on a stratified sample of about this many rows
    merit: Merit = share_right

    def choose(self, model: Tunable, table: Table, target: Target) -> Choice:
        """The best candidate; the earlier one in a tie."""
        options = candidates(model.grid())
        if len(options) == 1 or not (splits := self.splits(target, model.seed)):
            return Choice(options[0])
        results = try_out(model, options, table, target, splits)
        tested = target.take(results[0].rows)
        merits = [self.merit(tested, result.scores) for result in results]
        best = int(np.argmax(np.round(merits, TIE_DIGITS)))
        return Choice(options[best], merits, results[best])

    def splits(self, target: Target, seed: int) -> list[Split]:
        rng = np.random.default_rng(seed)
        rows = sample_rows(target, self.max_rows, rng)
        return [split.within(rows) for split in fold_splits(target.take(rows), self.folds, rng)]


def try_out(
    model: Tunable, options: list[Settings], table: Table, target: Target, splits: list[Split]
) -> list[HeldOut]:
    """Each candidate's scores on the test rows of all splits."""
    scores = [[np.empty((0, target.n_classes))] for _ in options]
    for train, test in splits:
        fold = table.take(train), target.take(train), table.take(test)
        for index, fold_scores in _try_on_one_split(model, options, *fold):
            scores[index].append(fold_scores)
    rows = np.concatenate([np.empty(0, int), *(split.test for split in splits)])
    return [HeldOut(rows, np.concatenate(parts)) for parts in scores]


def _try_on_one_split(
    model: Tunable, options: list[Settings], table: Table, target: Target, test: Table
) -> Iterator[tuple[int, np.ndarray]]:
    """Candidates that differ in `model.swept` alone share a fit."""
    families = defaultdict(list)
    for index, settings in enumerate(options):
        others = [value for name, value in settings.items() if name != model.swept]
        families[repr(others)].append(index)
    for family in families.values():
        candidate = model.with_settings(options[family[0]])
        if (swept := model.swept) is None or len(family) == 1:
            for index in family:
                yield index, candidate.learn(table, target).scores(test)
        else:
            family.sort(key=lambda index: options[index][swept])
            values = [options[index][swept] for index in family]
            yield from zip(family, candidate.sweep(table, target, test, values), strict=True)
