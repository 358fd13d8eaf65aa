"""How good a split is: entropy and gain (Quinlan, 1986), gain ratio (Quinlan, 1993), and the Gini
impurity (Breiman, Friedman, Olshen and Stone, 1984).

D is a set of rows, |D| their weight, D_k those of class k and D_v those of branch v. `logs` is a
`log_table`. With n(x) = x log₂ x, the classes of D take |D| H(D) = n(|D|) - Σ n(|D_k|) *bits*.
"""

from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import kernel
from bakeoff.models.trees.logarithms import n_log_n
from bakeoff.models.trees.nodes import i64
from bakeoff.models.trees.tally import add_classes, stretch_end


class Partition(NamedTuple):
    """What the criteria need to know of a test's branches."""

    bits: float  # Σ |D_v| H(D_v)
    size_terms: float  # Σ n(|D_v|)
    n_large: int  # branches that weigh enough


@kernel
def entropy(counts: np.ndarray, logs: np.ndarray) -> float:
    """H(D) = -Σ p_k log₂ p_k, with p_k = |D_k| / |D|."""
    size = class_terms = 0.0
    for count in counts:
        size += count
        class_terms += n_log_n(count, logs)
    return (n_log_n(size, logs) - class_terms) / size


@kernel
def information_gain(bits_before: float, bits_after: float, size: float) -> float:
    """gain = H(D) - Σ |D_v| / |D| H(D_v)."""
    return (bits_before - bits_after) / size


@kernel
def split_information(size_terms: float, size: float, logs: np.ndarray) -> float:
    """-Σ |D_v| / |D| log₂(|D_v| / |D|): the entropy of the branch that a row takes."""
    return (n_log_n(size, logs) - size_terms) / size


@kernel
def gain_ratio(gain: float, size_terms: float, size: float, logs: np.ndarray) -> float:
    """gain / split information, so that a test does not win by having many branches."""
    return gain / split_information(size_terms, size, logs)


@kernel
def partition_by_value(
    entries: np.ndarray, enough: float, counts: np.ndarray, logs: np.ndarray
) -> Partition:
    """One branch for each value in a tally. `counts` is working space, zero before and after."""
    size_terms = class_terms = 0.0
    n_large, start = 0, i64(0)
    while start < len(entries):
        branch = entries[start : stretch_end(entries, start)]
        size = add_classes(branch, 1.0, counts)
        size_terms += n_log_n(size, logs)
        n_large += int(size >= enough)
        for entry in branch:
            class_terms += n_log_n(counts[entry.label], logs)
            counts[entry.label] = 0
        start += len(branch)
    return Partition(size_terms - class_terms, size_terms, n_large)


@kernel
def weighted_gini(counts: np.ndarray) -> float:
    """|D| Gini(D), where Gini(D) = 1 - Σ p_k²."""
    size = squares = 0.0
    for count in counts:
        size += count
        squares += count * count
    return size - squares / size


@kernel
def purity(left: float, left_squares: float, right: float, right_squares: float) -> float:
    """|D| less the weighted Gini of both sides, from each side's weight and its Σ |D_k|².

    The split that lowers the Gini impurity most has the largest purity.
    """
    return (left_squares * right + right_squares * left) / (left * right)
