"""The linear scan: measure the distance to every point."""

from typing import NamedTuple

import numpy as np

from bakeoff.models.compiled.jit import vector_kernel
from bakeoff.models.compiled.vectors import bits_of
from bakeoff.models.distances import measure
from bakeoff.models.neighbours.candidates import FAR, Candidates, admit

STRETCH = 1024  # points measured at once


class Space(NamedTuple):
    """The points to be searched."""

    how: int
    by_column: np.ndarray
    n_numbers: int
    measured: np.ndarray  # space for one stretch of distances


@vector_kernel
def visit(
    space: Space, row: np.ndarray, start: int, end: int, found: Candidates, query: int
) -> None:
    """Measure a stretch of points, and admit those within reach."""
    # A few points too many cost less than a ragged end.
    whole_vectors = min((end - start + 7) // 8 * 8, space.by_column.shape[1] - start)
    measured = space.measured[:whole_vectors]
    measure(space.how, row, space.by_column, space.n_numbers, start, measured)
    closest = bits_of(FAR)
    for index in range(end - start):
        closest = min(closest, bits_of(measured[index]))
    if closest <= bits_of(found.reach[query]):
        for index in range(end - start):
            if measured[index] <= found.reach[query]:
                admit(found, query, start + index, measured[index])


@vector_kernel
def scan(space: Space, queries: np.ndarray, found: Candidates) -> None:
    n_points = space.by_column.shape[1]
    for query in range(len(queries)):
        for start in range(0, n_points, STRETCH):
            visit(space, queries[query], start, min(start + STRETCH, n_points), found, query)
