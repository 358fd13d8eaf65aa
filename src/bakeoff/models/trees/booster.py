"""One run of gradient boosting (Friedman, 2001), a round at a time."""

import math
from typing import NamedTuple

import numpy as np

from bakeoff.data.splits import Split
from bakeoff.data.table import Table, Target
from bakeoff.models.storable import storable
from bakeoff.models.trees.bins import MISSING, Bins
from bakeoff.models.trees.boosting_growth import CHUNK, LEAF, Grower, grow
from bakeoff.models.trees.boosting_histograms import Binned, Layout, lay_out, new_tally, pack
from bakeoff.models.trees.boosting_levels import RATE_BINS, LevelRates, fit_rates, level_codes
from bakeoff.models.trees.boosting_loss import (
    Rows,
    derivatives,
    first_scores,
    fit_leaves,
    log_loss,
    merge_classes,
    sample_by_gradient,
    sigmoid,
    softmax,
)
from bakeoff.models.trees.boosting_recipe import Recipe
from bakeoff.models.trees.boosting_sparse import Sparse
from bakeoff.models.trees.boosting_trees import (
    SPLIT,
    BoostedTrees,
    Tree,
    add_leaf_values,
    find_leaves,
)

# Fresh random numbers for every row and candidate would cost more than the tree. A booster draws
# this many more than it needs at once, and reads them from a new random place each time.
SPARE_LOTS = 4096


class Features(NamedTuple):
    """A table as boosters read it."""

    bins: Bins
    cells: np.ndarray  # (columns, rows) uint8
    codes: dict[int, np.ndarray]  # of the columns with many levels

    @classmethod
    def of(cls, table: Table, bins: Bins) -> "Features":
        return cls(bins, bins.apply(table), level_codes(table, bins))


@storable
class FittedBooster(NamedTuple):
    rates: list[LevelRates]  # the trees read these as further columns
    trees: BoostedTrees

    def scores(self, features: Features) -> np.ndarray:
        rates = [rate.apply(features.codes[rate.column]) for rate in self.rates]
        return self.trees.scores(np.vstack([features.cells, *rates]) if rates else features.cells)


