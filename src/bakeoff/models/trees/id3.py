"""ID3 (Quinlan, 1986): split on the column of largest information gain, one branch per value.

Numeric columns are first cut into bins of about equal counts. Missing is a value like any other. A
row whose value has no branch gets the classes of the node where it stops.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bakeoff.data.table import Column, Table, Target, transposed
from bakeoff.models.compiled.jit import inlined, kernel
from bakeoff.models.settings import NOT_NEGATIVE, setting, whole
from bakeoff.models.summaries import select
from bakeoff.models.trees.criteria import entropy, information_gain, partition_by_value
from bakeoff.models.trees.growth import (
    END,
    Growth,
    add_route,
    branch_out,
    case_weights,
    cases_at,
    class_counts,
    grow,
    next_node,
    tally_at,
)
from bakeoff.models.trees.logarithms import log_table
from bakeoff.models.trees.nodes import LEAF, STOP, Tree, i64, largest, reachable, total
from bakeoff.models.trees.tally import MISSING_RANK, count_classes, stretch_end
from bakeoff.models.trees.tree import TreeClassifier

TIE = 1e-10  # gains this close are equal, and the earlier column wins


class Search(NamedTuple):
    min_gain: float
    logs: np.ndarray
    counts: np.ndarray  # (classes,) of the node
    branch_counts: np.ndarray  # (classes,) working space
    ranks: np.ndarray  # (levels,) of the values that the node has
    numbers: np.ndarray  # (levels,) 0, 1, 2, ...


@dataclass(eq=False, kw_only=True)
class ID3(TreeClassifier):
    """min_gain: a node whose best gain is below this many bits becomes a leaf.
    bins: the most bins for a numeric column.
    """

    min_gain: float = setting(0.0, NOT_NEGATIVE)
    bins: int = setting(5, whole(2, 255))

    def _build(self, table: Table, target: Target) -> Tree:
        self.cuts_ = self._find_cuts(table, target)
        n_levels = np.where(table.is_kind("numeric"), self.bins, table.n_levels) + 1  # and missing
        search = Search(
            min_gain=float(self.min_gain),
            logs=log_table(len(table)),
            counts=np.empty(target.n_classes),
            branch_counts=np.zeros(target.n_classes),
            ranks=np.empty(n_levels.max(), np.int64),
            numbers=np.arange(n_levels.max()),
        )
        growth, _ = grow(self._as_seen(table), target, n_levels, lambda new: _grow(new, search))
        nodes, source = reachable(growth.nodes)
        return Tree(nodes, growth.routes, class_counts(growth, nodes, source))

    def _find_cuts(self, table: Table, target: Target) -> np.ndarray:
        """(bins - 1, columns), with infinity for the cuts that are not needed."""
        numeric = table.is_kind("numeric")
        cuts = np.full((self.bins - 1, len(numeric)), np.inf)
        if numeric.any():
            by_column = transposed(select(table.cells, numeric))
            weights = case_weights(target)
            for column, values in zip(np.flatnonzero(numeric), by_column, strict=True):
                in_order = weights if target.weights is None else weights[values.argsort()]
                values.sort()
                equal_frequency_cuts(values, in_order, cuts, column)
        return cuts

    def cuts(self, column: int) -> np.ndarray | None:
        cuts = self.cuts_[:, column]
        return cuts[cuts < np.inf] if self.columns_[column].kind == "numeric" else None

    def _as_seen(self, table: Table) -> Table:
        numeric = table.is_kind("numeric")
        if not numeric.any():
            return table
        codes = np.empty_like(table.cells)
        _bin(table.cells, numeric, self.cuts_, codes)
        return Table((Column("bin", "categorical"),) * len(numeric), codes)


@kernel
def _grow(growth: Growth, search: Search) -> None:
    node = i64(0)
    while node != END:
        cases = cases_at(growth, node)
        count_classes(cases, search.counts)
        if largest(search.counts) < total(search.counts):  # not yet pure
            column = best_column(growth, cases, search)
            if column != LEAF:
                branch_per_value(growth, node, column, search)
        node = next_node(growth, node)


@inlined
def best_column(growth: Growth, cases: np.ndarray, search: Search) -> int:
    """The one of largest information gain, or LEAF if none has enough."""
    size = total(search.counts)
    bits = size * entropy(search.counts, search.logs)
    best, best_gain = LEAF, search.min_gain - 2 * TIE
    for column in range(len(growth.n_levels)):
        entries = tally_at(growth, cases, column)
        if len(entries) == 0:
            continue
        after = partition_by_value(entries, 0.0, search.branch_counts, search.logs)
        gain = information_gain(bits, after.bits, size)
        if gain > best_gain + TIE:
            best, best_gain = column, gain
    return best


@kernel
def branch_per_value(growth: Growth, node: int, column: int, search: Search) -> None:
    entries = tally_at(growth, cases_at(growth, node), column)
    n_branches = start = i64(0)
    while start < len(entries):
        search.ranks[n_branches] = entries[start].key
        n_branches += 1
        start = stretch_end(entries, start)
    test = growth.nodes[node]
    test.missing = 0 if entries[0].key == MISSING_RANK else STOP
    test.route = add_route(growth, column, search.ranks[:n_branches], search.numbers, i64(STOP))
    branch_out(growth, node, column, n_branches)


@kernel
def equal_frequency_cuts(
    values: np.ndarray, weights: np.ndarray, cuts: np.ndarray, column: int
) -> None:
    """From sorted values (NaN last), the largest of each bin but the last. Few get a bin each."""
    n_known = len(values)
    while n_known > 0 and np.isnan(values[n_known - 1]):
        n_known -= 1
    n_gaps, known = 0, total(weights[:n_known])
    for place in range(1, n_known):
        n_gaps += int(values[place] > values[place - 1])
    n_bins = len(cuts) + 1

    n_cuts, full_bins, below, last_gap = 0, 0, 0.0, 0
    for place in range(1, n_known):
        below += weights[place - 1]
        if values[place] > values[place - 1]:
            last_gap = place
            if n_gaps < n_bins or below * n_bins >= (full_bins + 1) * known:
                cuts[n_cuts, column] = values[place - 1]
                n_cuts += 1
                full_bins = int(below * n_bins / known)
    if n_gaps > 0 and n_cuts == 0:  # nearly all rows have the largest value
        cuts[0, column] = values[last_gap - 1]


@kernel
def _bin(cells: np.ndarray, numeric: np.ndarray, cuts: np.ndarray, codes: np.ndarray) -> None:
    """A number's bin is the count of the cuts below it. Codes and missing cells stay."""
    for row in range(len(cells)):
        values, out = cells[row], codes[row]
        for column in range(len(values)):
            is_number = numeric[column] & (not np.isnan(values[column]))
            out[column] = 0.0 if is_number else values[column]
        for cut in range(len(cuts)):
            for column in range(len(values)):
                out[column] += values[column] > cuts[cut, column]
