"""Many data sets at once: scores, average ranks, and whether the ranks differ."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bakeoff.evaluation.ranks import Friedman
from bakeoff.evaluation.statistics import LEVEL
from bakeoff.report.results import Entry, Results

FEWEST_DATA_SETS = 5  # for Friedman's test


@dataclass
class Overview:
    datasets: list[Results]

    @cached_property
    def common(self) -> list[str]:
        """The algorithms that every data set ran. The baseline would make any test significant."""
        sets = [{e["name"] for e in r.entries if e["kind"] != "majority"} for r in self.datasets]
        return sorted(set.intersection(*sets))

    @property
    def is_shown(self) -> bool:
        return len(self.datasets) > 1 and len(self.common) > 1

    def entry(self, results: Results, name: str) -> Entry:
        return next(entry for entry in results.entries if entry["name"] == name)

    @cached_property
    def test(self) -> Friedman:
        """A failed algorithm ranks last."""
        rows = [{entry["name"]: r.merit(entry) for entry in r.ranked} for r in self.datasets]
        return Friedman.of(
            np.array([[row.get(name, -np.inf) for name in self.common] for row in rows])
        )

    @cached_property
    def ranks(self) -> dict[str, float]:
        """Best first."""
        pairs = zip(self.common, self.test.average_ranks.tolist(), strict=True)
        return dict(sorted(pairs, key=lambda pair: pair[1]))

    @property
    def is_tested(self) -> bool:
        return self.is_shown and len(self.datasets) >= FEWEST_DATA_SETS

    @cached_property
    def critical_difference(self) -> float:
        return self.test.critical_difference(LEVEL)

    @property
    def behind(self) -> list[str]:
        """Those that rank significantly worse than the first."""
        if self.test.p_value >= LEVEL:
            return []
        reach = min(self.ranks.values()) + self.critical_difference
        return [name for name, rank in self.ranks.items() if rank > reach]

    def as_summary(self) -> dict[str, object]:
        summary: dict[str, object] = {"average_ranks": self.ranks}
        if self.is_tested:
            summary |= {
                "p_value": self.test.p_value,
                "critical_difference": self.critical_difference,
            }
            summary |= {"behind": self.behind}
        return summary
