"""The split of one node in a forest: among a few random columns, the one of least Gini impurity.

A random forest (Breiman, 2001) tries every threshold of those columns. Extremely randomised trees
(Geurts, Ernst and Wehenkel, 2006) try one of each, drawn at random.

The bins that a node has of a column are put in some `order`, and a cut sends the first few left.
"""

from typing import NamedTuple, Self

import numpy as np

from bakeoff.models.compiled.jit import inlined, kernel
from bakeoff.models.trees.bins import MISSING
from bakeoff.models.trees.forest_cuts import NO_CUT, Cut, best_cut, cut_at
from bakeoff.models.trees.forest_histogram import Histograms, clear, count, occupied_bins
from bakeoff.models.trees.forest_trees import N_BINS

FRACTIONS = 1 << 30  # a random fraction is one of this many


class Binned(NamedTuple):
    """The training rows."""

    codes: np.ndarray  # (columns, rows) uint8: the bin of each cell
    n_bins: np.ndarray  # (columns,)
    is_categorical: np.ndarray  # (columns,)
    centres: np.ndarray  # (columns, bins): the value in the middle of each bin
    labels: np.ndarray  # (rows,) int32
    weights: np.ndarray  # (rows,) int32


class Recipe(NamedTuple):
    """How a tree chooses its splits."""

    random_thresholds: bool
    n_columns: int  # to try at each node
    least_weight: int  # of a leaf


class Search(NamedTuple):
    """Working space."""

    columns: np.ndarray  # all of them, shuffled as they are drawn
    shares: np.ndarray  # (bins,) what categories are sorted by
    sums: np.ndarray  # for `best_cut`
    best_order: np.ndarray  # the order that the best cut so far refers to
    random: np.ndarray  # (1,) int64: the state of `draw`

    @classmethod
    def make(cls, n_columns: int) -> Self:
        return cls(
            columns=np.arange(n_columns, dtype=np.uint32),
            shares=np.empty(N_BINS),
            sums=np.zeros((3, N_BINS)),
            best_order=np.empty(N_BINS, np.uint8),
            random=np.zeros(1, np.int64),
        )


@inlined
def choose_split(
    data: Binned,
    recipe: Recipe,
    search: Search,
    histograms: Histograms,
    rows: np.ndarray,
    totals: np.ndarray,
) -> tuple[int, np.ndarray, Cut]:
    """The column, the order of its bins and their cut, for a node with these class weights.

    If none of the drawn columns can be cut, more are drawn.
    """
    best, best_column, best_order = NO_CUT, 0, search.best_order[:0]
    n_drawn = 0
    while n_drawn < recipe.n_columns or (best.purity == 0 and n_drawn < len(search.columns)):
        n_now = 2 if n_drawn + 2 <= recipe.n_columns else 1  # two are counted in one pass
        _shuffle_first(n_now, search.columns[n_drawn:], search.random)
        columns = search.columns[n_drawn : n_drawn + n_now]
        n_drawn += n_now
        count(histograms, data.codes, columns, rows)

        for place in range(n_now):
            column, counts = columns[place], histograms.counts[place][: len(totals)]
            order = occupied_bins(histograms, counts, data.n_bins[column], data.codes[column], rows)
            if len(order) == 1:
                cut = NO_CUT
            elif recipe.random_thresholds:
                n_left = _draw_cut(data, column, order, search.random)
                cut = cut_at(n_left, order, counts, totals, recipe.least_weight)
            else:
                cut = _seek_cut(data.is_categorical[column], order, counts, totals, recipe, search)
            if cut.purity > best.purity:
                best, best_column = cut, int(column)
                best_order = search.best_order[: len(order)]
                for index in range(len(order)):
                    best_order[index] = order[index]
            clear(counts, order)
    return best_column, best_order, best


@inlined
def _seek_cut(
    is_categorical: bool,
    order: np.ndarray,
    counts: np.ndarray,
    totals: np.ndarray,
    recipe: Recipe,
    search: Search,
) -> Cut:
    """The best cut. Missing cells are a category, or else are tried on both sides."""
    if is_categorical:
        _sort_by_share(order, counts, draw(search.random, len(counts)), search.shares)
    cut = best_cut(order, counts, totals, recipe.least_weight, search.sums)
    if order[0] == MISSING and not is_categorical:
        missing_right = best_cut(order[1:], counts, totals, recipe.least_weight, search.sums)
        if missing_right.purity > cut.purity:
            _move_first_to_end(order)
            return missing_right
    return cut


@inlined
def _draw_cut(data: Binned, column: int, order: np.ndarray, random: np.ndarray) -> int:
    """How many bins go left: a random set of categories, or the values up to a number that is drawn
    evenly between the node's least and largest. Missing cells take a random side.
    """
    if data.is_categorical[column]:
        _shuffle_first(len(order) - 1, order, random)
        return 1 + draw(random, len(order) - 1)
    has_missing = order[0] == MISSING
    least = data.centres[column, order[1] if has_missing else order[0]]
    largest = data.centres[column, order[-1]]
    threshold = least + (largest - least) * draw(random, FRACTIONS) / FRACTIONS
    n_left = 1
    for code in order[1:-1]:
        n_left += int(data.centres[column, code] <= threshold)
    if has_missing and n_left > 1 and draw(random, 2):
        _move_first_to_end(order)
        return n_left - 1
    return n_left


@kernel
def _sort_by_share(order: np.ndarray, counts: np.ndarray, label: int, shares: np.ndarray) -> None:
    """With two classes, the best set of categories is a cut of this order (Breiman et al., 1984).

    With more, each node sorts by the share of a random one.
    """
    for index in range(len(order)):
        code, weight = order[index], 0
        for other in range(len(counts)):
            weight += int(counts[other, code])
        shares[code] = counts[label, code] / weight
        place = index
        while place > 0 and shares[order[place - 1]] > shares[code]:
            order[place] = order[place - 1]
            place -= 1
        order[place] = code


@kernel
def _move_first_to_end(order: np.ndarray) -> None:
    first = order[0]
    for index in range(len(order) - 1):
        order[index] = order[index + 1]
    order[-1] = first


@kernel
def _shuffle_first(n: int, items: np.ndarray, random: np.ndarray) -> None:
    """Bring n random items to the front."""
    for place in range(n):
        other = place + draw(random, len(items) - place)
        items[place], items[other] = items[other], items[place]


@kernel
def draw(random: np.ndarray, n: int) -> int:
    """A whole number below n, from the high bits of a linear congruential generator."""
    random[0] = (random[0] * 1664525 + 1013904223) & 0xFFFFFFFF
    return random[0] * n >> 32
