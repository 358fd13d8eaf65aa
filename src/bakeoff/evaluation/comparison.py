"""Who won on one data set, and who cannot be told apart. Text, tables and pictures only show it."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from bakeoff.evaluation import metrics
from bakeoff.evaluation.outcome import Score, Success
from bakeoff.evaluation.protocol import Protocol
from bakeoff.evaluation.request import Metric
from bakeoff.evaluation.statistics import LEVEL, holm
from bakeoff.models.registry import Entry, entry_of
from bakeoff.models.tuning import TIE_DIGITS

NEGLECTED = 0.2  # small classes with less recall than this are as good as ignored


@dataclass(frozen=True, eq=False)
class Entrant:
    """An algorithm that finished."""

    name: str
    model: str
    outcome: Success

    @property
    def about(self) -> Entry:
        return entry_of(self.model)


@dataclass(frozen=True)
class Comparison:
    protocol: Protocol
    entrants: list[Entrant]

    def score(self, entrant: Entrant) -> Score:
        return entrant.outcome.cv.score(self.protocol.metric)

    def merit(self, entrant: Entrant) -> float:
        """The ranking score, signed so that higher is better."""
        return self._signed(self.score(entrant).mean)

    def _signed(self, value: float) -> float:
        if math.isnan(value):
            return -math.inf
        return round(metrics.signed(self.protocol.metric, value), TIE_DIGITS)

    @cached_property
    def by_score(self) -> list[Entrant]:
        """The highest first; of equals, the baseline and then by name."""
        return sorted(
            self.entrants, key=lambda e: (-self.merit(e), not e.about.is_baseline, e.name)
        )

    @cached_property
    def ranked(self) -> list[Entrant]:
        """The winner, and then the others by their scores."""
        return sorted(self.by_score, key=lambda entrant: entrant is not self.best)

    @cached_property
    def learners(self) -> list[Entrant]:
        return [entrant for entrant in self.ranked if not entrant.about.is_baseline]

    @cached_property
    def _contenders(self) -> list[Entrant]:
        return [entrant for entrant in self.by_score if not entrant.about.is_baseline]

    @cached_property
    def singles(self) -> list[Entrant]:
        return [entrant for entrant in self._contenders if not entrant.about.combines_others]

    @cached_property
    def trees(self) -> list[Entrant]:
        return [entrant for entrant in self.ranked if entrant.about.has_rules]

    @cached_property
    def baseline(self) -> float:
        protocol = self.protocol
        return protocol.design.interval(protocol.metric, protocol.baseline.by_fold)[0]

    @cached_property
    def beats_guessing(self) -> bool:
        """Does any model, once the number of tries is allowed for?"""
        p_values = [
            self._p_value(self.score(entrant).by_fold, self.protocol.baseline.by_fold)
            if self.merit(entrant) > self._signed(self.baseline)
            else 1.0
            for entrant in self._contenders
        ]
        return bool(p_values) and min(holm(p_values)) < LEVEL

    @cached_property
    def best(self) -> Entrant | None:
        return self.favourite if self.beats_guessing else None

    @property
    def leader(self) -> Entrant:
        """The one that all others are measured against, also where there is no winner."""
        return self.ranked[0]

    @cached_property
    def best_single(self) -> Entrant | None:
        """The best that is no blend."""
        if self.best is None or not self.singles:
            return None
        return self.best if self.best in self.singles else self._pick(self.singles)

    @property
    def outscored_by(self) -> Entrant | None:
        """The model with the highest score, where a close call went to another."""
        top = self.by_score[0]
        return top if self.best and self.merit(top) > self.merit(self.best) else None

    @cached_property
    def favourite(self) -> Entrant | None:
        """The model to use: the winner or, if nothing beats guessing, the one that would be."""
        return self._pick(self._contenders) if self._contenders else None

    def _pick(self, by_score: list[Entrant]) -> Entrant:
        """The highest score wins where the study names its metric. Otherwise the order of close
        scores is taken for luck. A blend then wins, since it does not bet on one model, unless
        another gives surely better probabilities; and without one, the least log loss.
        """
        top = by_score[0]
        if self.protocol.metric_reason == "chosen":
            return top
        close = [e for e in by_score if self._is_close(e, top, self.protocol.metric)]
        if self.beats_guessing:
            close = [e for e in close if self.merit(e) > self._signed(self.baseline)] or [top]
        surest = min(close, key=lambda e: round(e.outcome.cv.log_loss.mean, TIE_DIGITS))
        blends = [e for e in close if e.about.combines_others]
        return next((e for e in blends if self._is_close(e, surest, "log_loss")), surest)

    def _is_close(self, entrant: Entrant, other: Entrant, metric: Metric) -> bool:
        """By one test alone, which is stricter than `is_behind`."""
        own, theirs = (e.outcome.cv.score(metric).by_fold for e in (entrant, other))
        return self.protocol.design.p_value(metric, own, theirs) >= LEVEL

    @cached_property
    def simplest(self) -> Entrant | None:
        """The easiest to understand of those that do as well as the best single model: they
        cannot be told apart from it, nor from the best unless it can.
        """
        best, single = self.best, self.best_single
        if best is None or single is None:
            return None
        marks = [single] if self.is_behind(single, best) else [single, best]
        as_good = [e for e in self.singles if not any(self.is_behind(e, mark) for mark in marks)]
        return min(as_good, key=lambda e: (e.about.complexity, e.outcome.model["bytes"]))

    @cached_property
    def tied(self) -> list[Entrant]:
        """Those that cannot be told apart from the best."""
        if (best := self.best) is None:
            return []
        return [e for e in self.learners if e is not best and not self.is_behind(e, best)]

    def is_behind(self, entrant: Entrant, other: Entrant) -> bool:
        return self.merit(entrant) < self.merit(other) and self.p_value(entrant, other) < LEVEL

    def p_value(self, entrant: Entrant, other: Entrant) -> float:
        """Adjusted. The data chose the leader, so all pairs count as tests."""
        return self._adjusted[frozenset((entrant.name, other.name))]

    def against_the_leader(self, entrant: Entrant) -> float | None:
        return None if entrant is self.leader else self.p_value(entrant, self.leader)

    @cached_property
    def _adjusted(self) -> dict[frozenset[str], float]:
        pairs = list(combinations(self.by_score, 2))
        raw = [self._p_value(self.score(a).by_fold, self.score(b).by_fold) for a, b in pairs]
        names = [frozenset((a.name, b.name)) for a, b in pairs]
        return dict(zip(names, holm(raw), strict=True))

    def _p_value(self, a: list[float], b: list[float]) -> float:
        return self.protocol.design.p_value(self.protocol.metric, a, b)

    def weakest_class(self, entrant: Entrant) -> int:
        return int(np.argmin(entrant.outcome.cv.recall))

    def neglects_small_classes(self, entrant: Entrant) -> bool:
        counts, recall = np.array(self.protocol.class_counts), np.array(entrant.outcome.cv.recall)
        small = counts < counts.max()
        return bool(small.any() and np.average(recall[small], weights=counts[small]) < NEGLECTED)
