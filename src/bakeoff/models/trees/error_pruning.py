"""C4.5's error-based pruning (Quinlan, 1993).

A leaf is charged its pessimistic error. From the leaves up, a subtree gives way to a leaf (subtree
replacement), or to its own largest branch (subtree raising), if that is charged no more.
"""

from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np

from bakeoff.models.compiled.jit import inlined, kernel
from bakeoff.models.trees.growth import Growth, cases_at, send_down
from bakeoff.models.trees.nodes import LEAF, i64, largest, record, total
from bakeoff.models.trees.tally import count_classes

SMALL = 1e-6  # J48's tolerance in comparisons
SLACK = 0.1 + SMALL  # errors by which the simpler tree may be worse
NO_CORRECTION = 1e-3  # a subtree that mends fewer training errors mends none
STEP = record(node="i8", children_are_done="?")


class Pruning(NamedTuple):
    confidence: float
    z: float  # its normal quantile
    may_raise: bool
    is_complete: bool  # no cell is missing
    counts: np.ndarray  # (nodes, classes)
    errors: np.ndarray  # (nodes,) what each pruned subtree is charged
    steps: np.ndarray  # a stack of STEP records
    trial_nodes: np.ndarray  # a stack, and
    trial_counts: np.ndarray  # (classes,) for `errors_if_raised`

    @classmethod
    def make(
        cls, counts: np.ndarray, confidence: float, may_raise: bool, is_complete: bool
    ) -> Self:
        n_nodes, n_classes = counts.shape
        return cls(
            confidence=float(confidence),
            z=NormalDist().inv_cdf(1 - confidence),
            may_raise=bool(may_raise),
            is_complete=is_complete,
            counts=counts,
            errors=np.empty(n_nodes),
            steps=np.empty(n_nodes + 1, STEP),
            trial_nodes=np.empty(n_nodes, np.int64),
            trial_counts=np.empty(n_classes),
        )


@kernel
def collapse(nodes: np.ndarray, counts: np.ndarray, errors: np.ndarray) -> None:
    """Make a leaf of every subtree that corrects no training error."""
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        errors[index] = as_leaf = total(counts[index]) - largest(counts[index])
        if node.column != LEAF:
            errors[index] = total(errors[node.first_child : node.first_child + node.n_children])
            if errors[index] >= as_leaf - NO_CORRECTION:
                node.column = LEAF


@kernel
def upper_limit(n: float, wrong: float, z: float) -> float:
    """n times the upper end of Wilson's interval for the error rate f = (wrong + ½) / n:

    (f + z²/2n + z √(f/n - f²/n + z²/4n²)) / (1 + z²/n)
    """
    if wrong + 0.5 >= n:
        return max(n, wrong)
    f = (wrong + 0.5) / n
    spread = z * np.sqrt(f / n - f * f / n + z * z / (4 * n * n))
    return n * (f + z * z / (2 * n) + spread) / (1 + z * z / n)


@kernel
def pessimistic_error(counts: np.ndarray, confidence: float, z: float) -> float:
    """A leaf's rows times the upper confidence limit of its error rate."""
    n = total(counts)
    wrong = n - largest(counts)
    if n < SMALL:
        return 0.0
    if wrong >= 1:
        return upper_limit(n, wrong, z)
    flawless = n * (1 - confidence ** (1 / n))  # exact; the normal approximation fails here
    return flawless + wrong * (upper_limit(n, 1.0, z) - flawless)


@kernel
def prune(growth: Growth, how: Pruning) -> None:
    """Each inner node is met twice: to hand its cases down, and when its children are pruned."""
    height = _push(how.steps, 0, 0, False)
    while height and not growth.needs[0].is_short:
        height -= 1
        index, children_are_done = how.steps[height].node, how.steps[height].children_are_done
        node = growth.nodes[index]
        as_leaf = pessimistic_error(how.counts[index], how.confidence, how.z)
        how.errors[index] = as_leaf
        if node.column == LEAF:
            continue
        first, end = i64(node.first_child), node.first_child + node.n_children
        if not children_are_done:
            send_down(growth, index)
            height = _push(how.steps, height, index, True)
            for child in range(first, end):
                count_classes(cases_at(growth, child), how.counts[child])
                height = _push(how.steps, height, child, False)
            continue

        as_tree, as_branch = total(how.errors[first:end]), np.inf
        branch = first + largest_branch(how.counts[first:end])
        if how.may_raise and growth.nodes[branch].column != LEAF:
            as_branch = errors_if_raised(growth, how, index, branch, as_tree + SLACK)
        if as_leaf < min(as_tree, as_branch) + SLACK:  # subtree replacement
            node.column = LEAF
        elif as_branch < as_tree + SLACK:
            raise_subtree(growth.nodes, index, branch)
            height = _push(how.steps, height, index, False)  # again, with the rows it has gained
        else:
            how.errors[index] = as_tree


@inlined
def _push(steps: np.ndarray, height: int, node: int, children_are_done: bool) -> int:
    steps[height].node, steps[height].children_are_done = node, children_are_done
    return height + 1


@kernel
def largest_branch(counts: np.ndarray) -> int:
    """Of equal ones, the last."""
    found = 0
    for branch in range(len(counts)):
        if total(counts[branch]) > total(counts[found]) - SMALL:
            found = branch
    return found


@inlined
def raise_subtree(nodes: np.ndarray, parent: int, branch: int) -> None:
    """Subtree raising: the branch's test and children take the place of the parent's."""
    nodes[parent] = nodes[branch]


@kernel
def errors_if_raised(growth: Growth, how: Pruning, parent: int, branch: int, limit: float) -> float:
    """What a branch would be charged with all its parent's cases. It gives up past `limit`.

    If no cell is missing, the branch's own cases would go where they went before. Then only the
    others are sent down, and a subtree that none of them reaches is charged as before.
    """
    if how.is_complete:
        _offer_other_cases(growth, parent, branch)
    else:
        growth.spans[branch] = growth.spans[parent]
    charge, stack, counts = 0.0, how.trial_nodes, how.trial_counts
    stack[0] = branch
    height = 1
    while height and charge < limit and not growth.needs[0].is_short:
        height -= 1
        index = stack[height]
        node, cases = growth.nodes[index], cases_at(growth, index)
        if how.is_complete and len(cases) == 0:
            charge += how.errors[index]
        elif node.column == LEAF:
            count_classes(cases, counts)
            if how.is_complete:
                for label in range(len(counts)):
                    counts[label] += how.counts[index, label]
            charge += pessimistic_error(counts, how.confidence, how.z)
        else:
            send_down(growth, index)
            for child in range(node.first_child, node.first_child + node.n_children):
                stack[height] = child
                height += 1
    return charge


@inlined
def _offer_other_cases(growth: Growth, parent: int, branch: int) -> None:
    """Give a branch, in free room, the cases of its siblings in place of its own."""
    own, span = growth.spans[branch], growth.spans[parent]
    end = span.free
    for start, stop in ((span.start, own.start), (own.end, span.end)):
        for index in range(start, stop):
            growth.cases[end] = growth.cases[index]
            end += 1
    own.start, own.end, own.free = span.free, end, end
