"""C4.5, Release 8 (Quinlan, 1993 and 1996), as in Weka's J48.

Among the tests with at least average gain, take the best gain ratio. A categorical column gives one
branch per value, a numeric or ordered one a threshold. A row with a missing cell goes down every
branch, in fractions. The grown tree is then pruned by its pessimistic error.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from bakeoff.data.table import Table, Target
from bakeoff.models.compiled.jit import inlined, kernel
from bakeoff.models.settings import FLAG, Allowed, is_number, setting, whole
from bakeoff.models.trees.criteria import (
    Partition,
    entropy,
    gain_ratio,
    information_gain,
    partition_by_value,
)
from bakeoff.models.trees.error_pruning import SMALL, Pruning, collapse, prune
from bakeoff.models.trees.growth import (
    END,
    Growth,
    branch_out,
    case_weights,
    cases_at,
    grow,
    next_node,
    tally_at,
    threshold_above,
)
from bakeoff.models.trees.logarithms import log_table, n_log_n
from bakeoff.models.trees.nodes import (
    BY_CODE,
    BY_THRESHOLD,
    LEAF,
    SPREAD,
    Tree,
    i64,
    largest,
    reachable,
    record,
    total,
    u32,
)
from bakeoff.models.trees.tally import add_classes, count_classes, count_missing
from bakeoff.models.trees.tree import TreeClassifier

# Quinlan's constants
MANY_VALUES = 0.3  # per row; such a column would lift the average gain above all honest ones
NEARLY_AVERAGE = 1e-3  # a gain this far below the average still counts
SIDE_SHARE, ENOUGH_FOR_A_SIDE = 0.1, 25.0  # a threshold leaves a tenth of a class's rows, or 25

CASES_PER_ROW = 16  # room for fractions, and for trying a branch with its parent's cases
NOT_ALLOWED = -1.0  # in place of a gain
TEST = record(gain="f8", ratio="f8", rank="i8")  # `rank` is the last one left of a threshold
CONFIDENCE = Allowed("above 0 and at most 0.5", lambda value: is_number(value) and 0 < value <= 0.5)


class Search(NamedTuple):
    min_rows: float
    is_averaged: np.ndarray  # (columns,) whether its gain counts in the average
    tests: np.ndarray  # (columns,) each one's best TEST at the node
    logs: np.ndarray
    known: np.ndarray  # (classes,) the rows whose cell is not missing
    branch_counts: np.ndarray  # (classes,) working space, as are the next two
    left: np.ndarray
    terms: np.ndarray


@dataclass(eq=False, kw_only=True)
class C45(TreeClassifier):
    """confidence: the lower, the more is pruned.
    min_rows: a test needs two branches with this many rows.
    subtree_raising: pruning may put a node's largest branch in its place.
    """

    prune: bool = setting(True, FLAG)
    confidence: float = setting(0.25, CONFIDENCE)
    min_rows: int = setting(2, whole(1))
    subtree_raising: bool = setting(True, FLAG)

    def _build(self, table: Table, target: Target) -> Tree:
        n_levels = np.where(table.is_kind("categorical"), table.n_levels, 0)
        is_averaged = n_levels < MANY_VALUES * case_weights(target).sum()
        if not is_averaged.any():
            is_averaged[:] = True
        tests, logs = np.empty(len(n_levels), TEST), log_table(len(table))
        by_class = np.zeros((4, target.n_classes))
        search = Search(float(self.min_rows), is_averaged, tests, logs, *by_class)
        growth, counts = grow(
            table, target, n_levels, lambda new: self._grow_and_prune(new, search), CASES_PER_ROW
        )
        nodes, source = reachable(growth.nodes)
        _lower_thresholds(nodes, table)
        return Tree(nodes, growth.routes, counts.take(source, axis=0))

    def _grow_and_prune(self, growth: Growth, search: Search) -> np.ndarray:
        """Gives the class weights of the nodes."""
        counts = np.empty((len(growth.nodes), growth.n_classes))
        _grow(growth, search, counts)
        n_nodes = growth.needs[0]["nodes"]
        if not growth.needs[0]["is_short"]:
            collapse(growth.nodes[:n_nodes], counts, np.empty(n_nodes))
            if self.prune:
                is_complete = not self.has_missing_.any()
                how = Pruning.make(
                    counts[:n_nodes], self.confidence, self.subtree_raising, is_complete
                )
                prune(growth, how)
        return counts


def _lower_thresholds(nodes: np.ndarray, table: Table) -> None:
    """C4.5 states a threshold as the largest training value that does not exceed it."""
    columns = np.where(nodes["route"] == BY_THRESHOLD, nodes["column"], LEAF)
    for column in set(columns.tolist()) - {LEAF}:
        values, tests = np.sort(table.cells[:, column]), columns == column
        below = values.searchsorted(nodes["threshold"][tests], side="right") - 1
        nodes["threshold"][tests] = values[below]


@kernel
def _grow(growth: Growth, search: Search, all_counts: np.ndarray) -> None:
    node = i64(0)
    while node != END:
        counts, cases = all_counts[node], cases_at(growth, node)
        count_classes(cases, counts)
        size = total(counts)
        if size > 2 * search.min_rows - SMALL and largest(counts) < size - SMALL:
            for column in range(len(search.tests)):
                entries = tally_at(growth, cases, column)
                search.tests[column].gain = NOT_ALLOWED
                if len(entries):
                    by_value = growth.n_levels[column] > 0
                    rate_test(entries, counts, by_value, search, search.tests[column])
            column = select_test(search.tests, search.is_averaged)
            if column != LEAF:
                _split(growth, node, column, search.tests[column].rank)
        node = next_node(growth, node)


@inlined
def _split(growth: Growth, node: int, column: int, rank: int) -> None:
    test, n_branches = growth.nodes[node], growth.n_levels[column]
    test.missing = SPREAD
    if n_branches:
        test.route = BY_CODE
    else:
        n_branches = 2
        test.route = BY_THRESHOLD
        test.threshold = threshold_above(growth, node, column, rank)
    branch_out(growth, node, column, n_branches)


@kernel
def select_test(tests: np.ndarray, is_averaged: np.ndarray) -> int:
    """The column of the best gain ratio among those with at least average gain, or LEAF."""
    gains, n_tests = 0.0, 0
    for column in range(len(tests)):
        if tests[column].gain != NOT_ALLOWED and is_averaged[column]:
            gains += tests[column].gain
            n_tests += 1
    if n_tests == 0:
        return LEAF
    best, best_ratio = LEAF, 0.0
    for column in range(len(tests)):
        test = tests[column]
        if test.gain >= gains / n_tests - NEARLY_AVERAGE and test.ratio > best_ratio + SMALL:
            best, best_ratio = column, test.ratio
    return best


@inlined
def rate_test(
    entries: np.ndarray, counts: np.ndarray, by_value: bool, search: Search, test: Any
) -> None:
    """Write the gain and gain ratio of one column's test, if it is allowed.

    Missing cells add nothing to the gain, and are one more branch in the split information.
    """
    size, logs = total(counts), search.logs
    for label in range(len(counts)):
        search.known[label] = counts[label]
    n_missing = count_missing(entries)
    missing = add_classes(entries[:n_missing], -1.0, search.known)
    known = total(search.known)
    if known < search.min_rows:
        return
    bits = known * entropy(search.known, logs)

    if by_value:
        enough = search.min_rows - SMALL
        after = partition_by_value(entries[n_missing:], enough, search.branch_counts, logs)
        if after.n_large < 2:
            return
        gain = information_gain(bits, after.bits, size) if bits - after.bits > SMALL else 0.0
    else:
        side = min(SIDE_SHARE * (size - missing) / len(counts), ENOUGH_FOR_A_SIDE)
        enough = max(search.min_rows, side) - SMALL
        after, test.rank, n_tried = best_threshold(
            entries[n_missing:], search.known, search.left, search.terms, enough, bits, size, logs
        )
        if n_tried == 0:
            return
        gain = information_gain(bits, after.bits, size) - threshold_cost(n_tried, size)
        if gain < SMALL:
            return
    test.gain = gain
    test.ratio = gain_ratio(gain, after.size_terms + n_log_n(missing, logs), size, logs)


@kernel
def threshold_cost(n_tried: int, size: float) -> float:
    """log₂(thresholds tried) / |D|: the bits that it takes to name one (Quinlan, 1996)."""
    return np.log2(float(n_tried)) / size


@kernel
def best_threshold(
    entries: np.ndarray,
    right: np.ndarray,
    left: np.ndarray,
    terms: np.ndarray,
    enough: float,
    bits: float,
    size: float,
    logs: np.ndarray,
) -> tuple[Partition, int, int]:
    """The partition that leaves the fewest bits, its last rank on the left, and the number tried.

    The entries move one by one from `right`, which starts with all their classes, to `left`. A move
    changes only its own class's term, n(left) + n(right).
    """
    known = class_terms = 0.0
    for label in range(len(right)):
        left[label] = 0
        terms[label] = n_log_n(right[label], logs)
        known += right[label]
        class_terms += terms[label]
    best, best_rank = Partition(bits, 0.0, 2), 0
    n_left, n_tried = 0.0, 0
    for index in range(len(entries) - 1):
        label, weight = u32(entries[index].label), entries[index].weight
        left[label] += weight
        right[label] -= weight
        n_left += weight
        term = n_log_n(left[label], logs) + n_log_n(right[label], logs)
        class_terms += term - terms[label]
        terms[label] = term
        if entries[index + 1].key != entries[index].key and enough < n_left < known - enough:
            n_tried += 1
            size_terms = n_log_n(n_left, logs) + n_log_n(known - n_left, logs)
            if size_terms - class_terms < best.bits - SMALL * size:
                best = Partition(size_terms - class_terms, size_terms, 2)
                best_rank = entries[index].key
    return best, best_rank, n_tried
