"""k nearest neighbours: the k training rows closest to a row vote on its class."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from bakeoff.data.table import Table, Target
from bakeoff.models.base import Classifier
from bakeoff.models.distances import ABSOLUTE, SQUARED, Points
from bakeoff.models.encoder import Encoder
from bakeoff.models.neighbours.candidates import keep_within_reach
from bakeoff.models.neighbours.index import Index
from bakeoff.models.neighbours.vote import Voters, draw_lots, vote_for_each
from bakeoff.models.settings import FLAG, one_of, setting, whole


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

    is_quadratic: ClassVar[bool] = True
    swept: ClassVar[str] = "k"

    def _fit(self, table: Table, target: Target) -> None:
        self.encoder_ = Encoder.fit(table, ranks=True, scale=self.scale, weights=target.weights)
        self.numbers_, self.slots_ = self.encoder_.encode(table)
        self.y_ = target.labels
        self.row_weights_ = target.weights
        self.k_ = self.k
        self.search_ = self.search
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
        queries = Points.of(self.encoder_, self._encoded(X))
        index = Index(self._points(), queries, self.how_, self.k_, self.search_)
        answers = []
        for batch, found in index.batches():
            for query in range(batch.stop - batch.start):
                count = keep_within_reach(found, query)
                rows, distances = index.order[found.points[query, :count]], found.distances[query]
                order = np.lexsort((rows, distances[:count]))
                nearest = np.sqrt(distances[order]) if self.how_ == SQUARED else distances[order]
                answers.append((nearest, rows[order]))
        return answers

    def _points(self) -> Points:
        return Points(self.encoder_, self.numbers_, self.slots_)

    def _votes(self, table: Table, ks: list[int]) -> np.ndarray:
        """(ks, rows, classes)"""
        points, queries = self._points(), Points.of(self.encoder_, table)
        weights = getattr(self, "row_weights_", None)  # the first format did not store them
        voters = Voters(self.y_, np.ones(len(points)) if weights is None else weights)
        index = Index(points, queries, self.how_, ks[-1], self.search_)
        in_order = Voters(voters.y[index.order], voters.weights[index.order])
        sizes = np.array(ks, np.int64)
        votes = np.zeros((len(queries), len(ks), len(self.seen_)))
        for batch, found in index.batches():
            vote_for_each(in_order, found, sizes, votes[batch])
        votes *= 1 + draw_lots(queries, points, voters)[:, None]
        votes /= votes.sum(axis=2, keepdims=True)
        return votes.transpose(1, 0, 2)

    def facts(self) -> dict[str, Any]:
        return {"stored_rows": len(self.y_)}
