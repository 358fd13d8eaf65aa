"""The bookkeeping of growing a tree, shared by ID3, C4.5 and CART: which rows are at which node.

A *case* is a row with a weight; C4.5 cuts a row with a missing cell into fractions. Each node owns
a stretch of the cases, and splitting it sorts that stretch by branch.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from bakeoff.data.table import Table
from bakeoff.models.compiled.jit import inlined, kernel
from bakeoff.models.trees.tally import CASE, Scratch, tally
from bakeoff.models.trees.tree import LEAF, NODE, SPREAD, Tree, between, branch_of, total

END = -1
SPAN = np.dtype([("start", "i8"), ("end", "i8"), ("free", "i8"), ("depth", "i4"), ("next", "i4")])
NODES, ROUTES, FULL = range(3)


class Growth(NamedTuple):
    nodes: np.ndarray
    routes: np.ndarray
    counts: np.ndarray
    spans: np.ndarray  # per node: its cases, the first case not in use, and the node to visit next
    cases: np.ndarray
    used: np.ndarray  # how many NODES and ROUTES; FULL is 1 once an array was too short
    cells: np.ndarray
    ranks: np.ndarray
    top_ranks: np.ndarray
    n_levels: np.ndarray  # per column; 0 if it is split by a threshold
    scratch: Scratch
    by_branch: np.ndarray  # (2, most branches) room for `send_down`


def grow(table: Table, y: np.ndarray, n_levels: np.ndarray, run: Callable[[Growth], Any]) -> Tree:
    """Let `run` grow a tree from a root with all rows, again with more room if it needs that."""
    n_rows, n_classes, widest = len(y), int(y.max()) + 1, max(int(n_levels.max()), 2)
    room, top_ranks = 2 * n_rows + widest, np.zeros(len(n_levels), np.int32)
    _column_maxima(table.ranks, top_ranks)
    while True:
        growth = Growth(
            np.zeros(room, NODE),
            np.empty(4 * room, np.int32),
            np.empty((room, n_classes)),
            np.empty(room, SPAN),
            np.empty(8 * room, CASE),
            np.array([1, 0, 0]),
            table.cells,
            table.ranks,
            top_ranks,
            n_levels,
            Scratch.for_rows(n_rows),
            np.empty((2, widest)),
        )
        cases = growth.cases[:n_rows]
        cases["key"], cases["label"], cases["weight"] = np.arange(n_rows), y, 1
        growth.nodes["column"][0] = LEAF
        growth.spans[0] = 0, n_rows, n_rows, 0, END
        growth.counts[0] = np.bincount(y)
        run(growth)
        n_nodes, n_routes, full = growth.used
        if not full:
            return Tree(growth.nodes[:n_nodes], growth.routes[:n_routes], growth.counts[:n_nodes])
        room *= 4


@kernel
def _column_maxima(ranks: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(ranks)):
        for column in range(len(out)):
            out[column] = max(out[column], ranks[row, column])


@inlined
def cases_at(growth: Growth, node: int) -> np.ndarray:
    return growth.cases[growth.spans[node].start : growth.spans[node].end]


@inlined
def tally_at(growth: Growth, cases: np.ndarray, column: int) -> np.ndarray:
    ranks, top_rank, scratch = growth.ranks[:, column], growth.top_ranks[column], growth.scratch
    return scratch.entries[: tally(cases, ranks, top_rank, growth.counts.shape[1], scratch)]


@kernel
def threshold_above(growth: Growth, node: int, column: int, rank: int) -> float:
    """Halfway from the node's value of this rank to its next value."""
    below, above, next_rank = 0, -1, 0
    for case in cases_at(growth, node):
        found = growth.ranks[case.key, column]
        if found == rank:
            below = case.key
        elif found > rank and (above < 0 or found < next_rank):
            above, next_rank = case.key, found
    if above < 0:
        return np.inf
    return between(growth.cells[below, column], growth.cells[above, column])


@kernel
def new_route(growth: Growth, column: int, branch: int) -> int:
    """Add a list that sends every level of the column down `branch`; returns where it starts."""
    start = growth.used[ROUTES]
    if start + growth.n_levels[column] > len(growth.routes):
        growth.used[FULL], start = 1, 0
    growth.used[ROUTES] = start + growth.n_levels[column]
    for index in range(start, growth.used[ROUTES]):
        growth.routes[index] = branch
    return start


@kernel
def branch_out(growth: Growth, node: int, column: int, n_children: int) -> None:
    """Give a node, whose test is already set, its children. They are visited next."""
    first, spans = growth.used[NODES], growth.spans
    if growth.used[FULL] or first + n_children > len(growth.nodes):
        growth.used[FULL], spans[node].next = 1, END
        return
    growth.used[NODES] += n_children
    parent = growth.nodes[node]
    parent.column, parent.first_child, parent.n_children = column, first, n_children
    for child in range(first, first + n_children):
        growth.nodes[child].column = LEAF
        spans[child].depth, spans[child].next = spans[node].depth + 1, child + 1
    spans[first + n_children - 1].next, spans[node].next = spans[node].next, first
    send_down(growth, node, growth.counts)
    if growth.used[FULL]:
        spans[node].next = END


@kernel
def send_down(growth: Growth, node: int, counts: np.ndarray) -> None:
    """Hand a node's cases to its children, and write the children's classes to `counts`."""
    test, span, cases = growth.nodes[node], growth.spans[node], cases_at(growth, node)
    copies, branches = growth.scratch.spare, growth.scratch.branches
    sizes, shares = growth.by_branch[0], growth.by_branch[1]
    for branch in range(test.n_children):
        sizes[branch] = shares[branch] = 0
    n_spread = 0
    for index in range(len(cases)):
        copies[index] = case = cases[index]
        branch = branch_of(test, growth.routes, growth.cells[case.key, test.column])
        branches[index] = branch
        if branch == SPREAD:
            n_spread += 1
        else:
            sizes[branch] += 1
            shares[branch] += case.weight
    known = total(shares[: test.n_children])

    # Fractions outgrow the node's own stretch, so they move to free room.
    end = span.free if n_spread else span.start
    for branch in range(test.n_children):
        shares[branch] = shares[branch] / known if known else 1 / test.n_children
        stretch = growth.spans[test.first_child + branch]
        stretch.start = stretch.end = end  # the stretch grows as its cases arrive
        end += int(sizes[branch]) + (n_spread if shares[branch] else 0)
    if end > len(growth.cases):
        growth.used[FULL] = 1
        return
    for child in range(test.first_child, test.first_child + test.n_children):
        growth.spans[child].free = end if n_spread else span.free
        for label in range(counts.shape[1]):
            counts[child, label] = 0

    for index in range(len(cases)):
        case, spread = copies[index], branches[index] == SPREAD
        first = 0 if spread else branches[index]
        for branch in range(first, test.n_children if spread else first + 1):
            weight = case.weight * shares[branch] if spread else case.weight
            if shares[branch]:
                stretch = growth.spans[test.first_child + branch]
                growth.cases[stretch.end] = case
                growth.cases[stretch.end].weight = weight
                stretch.end += 1
                counts[test.first_child + branch, case.label] += weight
