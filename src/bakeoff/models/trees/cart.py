"""CART: binary splits that lower the Gini impurity most, then cost-complexity pruning.

Gini = 1 - sum p_k^2, so the best split has the largest *purity*: the sum, over its two sides, of
sum(count_k^2) / size. Rows with a missing cell join the side where they do most good. Pruning keeps
the subtree with the least (Gini of the leaves, weighted by rows) + ccp_alpha * leaves.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from bakeoff.data.table import Table, Target
from bakeoff.models.compiled.jit import kernel
from bakeoff.models.settings import NONE, NOT_NEGATIVE, setting, whole
from bakeoff.models.trees.gini import Search, best_subset, best_threshold
from bakeoff.models.trees.growth import (
    END,
    Growth,
    branch_out,
    cases_at,
    grow,
    new_route,
    tally_at,
    threshold_above,
)
from bakeoff.models.trees.tree import (
    BY_THRESHOLD,
    LEAF,
    Tree,
    TreeClassifier,
    compact,
    largest,
    total,
)

ALPHAS = (0.03, 0.01, 0.003, 0.001, 0.0003, 0.0001, 0.0)  # the smaller tree wins a tie


@dataclass(eq=False, kw_only=True)
class CART(TreeClassifier):
    """ccp_alpha: the price of a leaf; by default chosen by cross-validation.
    min_rows: the fewest training rows in a leaf.
    """

    ccp_alpha: float = setting(ALPHAS, NOT_NEGATIVE)
    min_rows: int = setting(1, whole(1))
    max_depth: int | None = setting(None, whole(1) | NONE)

    tunes_on_a_sample: ClassVar[bool] = False  # a sample would call for far too much pruning
    swept: ClassVar[str] = "ccp_alpha"

    def _build(self, table: Table, y: np.ndarray, n_classes: int) -> Tree:
        return _pruned(self._full_tree(table, y, n_classes), self.ccp_alpha)[0]

    def _sweep(
        self, table: Table, target: Target, test: Table, values: list[Any]
    ) -> Iterator[np.ndarray]:
        """One tree gives the whole pruning path."""
        y, n_classes = target.labels, target.n_classes
        tree = self._full_tree(table, y, n_classes)
        for alpha in values:
            tree = _pruned(tree, alpha)[0]
            yield self._walk(tree, test)[0]

    def pruning_path(self) -> list[float]:
        """Each ccp_alpha at which the fitted tree would lose its weakest link."""
        alphas, (tree, weakest) = [], _pruned(self.tree_, 0.0)
        while weakest < np.inf:
            alphas.append(weakest)
            tree, weakest = _pruned(tree, weakest * (1 + 1e-9) + 1e-15)
        return alphas

    def _full_tree(self, table: Table, y: np.ndarray, n_classes: int) -> Tree:
        n_levels = np.where(table.is_kind("categorical"), table.n_levels, 0)
        search = Search.make(n_classes, int(n_levels.max()), self.min_rows)
        max_depth = int(self.max_depth or len(y))
        return grow(table, y, n_levels, lambda growth: _grow(growth, search, max_depth))


def _pruned(tree: Tree, alpha: float) -> tuple[Tree, float]:
    """The best subtree at this price of a leaf, and the price at which it would next shrink."""
    tree = tree._replace(nodes=tree.nodes.copy())
    weakest = _prune(tree.nodes, tree.counts, float(alpha), np.empty((3, len(tree.nodes))))
    return compact(tree), weakest


@kernel
def _prune(nodes: np.ndarray, counts: np.ndarray, alpha: float, room: np.ndarray) -> float:
    impurity, leaves, weakest, n_rows = room[0], room[1], room[2], total(counts[0])
    for index in range(len(nodes) - 1, -1, -1):
        squares, size = 0.0, total(counts[index])
        for count in counts[index]:
            squares += count * count
        impurity[index], leaves[index] = (size - squares / size) / n_rows, 1
        weakest[index] = np.inf
        if nodes[index].column != LEAF:
            left, right = nodes[index].first_child, nodes[index].first_child + 1
            below, n_leaves = impurity[left] + impurity[right], leaves[left] + leaves[right]
            link = (impurity[index] - below) / (n_leaves - 1)
            if link <= alpha:
                nodes[index].column = LEAF
            else:
                impurity[index], leaves[index] = below, n_leaves
                weakest[index] = min(link, min(weakest[left], weakest[right]))
    return weakest[0]


@kernel
def _grow(growth: Growth, search: Search, max_depth: int) -> None:
    node = np.int64(0)
    while node != END:
        counts, cases = growth.counts[node], cases_at(growth, node)
        if largest(counts) < total(counts) and growth.spans[node].depth < max_depth:
            best, best_purity, best_rank, best_side = -1, 0.0, 0, 0
            for column in range(len(growth.n_levels)):
                entries = tally_at(growth, cases, column)
                if len(entries) == 0:
                    continue
                if growth.n_levels[column]:
                    purity, rank, side = best_subset(entries, counts, search, best_purity)
                else:
                    purity, rank, side = best_threshold(entries, counts, search, best_purity)
                if purity > best_purity:
                    best, best_purity, best_rank, best_side = column, purity, rank, side
                    if purity >= total(counts):  # both sides are pure
                        break
            if best >= 0:
                _split(growth, node, best, best_rank, best_side, search.best_sides)
        node = np.int64(growth.spans[node].next)


@kernel
def _split(
    growth: Growth, node: int, column: int, rank: int, missing_side: int, sides: np.ndarray
) -> None:
    """`rank` is the last on the left of a threshold, or the number of (rank, side) in `sides`."""
    test = growth.nodes[node]
    test.missing = missing_side
    if growth.n_levels[column] == 0:
        test.route, test.threshold = BY_THRESHOLD, threshold_above(growth, node, column, rank)
    else:
        test.route = new_route(growth, column, missing_side)  # for values that are not here
        for index in range(rank):
            if sides[index, 0]:
                growth.routes[test.route + sides[index, 0] - 1] = sides[index, 1]
    branch_out(growth, node, column, np.int64(2))
