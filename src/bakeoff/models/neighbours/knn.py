"""k nearest neighbours: the k training rows closest to a row vote on its class.

Rows that tie for the k-th place share the votes that are left. A tied vote goes to the class with
the closer neighbours, then by a lot drawn from where the row and the classes lie. So neither the
order of the rows nor that of the classes ever decides.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from bakeoff.data.table import Table, Target
from bakeoff.models.base import Classifier
from bakeoff.models.compiled.jit import vector_kernel
from bakeoff.models.compiled.vectors import f32
from bakeoff.models.distances import ABSOLUTE, SQUARED, Points
from bakeoff.models.encoder import Encoder
from bakeoff.models.neighbours import kd_tree
from bakeoff.models.neighbours.search import TIE, Search, chunk_minima, descend, scan
from bakeoff.models.settings import FLAG, one_of, setting, whole

LEAF_SIZE = 192
QUERIES = 256  # searched at once
PROBES = 16  # queries on which `search: auto` tries the tree


@dataclass(eq=False, kw_only=True)
class KNN(Classifier):
    """k: by default chosen by cross-validation.
    search: `auto` takes the kd-tree where it visits few enough points to beat a scan.
    scale: false keeps raw values.
    """

    k: int = setting((1, 3, 5, 9, 15, 25), whole(1))
    metric: str = setting("euclidean", one_of("euclidean", "manhattan"))
    search: str = setting("auto", one_of("auto", "scan", "kd_tree"))
    scale: bool = setting(True, FLAG)

    swept: ClassVar[str] = "k"

    def _fit(self, table: Table, target: Target) -> None:
        y = target.labels
        self.encoder_ = Encoder.fit(table, ranks=True, scale=self.scale)
        self.numbers_, self.slots_ = self.encoder_.encode(table)
        self.y_, self.search_ = y, self.search
        self.k_ = self.k
        self.how_ = SQUARED if self.metric == "euclidean" else ABSOLUTE

    def _scores(self, table: Table) -> np.ndarray:
        return self._votes(table, [self.k_])[0]

    def _sweep(
        self, table: Table, target: Target, test: Table, values: list[Any]
    ) -> Iterator[np.ndarray]:
        """The search for the largest k serves all smaller ones."""
        self._fit(table, target)
        return iter(self._votes(test, values))

    def kneighbors(self, X: Any) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each row: the distances and the training rows of its neighbours, with all ties."""
        queries, answers = Points.of(self.encoder_, self._encoded(X)), []
        index = Index(self, queries, self.k_)
        for row in range(len(queries)):
            size = index.vote(
                queries.part(slice(row, row + 1)), np.empty(0, int), np.empty((0, 1, 0))
            )
            distances, rows = index.search.found_at[:size], index.order[index.search.found[:size]]
            near = np.lexsort((rows, distances))
            near = near[distances[near] <= index.search.nearest[-1] * TIE]
            answers.append((distances[near] ** (0.5 if self.how_ == SQUARED else 1), rows[near]))
        return answers

    def _votes(self, table: Table, ks: list[int]) -> np.ndarray:
        """(ks, rows, classes)"""
        queries, sizes = Points.of(self.encoder_, table), np.minimum(ks, len(self.y_)).astype(int)
        index, lots = Index(self, queries, sizes[-1]), self._lots(queries)
        shares = np.empty((len(ks), len(table), len(self.seen_)))
        for start in range(0, len(table), QUERIES):
            rows = slice(start, start + QUERIES)
            votes = np.zeros_like(shares[:, rows])
            index.vote(queries.part(rows), sizes, votes)
            shares[:, rows] = votes * (1 + lots[rows])
        return shares / shares.sum(axis=2, keepdims=True)

    def _lots(self, queries: Points) -> np.ndarray:
        """(rows, classes): tiny, erratic, and a function of positions alone."""
        direction = np.sqrt(np.arange(2, queries.n_columns + 2), dtype=f32)
        along = Points(self.encoder_, self.numbers_, self.slots_).packed @ direction
        centres = np.bincount(self.y_, along) / np.bincount(self.y_)
        angles = f32(97) * (queries.packed @ direction)[:, None] + f32(61 * centres)
        return 1e-11 * np.sin(angles).astype(float)

    def facts(self) -> dict[str, Any]:
        return {"stored_rows": len(self.y_)}


