"""All the figures that steer a booster, and their defaults."""

import math
from dataclasses import dataclass

from bakeoff.models.trees.bins import MOST_BINS

# Up to these sizes, one recipe serves. Beyond them, its figures grow by a power of the size.
FEW_ROWS = 5000
FEW_CLASSES = 6
LARGEST_TREE = 64  # leaves; a larger one cost more and was no better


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
    least_progress: float  # in a round, as a share of the first loss; with less, boosting stops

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
        bins=MOST_BINS,
        noise=0.0,
        rate_rise=0.0,
        highest_rate=0.0,
        longest_step=50.0,
        shares_trees=False,
        least_progress=0.0,
    )


def strong_recipe(n_rows: int, n_columns: int, n_classes: int) -> Recipe:
    """For early stopping. Trees are small and random, and grow with the rows and the classes.

    A noisy table stops early, while the rate is still low. One that goes on for long has little
    noise, and loses nothing by longer steps.
    """
    rows = max(1, n_rows / FEW_ROWS)
    classes = max(1, n_classes / FEW_CLASSES)
    columns = min(2 + n_columns / 2, 8 * math.sqrt(n_columns))
    return Recipe(
        learning_rate=0.04 * rows**0.2,
        leaves=min(round(14 * rows**0.35 * classes**0.6), LARGEST_TREE),
        min_rows=1,
        l2=0.1 * rows**0.85 / classes,  # each class's hessians are smaller where there are many
        row_share=0.5 / rows**0.22,
        column_share=min(1.0, columns / n_columns),
        bins=MOST_BINS,
        noise=0.5,
        rate_rise=classes**0.5 / 40,
        highest_rate=0.25,
        longest_step=2.0,
        shares_trees=True,
        least_progress=1.5e-4 / rows**0.3,
    )
