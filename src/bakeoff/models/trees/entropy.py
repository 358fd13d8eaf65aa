"""Entropy for ID3 and C4.5. With n(x) = x log2 x, a set of N rows holds n(N) - sum n(N_k) bits."""

import numpy as np

from bakeoff.models.compiled.jit import kernel
from bakeoff.models.trees.tally import add_classes, stretch_end


def log_table(n_rows: int) -> np.ndarray:
    """n(x) for every whole count, which spares nearly all logarithms."""
    counts = np.arange(n_rows + 2.0)
    return counts * np.log2(np.maximum(counts, 1))


@kernel
def n_log_n(x: float, table: np.ndarray) -> float:
    if x == int(x):
        return table[np.uint32(x)]
    return x * np.log2(x) if x > 1e-6 else 0.0


@kernel
def bits(counts: np.ndarray, table: np.ndarray) -> float:
    """The entropy of these class counts, times their sum."""
    size = parts = 0.0
    for count in counts:
        size += count
        parts += n_log_n(count, table)
    return n_log_n(size, table) - parts


@kernel
def bits_by_value(
    entries: np.ndarray, least: float, counts: np.ndarray, table: np.ndarray
) -> tuple[float, float, int]:
    """For one branch per value: the class bits that remain, the sum of n(branch size), and how
    many branches weigh `least` or more. `counts` is room to work in, zero before and after.
    """
    remaining, sizes, n_large, start = 0.0, 0.0, 0, np.int64(0)
    while start < len(entries):
        branch = entries[start : stretch_end(entries, start)]
        size = add_classes(branch, 1.0, counts)
        sizes += n_log_n(size, table)
        n_large += size >= least
        for entry in branch:
            remaining -= n_log_n(counts[entry.label], table)
            counts[entry.label] = 0
        start += len(branch)
    return remaining + sizes, sizes, n_large
