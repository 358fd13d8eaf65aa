"""The bookkeeping of growing a tree, shared by ID3, C4.5 and CART: which rows are at which node.

A *case* is a row with a weight; C4.5 cuts a row with a missing cell into fractions. Each node owns
a stretch of the cases, and splitting it sorts that stretch by branch.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from bakeoff.data.table import Table, Target
from bakeoff.models.compiled.jit import inlined, kernel
from bakeoff.models.trees.nodes import (
    LEAF,
    NODE,
    SPARSE,
    SPARSE_HEADER,
    SPREAD,
    branch_of,
    i64,
    record,
    u32,
)
from bakeoff.models.trees.tally import CASE, MISSING_RANK, Scratch, count_classes, tally

END = -1  # in place of the node to visit next
# A node's stretch of the cases, the first case not in use, and the node to visit after it.
SPAN = record(start="i8", end="i8", free="i8", depth="i4", next="i4")
NEEDS = record(nodes="i8", routes="i8", cases="i8", is_short="?")  # of room in those arrays
BRANCH = record(n_cases="i8", share="f8", n_fractions="i8")

WEIGHT_BITS = 32  # sums of weights are exact, and their squares still tell the lightest row
LONGEST_ROUTE = 64  # levels; beyond, a route lists only those of the node
# A test with very many branches would make (missing cells x branches) fractions. Beyond both these
# limits, each branch gets an even sample of the rows with a missing cell.
MOST_FRACTIONS, MOST_FRACTIONS_OF_A_ROW = 1 << 18, 64

Result = TypeVar("Result")


class Growth(NamedTuple):
    nodes: np.ndarray
    routes: np.ndarray
    spans: np.ndarray  # one for each node
    cases: np.ndarray
    needs: np.ndarray  # one NEEDS record
    cells: np.ndarray
    ranks: np.ndarray
    top_ranks: np.ndarray
    n_levels: np.ndarray  # per column; 0 if it is split by a threshold
    n_classes: int
    scratch: Scratch
    branches: np.ndarray  # BRANCH records, for `send_down`
    branch_of_case: np.ndarray  # likewise


def case_weights(target: Target) -> np.ndarray:
    """Weights count as rows. If they are tiny or huge as a whole, only their ratios are kept."""
    if target.weights is None:
        return np.ones(len(target))
    heaviest = float(target.weights.max())
    relative = target.weights / heaviest
    relative_sum = float(relative.sum())
    weight = min(max(heaviest * relative_sum, len(target)), 2.0**WEIGHT_BITS)
    step = 2.0 ** (np.ceil(np.log2(weight)) - WEIGHT_BITS)
    return np.maximum(np.rint(relative * (weight / relative_sum / step)), 1) * step


def grow(
    table: Table,
    target: Target,
    n_levels: np.ndarray,
    run: Callable[[Growth], Result],
    cases_per_row: int = 1,
) -> tuple[Growth, Result]:
    """Let `run` grow a tree from a root with all rows; again, if an array was too short."""
    n_rows, widest = len(target), max(int(n_levels.max()), 2)
    top_ranks = np.zeros(len(n_levels), np.int32)
    _column_maxima(table.ranks, top_ranks)
    lengths = {"nodes": 2 * n_rows + widest, "routes": 8 * (n_rows + widest)}
    lengths["cases"] = cases_per_row * n_rows
    while True:
        growth = Growth(
            nodes=np.zeros(lengths["nodes"], NODE),
            routes=np.empty(lengths["routes"], np.int32),
            spans=np.empty(lengths["nodes"], SPAN),
            cases=np.empty(lengths["cases"], CASE),
            needs=np.array([(1, 0, n_rows, False)], NEEDS),
            cells=table.cells,
            ranks=table.ranks,
            top_ranks=top_ranks,
            n_levels=n_levels,
            n_classes=target.n_classes,
            scratch=Scratch.for_rows(n_rows),
            branches=np.empty(widest, BRANCH),
            branch_of_case=np.empty(n_rows, np.int32),
        )
        cases = growth.cases[:n_rows]
        cases["key"] = np.arange(n_rows)
        cases["label"] = target.labels
        cases["weight"] = case_weights(target)
        growth.nodes["column"][0] = LEAF
        growth.spans[0] = 0, n_rows, n_rows, 0, END
        result = run(growth)
        needs = growth.needs[0]
        if not needs["is_short"]:
            nodes, routes = growth.nodes[: needs["nodes"]], growth.routes[: needs["routes"]]
            return growth._replace(nodes=nodes, routes=routes.copy()), result
        for name, length in lengths.items():
            if needs[name] > length:
                lengths[name] = 3 * int(needs[name])


def class_counts(growth: Growth, nodes: np.ndarray, source: np.ndarray) -> np.ndarray:
    """(nodes, classes) for the `reachable` nodes of a tree without fractions.

    Counting only now spares the memory for all the nodes that pruning drops.
    """
    counts = np.zeros((len(nodes), growth.n_classes))
    _count_upwards(nodes, source, growth.spans, growth.cases, counts)
    return counts


@kernel
def _count_upwards(
    nodes: np.ndarray, source: np.ndarray, spans: np.ndarray, cases: np.ndarray, counts: np.ndarray
) -> None:
    for index in range(len(nodes) - 1, -1, -1):
        node, span = nodes[index], spans[source[index]]
        if node.column == LEAF:
            count_classes(cases[span.start : span.end], counts[index])
            continue
        for child in range(node.first_child, node.first_child + node.n_children):
            for label in range(counts.shape[1]):
                counts[index, label] += counts[child, label]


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
    return scratch.entries[: tally(cases, ranks, top_rank, growth.n_classes, scratch)]


@inlined
def next_node(growth: Growth, node: int) -> int:
    """Depth first, and END after the last node or once an array was too short."""
    return i64(END if growth.needs[0].is_short else growth.spans[node].next)


@kernel
def midpoint(below: float, above: float) -> float:
    """Raised by a few last bits, so that a value on it goes left in any unit."""
    middle = (below + above) / 2 + 1e-15 * (abs(below) + abs(above))
    return middle if middle < above else below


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
    return midpoint(growth.cells[below, column], growth.cells[above, column])


@kernel
def add_route(
    growth: Growth, column: int, ranks: np.ndarray, branches: np.ndarray, otherwise: int
) -> int:
    """Note the branches of the levels with these rising ranks. Gives where the route starts."""
    needs, n_levels = growth.needs[0], growth.n_levels[column]
    if ranks[0] == MISSING_RANK:
        ranks, branches = ranks[1:], branches[1:]
    start, is_sparse = needs.routes, n_levels > LONGEST_ROUTE
    needs.routes += SPARSE_HEADER + 2 * len(ranks) if is_sparse else n_levels
    if needs.routes > len(growth.routes):
        needs.is_short = True
        return start
    route = growth.routes[start : needs.routes]
    if is_sparse:
        route[0], route[1], route[2] = SPARSE, otherwise, len(ranks)
        for index in range(len(ranks)):
            route[SPARSE_HEADER + 2 * index] = ranks[index] - 1
            route[SPARSE_HEADER + 2 * index + 1] = branches[index]
    else:
        for code in range(n_levels):
            route[code] = otherwise
        for index in range(len(ranks)):
            route[ranks[index] - 1] = branches[index]
    return start


@kernel
def branch_out(growth: Growth, node: int, column: int, n_children: int) -> None:
    """Give a node, whose test is already set, its children. They are visited next."""
    needs, spans = growth.needs[0], growth.spans
    first = needs.nodes
    needs.nodes += n_children
    if needs.is_short or needs.nodes > len(growth.nodes):
        needs.is_short = True
        return
    parent = growth.nodes[node]
    parent.column, parent.first_child, parent.n_children = column, first, n_children
    for child in range(first, first + n_children):
        growth.nodes[child].column = LEAF
        spans[child].depth = spans[node].depth + 1
        spans[child].next = child + 1
    spans[first + n_children - 1].next = spans[node].next
    spans[node].next = first
    send_down(growth, node)


@kernel
def send_down(growth: Growth, node: int) -> None:
    """Hand a node's cases to its children."""
    test, span, cases = growth.nodes[node], growth.spans[node], cases_at(growth, node)
    children = growth.spans[test.first_child : test.first_child + test.n_children]
    branches, copies = growth.branches[: test.n_children], growth.scratch.spare
    for branch in branches:
        branch.n_cases, branch.share, branch.n_fractions = 0, 0.0, 0
    n_spread = 0
    for index in range(len(cases)):
        case = cases[index]
        copies[index] = case
        taken = branch_of(test, growth.routes, growth.cells[u32(case.key), test.column])
        growth.branch_of_case[index] = taken
        if taken == SPREAD:
            n_spread += 1
        else:
            branches[u32(taken)].n_cases += 1
            branches[u32(taken)].share += case.weight
    is_sampled = n_spread > 0 and _plan_fractions(branches, n_spread)

    # Fractions outgrow the node's own stretch, so they move to free room.
    end = span.free if n_spread else span.start
    for number in range(len(branches)):
        children[number].start = children[number].end = end  # it grows as its cases arrive
        end += branches[number].n_cases + branches[number].n_fractions
    if end > len(growth.cases):
        growth.needs[0].cases, growth.needs[0].is_short = end, True
        return
    for child in children:
        child.free = end if n_spread else span.free

    n_put_aside = 0
    for index in range(len(cases)):
        case, taken = copies[index], growth.branch_of_case[index]
        if taken != SPREAD:
            _append(growth.cases, children[u32(taken)], case, 1.0)
        elif is_sampled:
            copies[n_put_aside] = case
            n_put_aside += 1
        else:
            for number in range(len(branches)):
                if branches[number].n_fractions:
                    _append(growth.cases, children[number], case, branches[number].share)
    if is_sampled:
        _deal_fractions(copies[:n_spread], branches, children, growth.cases)


