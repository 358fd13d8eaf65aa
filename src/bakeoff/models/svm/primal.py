"""The linear SVM on many rows, by Newton's method on its primal.

Minimise |w|^2 / 2 + C sum(max(0, 1 - y (w.x + b))). The hinge's corner is rounded over a band that
narrows stage by stage. Only rows inside the band bend the objective, so the Hessian is cheap, and a
few dozen passes over the table suffice however long it is. SMO would need time rows^2.
"""

import numpy as np

from bakeoff.models.compiled.jit import vector_kernel
from bakeoff.models.compiled.vectors import f32

BANDS = (1.0, 0.2, 0.04)  # half the width of the rounded corner
MAX_STEPS = 60  # in each band


class Primal:
    """One two-class problem. `solve` starts from the solution for the C before."""

    def __init__(self, rows: np.ndarray, y: np.ndarray, row_weights: np.ndarray) -> None:
        self.rows = rows
        self.y = y.astype(f32)
        self.row_weights = row_weights.astype(f32)
        self.weights, self.bias = np.zeros(rows.shape[1]), 0.0
        self.slack = np.ones(len(y), f32)  # 1 - y (w.x + b)

    def solve(self, C: float, tol: float) -> bool:
        """Returns whether it converged."""
        converged = False
        for band in BANDS[1:] if self.weights.any() else BANDS:
            enough = tol * (0.01 if band == BANDS[-1] else 1)
            converged = any(self._newton_step(C, band) < enough for _ in range(MAX_STEPS))
        return converged

    def _newton_step(self, C: float, band: float) -> float:
        """Returns the share by which the objective fell."""
        pull = np.empty_like(self.slack)
        loss = _pull(self.slack, self.y, self.row_weights, band, pull)
        gradient = np.append(self.weights - C * (pull @ self.rows), -C * pull.sum(dtype=float))
        direction = -np.linalg.solve(self._hessian(C, band), gradient)
        dw, db = direction[:-1], direction[-1]
        change = self.y * (self.rows @ dw.astype(f32) + f32(db))  # of the margins
        along, square = self.weights @ dw, dw @ dw
        length = _line_search(self.slack, change, self.row_weights, band, C, along, square)
        objective = self.weights @ self.weights / 2 + C * loss
        self.weights, self.bias = self.weights + length * dw, self.bias + length * db
        self.slack -= f32(length) * change
        return float(-length * (gradient @ direction) / 2 / objective)

    def _hessian(self, C: float, band: float) -> np.ndarray:
        inside = np.flatnonzero(np.abs(self.slack) <= band)
        size = len(self.weights) + 1
        stride = len(inside) // max(50 * size, 2000) + 1  # a sample steers as well as all rows
        bent = np.ones((len(inside[::stride]), size))
        bent[:, :-1] = self.rows.take(inside[::stride], axis=0)
        bent *= np.sqrt(self.row_weights[inside[::stride], None])
        hessian = bent.T @ bent * (stride * C / (2 * band))
        hessian.flat[:: size + 1] += 1  # for the bias, which has no penalty, this only damps
        return hessian


@vector_kernel
def _steepness(slack: float, band: float) -> float:
    """The rounded hinge's slope: 0 outside the margin, 1 well inside it."""
    slope = (slack + band) * (f32(0.5) / band)
    slope = slope if slope > 0 else f32(0)
    return slope if slope < 1 else f32(1)


@vector_kernel
def _pull(
    slack: np.ndarray, y: np.ndarray, row_weights: np.ndarray, band: float, out: np.ndarray
) -> float:
    """Each row's pull on the weights. Returns the hinge loss."""
    loss = 0.0
    for row in range(len(y)):
        out[row] = row_weights[row] * y[row] * _steepness(slack[row], f32(band))
        loss += row_weights[row] * slack[row] if slack[row] > 0 else f32(0)
    return loss


@vector_kernel
def _line_search(
    slack: np.ndarray,
    change: np.ndarray,
    row_weights: np.ndarray,
    band: float,
    C: float,
    along: float,
    square: float,
) -> float:
    """The step at which the objective stops falling: doubling, then bisection."""
    low, high, length = 0.0, -1.0, 1.0
    for _ in range(40):
        pull = 0.0
        for row in range(len(slack)):
            slope = _steepness(slack[row] - f32(length) * change[row], f32(band))
            pull += row_weights[row] * change[row] * slope
        if along + length * square < C * pull:
            low = length
        else:
            high = length
        if 0 < high < 1.1 * low:
            break
        length = 2 * length if high < 0 else (low + high) / 2
    return 1.0 if low <= 1.0 <= high else low
