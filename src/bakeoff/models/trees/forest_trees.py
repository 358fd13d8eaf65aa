"""A forest's trees in flat arrays, and their vote.

Every test asks whether a cell's bin is in a set. A threshold is the set of the bins above it, so
numbers, categories and missing cells take the same steps, and the walk has no branch to mispredict.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import kernel
from bakeoff.models.storable import storable
from bakeoff.models.trees.bins import MISSING, MOST_BINS

N_BINS = MOST_BINS + 1
LEAF = -1  # in place of a column
BLOCK = 2048  # rows that walk down a tree together; their cells stay in the cache

NODE = np.dtype(
    [
        ("column", "i4"),
        ("test", "u4"),  # where its set starts in `bin_sets`; a leaf's number of votes
        ("first", "u4"),  # the left child, which the right one follows; a leaf's first vote
    ]
)
VOTE = np.dtype([("label", "u4"), ("share", "f4")])


def _threshold_sets() -> np.ndarray:
    right = np.empty((N_BINS, 2, N_BINS), bool)  # threshold, side of missing cells, bin
    right[:] = np.arange(N_BINS) > np.arange(N_BINS)[:, None, None]
    right[:, :, MISSING] = [False, True]
    return np.packbits(right, bitorder="little")


THRESHOLD_SETS = _threshold_sets()  # all that there can be, so that no node needs its own
N_SHARED_BYTES = len(THRESHOLD_SETS)
SET_BYTES = N_BINS // 8


@storable
class Grove(NamedTuple):
    roots: np.ndarray  # (trees,) uint32
    nodes: np.ndarray  # NODE records
    bin_sets: np.ndarray  # uint8, a bit for each bin that goes right: THRESHOLD_SETS, then others
    votes: np.ndarray  # VOTE records: the share of each class that a leaf has, and of no other


def join(groves: Sequence[Grove]) -> Grove:
    """All their trees, in order."""
    own_sets = [grove.bin_sets[N_SHARED_BYTES:] for grove in groves]
    whole = Grove(
        roots=np.concatenate([grove.roots for grove in groves]),
        nodes=_joined_records([grove.nodes for grove in groves]),
        bin_sets=np.concatenate([THRESHOLD_SETS, *own_sets]),
        votes=_joined_records([grove.votes for grove in groves]),
    )
    n_trees = n_nodes = n_bytes = n_votes = 0
    for grove, sets in zip(groves, own_sets, strict=True):
        whole.roots[n_trees : n_trees + len(grove.roots)] += n_nodes
        _renumber(whole.nodes[n_nodes : n_nodes + len(grove.nodes)], n_nodes, n_bytes, n_votes)
        n_trees += len(grove.roots)
        n_nodes += len(grove.nodes)
        n_bytes += len(sets)
        n_votes += len(grove.votes)
    return whole


def _joined_records(arrays: Sequence[np.ndarray]) -> np.ndarray:
    """Naming the type spares NumPy a comparison of the fields for each array."""
    return np.concatenate(arrays, dtype=arrays[0].dtype)


@kernel
def _renumber(nodes: np.ndarray, nodes_before: int, bytes_before: int, votes_before: int) -> None:
    for node in nodes:
        node["first"] += votes_before if node["column"] == LEAF else nodes_before
        if node["column"] != LEAF and node["test"] >= N_SHARED_BYTES:
            node["test"] += bytes_before


@kernel
def threshold_set(last_left: int, missing_goes_right: bool) -> int:
    """Where THRESHOLD_SETS has this test."""
    return (2 * last_left + missing_goes_right) * SET_BYTES


@kernel
def goes_right(bin_sets: np.ndarray, test: int, code: int) -> int:
    """1 or 0."""
    return int(bin_sets[np.uint64(test + (code >> 3))] >> (code & 7)) & 1


class Poll:
    """Adds up the votes of trees on the rows of a table of bins, (columns, rows)."""

    def __init__(self, codes: np.ndarray, n_classes: int) -> None:
        self.codes = codes
        self.sums = np.zeros((codes.shape[1], n_classes))  # of the leaves' class shares
        self.squares = np.zeros(codes.shape[1])  # the sum of the squares of all those shares
        self._walking, self._reached = np.empty((2, BLOCK), np.uint32)

    def ask(self, grove: Grove, rows: np.ndarray) -> None:
        """Let each tree vote on these rows (uint32)."""
        _vote(*grove, self.codes, rows, self.sums, self.squares, self._walking, self._reached)

    def shares(self) -> np.ndarray:
        """The mean vote. It takes the place of the sums, which can be large."""
        self.sums /= self.sums.sum(axis=1, keepdims=True)
        return self.sums


@kernel
def _vote(
    roots: np.ndarray,
    nodes: np.ndarray,
    bin_sets: np.ndarray,
    votes: np.ndarray,
    codes: np.ndarray,
    rows: np.ndarray,
    sums: np.ndarray,
    squares: np.ndarray,
    walking: np.ndarray,
    reached: np.ndarray,
) -> None:
    for root in roots:
        for start in range(0, len(rows), BLOCK):
            block = rows[start : start + BLOCK]
            _find_leaves(root, nodes, bin_sets, codes, block, walking, reached)
            for index in range(len(block)):
                row, leaf = block[index], nodes[reached[index]]
                for place in range(leaf["test"]):
                    vote = votes[np.uint32(leaf["first"] + place)]
                    sums[row, vote["label"]] += vote["share"]
                    squares[row] += vote["share"] * vote["share"]


@kernel
def _find_leaves(
    root: int,
    nodes: np.ndarray,
    bin_sets: np.ndarray,
    codes: np.ndarray,
    rows: np.ndarray,
    walking: np.ndarray,
    reached: np.ndarray,
) -> None:
    """All rows take a step in turn, so that the processor need not wait for each node to load."""
    for index in range(len(rows)):
        walking[index] = index
        reached[index] = root
    n_walking = 0 if nodes[root]["column"] == LEAF else len(rows)
    while n_walking:
        still_walking = 0
        for index in walking[:n_walking]:
            node = nodes[reached[index]]
            code = codes[np.uint32(node["column"]), rows[index]]
            child = np.uint32(node["first"] + goes_right(bin_sets, node["test"], code))
            reached[index] = child
            walking[np.uint32(still_walking)] = index
            still_walking += int(nodes[child]["column"] != LEAF)
        n_walking = still_walking
