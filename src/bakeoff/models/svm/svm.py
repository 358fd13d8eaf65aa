"""Support vector machines: one for each pair of classes, and the class with most votes wins.

A machine's margin is f(x) = sum(y_i alpha_i K(x_i, x)) + b. The multipliers come from `smo`; a
linear machine on many rows gets its weights from `primal`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any, ClassVar, NamedTuple

import numpy as np

from bakeoff.data.table import Table, Target
from bakeoff.errors import BakeoffError
from bakeoff.models.compiled.jit import kernel
from bakeoff.models.compiled.vectors import f32
from bakeoff.models.distances import Points
from bakeoff.models.encoder import Encoder
from bakeoff.models.margins import MarginClassifier
from bakeoff.models.settings import FLAG, NUMBER, POSITIVE, one_of, setting, whole
from bakeoff.models.storable import storable
from bakeoff.models.svm.kernels import KERNELS, LINEAR, POLY, KernelFunction
from bakeoff.models.svm.primal import Primal
from bakeoff.models.svm.smo import Dual

SMO_ROWS = 2000  # `solver: auto` takes the primal for a larger pair of classes
BLOCK = 1 << 20  # kernel values held at once in prediction


@storable
class Machines(NamedTuple):
    """The machine of classes i < j is positive for i. Pairs go in the order of `combinations`."""

    coefficients: np.ndarray  # linear: (coordinates, pairs); else y alpha: (points, other classes)
    biases: np.ndarray  # (pairs,)


@dataclass(eq=False, kw_only=True)
class SVM(MarginClassifier):
    """C: the price of a margin violation.
    gamma: `scale` is 1 / (coordinates * variance of all cells).
    relative_gamma: a factor on gamma, so that one grid suits tables of any width.
    scale: false keeps raw values, and ranks for ordered columns.
    max_iter: the cap on SMO's steps for one pair of classes.
    """

    kernel: str = setting("rbf", one_of(*KERNELS))
    C: float = setting(1.0, POSITIVE)
    gamma: float | str = setting("scale", POSITIVE | one_of("scale"))
    relative_gamma: float = setting(1.0, POSITIVE)
    degree: int = setting(3, whole(1, 10))
    coef0: float = setting(0.0, NUMBER)
    scale: bool = setting(True, FLAG)
    solver: str = setting("auto", one_of("auto", "smo"))
    tol: float = setting(1e-3, POSITIVE)
    max_iter: int = setting(2_000_000, whole(1))
    cache_mb: float = setting(400, POSITIVE)

    swept: ClassVar[str] = "C"

    def _fit(self, table: Table, target: Target) -> None:
        y, n_classes = target.labels, target.n_classes
        (self.machines_,) = self._train(table, y, n_classes, [self.C])

    def _scores(self, table: Table) -> np.ndarray:
        return self._vote(table, [self.machines_])[0]

    def _sweep(
        self, table: Table, target: Target, test: Table, values: list[Any]
    ) -> Iterator[np.ndarray]:
        """Each solution starts the next C, and all share their kernel values."""
        y, n_classes = target.labels, target.n_classes
        return iter(self._vote(test, self._train(table, y, n_classes, values)))

    def _train(self, table: Table, y: np.ndarray, n_classes: int, Cs: list[Any]) -> list[Machines]:
        kind = KERNELS.index(self.kernel)
        # Only the polynomial kernel depends on the origin; centring spares float32's digits.
        self.encoder_ = Encoder.fit(
            table, ranks=not self.scale, scale=self.scale, centre=self.scale or kind != POLY
        )
        points = Points.of(self.encoder_, table)
        gamma = self.relative_gamma * (1.0 if kind == LINEAR else self._gamma(points))
        self.kernel_ = KernelFunction(
            kind, float(gamma), float(self.coef0), int(self.degree), bool(self.scale)
        )
        if not self.kernel_.diagonal(points).max() < 1e25:
            raise BakeoffError("The SVM's kernel overflows; use scale: true or a lower degree.")

        members = [np.flatnonzero(y == label) for label in range(n_classes)]
        pairs = list(combinations(range(n_classes), 2))
        shape = (self.encoder_.width, len(pairs)) if kind == LINEAR else (len(y), n_classes - 1)
        coefficients, biases = np.zeros((len(Cs), *shape), f32), np.zeros((len(Cs), len(pairs)))
        is_support, self.converged_ = np.zeros(len(y), bool), True
        self.objectives_: list[float] = []  # of each dual that SMO solved
        for pair, (i, j) in enumerate(pairs):
            rows, size = np.concatenate((members[i], members[j])), len(members[i])
            signs = np.ones(len(rows))
            signs[size:] = -1
            for index, (values, bias, support) in enumerate(self._solve(points, rows, signs, Cs)):
                biases[index, pair] = bias
                is_support[rows[support]] = True
                if kind == LINEAR:
                    coefficients[index, :, pair] = values
                else:
                    coefficients[index, members[i], j - 1] = values[:size]
                    coefficients[index, members[j], i] = values[size:]

        self.support_ = np.concatenate([rows[is_support[rows]] for rows in members])
        self.class_ends_ = np.cumsum([is_support[rows].sum() for rows in members])
        if kind != LINEAR:
            coefficients = coefficients.take(self.support_, axis=1)
            self.numbers_, self.slots_ = points.numbers[self.support_], points.slots[self.support_]
        return [Machines(*parts) for parts in zip(coefficients, biases, strict=True)]

    def _solve(
        self, points: Points, rows: np.ndarray, signs: np.ndarray, Cs: list[Any]
    ) -> Iterator[tuple[np.ndarray, float, np.ndarray]]:
        """For each C: the weights (if linear) or y alpha, the bias, and the support vectors."""
        points, linear = points.take(rows), self.kernel_.kind == LINEAR
        if linear and self.solver == "auto" and len(rows) > max(SMO_ROWS, 2 * self.encoder_.width):
            primal = Primal(points.one_hot, signs)
            for C in Cs:
                self.converged_ &= primal.solve(float(C), self.tol)
                yield primal.weights, primal.bias, primal.slack > -0.01
            return
        dual = Dual(self.kernel_, points, signs, self.cache_mb)
        for C in Cs:
            self.converged_ &= dual.solve(float(C), float(self.tol), self.max_iter)
            self.objectives_.append(dual.objective)
            yield dual.beta @ points.one_hot if linear else dual.beta, dual.bias, dual.beta != 0

    def _gamma(self, points: Points) -> float:
        if not isinstance(self.gamma, str):
            return self.gamma
        # The mean square and mean of the one-hot rows, without building them.
        origin = np.zeros(1) if self.scale or self.kernel == "poly" else self.encoder_.origin
        squares = points.norms.mean(dtype=float) + origin @ origin
        sums = points.numbers.sum(dtype=float) / len(points) + origin.sum() + points.slots.shape[1]
        spread = squares - sums**2 / self.encoder_.width
        return 1 / spread if spread > 1e-12 * squares else 1.0

    def _vote(self, table: Table, solutions: list[Machines]) -> list[np.ndarray]:
        points, n_classes = Points.of(self.encoder_, table), len(self.seen_)
        scores = np.zeros((len(solutions), len(table), n_classes))
        linear = self.kernel_.kind == LINEAR
        basis = None if linear else Points(self.encoder_, self.numbers_, self.slots_)
        coefficients = np.concatenate([machines.coefficients for machines in solutions], axis=1)
        biases = np.array([machines.biases for machines in solutions])
        step = max(BLOCK // (len(coefficients) + len(solutions) * n_classes**2), 128)
        for start in range(0, len(table) if n_classes > 1 else 0, step):
            block = points.part(slice(start, start + step))
            margins = self._pair_margins(block, basis, coefficients, len(solutions)) + biases
            _count_votes(np.ascontiguousarray(margins), start, scores, np.empty(n_classes))
        return list(scores)

    def _pair_margins(
        self, block: Points, basis: Points | None, coefficients: np.ndarray, n_solutions: int
    ) -> np.ndarray:
        """(rows, solutions, pairs), without the biases."""
        if basis is None:
            return (block.one_hot @ coefficients).reshape(len(block), n_solutions, -1)
        values, n_classes = self.kernel_.matrix(block, basis), len(self.seen_)
        ends = self.class_ends_.tolist()
        sums = np.stack(  # what each class's support vectors say about each other class
            [values[:, a:b] @ coefficients[a:b] for a, b in zip([0, *ends], ends, strict=False)]
        ).reshape(n_classes, len(block), n_solutions, n_classes - 1)
        i, j = np.array(list(combinations(range(n_classes), 2))).T
        return (sums[i, :, :, j - 1] + sums[j, :, :, i]).transpose(1, 2, 0)

    @property
    def coef_(self) -> np.ndarray:
        """A linear kernel's weights on the encoded coordinates, one row for each pair of classes.

        As in scikit-learn, a row is positive for the earlier class of its pair, but with only two
        classes for the later.
        """
        return self._hyperplanes()[:, :-1]

    @property
    def intercept_(self) -> np.ndarray:
        return self._hyperplanes()[:, -1]

    def _hyperplanes(self) -> np.ndarray:
        if self.kernel_.kind != LINEAR:
            raise AttributeError("Only the linear kernel has weights.")
        weights, biases = self.machines_.coefficients.T, self.machines_.biases
        if not self.kernel_.standardised:  # back from the centre to the user's origin
            biases = biases - weights[:, : self.encoder_.n_numbers] @ self.encoder_.origin
        pairs = np.array(list(combinations(self.seen_, 2)))
        signs = np.where(pairs[:, 0] < pairs[:, 1], 1, -1) * (-1 if len(pairs) == 1 else 1)
        order = np.lexsort((pairs.max(axis=1), pairs.min(axis=1)))
        return (np.column_stack((weights, biases)) * signs[:, None])[order]

    def facts(self) -> dict[str, Any]:
        return {"support_vectors": len(self.support_)}


@kernel
def _count_votes(margins: np.ndarray, start: int, scores: np.ndarray, votes: np.ndarray) -> None:
    """A class's score is its margin against its strongest rival. If no class beats all others,
    the one with most votes is put on top; as in LIBSVM, the first to appear wins a tie.
    """
    for row in range(len(margins)):
        for solution in range(len(scores)):
            worst, pair = scores[solution, start + row], 0
            for i in range(len(votes)):
                worst[i], votes[i] = np.inf, 0
            for i in range(len(votes)):
                for j in range(i + 1, len(votes)):
                    margin, pair = margins[row, solution, pair], pair + 1
                    worst[i] = margin if margin < worst[i] else worst[i]
                    worst[j] = -margin if -margin < worst[j] else worst[j]
                    votes[i if margin > 0 else j] += 1
            winner, top = 0, worst[0]
            for i in range(1, len(votes)):
                top = worst[i] if worst[i] > top else top
                winner = i if votes[i] > votes[winner] else winner
            if worst[winner] < top:
                worst[winner] = top + 1e-6
