"""A decision tree in flat arrays, and the walk from its root to a prediction."""

from typing import Any, NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import kernel
from bakeoff.models.storable import storable

# Casts for kernels. An unsigned index spares Numba's check for a negative one, and a typed number
# spares compiling a callee once more for a literal.
i64: Any = np.int64
u32: Any = np.uint32

LEAF = -1  # in place of a column
STOP = -1  # in place of a branch: the node's own rows decide
SPREAD = -2  # in place of a branch: all branches, each by its share of the rows
BY_THRESHOLD, BY_CODE = -1, -2  # in place of a position in `routes`

# A route lists the branch of every code. If that would be long, it is SPARSE, the branch of all
# codes that are not listed, their number n, and then n pairs (code, branch) by rising code.
SPARSE = -3
SPARSE_HEADER = 3


def record(**fields: str) -> np.dtype:
    """A type for arrays whose items have these fields as attributes, compiled or not."""
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


NODE = record(
    threshold="f8",  # branch 0 takes values up to this, branch 1 the rest
    column="i4",
    route="i4",  # BY_THRESHOLD, BY_CODE (code = branch), or where its route starts
    missing="i4",  # the branch of a missing cell
    first_child="i4",  # children stand side by side
    n_children="i4",
)
VISIT = record(node="i4", parent="i4", weight="f8")


@storable
class Tree(NamedTuple):
    nodes: np.ndarray  # NODE records; the root comes first, and parents before their children
    routes: np.ndarray  # int32
    counts: np.ndarray  # (nodes, classes) the weight of the training rows


def descend(tree: Tree, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's class shares, and the node where it stops or first has no single branch."""
    shares = np.zeros((len(cells), tree.counts.shape[1]))
    stops = np.full(len(cells), -1, np.int32)
    waiting = np.empty(len(tree.nodes), VISIT)
    _descend(tree.nodes.view(NODE), tree.routes, tree.counts, cells, shares, stops, waiting)
    return shares, stops


def reachable(nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A copy of the nodes that the root reaches, breadth first, and where each one was."""
    kept, source = np.zeros(len(nodes), NODE), np.empty(len(nodes), np.int32)
    size = _breadth_first(nodes.view(NODE), kept, source)
    return copied(kept[:size]), source[:size]


def copied(nodes: np.ndarray) -> np.ndarray:
    """As bytes, which is quicker than field by field."""
    return nodes.view(np.uint8).copy().view(NODE)


def branches_of_codes(routes: np.ndarray, start: int, n_codes: int) -> np.ndarray:
    """A route in full."""
    if routes[start] != SPARSE:
        return routes[start : start + n_codes]
    _, otherwise, n_listed = routes[start : start + SPARSE_HEADER]
    pairs = routes[start + SPARSE_HEADER :][: 2 * n_listed]
    branches = np.full(n_codes, otherwise)
    branches[pairs[::2]] = pairs[1::2]
    return branches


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
    if np.isnan(value):
        return i64(node.missing)
    if node.route == BY_THRESHOLD:
        return i64(value > node.threshold)
    if node.route == BY_CODE:
        return int(value)
    if routes[u32(node.route)] != SPARSE:
        return i64(routes[u32(node.route + int(value))])
    pairs = node.route + SPARSE_HEADER
    low, high = 0, i64(routes[node.route + 2])
    while low < high:  # binary search
        middle = (low + high) >> 1
        code = routes[pairs + 2 * middle]
        if code == value:
            return i64(routes[pairs + 2 * middle + 1])
        if code < value:
            low = middle + 1
        else:
            high = middle
    return i64(routes[node.route + 1])


@kernel
def _breadth_first(nodes: np.ndarray, kept: np.ndarray, source: np.ndarray) -> int:
    source[0] = 0
    size, index = 1, 0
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
def _descend(
    nodes: np.ndarray,
    routes: np.ndarray,
    counts: np.ndarray,
    cells: np.ndarray,
    shares: np.ndarray,
    stops: np.ndarray,
    waiting: np.ndarray,
) -> None:
    for row in range(len(cells)):
        waiting[0].node, waiting[0].parent, waiting[0].weight = 0, 0, 1.0
        n_waiting = 1
        while n_waiting:
            n_waiting -= 1
            visit = waiting[n_waiting]
            at, parent, weight = visit.node, visit.parent, visit.weight
            branch = STOP
            while nodes[at].column != LEAF:
                branch = branch_of(nodes[at], routes, cells[row, nodes[at].column])
                if branch < 0:
                    break
                parent = at
                at = nodes[at].first_child + branch
            if stops[row] < 0:
                stops[row] = at
            size = total(counts[at])
            if branch == SPREAD:
                first = nodes[at].first_child
                for child in range(first, first + nodes[at].n_children):
                    visit = waiting[n_waiting]
                    visit.node, visit.parent = child, at
                    visit.weight = weight * total(counts[child]) / size
                    n_waiting += 1
                continue
            if size == 0:  # a branch that no training row took
                at = parent
                size = total(counts[parent])
            for label in range(counts.shape[1]):
                shares[row, label] += weight * counts[at, label] / size
