"""Why a model scores as it does: importance, learning curves and decision regions.

Each works on a bounded sample, so that explaining stays a small part of a run.
"""

from typing import Any

import numpy as np

from bakeoff import clock
from bakeoff.data.splits import draw_share
from bakeoff.data.table import Table, Target
from bakeoff.evaluation.trial import Trial

SAMPLE = 1000  # rows on which an accuracy is measured
IMPORTANCE_PREDICTIONS = 20_000  # over all folds
MOST_COLUMNS = 60
CURVE_SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2)
GRID = 160


def sample_accuracy(trial: Trial, model: Any, table: Table, target: Target, size: int) -> float:
    rows = np.random.default_rng(0).choice(len(table), min(size, len(table)), replace=False)
    return float(np.mean(trial.predict(model, table.take(rows))[0] == target.labels[rows]))


def importance(
    trial: Trial, model: Any, table: Table, target: Target, columns: np.ndarray
) -> np.ndarray:
    """The fall in balanced accuracy on held-out rows when each column is shuffled."""
    rng, labels = np.random.default_rng(trial.protocol["seed"]), target.labels
    size = max(IMPORTANCE_PREDICTIONS // trial.protocol["folds"] // (len(columns) + 1), 30)
    counts = np.bincount(labels)
    # The same number of rows from each class, some more than once, each time with another value.
    present = np.flatnonzero(counts)
    each = min(size, 20 * len(labels)) // len(present) + 1
    rows = np.concatenate(
        [np.resize(rng.permutation(np.flatnonzero(labels == k)), each) for k in present]
    )
    cells = np.tile(table.cells[rows], (len(columns) + 1, 1, 1))
    for place, column in enumerate(columns, 1):
        cells[place, :, column] = table.cells[rng.integers(len(table), size=len(rows)), column]
    predicted = trial.predict(model, Table(table.columns, cells.reshape(-1, cells.shape[2])))[0]
    right = (predicted.reshape(len(cells), -1) == labels[rows]).mean(axis=1)
    return right[0] - right[1:]


def columns_to_explain(table: Table, target: Target) -> np.ndarray:
    """All, or of a very wide table those whose mean differs most between the classes."""
    if len(table.columns) <= MOST_COLUMNS:
        return np.arange(len(table.columns))
    step = len(table) // 2000 + 1
    cells, labels = table.cells[::step], target.labels[::step]
    centred = np.nan_to_num(cells - np.nansum(cells, 0) / np.maximum((cells == cells).sum(0), 1))
    between = sum(centred[labels == k].sum(0) ** 2 / (labels == k).sum() for k in np.unique(labels))
    share = between / np.maximum((centred**2).sum(axis=0), 1e-300)
    return np.sort(np.argsort(-share, kind="stable")[:MOST_COLUMNS])


def learning_curve(
    trial: Trial,
    model: Any,
    seconds: float,
    train: tuple[Table, Target],
    test: tuple[Table, Target],
) -> list[list[float]]:
    """Share, rows, training and test accuracy and fit time, with `model`'s chosen settings."""
    table, target = train

    def point(share: float, fitted: Any, seen: tuple[Table, Target], took: float) -> list[float]:
        own = sample_accuracy(trial, fitted, *seen, SAMPLE // 2)
        return [share, len(seen[0]), own, sample_accuracy(trial, fitted, *test, SAMPLE), took]

    points = []
    for share in CURVE_SHARES:
        rng = np.random.default_rng(trial.protocol["seed"])
        rows = np.flatnonzero(draw_share(target.labels, None, share, rng))
        if len(rows) >= 2 * len(target.classes):
            part, started = (table.take(rows), target.take(rows)), clock.now()
            smaller = trial.new_model().learn(*part, model.best_params_)
            points.append(point(share, smaller, part, clock.now() - started))
    return [*points, point(1, model, train, seconds)]


def plane(table: Table) -> tuple[np.ndarray, np.ndarray, Table]:
    """A grid over a table of two numeric columns: its two axes, and its points row by row."""
    low, high = np.nanmin(table.cells, axis=0), np.nanmax(table.cells, axis=0)
    rim = np.where(high > low, 0.05 * (high - low), 1)
    xs, ys = np.linspace(low - rim, high + rim, GRID).T
    return xs, ys, Table(table.columns, np.stack(np.meshgrid(xs, ys), axis=2).reshape(-1, 2))


def regions(trial: Trial, model: Any, table: Table) -> dict[str, Any] | None:
    """The predicted class over the plane; for an SVM also its margin and support vectors."""
    if table.is_kind("numeric").tolist() != [True, True] or np.isnan(table.cells).all(axis=0).any():
        return None
    xs, ys, grid = plane(table)
    found = {"xs": xs, "ys": ys, "classes": trial.predict(model, grid)[0].reshape(GRID, GRID)}
    if hasattr(model, "support_"):
        margin = model.scores(grid).max(axis=1).reshape(GRID, GRID)
        found |= {"margin": margin, "support": model.support_}
    return found