class Index:
    """The training rows, arranged for the search that suits them and these queries."""

    def __init__(self, model: KNN, queries: Points, k: int) -> None:
        points = Points(model.encoder_, model.numbers_, model.slots_)
        size, n_numbers = len(points), model.encoder_.n_numbers
        chunk = 8 if points.n_columns > 50 else 32  # points that share an estimate
        self.by_product = model.how_ == SQUARED and points.suit_matrix_product and size > k * chunk
        could_pay = points.n_columns <= 32 and size >= 1024 and len(queries) >= 4 * PROBES
        self.boxes, self.order = np.zeros(0, kd_tree.BOX), np.arange(size)  # no tree: a scan
        if model.search_ == "kd_tree" or (model.search_ == "auto" and could_pay):
            self.boxes, self.order = kd_tree.build(points.packed, n_numbers, LEAF_SIZE)
            points = points.take(self.order)
        self.points, self.y = points, model.y_[self.order]
        room = np.empty(min(k, size), f32), np.empty(1024, f32)
        found = np.empty(size, np.int64), np.empty(size, f32)
        only_chunks = self.by_product and not len(self.boxes)
        tiles = _tiled(points.packed, chunk) if only_chunks else points.by_column[None]
        self.search = Search(model.how_, tiles, size, chunk, n_numbers, *room, *found)
        depth = kd_tree.MAX_DEPTH
        self.stack = np.empty(depth, np.int64), np.empty((depth, points.n_columns + 1), f32)
        if model.search_ == "auto" and could_pay and not self._tree_pays(queries):
            self.boxes = self.boxes[:0]

    def _tree_pays(self, queries: Points) -> bool:
        probes = queries.packed[:: len(queries) // PROBES]
        leaves = np.mean([descend(self.search, row, self.boxes, *self.stack)[1] for row in probes])
        return bool(leaves / (len(self.boxes) / 2) < (0.3 if self.by_product else 0.5))

    def vote(self, queries: Points, ks: np.ndarray, votes: np.ndarray) -> int:
        estimates, errors = np.empty((len(queries), 0), f32), np.zeros(len(queries), f32)
        if self.by_product and not len(self.boxes):
            estimates, errors = self._estimate(queries)
        search = self.search, self.boxes, *self.stack, estimates, errors
        return _vote(*search, queries.packed, self.y, ks, votes)

    def _estimate(self, queries: Points) -> tuple[np.ndarray, np.ndarray]:
        """Each chunk's least squared distance by matrix product, and a bound on its rounding."""
        points, doubled, chunk = self.points, -2 * queries.one_hot, self.search.chunk
        least = np.empty((len(queries), (len(points) - 1) // chunk + 1), f32)
        step = 32 * max(12, doubled.shape[1] // 8)
        for start in range(0, len(points), step):
            block = slice(start, start + step)
            products = doubled @ points.one_hot[block].T
            chunk_minima(products, points.norms[block], chunk, start // chunk, least)
        return least, f32(1e-4) * (queries.norms + points.norms.max())


def _tiled(packed: np.ndarray, chunk: int) -> np.ndarray:
    padded = np.pad(packed, ((0, -len(packed) % chunk), (0, 0))) if len(packed) % chunk else packed
    return padded.reshape(-1, chunk, packed.shape[1]).transpose(0, 2, 1).copy()


@vector_kernel
def _vote(
    search: Search,
    boxes: np.ndarray,
    stack: np.ndarray,
    gaps: np.ndarray,
    estimates: np.ndarray,
    errors: np.ndarray,
    queries: np.ndarray,
    y: np.ndarray,
    ks: np.ndarray,
    votes: np.ndarray,
) -> int:
    """Returns how many points the last query found."""
    n_found = 0
    for row in range(len(queries)):
        if len(boxes):
            n_found = descend(search, queries[row], boxes, stack, gaps)[0]
        else:
            n_found = scan(search, queries[row], estimates[row], errors[row])
        distances = search.found_at[:n_found]
        for which in range(len(ks)):
            last = search.nearest[ks[which] - 1]
            closer, within = 0, 0
            for distance in distances:
                closer, within = closer + (distance * TIE < last), within + (distance <= last * TIE)
            shared = (ks[which] - closer) / (within - closer)
            for index in range(n_found):
                distance = distances[index]
                if distance <= last * TIE:
                    vote = 1 + 1e-7 * (1 - distance / last) if distance * TIE < last else shared
                    votes[which, row, y[search.found[index]]] += vote
    return n_found
