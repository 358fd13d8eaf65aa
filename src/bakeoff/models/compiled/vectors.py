"""Float32 arithmetic that the compiler can turn into vector instructions."""

from typing import Any

import numpy as np

from bakeoff.models.compiled.jit import Options, kernel_with

# Typed as Any because, inside a kernel, NumPy's scalars and Python's numbers are the same.
f32: Any = np.float32
f64: Any = np.float64
i32: Any = np.int32
i64: Any = np.int64


# The rounding trick needs its sums left in their order.
@kernel_with(Options(fastmath=("contract", "nnan", "ninf", "nsz")))
def exp(x: float) -> float:
    """e^x to float32 precision for x up to 80, as 2^whole * e^rest. It never goes subnormal."""
    x = x if x > f32(-60) else f32(-60)
    shifted = x * f32(1.442695041) + f32(12583039)  # 1.5 * 2^23 + 127: the low bits are `whole`
    whole = shifted - f32(12583039)
    rest = x - whole * f32(0.693359375) + whole * f32(2.12194440e-4)  # ln 2, in two parts
    series = f32(1 / 120) + rest * f32(1 / 720)
    series = f32(1 / 6) + rest * (f32(1 / 24) + rest * series)
    series = f32(1) + rest * (f32(1) + rest * (f32(1 / 2) + rest * series))
    return series * i32(f32(shifted).view(i32) << 23).view(f32)


@kernel_with(Options(allocates=True))
def multiply(a: np.ndarray, b: np.ndarray, out: np.ndarray) -> None:
    """out = a b, by BLAS."""
    np.dot(a, b, out)
