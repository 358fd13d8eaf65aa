"""All the figures that steer a booster, and their defaults."""

import math
from dataclasses import dataclass

from bakeoff.models.trees.boosting_trees import MOST_LEAVES


@dataclass(frozen=True)
class Recipe:
    learning_rate: float
    leaves: int
    min_rows: int
    l2: float
    row_share: float
    column_share: float
    bins: int
    noise: float  # the standard deviation of the logarithm of a gain's random factor
    rate_rise: float  # what each round adds to the learning rate, as a share of the first
    highest_rate: float  # at which that rise ends
    longest_step: float  # of a Newton step, which overshoots where the hessians are small
    shares_trees: bool  # with many classes: a round grows one tree for all, not one for each

    def rate_in(self, round_number: int) -> float:
        risen = self.learning_rate * (1 + self.rate_rise * round_number)
        return min(risen, max(self.learning_rate, self.highest_rate))


def plain_recipe(n_rows: int) -> Recipe:
    """The textbook's booster, with the usual figures of the libraries."""
    return Recipe(
        learning_rate=0.1,
        leaves=31,
        min_rows=max(1, min(20, n_rows // 20)),
        l2=0.0,
        row_share=1.0,
        column_share=1.0,
        bins=255,
        noise=0.0,
        rate_rise=0.0,
        highest_rate=0.0,
        longest_step=50.0,
        shares_trees=False,
    )


def strong_recipe(n_rows: int, n_columns: int, n_classes: int) -> Recipe:
    """For early stopping. Trees are small and random, and grow with the rows and the classes.

    A noisy table stops early, while the rate is still low. One that goes on for long has little
    noise, and loses nothing by longer steps.
    """
    leaves = 12 * max(1, n_rows / 5000) ** 0.4 * max(1, n_classes / 6) ** 0.75
    columns = min(2 + n_columns / 2, 8 * math.sqrt(n_columns))
    return Recipe(
        learning_rate=0.04 * max(1, n_rows / 5000) ** 0.25,
        leaves=min(round(leaves), MOST_LEAVES),
        min_rows=1,
        l2=0.1,
        row_share=min(0.5, 0.5 * (n_rows / 10_000) ** -0.4),
        column_share=min(1.0, columns / n_columns),
        bins=255,
        noise=0.5,
        rate_rise=1 / 40,
        highest_rate=0.4,
        longest_step=2.0,
        shares_trees=True,
    )