@kernel
def _append(cases: np.ndarray, span: Any, case: Any, share: float) -> None:
    place = cases[np.uint64(span.end)]
    place.key, place.label, place.weight = case.key, case.label, case.weight * share
    span.end += 1


@kernel
def _plan_fractions(branches: np.ndarray, n_spread: int) -> bool:
    """Turn the branches' weights into shares, and set how many of the cases with a missing cell
    each gets. True if that is only a sample of them.
    """
    known = 0.0
    for branch in branches:
        known += branch.share
    n_fractions = 0
    for branch in branches:
        branch.share = branch.share / known if known else 1 / len(branches)
        branch.n_fractions = n_spread if branch.share else 0
        n_fractions += branch.n_fractions
    most = max(MOST_FRACTIONS, MOST_FRACTIONS_OF_A_ROW * n_spread)
    if n_fractions <= most:
        return False
    for branch in branches:
        branch.n_fractions = min(n_spread, int(np.ceil(branch.share * most)))
    return True


@kernel
def _deal_fractions(
    spread: np.ndarray, branches: np.ndarray, children: np.ndarray, cases: np.ndarray
) -> None:
    """Each branch takes evenly spaced cases, from its own start, which stand for all of them."""
    for number in range(len(branches)):
        share, n_taken = branches[number].share, branches[number].n_fractions
        for step in range(n_taken):
            case = spread[(number + step * len(spread) // n_taken) % len(spread)]
            _append(cases, children[number], case, share * len(spread) / n_taken)
