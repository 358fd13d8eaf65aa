"""C4.5's error-based pruning.

A leaf with E errors among N rows is charged N times the upper confidence limit of its error rate.
From the leaves up, a subtree gives way to a leaf, or to its own largest branch (subtree raising),
if that is charged no more.
"""

import numpy as np

from bakeoff.models.compiled.jit import kernel
from bakeoff.models.trees.growth import FULL, Growth, send_down
from bakeoff.models.trees.tree import LEAF, largest, total

SLACK = 0.1 + 1e-6  # errors by which the simpler tree may be worse


@kernel
def collapse(nodes: np.ndarray, counts: np.ndarray, errors: np.ndarray) -> None:
    """Make a leaf of every subtree that corrects no training error."""
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        errors[index] = as_leaf = total(counts[index]) - largest(counts[index])
        if node.column != LEAF:
            errors[index] = total(errors[node.first_child : node.first_child + node.n_children])
            if errors[index] >= as_leaf - 1e-3:
                node.column = LEAF


@kernel
def _upper_limit(n: float, wrong: float, z: float) -> float:
    if wrong + 0.5 >= n:
        return max(n, wrong)
    f = (wrong + 0.5) / n
    spread = z * np.sqrt(f / n - f * f / n + z * z / (4 * n * n))
    return n * (f + z * z / (2 * n) + spread) / (1 + z * z / n)


@kernel
def pessimistic_errors(counts: np.ndarray, bound: tuple[float, float]) -> float:
    """`bound` is the confidence and its normal quantile."""
    confidence, z = bound
    n = total(counts)
    wrong = n - largest(counts)
    if n < 1e-6:
        return 0.0
    if wrong >= 1:
        return _upper_limit(n, wrong, z)
    flawless = n * (1 - confidence ** (1 / n))  # exact; the normal approximation fails here
    return flawless + wrong * (_upper_limit(n, 1.0, z) - flawless)


@kernel
def prune(
    growth: Growth,
    bound: tuple[float, float],
    raising: bool,
    complete: bool,
    errors: np.ndarray,
    trial_counts: np.ndarray,
    stacks: np.ndarray,
) -> None:
    # The stack holds `node` on the way down, and `~node` on the way back.
    stack, height = stacks[0], 1
    stack[0] = 0
    while height and not growth.used[FULL]:
        height -= 1
        going_down = stack[height] >= 0
        index = stack[height] if going_down else ~stack[height]
        node = growth.nodes[index]
        errors[index] = as_leaf = pessimistic_errors(growth.counts[index], bound)
        if node.column == LEAF:
            continue
        first, end = np.int64(node.first_child), node.first_child + node.n_children
        if going_down:
            send_down(growth, index, growth.counts)
            stack[height] = ~index
            for child in range(first, end):
                stack[height + 1 + child - first] = child
            height += 1 + node.n_children
            continue

        as_tree, as_branch, biggest = total(errors[first:end]), np.inf, first
        for child in range(first, end):
            if total(growth.counts[child]) > total(growth.counts[biggest]) - 1e-6:
                biggest = child
        if raising and growth.nodes[biggest].column != LEAF:
            _offer_cases(growth, index, biggest, complete)
            limit = as_tree + SLACK
            as_branch = _try(
                growth, biggest, bound, limit, complete, errors, trial_counts, stacks[1]
            )
        if as_leaf < min(as_tree, as_branch) + SLACK:
            node.column = LEAF
        elif as_branch < as_tree + SLACK:
            growth.nodes[index] = growth.nodes[biggest]
            stack[height] = index  # prune it again, with the rows that it has gained
            height += 1
        else:
            errors[index] = as_tree


@kernel
def _offer_cases(growth: Growth, parent: int, branch: int, complete: bool) -> None:
    """Put the parent's cases at its branch. If no cell is missing, the branch's own cases would
    go where they went before, so only the others are put there.
    """
    own, span = growth.spans[branch], growth.spans[parent]
    if not complete:
        growth.spans[branch] = span
        return
    end = span.free
    for start, stop in ((span.start, own.start), (own.end, span.end)):
        for index in range(start, stop):
            growth.cases[end], end = growth.cases[index], end + 1
    own.start, own.end, own.free = span.free, end, end


@kernel
def _try(
    growth: Growth,
    root: int,
    bound: tuple[float, float],
    limit: float,
    complete: bool,
    errors: np.ndarray,
    counts: np.ndarray,
    stack: np.ndarray,
) -> float:
    """What a subtree would be charged with the cases offered to it; gives up past `limit`."""
    charge, stack[0], height = 0.0, root, 1
    while height and charge < limit:
        height -= 1
        index = stack[height]
        node = growth.nodes[index]
        if complete and growth.spans[index].start == growth.spans[index].end:
            charge += errors[index]
        elif node.column == LEAF:
            for label in range(counts.shape[1] if complete else 0):
                counts[index, label] += growth.counts[index, label]
            charge += pessimistic_errors(counts[index], bound)
        else:
            send_down(growth, index, counts)
            for child in range(node.first_child, node.first_child + node.n_children):
                stack[height], height = child, height + 1
    return charge
