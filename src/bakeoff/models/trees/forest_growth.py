"""Growing a forest's trees: which rows are at which node, and where the nodes are written."""

import numpy as np

from bakeoff.data.table import Target
from bakeoff.models.compiled.jit import inlined, kernel
from bakeoff.models.trees.bins import MISSING, Bins
from bakeoff.models.trees.forest_cuts import NO_CUT
from bakeoff.models.trees.forest_histogram import Histograms
from bakeoff.models.trees.forest_splits import Binned, Recipe, Search, choose_split, draw
from bakeoff.models.trees.forest_trees import (
    LEAF,
    N_BINS,
    N_SHARED_BYTES,
    NODE,
    THRESHOLD_SETS,
    VOTE,
    Grove,
    goes_right,
    threshold_set,
)

PENDING = np.dtype([("node", "i8"), ("start", "i8"), ("end", "i8")])  # and its stretch of the rows
WHOLE_WEIGHT = 2**30  # weights are scaled to this sum: exact to add, and any sum fits an int32


class Grower:
    """Grows one tree after another in the same arrays, which suffice for the largest possible."""

    def __init__(
        self, bins: Bins, codes: np.ndarray, target: Target, rng: np.random.Generator
    ) -> None:
        n_columns, n_rows = codes.shape
        n_classes, labels, weights = target.n_classes, target.labels, target.weights
        centres = np.zeros((n_columns, N_BINS))
        _find_centres(bins.cuts, bins.cut_starts, centres)
        whole = np.ones(n_rows, np.int32) if weights is None else _whole_weights(weights)
        self.data = Binned(codes, bins.n_bins, bins.is_categorical, centres, labels, whole)
        self.mean_weight = int(whole.mean())

        set_bytes = (bins.n_bins[bins.is_categorical].max(initial=0) + 7) // 8
        self._search = Search.make(n_columns)
        self._search.random[0] = rng.integers(2**32)
        self._histograms = Histograms.make(n_rows, n_classes)
        self._totals = np.empty(n_classes)
        self._spare = np.empty(n_rows, np.uint32)
        self._pending = np.empty(n_rows + 1, PENDING)
        self._nodes = np.empty(2 * n_rows, NODE)
        self._votes = np.empty(n_rows, VOTE)
        self._bin_sets = np.empty(N_SHARED_BYTES + n_rows * set_bytes, np.uint8)
        self._bin_sets[:N_SHARED_BYTES] = THRESHOLD_SETS

    def grow(self, rows: np.ndarray, recipe: Recipe) -> Grove:
        """One tree. `rows` (uint32) come sorted by class."""
        n_nodes, n_bytes, n_votes = _grow(
            self.data,
            recipe,
            rows.copy(),
            self._search,
            self._histograms,
            self._totals,
            self._spare,
            self._pending,
            self._nodes,
            self._bin_sets,
            self._votes,
        )
        return Grove(
            roots=np.zeros(1, np.uint32),
            nodes=self._nodes[:n_nodes].copy(),
            bin_sets=self._bin_sets[:n_bytes].copy(),
            votes=self._votes[:n_votes].copy(),
        )


def _whole_weights(weights: np.ndarray) -> np.ndarray:
    relative = weights / weights.max()  # the sum of huge weights would overflow
    whole = np.maximum(np.rint(relative * (WHOLE_WEIGHT / relative.sum())), 1).astype(np.int32)
    return whole // np.gcd.reduce(whole)  # so that equal weights are the same as none


@kernel
def _find_centres(all_cuts: np.ndarray, starts: np.ndarray, centres: np.ndarray) -> None:
    """The two outer bins, which have no end, are taken to be as wide as their neighbours."""
    for column in range(len(centres)):
        cuts = all_cuts[starts[column] : starts[column + 1]]
        if len(cuts) > 1:
            centres[column, 1] = cuts[0] - (cuts[1] - cuts[0]) / 2
            for index in range(1, len(cuts)):
                centres[column, index + 1] = (cuts[index - 1] + cuts[index]) / 2
            centres[column, len(cuts) + 1] = cuts[-1] + (cuts[-1] - cuts[-2]) / 2


