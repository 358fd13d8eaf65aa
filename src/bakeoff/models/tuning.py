"""Choosing among a model's candidate settings by cross-validation on its training rows."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from bakeoff.data.folds import assign_folds, draw_share
from bakeoff.data.table import Table, Target

Settings = dict[str, Any]


def share_right(labels: np.ndarray, scores: np.ndarray) -> float:
    return float(np.mean(scores.argmax(axis=1) == labels))


def candidates(grid: dict[str, list[Any]]) -> list[Settings]:
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


@dataclass(frozen=True)
class Tuning:
    folds: int = 3
    max_rows: int | None = None  # tune on a stratified sample of about this many rows
    merit: Callable[[np.ndarray, np.ndarray], float] = share_right  # higher is better

    def choose(self, model: Any, table: Table, target: Target) -> tuple[Settings, list[float]]:
        """The best candidate (the earlier one in a tie) and the merit of each."""
        options = candidates(model.grid())
        if len(options) == 1:
            return options[0], []
        scores: list[list[np.ndarray]] = [[] for _ in options]
        tested = []
        for train, test in self.splits(target, model.seed):
            tested.append(test)
            fold = table.take(train), target.take(train), table.take(test)
            for index, fold_scores in _try_all(model, options, *fold):
                scores[index].append(fold_scores)
        if not tested:
            return options[0], []
        labels = target.labels[np.concatenate(tested)]
        merits = [self.merit(labels, np.concatenate(parts)) for parts in scores]
        return options[int(np.argmax(np.round(merits, 12)))], merits

    def splits(self, target: Target, seed: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Training and test rows of each inner fold; none if all rows are one group."""
        rng = np.random.default_rng(seed)
        rows = np.arange(len(target.labels))
        if self.max_rows and len(rows) > self.max_rows:
            drawn = draw_share(target.labels, target.groups, self.max_rows / len(rows), rng)
            if drawn.sum() > self.max_rows / 2:  # a few huge groups cannot be sampled
                rows, target = rows[drawn], target.take(rows[drawn])
        fold_of = assign_folds(target.labels, target.groups, self.folds, rng)
        for fold in range(fold_of.max() + 1 if fold_of.any() else 0):
            yield rows[fold_of != fold], rows[fold_of == fold]


def _try_all(
    model: Any, options: list[Settings], table: Table, target: Target, test: Table
) -> Iterator[tuple[int, np.ndarray]]:
    """Each candidate's scores on `test`. Those that differ in `model.swept` alone share a fit."""
    families = defaultdict(list)
    for index, settings in enumerate(options):
        families[repr([v for name, v in settings.items() if name != model.swept])].append(index)
    for family in families.values():
        candidate = model.with_settings(options[family[0]])
        if len(family) == 1:
            yield family[0], candidate.learn(table, target).scores(test)
        else:
            family.sort(key=lambda index: options[index][model.swept])
            values = [options[index][model.swept] for index in family]
            yield from zip(family, candidate.sweep(table, target, test, values), strict=True)
