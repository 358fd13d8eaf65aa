"""A logistic model's weights in the table's own units and words."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bakeoff.data.table import Column
from bakeoff.models.encoder import NO_SLOT, Encoder

LARGEST_LOG = 700.0  # of a ratio that a float can hold


class Effect(NamedTuple):
    """With this change in the column, the odds of `label` against `against` grow by `ratio`."""

    column: str
    change: str
    label: str
    against: str
    ratio: float


class Contrast(NamedTuple):
    """A change in one column, and what it adds to each class's logit."""

    column: str
    change: str
    logits: np.ndarray
    typical: float  # one standard deviation of the column, in such changes


def in_table_units(encoder: Encoder, weights: np.ndarray) -> np.ndarray:
    """Undo the scaling of the numbers. The last weight of a row is its bias."""
    weights, numbers = weights.copy(), slice(0, encoder.n_numbers)
    weights[:, numbers] *= encoder.factor
    weights[:, -1] -= weights[:, numbers] @ encoder.origin
    return weights


def effects(contrasts: list[Contrast], classes: list[str], against: int) -> list[Effect]:
    """Those that move the logits most across the training rows come first."""
    found = []
    for column, change, logits, typical in contrasts:
        for label, name in enumerate(classes):
            if label != against:
                gap = np.clip(logits[label] - logits[against], -LARGEST_LOG, LARGEST_LOG)
                effect = Effect(column, change, name, classes[against], float(np.exp(gap)))
                found.append((abs(gap) * typical, effect))
    return [effect for _, effect in sorted(found, key=lambda pair: -pair[0])]


def number_contrasts(
    encoder: Encoder, columns: tuple[Column, ...], weights: np.ndarray
) -> Iterator[Contrast]:
    """A number rises by the power of ten below its standard deviation."""
    for place, index in enumerate(np.flatnonzero(encoder.is_number)):
        if (factor := encoder.factor[place]) > 0:
            step = 10 ** np.floor(-np.log10(factor))
            logits = weights[:, place] * (factor * step)
            yield Contrast(columns[index].name, f"+{step:,.15g}", logits, 1 / (factor * step))


def level_contrasts(
    encoder: Encoder, columns: tuple[Column, ...], weights: np.ndarray, shares: np.ndarray
) -> Iterator[Contrast]:
    """A value takes the place of its column's commonest. `shares` are the slots' of the rows."""
    by_slot = weights[:, encoder.n_numbers : -1]
    for place, index in enumerate(np.flatnonzero(~encoder.is_number)):
        slots = encoder.slot_of[encoder.starts[place] : encoder.starts[place + 1]].tolist()
        # Values without a slot of their own share that of a missing cell, which comes last.
        names = dict(zip(slots, [*columns[index].levels, "missing"], strict=True))
        names.pop(NO_SLOT, None)
        usual = max(names, key=lambda slot: shares[slot])
        for slot in sorted(names.keys() - {usual}):
            change, logits = (
                f"{names[slot]}, not {names[usual]}",
                by_slot[:, slot] - by_slot[:, usual],
            )
            typical = np.sqrt(shares[slot] * (1 - shares[slot]))
            yield Contrast(columns[index].name, change, logits, typical)
