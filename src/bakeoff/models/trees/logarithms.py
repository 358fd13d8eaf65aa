"""x log₂ x from a table. Nearly all counts in a tree are whole, so this spares most logarithms."""

import numpy as np

from bakeoff.models.compiled.jit import kernel
from bakeoff.models.trees.nodes import u32

NEGLIGIBLE = 1e-6  # a weight this small is what rounding left of none


def log_table(n_rows: int) -> np.ndarray:
    counts = np.arange(n_rows + 2.0)
    return counts * np.log2(np.maximum(counts, 1))


@kernel
def n_log_n(x: float, table: np.ndarray) -> float:
    whole = int(x)
    if x == whole and whole < len(table):
        return table[u32(whole)]
    return x * np.log2(x) if x > NEGLIGIBLE else 0.0
