"""Declaring a model's settings, with what each may hold."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

Settings = dict[str, Any]  # a model's keywords, by name


@dataclass(frozen=True)
class Allowed:
    description: str
    accepts: Callable[[Any], bool]

    def __or__(self, other: "Allowed") -> "Allowed":
        return Allowed(
            f"{self.description} or {other.description}",
            lambda value: self.accepts(value) or other.accepts(value),
        )


def setting(default: Any, allowed: Allowed, tunable: bool = True) -> Any:
    """A constructor keyword. A list or tuple of allowed values is tuned."""
    return field(default=default, metadata={"allowed": allowed, "tunable": tunable})


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def whole(least: int, most: int = 2**31 - 1) -> Allowed:
    limit = f" to {most:,}" if most < 2**31 - 1 else " up"
    return Allowed(
        f"a whole number from {least}{limit}",
        lambda value: (
            is_number(value) and isinstance(value, Integral) and least <= int(value) <= most
        ),
    )


def one_of(*choices: str) -> Allowed:
    return Allowed(" or ".join(choices), lambda value: isinstance(value, str) and value in choices)


NUMBER = Allowed("a number", is_number)
POSITIVE = Allowed("a number above 0", lambda value: is_number(value) and value > 0)
NOT_NEGATIVE = Allowed("a number from 0 up", lambda value: is_number(value) and value >= 0)
FLAG = Allowed("true or false", lambda value: value in (True, False))
NONE = Allowed("null", lambda value: value is None)