class Booster:
    """It learns from a split's training rows, and keeps the scores of the test rows beside them."""

    def __init__(
        self,
        features: Features,
        target: Target,
        split: Split,
        recipe: Recipe,
        rng: np.random.Generator,
    ) -> None:
        self.recipe = recipe
        self.rng = rng
        training = target.take(split.train)
        self.test = target.take(split.test)
        self.n_training = n_training = len(training)
        self.rates, binned = _with_rates(features, training, split, recipe, rng)
        self.rows = Rows(
            training.labels,
            training.row_weights().astype(np.float32),
            np.empty(n_training, np.float32),
            np.empty(n_training, np.float32),
            np.empty(n_training, np.int64),
        )
        self.columns = _useful_columns(binned, n_training)
        self.n_candidates = binned.n_candidates()
        self.grower = self._new_grower(binned)

        self.n_rounds = 0
        self.trees: list[Tree] = []
        self.first_scores = first_scores(training.class_weights())
        self.scores = np.repeat(self.first_scores[:, None], binned.cells.shape[1], axis=1)
        self.p = np.empty_like(self.scores)  # both are (scores, training rows and then test rows)
        self.softmax_parts = tuple(np.empty((2, self.scores.shape[1]), np.float32))
        self._update_probabilities()

        # Arrays that every round reuses
        self.sides = np.arange(len(self.scores), dtype=np.int32) % 2  # of each class
        self.side_p = np.empty(n_training, np.float32)
        self.row_sides = np.empty(n_training, np.int32)
        self.lots = rng.random(n_training + SPARE_LOTS, np.float32)
        self.all_rows = np.arange(n_training, dtype=np.uint32)
        self.sampled_rows = np.empty_like(self.all_rows)
        self.leaf_of = np.empty(self.scores.shape[1], np.uint8)

    def add_round(self) -> None:
        """F += rate * (a tree fitted to the loss's gradient), for each class's score F."""
        rows, n_scores = self.rows, len(self.scores)
        if self.recipe.shares_trees and n_scores > 1:
            # The tree learns to tell a random half of the classes from the others, as with output
            # codes (Schapire, 1997). Its leaves then get a value for every class.
            self.rng.shuffle(self.sides)
            merge_classes(self.p, rows.labels, self.sides, self.side_p, self.row_sides)
            derivatives(self.side_p, self.row_sides, 0, rows)
            self._add_tree(self._grow_tree(), 0, n_scores)
        else:
            for k in range(n_scores):
                derivatives(self.p[k], rows.labels, k, rows)
                self._add_tree(self._grow_tree(), k, k + 1)
        self._update_probabilities()
        self.n_rounds += 1

    def test_scores(self) -> np.ndarray:
        return self.scores[:, self.n_training :]

    def test_loss(self) -> float:
        return log_loss(self.p[:, self.n_training :], self.test.labels, self.test.row_weights())

    def fitted(self) -> FittedBooster:
        return FittedBooster(self.rates, BoostedTrees.join(self.first_scores, self.trees))

    def _grow_tree(self) -> np.ndarray:
        """The splits of a tree for the rows' gradients and hessians."""
        rows, grower = self.rows, self.grower
        splits = np.empty(self.recipe.leaves - 1, SPLIT)
        if not len(self.columns):
            return splits[:0]
        sampled = self._sample_rows()
        self._sample_columns()
        scale = pack(rows.gradients, rows.hessians, rows.packed)
        n_splits = grow(grower, sampled, scale, self.rng.random(2 * self.recipe.leaves), splits)
        return splits[:n_splits]

    def _add_tree(self, splits: np.ndarray, first_class: int, end_class: int) -> None:
        """Give the leaves their values for a range of classes, and add these to the scores."""
        recipe, n_scores = self.recipe, len(self.scores)
        rate = recipe.rate_in(self.n_rounds)
        if n_scores > 1:
            rate *= (n_scores - 1) / n_scores  # Friedman's factor, as one of the scores is spare
        values = np.empty((end_class - first_class, len(splits) + 1), np.float32)
        find_leaves(splits, self.grower.binned.cells, 0, self.leaf_of)
        fit_leaves(
            self.p,
            first_class,
            self.rows,
            self.leaf_of,
            float(recipe.l2),
            float(rate),
            recipe.longest_step,
            self.grower.tally,
            values,
        )
        add_leaf_values(values, 0, self.leaf_of, 0, self.scores[first_class:])
        self.trees.append(Tree(splits, values, first_class))

    def _sample_rows(self) -> np.ndarray:
        if self.recipe.row_share == 1:
            self.sampled_rows[:] = self.all_rows
            return self.sampled_rows
        lots = self.lots[int(self.rng.random() * SPARE_LOTS) :]
        share = float(self.recipe.row_share)
        return self.sampled_rows[: sample_by_gradient(self.rows, share, lots, self.sampled_rows)]

    def _sample_columns(self) -> None:
        layout = self.grower.layout
        if len(layout.columns) < len(self.columns):
            self.rng.shuffle(self.columns)  # the layout's columns are the first of these
        usual_bins = self.grower.binned.sparse.usual_bins
        lay_out(layout.columns, usual_bins, self.n_candidates, layout.starts)

    def _update_probabilities(self) -> None:
        if len(self.scores) == 1:
            sigmoid(self.scores[0], self.p[0])
        else:
            softmax(self.scores, self.p, *self.softmax_parts)

    def _new_grower(self, binned: Binned) -> Grower:
        recipe = self.recipe
        n_columns = math.ceil(recipe.column_share * len(self.columns))
        most_candidates = np.sort(self.n_candidates[self.columns])[::-1][:n_columns].sum()
        normal = self.rng.standard_normal(CHUNK + SPARE_LOTS, np.float32)
        return Grower(
            binned,
            Layout(self.columns[:n_columns], np.zeros(n_columns + 1, np.int64)),
            float(recipe.l2),
            int(recipe.min_rows),
            self.rows.packed,
            leaves=np.zeros(recipe.leaves, LEAF),
            histograms=np.empty((recipe.leaves, 2, most_candidates), np.int32),
            tally=new_tally(),
            gains=np.empty(CHUNK, np.float32),
            noise=np.exp(np.float32(recipe.noise) * normal),
            spare_rows=np.empty(self.n_training, np.uint32),
        )


def _with_rates(
    features: Features, training: Target, split: Split, recipe: Recipe, rng: np.random.Generator
) -> tuple[list[LevelRates], Binned]:
    """The split's cells, training rows first, with the rates of levels as further columns."""
    bins = features.bins
    codes = {column: levels[split.train] for column, levels in features.codes.items()}
    rates, training_bins = fit_rates(codes, np.diff(bins.level_starts), training, rng)
    added = [
        np.append(own_bins, rate.apply(features.codes[rate.column][split.test]))
        for rate, own_bins in zip(rates, training_bins, strict=True)
    ]
    cells = np.vstack([features.cells.take(np.concatenate(split), axis=1), *added])
    n_bins = np.append(bins.n_bins, np.full(len(rates), RATE_BINS))
    return rates, Binned(
        cells,
        n_bins,
        is_categorical=np.append(bins.is_categorical, np.zeros(len(rates), bool)),
        has_missing=cells[:, : len(training)].min(axis=1) == MISSING,
        sparse=Sparse.of(cells, n_bins, len(training), recipe.column_share),
    )


def _useful_columns(binned: Binned, n_training: int) -> np.ndarray:
    cells = binned.cells[:, :n_training]
    return np.flatnonzero(cells.min(axis=1) < cells.max(axis=1))
