"""ID3: split on the column with the largest information gain, one branch per value.

gain(A) = H(class) - sum over values v of P(v) H(class | A = v). Numeric columns are first cut into
bins of about equal counts. Missing is a value like any other. A row whose value has no branch gets
the classes of the node where it stops.
"""

from dataclasses import dataclass

import numpy as np

from bakeoff.data.table import Column, Table, transposed
from bakeoff.models.compiled.jit import kernel
from bakeoff.models.settings import NOT_NEGATIVE, setting, whole
from bakeoff.models.summaries import select
from bakeoff.models.trees.entropy import bits, bits_by_value, log_table
from bakeoff.models.trees.growth import END, Growth, branch_out, cases_at, grow, new_route, tally_at
from bakeoff.models.trees.tally import stretch_end
from bakeoff.models.trees.tree import STOP, Tree, TreeClassifier, compact, largest, total

TIE = 1e-10  # gains this close are equal, and the earlier column wins


@dataclass(eq=False, kw_only=True)
class ID3(TreeClassifier):
    """min_gain: a node whose best gain is below this many bits becomes a leaf.
    bins: the most bins for a numeric column.
    """

    min_gain: float = setting(0.0, NOT_NEGATIVE)
    bins: int = setting(5, whole(2, 255))

    def _build(self, table: Table, y: np.ndarray, n_classes: int) -> Tree:
        numeric = table.is_kind("numeric")
        self.cuts_ = np.full((self.bins - 1, len(numeric)), np.inf)
        if numeric.any():
            by_column = transposed(select(table.cells, numeric))
            by_column.sort(axis=1)
            _equal_count_cuts(by_column, np.flatnonzero(numeric), self.cuts_)
        n_levels = np.where(numeric, self.bins, table.n_levels)
        rest = float(self.min_gain), np.zeros(n_classes), log_table(len(y))
        return compact(
            grow(self._as_seen(table), y, n_levels + 1, lambda growth: _grow(growth, *rest))
        )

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
def _equal_count_cuts(by_column: np.ndarray, columns: np.ndarray, cuts: np.ndarray) -> None:
    """From sorted values, the largest of each bin but the last. Few values get a bin each."""
    for index in range(len(columns)):
        values, n_known, n_gaps = by_column[index], 1, 0
        for place in range(1, len(values)):
            n_known += values[place] == values[place]
            n_gaps += values[place] > values[place - 1]
        n_cuts, full_bins = 0, 0
        for place in range(1, n_known):
            if values[place] > values[place - 1]:
                reached = place * (len(cuts) + 1) // n_known
                if n_gaps <= len(cuts) or reached > full_bins:
                    cuts[n_cuts, columns[index]] = values[place - 1]
                    n_cuts, full_bins = n_cuts + 1, reached
        if n_gaps > len(cuts) and n_cuts == 0:  # nearly all rows have the largest value
            for value in values[:n_known]:
                if value < values[n_known - 1]:
                    cuts[0, columns[index]] = value


@kernel
def _bin(cells: np.ndarray, numeric: np.ndarray, cuts: np.ndarray, codes: np.ndarray) -> None:
    for row in range(len(cells)):
        values, out = cells[row], codes[row]
        for column in range(len(values)):
            out[column] = values[column] * (not numeric[column])  # NaN stays NaN
        for cut in range(len(cuts)):
            for column in range(len(values)):
                out[column] += values[column] > cuts[cut, column]


@kernel
def _grow(growth: Growth, min_gain: float, room: np.ndarray, logs: np.ndarray) -> None:
    node = np.int64(0)
    while node != END:
        counts, cases = growth.counts[node], cases_at(growth, node)
        size = total(counts)
        if largest(counts) < size:
            before = bits(counts, logs)
            best, best_gain = -1, min_gain - 2 * TIE
            for column in range(len(growth.n_levels)):
                entries = tally_at(growth, cases, column)
                gain = (before - bits_by_value(entries, 0.0, room, logs)[0]) / size
                if len(entries) and gain > best_gain + TIE:
                    best, best_gain = column, gain
            if best >= 0:
                _branch_per_value(growth, node, best)
        node = np.int64(growth.spans[node].next)


@kernel
def _branch_per_value(growth: Growth, node: int, column: int) -> None:
    test, entries = growth.nodes[node], tally_at(growth, cases_at(growth, node), column)
    test.route, test.missing = new_route(growth, column, np.int64(STOP)), STOP
    n_branches = start = np.int64(0)
    while start < len(entries):
        if entries[start].key == 0:
            test.missing = n_branches
        else:
            growth.routes[test.route + entries[start].key - 1] = n_branches
        n_branches, start = n_branches + 1, stretch_end(entries, start)
    branch_out(growth, node, column, n_branches)