@kernel
def _grow(
    data: Binned,
    recipe: Recipe,
    all_rows: np.ndarray,
    search: Search,
    histograms: Histograms,
    totals: np.ndarray,
    spare: np.ndarray,
    pending: np.ndarray,
    nodes: np.ndarray,
    bin_sets: np.ndarray,
    votes: np.ndarray,
) -> tuple[int, int, int]:
    """Split until a node is pure or too small. Gives the used lengths of the last three arrays."""
    n_nodes, n_bytes, n_votes = 1, N_SHARED_BYTES, 0
    n_pending = _push(pending, 0, 0, 0, len(all_rows))
    while n_pending:
        n_pending -= 1
        task = pending[n_pending]
        node, start, end = nodes[task["node"]], task["start"], task["end"]
        rows = all_rows[start:end]
        n_classes, weight = _count_classes(data, rows, histograms, totals, votes[n_votes:])
        cut = NO_CUT
        if n_classes > 1 and weight >= 2 * recipe.least_weight:
            here = totals[:n_classes]
            column, order, cut = choose_split(data, recipe, search, histograms, rows, here)
        if cut.purity == 0:
            node["column"], node["test"], node["first"] = LEAF, n_classes, n_votes
            for label in range(n_classes):
                votes[n_votes + label]["share"] = totals[label] / weight
            n_votes += n_classes
            continue

        right_is_larger = 2 * cut.left_weight < weight
        if data.is_categorical[column]:
            test = n_bytes
            n_bytes += (data.n_bins[column] + 7) // 8
            _write_set(order, cut.n_left, right_is_larger, bin_sets[test:n_bytes])
        else:
            test = _threshold(order, cut.n_left, right_is_larger, search.random)
        node["column"], node["test"], node["first"] = column, test, n_nodes
        middle = start + _partition(rows, data.codes[column], bin_sets[test:], spare)
        n_pending = _push(pending, n_pending, n_nodes + 1, middle, end)
        n_pending = _push(pending, n_pending, n_nodes, start, middle)
        n_nodes += 2
    return n_nodes, n_bytes, n_votes


@inlined
def _push(pending: np.ndarray, n_pending: int, node: int, start: int, end: int) -> int:
    task = pending[n_pending]
    task["node"], task["start"], task["end"] = node, start, end
    return n_pending + 1


@inlined
def _count_classes(
    data: Binned, rows: np.ndarray, histograms: Histograms, totals: np.ndarray, votes: np.ndarray
) -> tuple[int, int]:
    """Gives the number of the node's classes and its weight, and makes its rows ready to count.

    Deep nodes have few classes, so each node numbers its own from 0. `votes` gets their labels.
    """
    label, n_classes, weight, weight_before = -1, 0, 0, 0
    for index in range(len(rows)):
        row = rows[index]
        if data.labels[row] != label:
            label, weight_before = data.labels[row], weight
            votes[n_classes]["label"] = label
            n_classes += 1
        row_weight = int(data.weights[row])
        weight += row_weight
        totals[np.uint64(n_classes - 1)] = weight - weight_before
        histograms.starts[index] = (n_classes - 1) * N_BINS
        histograms.weights[index] = row_weight
    return n_classes, weight


@kernel
def _threshold(order: np.ndarray, n_left: int, right_is_larger: bool, random: np.ndarray) -> int:
    """The test for a cut of rising bins, anywhere in the gap between the two sides.

    If the node has no missing cell, those to come go to its larger side.
    """
    below, above = np.int64(order[n_left - 1]), np.int64(order[n_left])
    if below == MISSING:
        return threshold_set(below, False)
    missing_goes_right = order[-1] == MISSING or (order[0] != MISSING and right_is_larger)
    return threshold_set(below + draw(random, above - below), missing_goes_right)


@kernel
def _write_set(order: np.ndarray, n_left: int, right_is_larger: bool, bits: np.ndarray) -> None:
    """The test for a cut of categories. Those that the node lacks go to its larger side."""
    for index in range(len(bits)):
        bits[index] = 0xFF if right_is_larger else 0
    smaller_side = order[:n_left] if right_is_larger else order[n_left:]
    for code in smaller_side:
        bits[code >> 3] ^= 1 << (code & 7)


@kernel
def _partition(rows: np.ndarray, codes: np.ndarray, bits: np.ndarray, spare: np.ndarray) -> int:
    """Put the rows that go left first, each side in its order, and give their number."""
    n_left = n_right = 0
    for index in range(len(rows)):
        row = rows[index]
        side = goes_right(bits, 0, codes[row])
        # Writing to both sides, and moving on in one, leaves no branch to mispredict.
        rows[np.uint64(n_left)] = row
        spare[np.uint64(n_right)] = row
        n_left += 1 - side
        n_right += side
    right = rows[n_left:]
    for index in range(n_right):
        right[index] = spare[index]
    return n_left
