"""Finding a maximum and its position in one vectorised pass over a block of integer keys."""

from bakeoff.models.compiled.jit import vector_kernel
from bakeoff.models.compiled.vectors import i32

BLOCK = 1024
LOWEST = i32(-(2**31))


@vector_kernel
def tagged(key: int, position: int) -> int:
    """A key with its position in place of its last bits."""
    return i32(key & -BLOCK | position)


@vector_kernel
def position_of(key: int) -> int:
    return int(key & BLOCK - 1)
