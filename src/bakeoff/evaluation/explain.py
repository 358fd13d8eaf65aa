"""Why a model scores as it does: importance, learning curves and decision regions.

Each works on a bounded sample, so that explaining stays a small part of a run. The samples depend
on the rows and the seed alone, so that every model of a study is asked the same questions.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bakeoff import clock
from bakeoff.data.dataset import Dataset
from bakeoff.data.splits import draw_share
from bakeoff.data.table import Table, Target
from bakeoff.evaluation.records import CurveStep, Explanation, Regions
from bakeoff.evaluation.sitting import Sitting
from bakeoff.evaluation.trial import Trial
from bakeoff.models.base import Classifier

Rows = tuple[Table, Target]

TRAINING_SAMPLE = 3000  # rows, over all folds, on which the training accuracy is measured
SHUFFLED_ROWS, SHUFFLED_CELLS = 20_000, 2_000_000  # predicted for importance, over all folds
MOST_REUSE = 20  # of one test row for one column
MOST_COLUMNS, MOST_COLUMNS_IF_WIDE, WIDE = 60, 20, 1000
SCREENING_ROWS = 2000  # on which the columns of a wider table are chosen
CURVE_SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2)
CURVE_FOLDS = 5
CURVE_TEST_ROWS = 2000  # summed over folds, after which no more learning curves are drawn
CURVE_SAMPLE = 1000  # rows on which a point of the curve is measured
CURVE_MOST_ROWS = 70_000  # that a model is fitted again on
GRID = 160  # points along each side of a plane


@dataclass(frozen=True)
class Explainer:
    trial: Trial
    data: Dataset

    def explain(self, sitting: Sitting, fold: int, known: Rows, unseen: Rows) -> Explanation:
        started, n_folds = clock.now(), self.trial.protocol.folds
        wants_curve = fold < CURVE_FOLDS and fold * self.data.n_rows / n_folds < CURVE_TEST_ROWS
        can_refit = not sitting.members
        return Explanation(
            train_accuracy=train_accuracy(sitting, *known, TRAINING_SAMPLE // n_folds + 1),
            importance=self._importance(sitting, *unseen),
            curve=self._learning_curve(sitting, known, unseen) if wants_curve and can_refit else [],
            seconds=clock.now() - started,
        )

    @cached_property
    def _columns(self) -> np.ndarray:
        """All, or of a wide table those whose mean differs most between the classes."""
        table, width = self.data.table, len(self.data.table.columns)
        if width <= MOST_COLUMNS:
            return np.arange(width)
        step = len(table) // SCREENING_ROWS + 1
        share = _share_between_classes(table.cells[::step], self.data.target.labels[::step])
        most = MOST_COLUMNS if width <= WIDE else MOST_COLUMNS_IF_WIDE
        return np.sort(np.argsort(-share, kind="stable")[:most])

    def _importance(self, sitting: Sitting, table: Table, target: Target) -> dict[str, float]:
        """The fall in balanced accuracy when a column is shuffled (Breiman, 2001)."""
        protocol, columns = self.trial.protocol, self._columns
        rng = np.random.default_rng(protocol.seed)
        budget = min(SHUFFLED_ROWS, SHUFFLED_CELLS // len(table.columns))
        size = min(budget // protocol.folds // (len(columns) + 1), MOST_REUSE * len(table))
        rows = _balanced_rows(target.labels, size, rng)
        cells = np.tile(table.cells[rows], (len(columns) + 1, 1, 1))  # the first copy stays whole
        for copy, column in enumerate(columns, 1):
            cells[copy, :, column] = table.cells[rng.integers(len(table), size=len(rows)), column]
        shuffled = Table(table.columns, cells.reshape(-1, len(table.columns)))
        predicted = sitting.ask("shuffled", shuffled).classes.reshape(len(cells), -1)
        right = (predicted == target.labels[rows]).mean(axis=1)
        names = [table.columns[column].name for column in columns]
        return dict(zip(names, right[0] - right[1:], strict=True))

    def _learning_curve(self, sitting: Sitting, known: Rows, unseen: Rows) -> list[CurveStep]:
        """Refits with the fold's chosen settings, calibration and decision rule."""
        full, fit = sitting.model, sitting.fit

        def step(share: float, model: Classifier, rows: np.ndarray, seconds: float) -> CurveStep:
            own = rows[_sample(len(rows), CURVE_SAMPLE // 2)]
            train = _accuracy(model, *known, own)
            test = _accuracy(model, *unseen, _sample(len(unseen[0]), CURVE_SAMPLE))
            return CurveStep(share=share, rows=len(rows), train=train, test=test, seconds=seconds)

        steps, labels = [], known[1].labels[fit.rows]
        reach = min(1.0, CURVE_MOST_ROWS / len(labels) / CURVE_SHARES[-1])
        for share in CURVE_SHARES:
            rng = np.random.default_rng(self.trial.protocol.seed)
            rows = fit.rows[draw_share(labels, None, reach * share, rng)]
            if len(rows) < 2 * known[1].n_classes:
                continue
            part, started = (known[0].take(rows), known[1].take(rows)), clock.now()
            smaller = self.trial.new_model().learn(*part, full.best_params_)
            smaller.calibration_, smaller.costs_ = full.calibration_, full.costs_
            steps.append(step(share, smaller, rows, clock.now() - started))
        return [*steps, step(1, full, fit.rows, fit.fit_seconds)]


def train_accuracy(sitting: Sitting, table: Table, target: Target, size: int) -> float:
    rows = _sample(len(table), size)
    return float(np.mean(sitting.ask("trained", table.take(rows)).classes == target.labels[rows]))


def _sample(n_rows: int, size: int) -> np.ndarray:
    return np.random.default_rng(0).choice(n_rows, min(size, n_rows), replace=False)


def _accuracy(model: Classifier, table: Table, target: Target, rows: np.ndarray) -> float:
    return float(np.mean(model.decide(model.scores(table.take(rows))) == target.labels[rows]))


def _balanced_rows(labels: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """About `size` rows, the same number from each class, and so some more than once."""
    present = np.unique(labels)
    each = size // len(present) + 1
    return np.concatenate(
        [np.resize(rng.permutation(np.flatnonzero(labels == label)), each) for label in present]
    )


def _share_between_classes(cells: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The share of each column's variance that lies between the means of the classes."""
    n_known = np.maximum(np.count_nonzero(~np.isnan(cells), axis=0), 1)
    centred = np.nan_to_num(cells - np.nansum(cells, axis=0) / n_known)
    between = np.zeros(cells.shape[1])
    for label in np.unique(labels):
        own = centred[labels == label]
        between += own.sum(axis=0) ** 2 / len(own)
    total = (centred**2).sum(axis=0)
    return between / np.where(total > 0, total, 1)


def plane(table: Table) -> tuple[np.ndarray, np.ndarray, Table]:
    """A grid over a table of two numeric columns: its two axes, and its points row by row."""
    low, high = np.nanmin(table.cells, axis=0), np.nanmax(table.cells, axis=0)
    rim = np.where(high > low, 0.05 * (high - low), 1)
    xs, ys = np.linspace(low - rim, high + rim, GRID).T
    return xs, ys, Table(table.columns, np.stack(np.meshgrid(xs, ys), axis=2).reshape(-1, 2))


def regions(model: Classifier, table: Table, learned_from: np.ndarray) -> Regions | None:
    if table.is_kind("numeric").tolist() != [True, True] or np.isnan(table.cells).all(axis=0).any():
        return None
    xs, ys, grid = plane(table)
    scores = model.scores(grid)
    classes = model.decide(scores).reshape(GRID, GRID)
    if (support := getattr(model, "support_", None)) is None:
        return Regions(xs=xs, ys=ys, classes=classes)
    margin = scores.max(axis=1).reshape(GRID, GRID)
    return Regions(xs=xs, ys=ys, classes=classes, margin=margin, support=learned_from[support])
