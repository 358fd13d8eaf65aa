"""A fitted decision tree in flat arrays, and the walk from its root to a prediction."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from bakeoff.data.table import Table, Target
from bakeoff.models.base import Classifier
from bakeoff.models.compiled.jit import kernel
from bakeoff.models.storable import storable

LEAF = -1  # in place of a column
STOP = -1  # in place of a branch: the node's own rows decide
SPREAD = -2  # in place of a branch: all branches, each by its share of the rows
BY_THRESHOLD, BY_CODE = -1, -2  # in place of a position in `routes`

NODE = np.dtype(
    [
        ("threshold", "f8"),  # branch 0 takes values up to this, branch 1 the rest
        ("column", "i4"),
        ("route", "i4"),  # BY_THRESHOLD, BY_CODE (code = branch), or the branch of code 0 in routes
        ("missing", "i4"),  # the branch of a missing cell
        ("first_child", "i4"),  # children stand side by side
        ("n_children", "i4"),
    ],
    align=True,
)


@storable
class Tree(NamedTuple):
    nodes: np.ndarray  # NODE records; the root comes first, and parents before their children
    routes: np.ndarray  # int32
    counts: np.ndarray  # (nodes, classes) training rows


@dataclass(eq=False, kw_only=True)
class TreeClassifier(Classifier):
    def _build(self, table: Table, y: np.ndarray, n_classes: int) -> Tree:
        raise NotImplementedError

    def _fit(self, table: Table, target: Target) -> None:
        y, n_classes = target.labels, target.n_classes
        self.has_missing_ = np.isnan(np.ones(len(table)) @ table.cells)
        self.tree_ = self._build(table, y, n_classes)

    def stops(self, X: Any) -> np.ndarray:
        """The node that decides each row: a leaf, or where the row has no single branch."""
        return self._walk(self.tree_, self._encoded(X))[1]

    def rules(self) -> list[str]:
        """The tree as if-then rules, those that cover most training rows first."""
        from bakeoff.models.trees.rules import outline, rules_of

        return [str(rule) for rule in rules_of(outline(self))]

    def count_rules(self) -> int:
        from bakeoff.models.trees.rules import outline, rules_of

        return len(rules_of(outline(self)))

    def facts(self) -> dict[str, Any]:
        nodes = self.tree_.nodes
        depth, level = 0, nodes[:1]
        while (level := level[level["column"] != LEAF]).size:
            start = level["first_child"][0]  # breadth first, so a level is one stretch
            depth, level = depth + 1, nodes[start : start + level["n_children"].sum()]
        return {"leaves": int((nodes["column"] == LEAF).sum()), "nodes": len(nodes), "depth": depth}

    def cuts(self, column: int) -> np.ndarray | None:
        """The upper ends of the bins, if the tree sees this numeric column as bins."""
        return None

    def _as_seen(self, table: Table) -> Table:
        return table

    def _scores(self, table: Table) -> np.ndarray:
        return self._walk(self.tree_, table)[0]

    def _walk(self, tree: Tree, table: Table) -> tuple[np.ndarray, np.ndarray]:
        shares = np.zeros((len(table), tree.counts.shape[1]))
        stops = np.empty(len(table), np.int32)
        waiting = np.empty((2, len(tree.nodes)), np.int32), np.empty(len(tree.nodes))
        _walk(tree, self._as_seen(table).cells, shares, stops, *waiting)
        return shares, stops


def compact(tree: Tree) -> Tree:
    """A copy with only the nodes that the root reaches, breadth first."""
    nodes, source = np.empty_like(tree.nodes), np.empty(len(tree.nodes), np.int32)
    size = _breadth_first(tree.nodes, nodes, source)
    return Tree(nodes[:size].copy(), tree.routes.copy(), tree.counts.take(source[:size], axis=0))


@kernel
def between(below: float, above: float) -> float:
    """The midpoint, raised by a few last bits so that a value on it goes left in any unit."""
    middle = (below + above) / 2 + 1e-15 * (abs(below) + abs(above))
    return middle if middle < above else below


@kernel
def total(values: np.ndarray) -> float:
    result = 0.0
    for value in values:
        result += value
    return result


@kernel
def largest(values: np.ndarray) -> float:
    result = 0.0
    for value in values:
        result = value if value > result else result
    return result


@kernel
def branch_of(node: Any, routes: np.ndarray, value: float) -> int:
    if value != value:
        return np.int64(node.missing)
    if node.route == BY_THRESHOLD:
        return np.int64(value > node.threshold)
    return int(value) if node.route == BY_CODE else np.int64(routes[node.route + int(value)])


@kernel
def _breadth_first(nodes: np.ndarray, kept: np.ndarray, source: np.ndarray) -> int:
    source[0], size, index = 0, 1, 0
    while index < size:
        node = nodes[source[index]]
        kept[index] = node
        if node.column != LEAF:
            kept[index].first_child = size
            for child in range(node.first_child, node.first_child + node.n_children):
                source[size] = child
                size += 1
        index += 1
    return size


@kernel
def _walk(
    tree: Tree,
    cells: np.ndarray,
    shares: np.ndarray,
    stops: np.ndarray,
    waiting: np.ndarray,
    weights: np.ndarray,
) -> None:
    nodes, routes, counts = tree
    for row in range(len(cells)):
        stops[row] = -1
        waiting[0, 0], waiting[1, 0], weights[0], n_waiting = 0, 0, 1.0, 1
        while n_waiting:
            n_waiting -= 1
            at, parent, weight = waiting[0, n_waiting], waiting[1, n_waiting], weights[n_waiting]
            branch = STOP
            while nodes[at].column != LEAF:
                branch = branch_of(nodes[at], routes, cells[row, nodes[at].column])
                if branch < 0:
                    break
                parent, at = at, nodes[at].first_child + branch
            if stops[row] < 0:
                stops[row] = at
            size = total(counts[at])
            if branch == SPREAD:
                first = nodes[at].first_child
                for child in range(first, first + nodes[at].n_children):
                    waiting[0, n_waiting], waiting[1, n_waiting] = child, at
                    weights[n_waiting] = weight * total(counts[child]) / size
                    n_waiting += 1
                continue
            if size == 0:  # a branch that no training row took
                at, size = parent, total(counts[parent])
            for label in range(counts.shape[1]):
                shares[row, label] += weight * counts[at, label] / size
