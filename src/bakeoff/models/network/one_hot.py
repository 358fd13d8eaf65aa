"""Products with one-hot inputs, which are never built: each 1 picks one row of the weights."""

import numpy as np

from bakeoff.models.compiled.jit import vector_kernel
from bakeoff.models.compiled.lanes import LANES, TILE, constant, load, store
from bakeoff.models.encoder import NO_SLOT


@vector_kernel
def add_picked_rows(slots: np.ndarray, weights: np.ndarray, z: np.ndarray) -> None:
    """z += one-hot inputs times W."""
    if slots.shape[1] == 0:
        return
    in_tiles = z.shape[1] // TILE * TILE
    for row in range(len(z)):
        out = z[row]
        for u0 in range(0, in_tiles, TILE):
            u1, u2, u3 = u0 + LANES, u0 + 2 * LANES, u0 + 3 * LANES
            a, b, c, d = load(out, u0), load(out, u1), load(out, u2), load(out, u3)
            for column in range(slots.shape[1]):
                slot = slots[row, column]
                if slot != NO_SLOT:
                    a, b = a + load(weights, (slot, u0)), b + load(weights, (slot, u1))
                    c, d = c + load(weights, (slot, u2)), d + load(weights, (slot, u3))
            store(out, u0, a)
            store(out, u1, b)
            store(out, u2, c)
            store(out, u3, d)
        for unit in range(in_tiles, len(out), LANES):
            total = load(out, unit)
            for column in range(slots.shape[1]):
                slot = slots[row, column]
                if slot != NO_SLOT:
                    total += load(weights, (slot, unit))
            store(out, unit, total)


@vector_kernel
def sum_by_pick(slots: np.ndarray, error: np.ndarray, gradient: np.ndarray) -> None:
    """gradient = one-hot inputs^T error. Training rows always have a slot."""
    if slots.shape[1] == 0:
        return
    width = error.shape[1]
    for slot in range(len(gradient)):
        for unit in range(0, width, LANES):
            store(gradient, (slot, unit), constant(0))
    in_tiles = width // TILE * TILE
    for row in range(len(error)):
        own = error[row]
        for u0 in range(0, in_tiles, TILE):
            u1, u2, u3 = u0 + LANES, u0 + 2 * LANES, u0 + 3 * LANES
            tile = load(own, u0), load(own, u1), load(own, u2), load(own, u3)
            for column in range(slots.shape[1]):
                slot = slots[row, column]
                for part in range(TILE // LANES):
                    cell = slot, u0 + part * LANES
                    store(gradient, cell, load(gradient, cell) + tile[part])
        for unit in range(in_tiles, width, LANES):
            for column in range(slots.shape[1]):
                cell = slots[row, column], unit
                store(gradient, cell, load(gradient, cell) + load(own, unit))
