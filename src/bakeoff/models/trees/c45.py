"""C4.5, Release 8, as in Weka's J48.

Among the tests with at least average gain, take the best gain ratio = gain / split information. A
categorical column gives one branch per value; a numeric or ordered one a threshold, whose gain pays
log2(thresholds tried) / rows for the choice. A row with a missing cell goes down every branch, in
fractions. The grown tree is then pruned by its pessimistic error.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from bakeoff.data.table import Table
from bakeoff.models.compiled.jit import kernel
from bakeoff.models.settings import FLAG, Allowed, is_number, setting, whole
from bakeoff.models.trees.c45_pruning import collapse, prune
from bakeoff.models.trees.entropy import bits, bits_by_value, log_table, n_log_n
from bakeoff.models.trees.growth import (
    END,
    FULL,
    Growth,
    branch_out,
    cases_at,
    grow,
    tally_at,
    threshold_above,
)
from bakeoff.models.trees.tally import add_classes, stretch_end
from bakeoff.models.trees.tree import (
    BY_CODE,
    BY_THRESHOLD,
    LEAF,
    SPREAD,
    Tree,
    TreeClassifier,
    compact,
    largest,
    total,
)

SMALL = 1e-6  # J48's tolerance in comparisons
TEST = np.dtype([("gain", "f8"), ("ratio", "f8"), ("rank", "i8")])  # gain is -1 if not allowed
CONFIDENCE = Allowed("above 0 and at most 0.5", lambda value: is_number(value) and 0 < value <= 0.5)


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

    def _build(self, table: Table, y: np.ndarray, n_classes: int) -> Tree:
        n_levels = np.where(table.is_kind("categorical"), table.n_levels, 0)
        # A column with very many values would lift the average gain above all honest ones.
        averaged = n_levels < 0.3 * len(y)
        averaged |= not averaged.any()

        def run(growth: Growth) -> None:
            tests, room = np.empty(len(n_levels), TEST), np.zeros((4, n_classes))
            _grow(growth, float(self.min_rows), averaged, tests, room, log_table(len(y)))
            n_nodes = growth.used[0]
            errors = np.empty(n_nodes)
            collapse(growth.nodes[:n_nodes], growth.counts, errors)
            if self.prune and not growth.used[FULL]:
                bound = float(self.confidence), NormalDist().inv_cdf(1 - self.confidence)
                room = np.empty((n_nodes, n_classes))
                stacks = np.empty((2, 2 * n_nodes), np.int64)
                how = bool(self.subtree_raising), not self.has_missing_.any()
                prune(growth, bound, *how, errors, room, stacks)

        tree = compact(grow(table, y, n_levels, run))
        _lower_thresholds(tree, table)
        return tree


def _lower_thresholds(tree: Tree, table: Table) -> None:
    """C4.5 states a threshold as the largest training value that does not exceed it."""
    nodes = tree.nodes
    columns = np.where(nodes["route"] == BY_THRESHOLD, nodes["column"], LEAF)
    for column in set(columns.tolist()) - {LEAF}:
        values, tests = np.sort(table.cells[:, column]), columns == column
        below = values.searchsorted(nodes["threshold"][tests], side="right") - 1
        nodes["threshold"][tests] = values[below]


@kernel
def _grow(
    growth: Growth,
    min_rows: float,
    averaged: np.ndarray,
    tests: np.ndarray,
    room: np.ndarray,
    logs: np.ndarray,
) -> None:
    node = np.int64(0)
    while node != END:
        counts, cases = growth.counts[node], cases_at(growth, node)
        size = total(counts)
        if size > 2 * min_rows - SMALL and largest(counts) < size - SMALL:
            for column in range(len(tests)):
                entries = tally_at(growth, cases, column)
                by_value = growth.n_levels[column] > 0
                _rate(entries, counts, by_value, min_rows, tests[column], room, logs)
            column = _best_ratio(tests, averaged)
            if column >= 0:
                test, n_branches = growth.nodes[node], growth.n_levels[column]
                test.route, test.missing = BY_CODE, SPREAD
                if n_branches == 0:
                    test.route, n_branches = BY_THRESHOLD, 2
                    test.threshold = threshold_above(growth, node, column, tests[column].rank)
                branch_out(growth, node, column, n_branches)
        node = np.int64(growth.spans[node].next)


@kernel
def _best_ratio(tests: np.ndarray, averaged: np.ndarray) -> int:
    gains, n_tests = 0.0, 0
    for column in range(len(tests)):
        if tests[column].gain >= 0 and averaged[column]:
            gains, n_tests = gains + tests[column].gain, n_tests + 1
    best, best_ratio = -1, 0.0
    for column in range(len(tests) if n_tests else 0):
        test = tests[column]
        if test.gain >= gains / n_tests - 1e-3 and test.ratio > best_ratio + SMALL:
            best, best_ratio = column, test.ratio
    return best


@kernel
def _rate(
    entries: np.ndarray,
    counts: np.ndarray,
    by_value: bool,
    min_rows: float,
    test: np.record,
    room: np.ndarray,
    logs: np.ndarray,
) -> None:
    """The gain and gain ratio of one column's test. Missing cells count as one more branch in the
    split information, and add nothing to the gain.
    """
    test.gain = -1
    if len(entries) == 0:
        return
    size, known = total(counts), room[0]
    for label in range(len(counts)):
        known[label] = counts[label]
    n_missing = stretch_end(entries, np.int64(0)) if entries[0].key == 0 else 0
    missing = add_classes(entries[:n_missing], -1.0, known)
    entries, before = entries[n_missing:], bits(known, logs)

    if by_value:
        after, branch_sizes, n_large = bits_by_value(entries, min_rows - SMALL, room[1], logs)
        if n_large < 2:
            return
        gain = (before - after) / size if before - after > SMALL else 0.0
    else:
        least = max(min_rows, min(0.1 * (size - missing) / len(counts), 25.0)) - SMALL
        after, left, test.rank, n_tried = _best_threshold(entries, least, before, size, room, logs)
        gain = (before - after - np.log2(np.float64(n_tried))) / size
        if n_tried == 0 or gain < SMALL:
            return
        branch_sizes = n_log_n(left, logs) + n_log_n(size - missing - left, logs)
    split_information = (n_log_n(size, logs) - branch_sizes - n_log_n(missing, logs)) / size
    test.gain, test.ratio = gain, gain / split_information


@kernel
def _best_threshold(
    entries: np.ndarray, least: float, best: float, size: float, room: np.ndarray, logs: np.ndarray
) -> tuple[float, float, int, int]:
    """Move the entries from right (`room[0]`) to left, one by one. Returns the fewest class bits,
    the left side's weight and last rank there, and the number of thresholds tried.
    """
    right, left, terms = room[0], room[2], room[3]
    known = parts = 0.0
    for label in range(len(right)):
        left[label], terms[label] = 0, n_log_n(right[label], logs)
        known, parts = known + right[label], parts + terms[label]
    n_left, best_left, best_rank, n_tried = 0.0, 0.0, 0, 0
    for index in range(len(entries) - 1):
        label, weight = np.uint32(entries[index].label), entries[index].weight
        left[label] += weight
        right[label] -= weight
        term = n_log_n(left[label], logs) + n_log_n(right[label], logs)
        parts, terms[label], n_left = parts + (term - terms[label]), term, n_left + weight
        if entries[index + 1].key != entries[index].key and least < n_left < known - least:
            n_tried += 1
            after = n_log_n(n_left, logs) + n_log_n(known - n_left, logs) - parts
            if after < best - SMALL * size:
                best, best_left, best_rank = after, n_left, entries[index].key
    return best, best_left, best_rank, n_tried
