"""A booster's trees as they are stored, and the scores that they give to rows.

A tree is its list of splits. All rows begin in leaf 0. Split number s takes from one leaf the rows
whose bin in a column lies outside a range, and makes them leaf s + 1.
"""

from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import kernel
from bakeoff.models.storable import storable

MOST_LEAVES = 256  # so that a leaf's number fits a byte
SPLIT = np.dtype([("column", "i4"), ("leaf", "u1"), ("low", "u1"), ("high", "u1")])
BLOCK_ROWS = 2048  # rows that stay in the cache while all trees pass over them


class Tree(NamedTuple):
    splits: np.ndarray  # of SPLIT
    values: np.ndarray  # (scores, leaves) float32: what each leaf adds to some classes' scores
    first_class: int  # of those


@storable
class BoostedTrees(NamedTuple):
    """F(x) = F_0 + the sum of all trees' leaf values at x. The trees lie end to end."""

    first_scores: np.ndarray  # (scores,) float32: F_0
    splits: np.ndarray
    values: np.ndarray  # (scores of one tree, leaves of all trees)
    n_splits: np.ndarray  # (trees,), like the next
    first_classes: np.ndarray

    @classmethod
    def join(cls, first_scores: np.ndarray, trees: list[Tree]) -> "BoostedTrees":
        splits, values, first_classes = zip(*trees, strict=True)
        return cls(
            first_scores,
            np.concatenate(splits, dtype=SPLIT, casting="no"),
            np.concatenate(values, axis=1),
            np.array([len(part) for part in splits]),
            np.array(first_classes),
        )

    def scores(self, cells: np.ndarray) -> np.ndarray:
        """(scores, rows) for binned cells."""
        scores = np.repeat(self.first_scores[:, None], cells.shape[1], axis=1)
        _add_trees(self, cells, np.empty(BLOCK_ROWS, np.uint8), scores)
        return scores


@kernel
def find_leaves(splits: np.ndarray, cells: np.ndarray, start: int, leaf_of: np.ndarray) -> None:
    """The leaf of each row from `start` on. One split at a time for all rows vectorises."""
    for row in range(len(leaf_of)):
        leaf_of[row] = 0
    for number in range(len(splits)):
        split = splits[number]
        bins = cells[split["column"], start:]
        old, low, high = split["leaf"], split["low"], split["high"]
        new = np.uint8(number + 1)
        for row in range(len(leaf_of)):
            moves = (leaf_of[row] == old) & ((bins[row] < low) | (bins[row] > high))
            # The new leaf has the highest number so far. Storing to every row keeps it a vector.
            leaf_of[row] = max(leaf_of[row], new if moves else np.uint8(0))


@kernel
def add_leaf_values(
    values: np.ndarray, first_leaf: int, leaf_of: np.ndarray, start: int, scores: np.ndarray
) -> None:
    """Add one tree to the scores of the rows from `start` on."""
    for k in range(len(values)):
        leaf_values = values[k, first_leaf:]
        row_scores = scores[k, start:]
        for row in range(len(leaf_of)):
            row_scores[row] += leaf_values[leaf_of[row]]


@kernel
def _add_trees(
    trees: BoostedTrees, cells: np.ndarray, block: np.ndarray, scores: np.ndarray
) -> None:
    for start in range(0, cells.shape[1], len(block)):
        leaf_of = block[: cells.shape[1] - start]
        first_split = 0
        for tree in range(len(trees.n_splits)):
            splits = trees.splits[first_split : first_split + trees.n_splits[tree]]
            find_leaves(splits, cells, start, leaf_of)
            first_leaf = first_split + tree  # each tree has one more leaf than splits
            its_scores = scores[trees.first_classes[tree] :]
            add_leaf_values(trees.values, first_leaf, leaf_of, start, its_scores)
            first_split += len(splits)
