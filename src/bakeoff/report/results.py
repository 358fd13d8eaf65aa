"""One data set's results, read from the results folder and ranked. Text and pictures share it."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations
from pathlib import Path
from typing import Any, Self

import numpy as np

from bakeoff.archive import read_archive
from bakeoff.evaluation.metrics import LOWER_IS_BETTER
from bakeoff.evaluation.statistics import LEVEL, Design, holm
from bakeoff.files import read_json
from bakeoff.models.registry import entry_of

Entry = dict[str, Any]  # datasets.<name> of <algorithm>.json, with `name` and `kind` added
_read = cache(read_json)  # many data sets share one <algorithm>.json


@dataclass
class Results:
    name: str
    folder: Path
    profile: dict[str, Any]
    protocol: dict[str, Any]
    entries: list[Entry]
    rule_pairs: list[dict[str, Any]]  # the decision rules on simulated data, if compared

    @classmethod
    def load(cls, root: Path, view: dict[str, Any]) -> Self:
        folder, entries = root / view["folder"], []
        for algorithm in view["algorithms"]:
            result = _read(root / f"{algorithm}.json")
            entries.append(
                result["datasets"][view["name"]] | {"name": algorithm, "kind": result["model"]}
            )
        pairs = (
            read_archive(folder / "decision_rules.npz")["pairs"] if view["compares_rules"] else []
        )
        about = (read_json(folder / name) for name in ("dataset.json", "protocol.json"))
        return cls(view["name"], folder, next(about), next(about), entries, pairs)

    @property
    def metric(self) -> str:
        return self.protocol["metric"]

    @cached_property
    def classes(self) -> list[str]:
        return list(self.profile["classes"])

    @property
    def failed(self) -> list[Entry]:
        return [entry for entry in self.entries if entry["status"] != "ok"]

    @cached_property
    def ranked(self) -> list[Entry]:
        """Best first; of equals, the baseline and then by name."""
        done = (entry for entry in self.entries if entry["status"] == "ok")
        return sorted(done, key=lambda e: (-round(self.merit(e), 12), e["kind"] != "majority"))

    @cached_property
    def learners(self) -> list[Entry]:
        return [entry for entry in self.ranked if entry["kind"] != "majority"]

    @property
    def trees(self) -> list[Entry]:
        return [entry for entry in self.ranked if entry_of(entry["kind"]).has_rules]

    def score(self, entry: Entry) -> dict[str, Any]:
        return entry["cv"][self.metric]

    def merit(self, entry: Entry) -> float:
        """The ranking score, signed so that higher is better."""
        return self._signed(self.score(entry)["mean"])

    def _signed(self, value: float | None) -> float:
        if value is None or np.isnan(value):
            return -np.inf
        return -value if self.metric in LOWER_IS_BETTER else value

    @cached_property
    def design(self) -> Design:
        return Design.of(self.protocol)

    @cached_property
    def baseline(self) -> float | None:
        mean = self.design.interval(self.metric, self.protocol["baseline"]["by_fold"])[0]
        return None if np.isnan(mean) else mean

    @cached_property
    def best(self) -> Entry | None:
        """The leader, unless no model beats guessing once the number of tries is allowed for."""
        guessed = self.protocol["baseline"]["by_fold"]
        ahead = [e for e in self.learners if self.merit(e) > self._signed(self.baseline)]
        p_values = [
            self.design.p_value(self.metric, self.score(e)["by_fold"], guessed) for e in ahead
        ]
        p_values += [1.0] * (len(self.learners) - len(ahead))
        return self.learners[0] if ahead and min(holm(p_values)) < LEVEL else None

    @cached_property
    def p_values(self) -> dict[str, float]:
        """Each model against the leader. The data chose the leader, so all pairs count as tests."""
        pairs = list(combinations(self.ranked, 2))
        raw = [
            self.design.p_value(self.metric, *(self.score(e)["by_fold"] for e in pair))
            for pair in pairs
        ]
        return {
            b["name"]: p for (a, b), p in zip(pairs, holm(raw), strict=True) if a is self.ranked[0]
        }

    @cached_property
    def tied(self) -> list[str]:
        if self.best is None:
            return []
        return [e["name"] for e in self.learners[1:] if self.p_values[e["name"]] >= LEVEL]
