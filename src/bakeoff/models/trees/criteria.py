"""How good a split is."""

from bakeoff.models.compiled.jit import kernel


@kernel
def purity(left: float, left_squares: float, right: float, right_squares: float) -> float:
    """|D| (1 - Gini of the split), from each side's weight and sum of squared class weights."""
    return (left_squares * right + right_squares * left) / (left * right)
